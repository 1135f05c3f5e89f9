"""Which people, and which of a person's papers, are the same in two results."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from byline.names.folding import fold, words
from byline.records import Member
from byline.results.assessment import CountedPaper

T = TypeVar("T")

Someone = tuple[int, Member]
"""A researcher id, which means nothing outside its own database, and a roster's row."""


def pair_people(old: Sequence[Someone], new: Sequence[Someone]) -> dict[int, int]:
    """Places in `old`, by places in `new`."""

    def named(who: Someone) -> tuple[str, ...]:
        return tuple(sorted(words(who[1].name)))

    def in_unit(who: Someone) -> Hashable:
        return named(who), fold(who[1].affiliation or ""), fold(who[1].department or "")

    pairs: dict[int, int] = {}
    _pair(old, new, pairs, lambda who: who[1].ids)
    _pair(old, new, pairs, lambda who: filter(None, [who[1].staff_id]), _share_a_name)
    _pair(old, new, pairs, lambda who: [(who[0], in_unit(who))], _not_told_apart)
    _pair(old, new, pairs, lambda who: [in_unit(who)], _not_told_apart)
    _pair(old, new, pairs, lambda who: [named(who)], _not_told_apart)
    return pairs


def _share_a_name(a: Someone, b: Someone) -> bool:
    """Row numbers pose as staff ids, and shift."""
    return not set(words(a[1].name)).isdisjoint(words(b[1].name))


def _not_told_apart(a: Someone, b: Someone) -> bool:
    """A profile's id is often corrected, but two ORCID iDs are two people."""
    first, second = a[1].identifier("orcid"), b[1].identifier("orcid")
    return not (first and second and first != second)


def pair_papers(old: Sequence[CountedPaper], new: Sequence[CountedPaper]) -> dict[int, int]:
    """Places in `old`, by places in `new`. Another source has other keys for the same papers."""
    pairs: dict[int, int] = {}
    _pair(old, new, pairs, lambda item: [item.key])
    _pair(old, new, pairs, lambda item: [item.work_key, *item.listings])
    _pair(old, new, pairs, lambda item: filter(None, [item.work.doi]))
    _pair(old, new, pairs, lambda item: [(fold(item.title), item.work.year)], _one_doi)
    _pair(old, new, pairs, lambda item: [fold(item.title)], _one_paper)
    return pairs


def _one_doi(a: CountedPaper, b: CountedPaper) -> bool:
    return not (a.work.doi and b.work.doi) or a.work.doi == b.work.doi


def _one_paper(a: CountedPaper, b: CountedPaper) -> bool:
    """Sources date a paper a year apart; "Editorial" recurs over many years."""
    first, second = a.work.year, b.work.year
    return _one_doi(a, b) and not (first and second and abs(first - second) > 1)


def _pair(
    old: Sequence[T],
    new: Sequence[T],
    pairs: dict[int, int],
    keys: Callable[[T], Iterable[Hashable]],
    allowed: Callable[[T, T], bool] = lambda _a, _b: True,
) -> None:
    """Add the pairs that have a key which nothing else still unpaired has."""
    taken = set(pairs.values())
    before, after = _sole_holders(old, taken, keys), _sole_holders(new, set(pairs), keys)
    for key, place in after.items():
        other = before.get(key)
        if place is None or other is None or place in pairs or other in taken:
            continue
        if allowed(old[other], new[place]):
            pairs[place] = other
            taken.add(other)


def _sole_holders(
    things: Sequence[T], paired: set[int], keys: Callable[[T], Iterable[Hashable]]
) -> dict[Hashable, int | None]:
    holders: dict[Hashable, int | None] = {}
    for place, thing in enumerate(things):
        for key in () if place in paired else keys(thing):
            holders[key] = place if holders.get(key, place) == place else None
    return holders
