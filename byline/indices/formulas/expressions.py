"""Read a formula's text into a tree, and evaluate a tree on intervals.

Python's own parser and `eval` are never used. Rational results stay exact. Irrational results are
floats, rounded to 12 digits before any comparison so that sqrt(2) * sqrt(2) reaches 2.
"""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from math import inf

from byline.errors import BylineError
from byline.indices.ranges import quotient
from byline.indices.values import Number

MOST_CHARACTERS = 500
MOST_DEPTH = 25

_TOKEN = re.compile(r"[0-9]*\.[0-9]+|[0-9]+|[^\W\d]\w*|\[[^\]]+\]|\*\*|[<>=!]=|\S")
_SPELLINGS = {"**": "^", "×": "*", "÷": "/", "−": "-", "≥": ">=", "≤": "<=", "=": "=="}
COMPARISONS = (">=", ">", "<=", "<", "==", "!=")
_LEVELS = (COMPARISONS, ("+", "-"), ("*", "/"))


@dataclass(frozen=True, slots=True)
class SyntaxNode:
    """A number, a name, or an operator or function with its arguments. `at` is its column."""

    word: str
    at: int
    arguments: tuple["SyntaxNode", ...] = ()
    number: Fraction | None = None


def formula_error(text: str, at: int, problem: str) -> BylineError:
    """Return an error that shows the formula with a mark under the position `at`."""
    shown = re.sub(r"\s", " ", text)
    return BylineError(
        f"In the formula, at character {at + 1}: {problem}\n  {shown}\n  {' ' * at}^"
    )


def read_tree(text: str) -> SyntaxNode:
    if len(text) > MOST_CHARACTERS:
        raise BylineError(
            f"The formula has {len(text):,} characters. Shorten it to {MOST_CHARACTERS} or fewer."
        )
    reader = _Reader(text)
    tree = reader.expression()
    if reader.word == ",":
        raise formula_error(
            text, reader.at, "a comma is out of place. Write decimals with a point: 0.5."
        )
    if reader.word:
        raise formula_error(
            text, reader.at, f"expected an operator, such as * or /, not {reader.word!r}."
        )
    return tree


