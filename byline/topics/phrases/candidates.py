"""Split a text into tokens, and find the phrases that could be its keyphrases."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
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
    """Return the key that all spellings of a phrase share."""
    return " ".join(token_key(token) or token.lower() for token in _TOKEN.findall(phrase))


LONGEST = 4
_JOINERS = frozenset({"of", *"123456789"})


@dataclass(slots=True)
class CandidatePhrase:
    """A phrase of the paper's own text. Places are counted in tokens."""

    key: str
    size: int
    first: int
    count: int = 0
    opens: int = 0
    """How many occurrences have no content word directly before them."""
    closes: int = 0
    """How many occurrences have no content word directly after them."""
    whole: int = 0
    """The occurrences that both open and close."""
    last: int = 0
    in_contexts: list[int] = field(default_factory=lambda: [0, 0])
    """How many cited contexts hold it, and how many citing ones."""
    whole_in_contexts: int = 0


def _spans(text: Passage) -> Iterator[tuple[str, int, int]]:
    """Yield each candidate's key, start and end. It may contain "of" or a digit after one word."""
    keys, total = text.keys, len(text.keys)
    for start, key in enumerate(keys):
        if not key:
            continue
        yield key, start, start + 1
        for at in range(start + 1, min(total, start + LONGEST)):
            if keys[at]:
                key = f"{key} {keys[at]}"
                yield key, start, at + 1
            elif at == start + 1 and (joiner := text.printed[at].lower()) in _JOINERS:
                key = f"{key} {joiner}"
            else:
                break


def candidates(text: Passage) -> dict[str, CandidatePhrase]:
    found: dict[str, CandidatePhrase] = {}
    keys = [*text.keys, ""]
    for key, start, end in _spans(text):
        one = found.get(key) or found.setdefault(key, CandidatePhrase(key, end - start, start))
        opens, closes = not keys[start - 1], not keys[end]
        one.count += 1
        one.opens += opens
        one.closes += closes
        one.whole += opens and closes
        one.last = start
    return found


def count_in_contexts(
    found: dict[str, CandidatePhrase], contexts: Iterable[Passage], kind: int
) -> None:
    """Count the citation contexts in which each candidate occurs."""
    for context in contexts:
        keys = [*context.keys, ""]
        held: dict[str, bool] = {}
        for key, start, end in _spans(context):
            if key in found:
                held[key] = held.get(key) or not (keys[start - 1] or keys[end])
        for key, whole in held.items():
            found[key].in_contexts[kind] += 1
            found[key].whole_in_contexts += whole
