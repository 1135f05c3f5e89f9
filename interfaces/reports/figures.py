"""Write ranges as text, so that an open range never looks like one number."""

from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING

from markupsafe import Markup

from byline.indices.ranges import decimals_needed, rounded
from byline.indices.values import Number, Range
from byline.records import Count

if TYPE_CHECKING:
    from byline.indices.groups import Distribution

UNKNOWN = "unknown"


def figure(value: Range | Count | None, decimals: int = 0, *, grouped: bool = True) -> str:
    """Write a range as "17", "6.20–6.91", "≥ 20" or "unknown".

    The ends of an open range are rounded outwards, so that it still holds the true value.
    """
    if value is None:
        return UNKNOWN
    if type(value.low) is int and value.low == value.high and not decimals:
        return f"{value.low:,}" if grouped else str(value.low)
    low, high = rounded(value, decimals, grouped=grouped)
    return f"≥ {low}" if high is None else low if low == high else f"{low}–{high}"


@lru_cache(maxsize=4096)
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


@lru_cache(maxsize=4096)
def marked_figure(value: Range | Count | None, decimals: int = 0) -> Markup:
    """Write a figure as HTML, with a class if it is a range or unknown.

    The text is made from numbers alone, so it needs no escaping.
    """
    text = figure(value, decimals)
    if value is not None and value.exact:
        return Markup(text)
    return Markup(f'<span class="{"unknown" if value is None else "range"}">{text}</span>')
