"""Check the numbers that callers of the library pass in, and convert them to Python's own types.

NumPy's integers overflow without an error, and NaN fails every comparison, so either would give a
wrong figure that looks exact. `what` names the value in an error, as in "The year".
"""

from decimal import Decimal
from math import isfinite
from numbers import Rational, Real
from typing import Any

from byline.errors import BylineError


def is_missing(value: Any) -> bool:
    """Whether a value is an empty cell of a table: None, NaN, or pandas' NA or NaT."""
    try:
        return value is None or bool(value != value)
    except TypeError:
        return True  # pandas' NA cannot be converted to a bool.
    except ValueError:
        return False  # Nor can an array, which is not a missing value.


def real_number(value: Any, what: str, most: float | None = None) -> float | None:
    """Return a float from 0 to `most`, or None if the value is missing."""
    if is_missing(value):
        return None
    if not _is_finite(value) or value < 0 or (most is not None and value > most):
        allowed = "of 0 or more" if most is None else f"from 0 to {most}"
        raise BylineError(f"{what} is {value!r:.40}. Give a number {allowed}.")
    # A 32-bit 0.9 prints as 0.9, but would widen to 0.89999998 and miss a threshold of 0.9.
    return float(value if isinstance(value, float | Rational) else str(value))


def whole_number(value: Any, what: str, least: int = 0) -> int:
    if is_missing(value) or not _is_finite(value) or value != int(value) or value < least:
        raise BylineError(f"{what} is {value!r:.40}. Give a whole number of {least} or more.")
    return int(value)


def optional_whole_number(value: Any, what: str, least: int = 0) -> int | None:
    return None if is_missing(value) else whole_number(value, what, least)


def list_length(top: Any) -> int:
    """Return how many results the caller's `top` asks for. A negative number asks for none."""
    return 0 if _is_finite(top) and top < 0 else whole_number(top, "top")


def _is_finite(value: Any) -> bool:
    if isinstance(value, int):
        return not isinstance(value, bool)
    return isinstance(value, Real | Decimal) and isfinite(value)
