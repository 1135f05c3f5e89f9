"""A text as parallel lists of tokens, with the places where no phrase can cross."""

import re
from dataclasses import dataclass
from functools import lru_cache

from byline.topics.words import FUNCTION_WORDS, LONGEST_WORD, UNSPACED, readable, stem

_TOKEN = re.compile(
    r"\\[a-zA-Z]+|[^\W_]+(?:(?:[-‐–/'’&]|(?<=\d)\.(?=\d))[^\W_]+)*(?:\+\+|#)?|\S|\n"
)
_SUBSCRIPT = re.compile(r"(?<=[A-Za-z])\$_\{?(\d+)\}?\$")
_FORMULA = re.compile(r"\$(?=[^$]{0,200}[\\^_=])(?!\d[^$\\^_=]*\s[a-z]{2})[^$]{1,200}\$")
"""TeX between dollars, unless the first one opens a price."""
_JOINT = re.compile(r"[-‐–/]")
_NUMBER = re.compile(r"[\d./‐–-]+")
_TOO_LONG = re.compile(rf"[{UNSPACED}]{{9}}")


@dataclass(frozen=True, slots=True)
class Passage:
    printed: list[str]
    keys: list[str]
    """Each token's stems ("e-Books" gives "e book"); empty for one that cannot be in a phrase."""


def passage(text: str | None) -> Passage:
    printed = _TOKEN.findall(_FORMULA.sub(";", _SUBSCRIPT.sub(r"\1", readable(text))))
    return Passage(printed, list(map(token_key, printed)))


@lru_cache(maxsize=1 << 16)
def token_key(token: str) -> str:
    lowered = token.lower()
    # "IT" and "WHO" are subjects, though "it" and "who" are not.
    if lowered in FUNCTION_WORDS and token not in ("IT", "WHO", "US", "LA"):
        return ""
    if not token[0].isalnum() or _NUMBER.fullmatch(token) or len(token) > LONGEST_WORD:
        return ""
    if _TOO_LONG.search(token):  # Without spaces, a run this long is a clause.
        return ""
    return " ".join(map(stem, _JOINT.split(lowered.replace("’", "'").removesuffix("'s"))))


def phrase_key(phrase: str) -> str:
    """What all the spellings of a phrase have in common."""
    return " ".join(token_key(token) or token.lower() for token in _TOKEN.findall(phrase))
