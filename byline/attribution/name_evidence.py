"""Weigh how strongly a printed name points to a person.

The weight is the rarity of the parts that agree, less a cost for each difference. Both are natural
logarithms, so that the weight can be added to the other evidence.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from math import inf, log
from typing import NamedTuple

from rapidfuzz.distance import OSA

from byline.attribution.rarity import Rarity
from byline.attribution.readings import Reading
from byline.names import comparing, given_names
from byline.names.comparable import ComparableName, NamePart
from byline.names.east_asian import pinyin_syllables

_RESPELLED = 1.5
_NICKNAME = 1.5
_MISPRINTED = 4.5
_OTHER_INITIAL = 3.0
_OTHER_GIVEN_NAME = 5.5
_OTHER_MIDDLE_NAME = 7.0
DOUBTFUL_FROM = 3.0
"""Differences that cost this much can be another person's name."""
_DOUBTFUL_BY_INITIALS = 2.25
# Transliterations of Cyrillic differ in these letters: Ignatieva, Ignateva; Shchukin, Schukin.
_GLIDES = re.compile(r"i(?=[aeou].)|(?<=s)(?:hch|ch|h)")

Parts = tuple[NamePart, ...]


class NameEvidence(NamedTuple):
    weight: float
    """The log odds that the name is this person's and not a chance namesake's in the export."""
    spelled_out: bool
    """Whether both names spell out a given name that agrees."""
    doubtful: bool
    """Whether the names differ so much that only other evidence can make the match certain."""
    family_only: bool = False
    """Whether the given names differ altogether, so that the match is never certain."""


class _Agreement(NamedTuple):
    """How one half of two names agrees."""

    rarity: float
    cost: float
    spelled_out: bool = False
    dropped: bool = False
    """Whether the printed name lacks a word next to the other half."""
    added: bool = False
    """Whether the printed name has a further word next to the other half."""


def weigh_name(
    known: Sequence[Reading], printed: Sequence[Reading], rarity: Rarity
) -> NameEvidence | None:
    """Weigh the readings that differ least. Return None if the names are different people's."""
    if not known or not printed or comparing.provably_different(known[0].name, printed[0].name):
        return None
    best, least = None, inf
    for ours, our_cost in known:
        for theirs, their_cost in printed:
            if our_cost + their_cost >= least:
                continue
            family = _families(ours, theirs, rarity)
            given = family and _given_names(ours, theirs, rarity)
            if not family or not given:
                continue
            if (family.added and given.dropped) or (family.dropped and given.added):
                continue  # Ana Pérez López is not Ana García López.
            cost = our_cost + their_cost + family.cost + given.cost
            if cost >= least:
                continue
            least = cost
            doubtful = cost >= (DOUBTFUL_FROM if given.spelled_out else _DOUBTFUL_BY_INITIALS)
            weight = family.rarity + given.rarity - cost - log(rarity.people)
            best = NameEvidence(weight, given.spelled_out, doubtful)
    return best


def weigh_family_name(family: Sequence[str], rarity: Rarity) -> NameEvidence:
    """Weigh a family name under another given name. Some people do not use their official one."""
    weight = max(map(rarity.family, family)) - _OTHER_GIVEN_NAME - log(rarity.people)
    return NameEvidence(weight, spelled_out=False, doubtful=True, family_only=True)


def weigh_given_names(
    ours: ComparableName, theirs: ComparableName, rarity: Rarity
) -> NameEvidence | None:
    """Weigh given names alone, as if the family name had changed. Return None if they differ."""
    given = _aligned(ours.given, theirs.given, rarity) if ours.given and theirs.given else None
    if given is None or given.cost >= DOUBTFUL_FROM:
        return None
    return NameEvidence(given.rarity - given.cost - log(rarity.people), given.spelled_out, True)


