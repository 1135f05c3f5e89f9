"""The indices by name: what each is called, what it needs, and how users may ask for it."""

from collections.abc import Iterable
from difflib import get_close_matches

from byline.errors import BylineError
from byline.indices.definitions import DEFINITIONS
from byline.indices.index import Index, ScoreKind, SummaryKind
from byline.indices.rules import Rules

__all__ = ["ALL_KEYS", "CATALOGUE", "DEFAULT_KEYS", "POP_KEYS", "Index", "describe", "resolve_keys"]

CATALOGUE: dict[str, Index] = {index.key: index for index in DEFINITIONS}
ALL_KEYS = tuple(CATALOGUE)
DEFAULT_KEYS = ("papers", "citations", "h", "i10", "g", "hm", "hI_norm")
POP_KEYS = ALL_KEYS[: ALL_KEYS.index("star_count") + 1]
"""The figures that Publish or Perish reports."""

_SETS = {"all": ALL_KEYS, "default": DEFAULT_KEYS, "pop": POP_KEYS}
_ALIASES = {
    "cites": "citations",
    "h_frac": "hI_norm",
    "hIa": "hI_annual",
    "m": "m_quotient",
    "ECC": "citations",
    "h_without_self": "h_no_own",
    "h_no_shared": "h_no_shared_author",
    "citations_no_shared": "citations_no_shared_author",
    "MNCS": "fwci",
    "CNCI": "fwci",
}


def _folded(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold())).removesuffix("index")


_KEYS_BY_SPELLING = {_folded(name): key for name, key in _ALIASES.items()} | {
    _folded(key): key for key in ALL_KEYS
}


def find_key(name: str) -> str | None:
    """The key that a name stands for, whatever its case and punctuation: "h-index", "hI,norm"."""
    return _KEYS_BY_SPELLING.get(_folded(name))


def resolve_keys(names: Iterable[str], rules: Rules | None = None) -> tuple[str, ...]:
    """Keys for what a user typed, in order and once each. `rules` adds its formulas' names."""
    formulas = {name.casefold(): name for name, _ in rules.formulas} if rules else {}
    keys: list[str] = []
    for typed in names:
        for name in [typed] if find_key(typed) else filter(None, map(str.strip, typed.split(","))):
            key = formulas.get(name.casefold()) or find_key(name)
            found = (key,) if key else _SETS.get(name.casefold())
            if found is None:
                raise BylineError(f"There is no index called {name!r}. {suggestion(name)}")
            keys += found
    return tuple(dict.fromkeys(keys))


def suggestion(name: str) -> str:
    if close := get_close_matches(_folded(name), _KEYS_BY_SPELLING, n=1):
        return f"Did you mean {_KEYS_BY_SPELLING[close[0]]}?"
    return f"Choose from all, pop, {', '.join(ALL_KEYS)}."


def describe(key: str, rules: Rules) -> Index:
    """The catalogue's entry for a key, or one made for a formula of these rules."""
    if key in CATALOGUE:
        return CATALOGUE[key]
    text = dict(rules.formulas).get(key)
    if text is None:
        raise BylineError(f"There is no index called {key!r}. {suggestion(key)}")
    return formula_index(key, text)


def formula_index(name: str, text: str) -> Index:
    return Index(name, name, text, ScoreKind.CITATIONS, SummaryKind.FORMULA, decimals=2)
