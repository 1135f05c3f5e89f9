"""Arithmetic on ranges of values that are never negative, and their rounding for display."""

from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from math import isqrt, sqrt

from byline.indices.values import Number, Range
from byline.records import Count

UNBOUNDED = 1 << 400
"""Means "no upper bound". It is an integer because a float infinity would end exact arithmetic."""

UNBOUNDED_FROM = 1 << 80
"""Real figures are far below this, and any figure computed from `UNBOUNDED` is above it."""

ZERO = Range(0, 0)
ANY = Range(0, None)


def span(low: Number, high: Number) -> Range:
    """Return the range between two ends. An upper end computed from `UNBOUNDED` becomes None."""
    return Range(low, high if high is low or high < UNBOUNDED_FROM else None)


def upper_end(value: Range) -> Number:
    return UNBOUNDED if value.high is None else value.high


def integer_ends(value: Range) -> tuple[int, int]:
    return int(value.low), int(upper_end(value))


def quotient(above: Number, below: Number) -> Number:
    if type(above) is int and type(below) is int:
        return Fraction(above, below) if above % below else above // below
    return above / below


def ratio(above: Range | None, below: Range | None, factor: int = 1) -> Range | None:
    """Return `factor * above / below`, over the values of the whole number `below` other than 0."""
    if above is None or below is None or below.high == 0:
        return None
    low = 0 if below.high is None else quotient(above.low, below.high)
    if factor != 1:
        low *= factor
    if above.high is above.low and below.exact:
        return Range(low, low)
    if above.high is None:
        return Range(low, None)
    return Range(low, factor * quotient(above.high, max(1, below.low)))


def sum_ranges(values: Iterable[Range | None]) -> Range:
    """Add ranges. An unknown value is taken as any value from 0 upwards."""
    ranges = [value or ANY for value in values]
    return span(sum(value.low for value in ranges), sum(map(upper_end, ranges)))


def map_increasing(function: Callable[[Number], Number], value: Range | None) -> Range | None:
    """Apply to both ends a function that never decreases and has no upper bound."""
    if value is None:
        return None
    low = function(value.low)
    if value.high is value.low:
        return Range(low, low)
    return Range(low, None if value.high is None else function(value.high))


def root(value: Number) -> Number:
    """The square root, exact where it is a whole number."""
    whole = isqrt(int(value))
    return whole if whole * whole == value else sqrt(value)


def narrow(value: Range, low: Number, high: Number | None) -> Range:
    """Narrow a range by two further bounds on the same value."""
    if value.high is value.low:
        return value
    return span(max(value.low, low), min(upper_end(value), UNBOUNDED if high is None else high))


def largest_passing(holds: Callable[[int], bool], at_most: int) -> int:
    """Find by bisection the largest number that passes a test which all larger numbers fail."""
    if at_most >= UNBOUNDED_FROM and holds(UNBOUNDED_FROM):
        return UNBOUNDED
    low, high = 0, min(at_most, UNBOUNDED_FROM)
    while low < high:
        middle = (low + high + 1) >> 1
        if holds(middle):
            low = middle
        else:
            high = middle - 1
    return low


def rounded(value: Range | Count, decimals: int, *, grouped: bool) -> tuple[str, str | None]:
    """Format both ends. An exact figure is rounded half up, and a range is rounded outwards."""
    above, below = _ratio(value.low)
    scale = 10**decimals
    if value.exact:
        digits = _digits((2 * above * scale + below) // (2 * below), decimals, grouped)
        return digits, digits
    low = _digits(above * scale // below, decimals, grouped)
    if value.high is None:
        return low, None
    above, below = _ratio(value.high)
    return low, _digits(-(-above * scale // below), decimals, grouped)


def in_words(value: Range | None, decimals: int) -> str:
    """Format a range for a sentence: "17", "6.20 to 6.91", "at least 20" or "unknown"."""
    if value is None:
        return "unknown"
    low, high = rounded(value, decimals, grouped=False)
    return f"at least {low}" if high is None else low if low == high else f"{low} to {high}"


def decimals_needed(value: Range, decimals: int) -> int:
    """Return `decimals`, or 0 if both ends are whole numbers."""
    return 0 if value.low % 1 == (value.high or 0) % 1 == 0 else decimals


def _ratio(number: Number) -> tuple[int, int]:
    """Take a float as it prints: 0.29 is slightly less in binary, and would round down to 0.28."""
    return (Decimal(repr(number)) if type(number) is float else number).as_integer_ratio()


def _digits(units: int, decimals: int, grouped: bool) -> str:
    if not decimals:
        return f"{units:,}" if grouped else str(units)
    whole, part = divmod(abs(units), 10**decimals)
    digits = f"{whole:,}" if grouped else str(whole)
    return f"{'-' if units < 0 else ''}{digits}.{str(part).zfill(decimals)}"
