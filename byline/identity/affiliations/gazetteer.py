"""Look up what is known of a word, a place or a university's name.

The file holds only hashes, and training/gazetteer.py rebuilds it. Its places are from GeoNames
(CC BY 4.0), and its universities and their domains from JetBrains' swot (MIT).
"""

import struct
from bisect import bisect_left
from enum import StrEnum
from functools import cache

from byline.learning.hashing import hash32
from byline.learning.model_file import ModelFile

MODEL_FILE = ModelFile(__file__, "gazetteer.bin")
ENTRY = struct.Struct(">II")
"""A key and a value. They are big-endian, so that entries sort as bytes."""


class Fact(StrEnum):
    """What a key of the gazetteer stands for. The values of a key are hashes too."""

    PLACE = "place"
    """A name of a town, state or country, without spaces. It gives the place's usual name."""
    COUNTRY = "country"
    AMERICAN = "american"
    """A place in the United States, where "State" tells two universities apart."""
    ORDINARY = "ordinary"
    """A word that English text writes in lower case."""
    FREQUENT = "frequent"
    """A word that is in the names of several universities."""
    DOMAINS = "domains"
    """A university's name. It gives the university's internet domains, such as "kth.se"."""
    LABELS = "labels"
    """A university's name. It gives the first words of its domains, such as "kth"."""
    SHORT_NAME = "short"
    """A university's name without the person after whom it is named."""


def entry_key(fact: Fact, text: str) -> int:
    return hash32(f"{fact} {text}")


def look_up(fact: Fact, text: str) -> frozenset[int]:
    """Return the values for a text. There are none if the gazetteer does not have it."""
    content, key, size = entries(), entry_key(fact, text), ENTRY.size
    starts = range(0, len(content), size)
    first = bisect_left(starts, ENTRY.pack(key, 0), key=lambda at: content[at : at + size])
    values = []
    for at in starts[first:]:
        found, value = ENTRY.unpack_from(content, at)
        if found != key:
            break
        values.append(value)
    return frozenset(values)


@cache
def entries() -> bytes:
    return MODEL_FILE.read_bytes()
