"""How common a name or a word is, from hashed counts."""

from functools import cache, lru_cache
from math import log

from byline.learning.hashing import hash32
from byline.learning.model_file import ModelFile
from byline.names.comparable import comparable_name
from byline.names.parsing import Name

COUNTS_FILE = ModelFile(__file__, "counts.json")
_DISTINCTIVE_FAMILY = 8
"""Fewer bearers than this among the counted names, which are about 65,000."""


def hashed(text: str) -> int:
    return hash32(text) >> 6


@cache
def _counts(kind: str) -> dict[int, int]:
    stored = COUNTS_FILE.read_json()
    return {key: int(count) for count, keys in stored[kind].items() for key in keys}


@lru_cache(maxsize=1 << 13)
def commonness(kind: str, text: str) -> float:
    """The logarithm of the count of a "family", "given", "word" or "venue"; 0 for a rare one."""
    return log(_counts(kind).get(hashed(text), 1))


def name_keys(name: Name) -> tuple[str, str]:
    """The first given name, with any part hyphenated to it, and the family name's last word."""
    form = comparable_name(name)
    given = [part for part in form.given if not part.initial]
    if not given or form.given[0].initial:
        first = ""
    elif form.east_asian:
        first = "".join(part.text for part in given)
    else:
        first = given[0].text
    return first, form.family[-1] if form.family else ""


def is_distinctive(name: Name) -> bool:
    """Whether few researchers are likely to share this name: its family name must be rare."""
    family = name_keys(name)[1]
    return not comparable_name(name).east_asian and commonness("family", family) < log(
        _DISTINCTIVE_FAMILY
    )
