"""A formula's text as a tree. Nothing here is handed to Python's own parser or `eval`."""

import re
from dataclasses import dataclass
from fractions import Fraction

from byline.errors import BylineError

MOST_CHARACTERS = 500
MOST_DEPTH = 25

_TOKEN = re.compile(r"[0-9]*\.[0-9]+|[0-9]+|[^\W\d]\w*|\*\*|[<>=!]=|\S")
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


def fault(text: str, at: int, problem: str) -> BylineError:
    """An error with a mark under the place."""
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
        raise fault(text, reader.at, "a comma is out of place. Write decimals with a point: 0.5.")
    if reader.word:
        raise fault(text, reader.at, f"expected an operator, such as * or /, not {reader.word!r}.")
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
                raise fault(self.text, self.at, problem)
        return tree

    def signed(self) -> SyntaxNode:
        self.depth += 1
        if self.depth > MOST_DEPTH:
            raise fault(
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
        if not word.isidentifier():
            found = f"not {word!r}" if word else "but the formula ends"
            raise fault(self.text, at, f"expected a number, a name or a bracket, {found}.")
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
            raise fault(self.text, opened, "this bracket is never closed.")
        if self.word != ")":
            raise fault(self.text, self.at, f"expected an operator or ')', not {self.word!r}.")
        self.take()
