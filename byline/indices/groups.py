"""Figures for groups of people: the spread of an index, and ranks."""

from bisect import bisect_right
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

from byline.indices.ranges import ANY, span, upper_end
from byline.indices.values import Number, Range

Who = TypeVar("Who", bound=Hashable)


QUANTILES = (Fraction(0), Fraction(1, 4), Fraction(1, 2), Fraction(3, 4), Fraction(1))


@dataclass(frozen=True, slots=True)
class Distribution:
    """The spread of one index among people. A figure that is unknown may have any value."""

    people: int
    unknown: int
    least: Range
    lower_quartile: Range
    median: Range
    upper_quartile: Range
    greatest: Range


def distribution(values: Sequence[Range | None]) -> Distribution | None:
    """Return the quartiles, interpolated as in spreadsheets, or None if no value is known."""
    if not any(values):
        return None
    lows = sorted((value or ANY).low for value in values)
    highs = sorted(upper_end(value or ANY) for value in values)
    quantiles = (span(_quantile(lows, at), _quantile(highs, at)) for at in QUANTILES)
    return Distribution(len(values), values.count(None), *quantiles)


def _quantile(ascending: Sequence[Number], at: Fraction) -> Number:
    place, part = divmod((len(ascending) - 1) * at, 1)
    below = ascending[place]
    return below + part * (ascending[place + 1] - below) if part else below


def rank_intervals(values: Mapping[Who, Range | None]) -> dict[Who, tuple[int, int] | None]:
    """Each person's best and worst possible rank, from 1. Equal figures share a rank."""
    lows = sorted((value or ANY).low for value in values.values())
    highs = sorted(upper_end(value or ANY) for value in values.values())

    def interval(value: Range) -> tuple[int, int]:
        surely_ahead = len(lows) - bisect_right(lows, upper_end(value))
        possibly_ahead = len(highs) - bisect_right(highs, value.low) - (not value.exact)
        return 1 + surely_ahead, 1 + possibly_ahead

    return {who: interval(value) if value else None for who, value in values.items()}
