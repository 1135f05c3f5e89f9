"""List the ways in which a name can be divided into given names and a family name.

Rosters often do not show the division, and databases often get it wrong. Each reading has a cost,
which is the natural logarithm of how much less likely it is than the usual reading.
"""

from collections.abc import Iterator
from typing import NamedTuple

from byline.names.affixes import without_titles
from byline.names.comparable import ComparableName, comparable_name
from byline.names.east_asian import EAST_ASIAN_FAMILY_NAMES
from byline.names.initials import looks_like_initials
from byline.names.parsing import CONJUNCTIONS, PARTICLES, Name, parse_name
from byline.records import Member
from byline.sources.roster.rows import without_homonym_mark

_MOVED_WORD = 0.7
_SWAPPED = 2.3
_UNUSUAL_ORDER = 3.0
_LINKING_WORDS = PARTICLES | CONJUNCTIONS
_MOST_WORDS = 10


class Reading(NamedTuple):
    name: ComparableName
    cost: float


def readings_of(name: Name) -> list[Reading]:
    """Read a name whose parts are marked: as marked, divided at another word, and swapped."""
    given, family = _words(name.given), _words(name.family, is_family=True)
    if not given and len(family) > 1:
        return _undivided(family, 0.0, 1.0)
    found = [(name, 0.0)]
    for moved in (1, 2):
        if len(given) > moved and not any(map(looks_like_initials, given[-moved:])):
            found.append((_name(given[:-moved], given[-moved:] + family), moved * _MOVED_WORD))
    first, *rest = _words(name.family.replace("-", " "), is_family=True) or [""]
    if given and rest:
        found.append((_name([*given, first], rest), _MOVED_WORD))
    if given and not looks_like_initials(given[0]):
        spelled = [word for word in given if not looks_like_initials(word)]
        initials = [word for word in given if looks_like_initials(word)]
        # Li Yang and Yang Li are both common names, so one is seldom a mistake for the other.
        cost = _SWAPPED * (2 if given[0].lower() in EAST_ASIAN_FAMILY_NAMES else 1)
        found.append((_name(family + initials, spelled), cost))
    return [Reading(comparable_name(each), cost) for each, cost in found]


def member_readings(member: Member, *, family_first: bool) -> list[Reading]:
    """Read all of a member's names. `family_first` is the order of the roster's undivided names."""
    found = readings_of(member.parsed_name) if member.parsed_name else []
    for text in (*(() if found else (member.name,)), *member.other_names):
        if words := undivided_words(text):
            costs = (_UNUSUAL_ORDER, 0.0) if family_first else (0.0, _UNUSUAL_ORDER)
            found += _undivided(words, *costs)
        else:
            found += readings_of(parse_name(text))
    return [reading for reading in found if reading.name.family]


def undivided_words(text: str) -> list[str]:
    """Return a name's words, unless a comma, initials or capitals show its family name."""
    words = without_titles(without_homonym_mark(text).split())
    if "," in text or not 1 < len(words) <= _MOST_WORDS or parse_name(text).suffix:
        return []
    if text.isupper() or text.islower():
        if "." in words[-1] or (len(words[-1]) < 3 and parse_name(text).given == words[-1]):
            return []
        words = [word if "." in word else word.title() for word in words]
    elif any(word.isupper() and len(word) > 1 and "." not in word for word in words):
        return []
    return [] if looks_like_initials(words[-1]) else _words(" ".join(words))


def _undivided(words: list[str], given_first: float, family_first: float) -> list[Reading]:
    return [
        Reading(comparable_name(_name(given, family)), cost)
        for given, family, cost in _divisions(words, given_first, family_first)
        if not any(map(looks_like_initials, family))
    ]


def _divisions(
    words: list[str], given_first: float, family_first: float
) -> Iterator[tuple[list[str], list[str], float]]:
    for size in range(1, min(len(words), 4)):
        # A name of four words usually has two family names, and no name usually has three.
        cost = 2.5 if size == 3 else 1.0 if size == 1 and len(words) > 3 else 0.0
        yield words[:-size], words[-size:], cost + given_first
        yield words[size:], words[:size], (2.5 if size == 3 else 0.0) + family_first
    if len(words) > 2 and " " in words[-1]:
        # The last word may be the whole family name, with a given name such as "Van" before it.
        first, _, last = words[-1].rpartition(" ")
        yield [*words[:-1], first.title()], [last], 1.0 + given_first


def _words(text: str, *, is_family: bool = False) -> list[str]:
    """Split a name at its spaces, but keep each particle with the word that follows it."""
    found: list[str] = []
    waiting: list[str] = []
    tokens = text.split()
    for at, token in enumerate(tokens):
        linking = token.lower() in _LINKING_WORDS and not (len(token) == 1 and token.isupper())
        if linking and at < len(tokens) - 1 and (at or is_family or token.islower()):
            waiting.append(token.lower())
        else:
            found.append(" ".join([*waiting, token]))
            waiting = []
    return found


def _name(given: list[str], family: list[str]) -> Name:
    first = " ".join(given)
    return Name(first[:1].upper() + first[1:], " ".join(family))
