"""Tell whether a word is usually a given name or a family name.

The model file holds the hashes of the words that are nearly always one or the other, and
training/name_parts.py rebuilds it.
"""

import struct
from enum import Enum
from functools import cache, lru_cache

from byline.learning.hashing import hash32
from byline.learning.model_file import ModelFile
from byline.names.folding import words

MODEL_FILE = ModelFile(__file__, "name_parts.bin")
ENTRY = struct.Struct("<IB")
"""One entry of the file: the hash of a folded word, and its `PartOfName`."""


class PartOfName(Enum):
    UNKNOWN = 0
    GIVEN = 1
    FAMILY = 2
    EITHER = 3


@lru_cache(maxsize=1 << 14)
def usual_part(word: str) -> PartOfName:
    """Return the part of a name that a word usually is. "Jean-Luc" is judged by both halves."""
    known = {_model().get(hash32(piece), 0) for piece in words(word)} - {0}
    return PartOfName.EITHER if len(known) > 1 else PartOfName(max(known, default=0))


def is_given(word: str) -> bool:
    return usual_part(word) is PartOfName.GIVEN


def may_be_given(word: str) -> bool:
    return usual_part(word) in (PartOfName.GIVEN, PartOfName.EITHER)


def is_family(word: str) -> bool:
    return usual_part(word) is PartOfName.FAMILY


@cache
def _model() -> dict[int, int]:
    return dict(ENTRY.iter_unpack(MODEL_FILE.read_bytes()))
