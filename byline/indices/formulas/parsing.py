"""Parse a formula: resolve its names, and check that each is used where it is allowed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import lru_cache

from byline.errors import BylineError
from byline.indices.catalogue import ALL_KEYS, find_key
from byline.indices.formulas.expressions import (
    OPERATIONS,
    SyntaxNode,
    Undefined,
    constant,
    formula_error,
    read_tree,
)
from byline.indices.values import column_key

MOST_FORMULAS = 50
MOST_POWER = 16

VARIABLES = ("citations", "authors", "age", "year", "position", "own_citations", "shared_citations")
SUMMARIES = {"h": 1, "g": 1, "e": 1, "sum": 1, "mean": 1, "count": 1, "top": 2, "nth": 2}
"""The number of arguments that each summary takes. The last argument is a score."""

_FUNCTIONS = {"sqrt": 1, "log": 1, "floor": 1, "min": 2, "max": 2}
_VARIABLES_BY_SPELLING = {name.replace("_", ""): name for name in VARIABLES} | {
    "cites": "citations",
    "selfcitations": "own_citations",
}


@dataclass(frozen=True, slots=True)
class Formula:
    """A checked tree: names inside a summary are `VARIABLES`, and those outside are index keys."""

    tree: SyntaxNode

    @property
    def variables(self) -> set[str]:
        scores = [node.arguments[-1] for node in walk(self.tree) if is_summary(node)]
        return {name for score in scores for name in names_in(score)}


def walk(tree: SyntaxNode) -> Iterator[SyntaxNode]:
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(node.arguments)


def names_in(tree: SyntaxNode) -> list[str]:
    names = (node.word for node in walk(tree) if not node.arguments and node.number is None)
    return list(dict.fromkeys(names))


def is_summary(node: SyntaxNode) -> bool:
    return bool(node.arguments) and node.word.casefold() in SUMMARIES


def check_formulas(formulas: Sequence[tuple[str, str]]) -> None:
    """Raise `BylineError` if the name or the text of any formula is not valid."""
    if len(formulas) > MOST_FORMULAS:
        raise BylineError(f"There are {len(formulas)} formulas. Give at most {MOST_FORMULAS}.")
    seen: set[str] = set()
    for name, text in formulas:
        if not name.replace("-", "_").isidentifier():
            raise BylineError(f"{name!r} cannot name a formula. Use letters, digits and _.")
        if find_key(name) or name.casefold() in seen:
            raise BylineError(f"There is an index called {name!r} already. Rename the formula.")
        seen.add(name.casefold())
        parse(text)


@lru_cache(maxsize=256)
def parse(text: str) -> Formula:
    """A formula that is only a score, such as `citations / authors`, means the h of that score."""
    tree = read_tree(text)
    summarised = any(map(is_summary, walk(tree)))
    if not summarised and all(_variable(name) or not find_key(name) for name in names_in(tree)):
        tree = SyntaxNode("h", 0, (tree,))
    return Formula(_resolved(text, tree, per_paper=False))


def _variable(name: str) -> str | None:
    """Return the name of one paper's value. A name in square brackets is a column of its row."""
    if name.startswith("["):
        return f"[{column_key(name)}]"
    return _VARIABLES_BY_SPELLING.get(name.casefold().replace("_", ""))


def _resolved(text: str, node: SyntaxNode, *, per_paper: bool) -> SyntaxNode:
    if node.number is not None:
        return node
    if not node.arguments:
        return replace(node, word=_name(text, node, per_paper=per_paper))
    word = node.word.casefold()
    _check_call(text, node, per_paper=per_paper)
    arguments = []
    for place, argument in enumerate(node.arguments, 1):
        is_score = word in SUMMARIES and place == len(node.arguments)
        arguments.append(_resolved(text, argument, per_paper=per_paper or is_score))
    if word == "^":
        arguments[1] = _power(text, arguments[1])
    return SyntaxNode(word, node.at, tuple(arguments))


def _check_call(text: str, node: SyntaxNode, *, per_paper: bool) -> None:
    word = node.word.casefold()
    if word in OPERATIONS and word not in _FUNCTIONS:
        return
    takes = (SUMMARIES | _FUNCTIONS).get(word)
    if takes is None:
        advice = _advice(word, [*SUMMARIES, *_FUNCTIONS])
        raise formula_error(text, node.at, f"there is no function {node.word!r}. {advice}")
    if takes != len(node.arguments):
        wanted = "one argument" if takes == 1 else "two arguments"
        raise formula_error(text, node.at, f"{word} takes {wanted}, not {len(node.arguments)}.")
    if per_paper and word in SUMMARIES:
        raise formula_error(
            text, node.at, f"{word}(...) sums up all papers, so it cannot score one."
        )


def _name(text: str, node: SyntaxNode, *, per_paper: bool) -> str:
    variable, key = _variable(node.word), find_key(node.word)
    if found := variable if per_paper else key:
        return found
    if variable:
        problem = f"{variable} belongs to one paper. Put it inside h(...), sum(...) or the like."
    elif key:
        problem = f"{key} is a figure of the whole list, so it cannot score one paper."
    else:
        advice = _advice(node.word, VARIABLES if per_paper else ALL_KEYS)
        problem = f"there is no name {node.word!r}. {advice}"
    raise formula_error(text, node.at, problem)


def _power(text: str, node: SyntaxNode) -> SyntaxNode:
    """Allow only small constant powers, so that no formula can take long to evaluate."""
    try:
        value = None if names_in(node) or any(map(is_summary, walk(node))) else constant(node)
    except Undefined:
        value = None
    if value is None or abs(value) > MOST_POWER:
        problem = f"a power must be a fixed number from -{MOST_POWER} to {MOST_POWER}."
        raise formula_error(text, min(part.at for part in walk(node)), problem)
    return SyntaxNode(node.word, node.at, number=value)


def _advice(word: str, choices: Sequence[str]) -> str:
    close = get_close_matches(word, choices, n=1)
    return f"Did you mean {close[0]}?" if close else f"Choose from {', '.join(choices)}."