@cache
def alike_letters(letter: str) -> frozenset[str]:
    """Return the letters with which other transliterations of a name can start."""
    return frozenset(letter).union(*(e for e in comparing.EQUIVALENT_INITIALS if letter in e))


def first_letters(part: NamePart) -> frozenset[str]:
    """Return the letters with which another form of a given name can start, as Bill for William."""
    return alike_letters(part.text[0]) | {form[0] for form in given_names.other_forms(part.text)}


@lru_cache(maxsize=1 << 16)
def may_agree(part: NamePart, word: str) -> bool:
    """Test quickly whether a folded word can stand for a given name. It errs towards yes."""
    if part.initial or len(word) < 4:
        return True
    return (
        word.startswith(part.text)
        or part.text.startswith(word)
        or _part_cost(part, NamePart(word, False)) is not None
    )


def most_edits(word: str) -> int:
    """Return how many letters another spelling of this word can differ by."""
    return 0 if len(word) < 4 else 1 if len(word) < 6 else 2 if len(word) < 10 else 3


@lru_cache(maxsize=1 << 16)
def _spelling_cost(a: str, b: str) -> float | None:
    """Return the cost of taking two words for one, or None if they are different words."""
    if a == b:
        return 0.0
    edits = most_edits(max(a, b, key=len))
    if OSA.distance(a, b, score_cutoff=edits) > edits:
        return None
    if pinyin_syllables(a) and pinyin_syllables(b):
        return None
    x, y = given_names.respelled(a), given_names.respelled(b)
    if x == y:
        return _RESPELLED
    if min(len(a), len(b)) > 5 and _GLIDES.sub("", x) == _GLIDES.sub("", y):
        return _RESPELLED + 0.5
    if comparing.differ_in_gender(x, y) or max(len(a), len(b)) < 5:
        return None
    if min(len(a), len(b)) > 5 and comparing.consonants(a) == comparing.consonants(b):
        return _MISPRINTED - 1.5
    near = min(OSA.distance(a, b), OSA.distance(x, y)) <= (1 if len(a) < 9 else 2)
    return _MISPRINTED if near else None


def _families(ours: ComparableName, theirs: ComparableName, rarity: Rarity) -> _Agreement | None:
    a, b = ours.family, theirs.family
    if a == b or ours.family_letters == theirs.family_letters or "".join(a) == "".join(b):
        pairs = [(at, at, 0.0) for at in range(len(a))]
        b = a
    else:
        pairs = list(_paired_words(a, b))
    if not pairs or len(pairs) < min(len(a), len(b)):
        return None
    cost = sum(each for _, _, each in pairs)
    if ours.family_letters != theirs.family_letters and len(a) == len(b):
        differ = comparing.particles_differ(ours.particles, theirs.particles)
        cost += _MISPRINTED if differ else float(ours.particles != theirs.particles)
    dropped, added = pairs[0][0] > 0, min(j for _, j, _ in pairs) > 0
    cost += 1.2 * dropped + 0.3 * (len(a) - len(pairs)) + 0.7 * added + 2.0 * (len(b) - len(pairs))
    if [j for _, j, _ in pairs] != sorted(j for _, j, _ in pairs):
        cost += 2.5
    rarest, *rest = sorted(
        (min(rarity.family(a[i]), rarity.family(b[j])) for i, j, _ in pairs), reverse=True
    )
    return _Agreement(rarest + 0.6 * sum(rest), cost, dropped=dropped, added=added)


def _paired_words(a: Sequence[str], b: Sequence[str]) -> Iterator[tuple[int, int, float]]:
    taken = set()
    for i, word in enumerate(a):
        for j, other in enumerate(b):
            if j not in taken and (cost := _spelling_cost(word, other)) is not None:
                taken.add(j)
                yield i, j, cost
                break