class _Reader:
    """Recursive descent, with the usual precedence. Powers group to the right."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = _TOKEN.finditer(text)
        self.word, self.at, self.depth = "", 0, 0
        self.take()

    def take(self) -> tuple[str, int]:
        taken, token = (self.word, self.at), next(self.tokens, None)
        self.word = _SPELLINGS.get(token[0], token[0]) if token else ""
        self.at = token.start() if token else len(self.text)
        return taken

    def expression(self, level: int = 0) -> SyntaxNode:
        if level == len(_LEVELS):
            return self.signed()
        tree = self.expression(level + 1)
        while self.word in _LEVELS[level]:
            tree = SyntaxNode(*self.take(), (tree, self.expression(level + 1)))
            if self.word in COMPARISONS and not level:
                problem = "comparisons do not chain. Multiply them: (1 < a) * (a < 5)."
                raise formula_error(self.text, self.at, problem)
        return tree

    def signed(self) -> SyntaxNode:
        self.depth += 1
        if self.depth > MOST_DEPTH:
            raise formula_error(
                self.text, self.at, f"it is nested more than {MOST_DEPTH} deep. Simplify it."
            )
        if self.word == "-":
            tree = SyntaxNode(
                *self.take(), (SyntaxNode("0", self.at, number=Fraction(0)), self.signed())
            )
        else:
            tree = self.atom()
            if self.word == "^":
                tree = SyntaxNode(*self.take(), (tree, self.signed()))
        self.depth -= 1
        return tree

    def atom(self) -> SyntaxNode:
        word, at = self.take()
        if word == "(":
            tree = self.expression()
            self.close(at)
            return tree
        if word.isascii() and word.replace(".", "").isdigit():
            return SyntaxNode(word, at, number=Fraction(word))
        if len(word) > 2 and word.startswith("["):
            return SyntaxNode(word, at)
        if not word.isidentifier():
            found = f"not {word!r}" if word else "but the formula ends"
            raise formula_error(self.text, at, f"expected a number, a name or a bracket, {found}.")
        arguments: list[SyntaxNode] = []
        if self.word == "(":
            opened = self.at
            while not arguments or self.word == ",":
                self.take()
                arguments.append(self.expression())
            self.close(opened)
        return SyntaxNode(word, at, tuple(arguments))

    def close(self, opened: int) -> None:
        if not self.word:
            raise formula_error(self.text, opened, "this bracket is never closed.")
        if self.word != ")":
            raise formula_error(
                self.text, self.at, f"expected an operator or ')', not {self.word!r}."
            )
        self.take()


Interval = tuple[Number, Number]

LARGEST = 10**60
"""Larger values are refused and longer fractions become floats, so that every operation is fast."""


class Undefined(ArithmeticError):
    """The formula has no value for these papers. The message completes "because it ..."."""


def evaluate(node: SyntaxNode, leaf: Callable[[SyntaxNode], Interval]) -> Interval:
    """Evaluate a tree. `leaf` gives the values of names and summaries."""
    if node.number is not None:
        whole = node.number.denominator == 1
        number = _check_size(node.number.numerator if whole else node.number)
        return number, number
    operation = OPERATIONS.get(node.word) if node.arguments else None
    if operation is None:
        return leaf(node)
    arguments = []
    for argument in node.arguments:
        arguments.append(evaluate(argument, leaf))
    low, high = operation(*arguments)
    if low is high or low == high:
        low = _check_size(low)
        return low, low
    return _check_size(low) if low >= -LARGEST else -inf, _check_size(
        high
    ) if high <= LARGEST else inf


def constant(node: SyntaxNode) -> Fraction:
    return Fraction(round_float(evaluate(node, lambda _: (0, 0))[0]))


def round_float(value: Number) -> Number:
    if isinstance(value, float) and math.isfinite(value):
        return Fraction(*Decimal(f"{value:.12g}").as_integer_ratio())
    return value


def _check_size(value: Number) -> Number:
    if type(value) is Fraction:
        if abs(value.numerator) < LARGEST and value.denominator < LARGEST:
            return value
        value = float(value) if abs(value) < LARGEST else inf
    if not -LARGEST <= value <= LARGEST:
        raise Undefined("grows too large")
    return value


def _times(a: Interval, b: Interval) -> Interval:
    if a[0] is a[1] and b[0] is b[1]:
        product = a[0] * b[0]
        return product, product
    products = [x * y if x and y else 0 for x in a for y in b]
    return min(products), max(products)


def _inverse(a: Interval) -> Interval:
    low, high = a
    if low == high:
        if not low:
            raise Undefined("divides by zero")
        low = quotient(1, low)
        return low, low
    if low < 0 < high:
        return -inf, inf

    def over(value: Number, at_zero: float) -> Number:
        return at_zero if not value else 0 if abs(value) == inf else quotient(1, value)

    return over(high, -inf), over(low, inf)


@lru_cache(maxsize=1024, typed=True)
def _raised(value: Number, power: Fraction) -> Number:
    """Raise to a power. The result is exact if it is rational, as for 9 to the power 0.5."""
    if not isinstance(value, float) and power.denominator <= 16:
        ends = value.numerator, value.denominator
        roots = [round(n ** (1 / power.denominator)) if power.denominator > 1 else n for n in ends]
        if tuple(root**power.denominator for root in roots) == ends:
            return quotient(roots[0] ** power.numerator, roots[1] ** power.numerator)
    try:
        return math.pow(value, power)
    except OverflowError:
        raise Undefined("grows too large") from None


def _power(a: Interval, exponent: Interval) -> Interval:
    (low, high), power = a, Fraction(exponent[0])
    if power < 0:
        return _inverse(_power(a, (-power, -power)))
    if power.denominator > 1:
        if high < 0:
            raise Undefined("takes the root of a negative number")
        low = max(0, low)
    ends = [_raised(end, power) for end in {low, high}]
    if low < 0 < high and power:
        ends.append(0)
    return min(ends), max(ends)


def _log(a: Interval) -> Interval:
    if a[1] <= 0:
        raise Undefined("takes the logarithm of zero or less")
    return math.log(a[0]) if a[0] > 0 else -inf, math.log(a[1])


def _floor(a: Interval) -> Interval:
    low, high = (end if abs(end) == inf else math.floor(round_float(end)) for end in a)
    return low, high


def _at_least(a: Interval, b: Interval) -> Interval:
    return int(round_float(a[0]) >= round_float(b[1])), int(round_float(a[1]) >= round_float(b[0]))


def _equal(a: Interval, b: Interval) -> Interval:
    return _times(_at_least(a, b), _at_least(b, a))


def _not(a: Interval) -> Interval:
    return 1 - a[1], 1 - a[0]


_HALF = Fraction(1, 2), Fraction(1, 2)

OPERATIONS: dict[str, Callable[..., Interval]] = {
    "+": lambda a, b: (a[0] + b[0], a[1] + b[1]),
    "-": lambda a, b: (a[0] - b[1], a[1] - b[0]),
    "*": _times,
    "/": lambda a, b: _times(a, _inverse(b)),
    "^": _power,
    ">=": _at_least,
    "<=": lambda a, b: _at_least(b, a),
    "<": lambda a, b: _not(_at_least(a, b)),
    ">": lambda a, b: _not(_at_least(b, a)),
    "==": _equal,
    "!=": lambda a, b: _not(_equal(a, b)),
    "sqrt": lambda a: _power(a, _HALF),
    "log": _log,
    "floor": _floor,
    "min": lambda a, b: (min(a[0], b[0]), min(a[1], b[1])),
    "max": lambda a, b: (max(a[0], b[0]), max(a[1], b[1])),
}
