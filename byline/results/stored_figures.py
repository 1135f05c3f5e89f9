"""Figures as JSON can hold them, with nothing rounded."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from byline.indices.rules import Rules
from byline.indices.values import Number, Range

_LONGEST_DECIMAL_BITS = 8192
"""Python refuses to read or write a decimal number of more than 4,300 digits."""

End = int | float | tuple[int | str, int | str]
"""A fraction is its numerator and denominator; a very long one's are in hexadecimal."""

Ends = tuple[End, End | None] | None


@dataclass(frozen=True, slots=True)
class Computed:
    """A person's figures as they were scored, so that showing them computes nothing."""

    rules: Rules
    figures: Mapping[str, Ends]
    remarks: tuple[str, ...]


def ends_of(value: Range | None) -> Ends:
    if value is None:
        return None
    return _end(value.low), None if value.high is None else _end(value.high)


def range_of(ends: Ends) -> Range | None:
    if ends is None:
        return None
    low = _number(ends[0])
    return Range(low, low if ends[1] == ends[0] else None if ends[1] is None else _number(ends[1]))


def _end(number: Number) -> End:
    if type(number) is not Fraction:
        return number  # type: ignore[return-value]
    above, below = number.as_integer_ratio()
    if below.bit_length() > _LONGEST_DECIMAL_BITS:
        return hex(above), hex(below)
    return above if below == 1 else (above, below)


def _number(end: End) -> Number:
    if not isinstance(end, tuple):
        return end
    above, below = end
    if isinstance(above, int) and isinstance(below, int):
        return Fraction(above, below)
    return Fraction(int(str(above), 0), int(str(below), 0))
