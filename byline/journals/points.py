"""The points that one paper gives some of its authors, as a range over all that is not known."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from byline.indices.values import Range
from byline.journals.addresses import Addresses
from byline.journals.arithmetic import PolishValue, norway_part, norway_points, poland_share
from byline.records import Count

_LONGEST_BYLINE = 10_000
"""An open author list is tried with at most this many of the institution's own authors."""
_MOST_TRIED = 30


@dataclass(frozen=True, slots=True)
class Claimant:
    """One of the institution's authors of a paper."""

    sure: bool
    """False if the paper may not be theirs, or may not count for the institution."""
    units: int = 1
    """The number of units among which Norway splits their points."""


def poland_range(
    values: Collection[PolishValue],
    authors: Count,
    own: Sequence[Claimant],
    others: Count,
    *,
    slots: bool = False,
) -> Range:
    """Return the points or slots of `own`, beside `others` who declare it in their discipline."""
    found = []
    for value, counted, more in product(values, _groups(own), _between(others)):
        for m in {authors.low, authors.high}:
            share = poland_share(value, max(1, len(counted) + more), m)
            found.append(len(counted) * (share.slot if slots else share.points))
    return _hull(found)


def norway_range(
    weights: Collection[Fraction], addresses: Addresses, own: Sequence[Claimant], everyone: Count
) -> Range:
    """Return the points of `own`, who are among `everyone` who writes for their institution."""
    found = []
    for counted, authors in product(_groups(own), _between(everyone)):
        k = max(1, len(counted), authors)
        for points in _institution_points(weights, addresses, k):
            each = norway_part(points, k)
            found.append(sum((norway_part(each, one.units) for one in counted), Fraction(0)))
    return _hull(found)


def norway_total(weights: Collection[Fraction], addresses: Addresses, own: Count) -> Range:
    """Return the institution's points, which are not rounded again as its authors' are."""
    return _hull(p for k in _between(own) for p in _institution_points(weights, addresses, k))


def _institution_points(
    weights: Collection[Fraction], addresses: Addresses, k: int
) -> Iterator[Fraction]:
    shares, known = addresses.shares, addresses.international
    for weight, total in product({min(weights), max(weights)}, {shares.low, shares.high}):
        for international in (False, True) if known is None else (known,):
            if total is None or not k:
                yield Fraction(0)
            else:
                yield norway_points(weight, k, max(k, total), international=international)


def _groups(own: Sequence[Claimant]) -> list[list[Claimant]]:
    """Return the sure claimants, with none, some and all of the others."""
    ranked = sorted(own, key=lambda one: not one.sure)
    return [ranked[:n] for n in _between(Count(sum(one.sure for one in own), len(own)))]


def _between(count: Count) -> list[int]:
    """Points move one way with a count, so only rounding makes the values between matter."""
    high = _LONGEST_BYLINE if count.high is None else count.high
    return [*range(count.low, min(high, count.low + _MOST_TRIED)), high]


def _hull(values: Iterable[Fraction]) -> Range:
    found = list(values)
    return Range(min(found), max(found))
