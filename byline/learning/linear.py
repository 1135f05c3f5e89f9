"""Linear models over hashed features, and the form in which they are saved."""

import sys
import zlib
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import exp, sqrt

from byline.errors import BylineError
from byline.learning.hashing import hash32

SLOTS = 1 << 18


STEPS_PER_UNIT = 256
"""A weight is stored in two bytes, in 256ths."""


BIAS = 0
"""The slot that holds the model's intercept."""


_LARGEST = 2**15 - 1


@lru_cache(maxsize=1 << 16)
def slot_of(feature: str) -> int:
    return hash32(feature) % (SLOTS - 1) + 1


def slots_of(features: Iterable[str]) -> set[int]:
    return set(map(slot_of, features))


def feature_scale(count: int) -> float:
    """Return the value of each of `count` features, so that a long page gets no higher score."""
    return min(1.0, sqrt(30 / count)) if count else 0.0


def probability(log_odds: float) -> float:
    return 1 / (1 + exp(-max(-30.0, log_odds)))


@dataclass(frozen=True, slots=True, repr=False)
class Weights:
    steps: "array[int]"

    @classmethod
    def rounded(cls, values: Iterable[float]) -> "Weights":
        steps = (round(value * STEPS_PER_UNIT) for value in values)
        return cls(array("h", (max(-_LARGEST, min(_LARGEST, step)) for step in steps)))

    def log_odds(self, slots: Sequence[int] | set[int]) -> float:
        total = sum(map(self.steps.__getitem__, slots))
        return (self.steps[BIAS] + total * feature_scale(len(slots))) / STEPS_PER_UNIT

    def of(self, feature: str) -> float:
        return self.steps[slot_of(feature)] / STEPS_PER_UNIT


def pack_weights(label: bytes, tables: Sequence[Weights]) -> bytes:
    steps = array("h")
    for table in tables:
        steps.extend(table.steps)
    if sys.byteorder == "big":
        steps.byteswap()
    return label + zlib.compress(steps.tobytes(), 9)


def unpack_weights(label: bytes, data: bytes, count: int) -> list[Weights]:
    size, stream = 2 * SLOTS * count, zlib.decompressobj()
    try:
        plain = stream.decompress(data[len(label) :], size + 1) if data.startswith(label) else b""
    except zlib.error:
        plain = b""
    if len(plain) != size or not stream.eof:
        raise BylineError(
            "This model file is damaged, or is not of this version of Byline. "
            "Train it again, or use the model that comes with Byline."
        )
    steps = array("h", plain)
    if sys.byteorder == "big":
        steps.byteswap()
    return [Weights(steps[at : at + SLOTS]) for at in range(0, len(steps), SLOTS)]
