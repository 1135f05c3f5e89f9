"""Write ranges as text, so that an open range never looks like one number."""

from fractions import Fraction
from typing import TYPE_CHECKING

from byline.indices.ranges import decimals_needed, rounded
from byline.indices.values import Number, Range
from byline.records import Count

if TYPE_CHECKING:
    from byline.indices.groups import Distribution
    from byline.results.units import UnitTotals

UNKNOWN = "unknown"


def figure(value: Range | Count | None, decimals: int = 0, *, grouped: bool = True) -> str:
    """Write a range as "17", "6.20–6.91", "≥ 20" or "unknown".

    The ends of an open range are rounded outwards, so that it still holds the true value.
    """
    if value is None:
        return UNKNOWN
    low, high = rounded(value, decimals, grouped=grouped)
    return f"≥ {low}" if high is None else low if low == high else f"{low}–{high}"


def compact_figure(value: Range | None, decimals: int = 2) -> str:
    """Write a range with decimals only if one of its ends needs them."""
    return figure(value, decimals_needed(value, decimals)) if value else UNKNOWN


def plain_number(number: Number | None) -> int | float | None:
    """Turn a fraction into a number that JSON or a spreadsheet can hold."""
    if type(number) is not Fraction:
        return number  # type: ignore[return-value]
    numerator, denominator = number.as_integer_ratio()
    return numerator if denominator == 1 else numerator / denominator


def rank_figure(interval: tuple[int, int] | None) -> str:
    return figure(Count(*interval) if interval else None, grouped=False)


def quartiles(spread: "Distribution") -> tuple[Range, ...]:
    return (
        spread.least,
        spread.lower_quartile,
        spread.median,
        spread.upper_quartile,
        spread.greatest,
    )


def unit_figures(unit: "UnitTotals") -> list[tuple[Range | None, int]]:
    """Give a unit's papers and citations by whole and then by fractional counting.

    Each comes with the number of decimals to show.
    """
    totals = unit.totals
    if totals is None:
        return [(None, 0)] * 4
    shares = [(totals.paper_shares, 1), (totals.citation_shares, 1)]
    return [(totals.papers, 0), (totals.citations, 0), *shares]
