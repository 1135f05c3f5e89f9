"""A linear-chain conditional random field over hashed features; training/profiles.py fits it."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from byline.documents.profiles.features import token_features
from byline.documents.profiles.tokens import Tokens
from byline.learning.linear import SLOTS, STEPS_PER_UNIT, slot_of
from byline.learning.model_file import ModelFile


class Tag(StrEnum):
    POS = "POS"
    AFFL = "AFFL"
    UNIV = "UNIV"
    EMAIL = "EMAIL"
    PHN = "PHN"
    FAX = "FAX"


MODEL_FILE = ModelFile(__file__, "tagger.bin")
TAGS = list(Tag)
STATES = 1 + 2 * len(TAGS)
"""State 0 is outside every span; 2k+1 begins the kth tag, and 2k+2 continues it."""

LEAST_PROBABILITY = 0.42

Matrix = NDArray[np.float64]


class TaggedSpan(NamedTuple):
    start: int
    end: int
    tag: Tag


def allowed_moves() -> NDArray[np.bool_]:
    """A span is continued only after it has begun."""
    allowed = np.ones((STATES, STATES), dtype=bool)
    for state in range(2, STATES, 2):
        allowed[:, state] = False
        allowed[state - 1 : state + 1, state] = True
    return allowed


@dataclass(frozen=True, slots=True, eq=False)
class ProfileTagger:
    slots: NDArray[np.int32]
    """The slots that have weights, in order."""
    weights: Matrix
    moves: Matrix

    def tag(self, tokens: Tokens) -> list[TaggedSpan]:
        """The spans that are likely enough to be exactly right, in order, counted in tokens."""
        taken: list[TaggedSpan] = []
        likely = self._likely_spans(self._scores(tokens)) if len(tokens) else ()
        for _, span in sorted(likely, reverse=True):
            if all(span.end <= other.start or other.end <= span.start for other in taken):
                taken.append(span)
        return sorted(taken)

    def _scores(self, tokens: Tokens) -> Matrix:
        rows = token_features(tokens)
        slots = np.array([slot_of(feature) for row in rows for feature in row])
        places = np.searchsorted(self.slots, slots).clip(max=len(self.slots) - 1)
        known = self.weights[places] * (self.slots[places] == slots)[:, None]
        return np.add.reduceat(known, [0, *accumulate(map(len, rows[:-1]))])

    def _likely_spans(self, scores: Matrix) -> Iterator[tuple[float, TaggedSpan]]:
        """A span's probability sums over all paths, so doubt about its ends counts against it."""
        moves = np.exp(self.moves) * allowed_moves()
        emitted = np.exp(scores - scores.max(axis=1, keepdims=True))
        # What the rest of the text makes of each state, up to a factor for each token.
        ahead = np.ones_like(emitted)
        for at in range(len(scores) - 1, 0, -1):
            row = moves @ (emitted[at] * ahead[at])
            ahead[at - 1] = row / row.max()
        # Given the text, the states are a Markov chain, and steps[at] leads into token `at`.
        steps = moves * (emitted * ahead)[:, None, :]
        steps /= steps.sum(axis=2, keepdims=True) + 1e-300
        chances = np.eye(STATES)[0]
        for start, step in enumerate(steps):
            chances = chances @ step
            if chances[0] < 1 - LEAST_PROBABILITY:
                for place in np.flatnonzero(chances[1::2] >= LEAST_PROBABILITY).tolist():
                    yield from _endings(steps, start, place, chances[2 * place + 1])

    def to_bytes(self) -> bytes:
        steps = (np.vstack([self.moves, self.weights]) * STEPS_PER_UNIT).round()
        table = np.column_stack([np.r_[[SLOTS] * STATES, self.slots], steps])
        return zlib.compress(table.astype("<i4").tobytes(), 9)

    @classmethod
    def from_bytes(cls, data: bytes) -> "ProfileTagger":
        table = np.frombuffer(zlib.decompress(data), "<i4").reshape(-1, 1 + STATES)
        weights = table[:, 1:] / STEPS_PER_UNIT
        return cls(table[STATES:, 0].astype(np.int32), weights[STATES:], weights[:STATES])


@cache
def shipped_tagger() -> ProfileTagger:
    return ProfileTagger.from_bytes(MODEL_FILE.read_bytes())


def _endings(
    steps: Matrix, start: int, place: int, chance: float
) -> Iterator[tuple[float, TaggedSpan]]:
    state, inner = 2 * place + 1, 2 * place + 2
    for end in range(start + 1, len(steps) + 1):
        goes_on = chance * steps[end, state, inner] if end < len(steps) else 0.0
        if chance - goes_on >= LEAST_PROBABILITY:
            yield chance - goes_on, TaggedSpan(start, end, TAGS[place])
        if goes_on < LEAST_PROBABILITY:
            return
        state, chance = inner, goes_on
