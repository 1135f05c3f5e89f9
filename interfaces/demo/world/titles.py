"""Believable titles that never come close to one another.

A title has seven slots. A paper's number gives a cubic polynomial modulo 53, and its values at
seven points choose the words. Two cubics agree at three points at most, so any two titles differ
in at least four slots, however many papers there are.
"""

from dataclasses import dataclass

from interfaces.demo.world import vocabulary as words

_PRIME = 53
_CODES = _PRIME**4
MOST_PAPERS = 7_000_000
"""Papers numbered from here up are outside the world, and share the remaining titles."""


@dataclass(frozen=True, slots=True)
class Discipline:
    name: str
    fields: tuple[str, ...]
    kinds: tuple[str, ...]
    things: tuple[str, ...]


COMPUTING = Discipline(
    "Computer Science", ("01/B1", "09/H1"), words.COMPUTING_KINDS, words.COMPUTING_THINGS
)
PHYSICS = Discipline("Physics", ("02/A1", "02/B1"), words.PHYSICS_KINDS, words.PHYSICS_THINGS)
BIOLOGY = Discipline("Biology", ("05/C1", "05/E2"), words.BIOLOGY_KINDS, words.BIOLOGY_THINGS)
DISCIPLINES = (COMPUTING, PHYSICS, BIOLOGY)

# The slots: quality, action, kind, thing, condition, kind of method, method.
_FORMS = (
    "{0} {1} of {2} {3} {4} via {5} {6}",
    "{5} {6} for {0} {1} of {2} {3} {4}",
    "{2} {3} {4}: {0} {1} using {5} {6}",
    "towards {0} {1} of {2} {3} {4} through {5} {6}",
    "on {5} {6} and the {0} {1} of {2} {3} {4}",
    "{0} {1} {4}: {5} {6} applied to {2} {3}",
    "revisiting {2} {3} {4}: {5} {6} for {0} {1}",
)


def title(seed: int, number: int, discipline: Discipline) -> str:
    if number >= MOST_PAPERS:
        number = MOST_PAPERS + number % (_CODES - MOST_PAPERS)
    code = (number * 4_876_543 + seed * 1_299_709 + 77_777) % _CODES
    a, b, c, d = code // _PRIME**3, code // _PRIME**2, code // _PRIME, code
    slots = (
        words.QUALITIES,
        words.ACTIONS,
        discipline.kinds,
        discipline.things,
        words.CONDITIONS,
        words.METHOD_KINDS,
        words.METHODS,
    )
    chosen = [slot[(((a * x + b) * x + c) * x + d) % _PRIME] for x, slot in enumerate(slots, 1)]
    text = _FORMS[code % len(_FORMS)].format(*chosen)
    return text[0].upper() + text[1:]