def _given_names(ours: ComparableName, theirs: ComparableName, rarity: Rarity) -> _Agreement | None:
    a, b = ours.given, theirs.given
    if not a or not b:
        # A person with one name agrees in full. A bare family name says little.
        return _Agreement(2.0, 0.0) if a == b else _Agreement(0.0, DOUBTFUL_FROM)
    both_spelled = not any(part.initial for part in a + b)
    if both_spelled and ours.given_letters == theirs.given_letters:
        if ours.east_asian or len(a) != len(b):
            return _Agreement(rarity.given(ours.given_letters), 0.0, True)
    elif ours.east_asian:
        a, b = _syllables(a), _syllables(b)
        if both_spelled and all(pinyin_syllables(part.text) for part in a + b):
            return None  # Xiao Lin is not Xiaobo Lin.
        if ours.given_letters[0] != theirs.given_letters[0] and (a[0].initial or b[0].initial):
            return None  # A syllable is never signed alone, and it has one initial.
    found = [_aligned(a, b, rarity)]
    if found[0] is None or found[0].cost >= DOUBTFUL_FROM:
        found += _without_first_name(a, b, rarity)
    return max(filter(None, found), key=lambda each: each.rarity - each.cost, default=None)


def _syllables(parts: Parts) -> Parts:
    return tuple(
        NamePart(text, part.initial)
        for part in parts
        for text in (not part.initial and pinyin_syllables(part.text)) or (part.text,)
    )


def _without_first_name(a: Parts, b: Parts, rarity: Rarity) -> Iterator[_Agreement]:
    """Some people sign with a later given name, or give their names in another order."""
    others = [(a[1:], b), (a, b[1:]), (a[2:], b)]
    if len(a) == len(b) == 2:
        others.append((a[::-1], b))
    for x, y in others:
        if x and y and (found := _aligned(x, y, rarity)) and found.cost < DOUBTFUL_FROM:
            yield found._replace(cost=found.cost + (2.0 if found.spelled_out else 3.5))


def _aligned(a: Parts, b: Parts, rarity: Rarity) -> _Agreement | None:
    """The first names must agree, and the shorter list's others should be in the longer."""
    short, long = (a, b) if len(a) <= len(b) else (b, a)
    total = cost = 0.0
    spelled_out = False
    at = 0
    for place, part in enumerate(short):
        for next_at in range(at, len(long) if place else 1):
            if (each := _part_cost(part, long[next_at])) is not None:
                break
        else:
            if not place:
                return None
            cost += _OTHER_MIDDLE_NAME
            continue
        at, cost = next_at + 1, cost + each
        if part.initial or long[next_at].initial:
            total += rarity.initial(part.text) * (0.8 if place else 1.0)
        else:
            both = min(rarity.given(part.text), rarity.given(long[next_at].text))
            total += both * (0.7 if place else 1.0)
            spelled_out = True
    cost += 0.2 * max(0, len(a) - len(b)) + 0.8 * max(0, len(b) - len(a))
    left = at < len(long)
    return _Agreement(total, cost, spelled_out, left and long is a, left and long is b)


@lru_cache(maxsize=1 << 16)
def _part_cost(a: NamePart, b: NamePart) -> float | None:
    if (a.initial and b.text.startswith(a.text)) or (b.initial and a.text.startswith(b.text)):
        return 0.0
    if a.initial or b.initial:
        x, y = a.text[0], b.text[0]
        alike = x == y or any(x in each and y in each for each in comparing.EQUIVALENT_INITIALS)
        return _OTHER_INITIAL if alike else None
    if a.text == b.text:
        return 0.0
    if given_names.interchangeable(a.text, b.text):
        return 1.0 if given_names.respelled(a.text) == given_names.respelled(b.text) else _NICKNAME
    if (cost := _spelling_cost(a.text, b.text)) is not None:
        return cost - 1
    short, long = sorted((a.text, b.text), key=len)
    part_of = long.startswith(short) or (len(short) > 3 and long.endswith(short))
    return _MISPRINTED - 1 if part_of and len(long) - len(short) > 1 else None
