"""Generalized expectation (Mann and McCallum), and the forward-backward pass that it needs.

A labelled feature says how its tokens should be tagged on average, as in "the number after 'fax'
is FAX nine times in ten". On untagged pages, the model is penalised by the divergence between each
such statement and what it does itself.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from byline.documents.profiles.tagger import STATES, TAGS, Matrix, Tag, allowed_moves


class Expected(NamedTuple):
    log_partition: float
    states: Matrix
    """For each token, the probability of each state."""
    moves: Matrix
    """How often each move is expected to be made."""


class Chains:
    """Sequences laid end to end. They are stepped through together, the longest first."""

    def __init__(self, lengths: Sequence[int]) -> None:
        sizes = np.array(lengths)
        order = np.argsort(-sizes, kind="stable")
        starts = (sizes.cumsum() - sizes)[order]
        self.steps = [starts[: (sizes > at).sum()] + at for at in range(sizes.max())]

    def expect(self, scores: Matrix, moves: Matrix) -> Expected:
        """Each sequence starts as if after state 0."""
        peaks = scores.max(axis=1, keepdims=True)
        emitted, moved = np.exp(scores - peaks), np.exp(moves) * allowed_moves()
        forward, scales = np.empty_like(emitted), np.empty((len(scores), 1))
        earlier = np.empty_like(emitted)
        last = np.tile(np.eye(STATES)[0], (len(self.steps[0]), 1))
        for rows in self.steps:
            earlier[rows] = last = last[: len(rows)]
            last = (last @ moved) * emitted[rows]
            scales[rows] = total = last.sum(axis=1, keepdims=True)
            forward[rows] = last = last / total
        backward, emitted = np.ones_like(emitted), emitted / scales
        for rows in reversed(self.steps[1:]):
            backward[rows - 1] = (backward[rows] * emitted[rows]) @ moved.T
        expected_moves = moved * (earlier.T @ (backward * emitted))
        return Expected(np.log(scales).sum() + peaks.sum(), forward * backward, expected_moves)


# The tutorial's cue words and some phrases' forms. A feature is one that `token_features` gives.
LABELLED_FEATURES: dict[str, dict[Tag, float]] = {
    **{f"word {word}": {Tag.AFFL: 0.75} for word in ("department", "dept")},
    **{f"word {word}": {Tag.AFFL: 0.6} for word in ("school", "laboratory", "lab")},
    **{f"word {word}": {Tag.AFFL: 0.4} for word in ("center", "centre")},
    "word college": {Tag.AFFL: 0.45, Tag.UNIV: 0.15},
    "word university": {Tag.UNIV: 0.5},
    "word professor": {Tag.POS: 0.85},
    **{f"word {word}": {Tag.POS: 0.7} for word in ("lecturer", "scientist", "director")},
    "word @": {Tag.EMAIL: 0.9},
    "email label mail": {Tag.EMAIL: 0.97},
    "number label phone": {Tag.PHN: 0.95},
    "number label fax": {Tag.FAX: 0.95},
    "number then fax": {Tag.FAX: 0.95},
    "rank tense present": {Tag.POS: 0.85},
    "rank before a name True": {Tag.POS: 0.15},
    "unit follows rank False": {Tag.AFFL: 0.92},
    "unit follows rank True": {Tag.AFFL: 0.85},
    "university follows unit False": {Tag.UNIV: 0.88},
    "university tense present": {Tag.UNIV: 0.9},
    "university tense degree": {Tag.UNIV: 0.08},
    "university tense past": {Tag.UNIV: 0.1},
}
_NUDGE = 1e-5
_FLOOR = 1e-6


class Expectation:
    def __init__(self, pages: Sequence[list[list[str]]], *, joined: bool) -> None:
        """`joined` is ArnetMiner's convention, in which a university is an affiliation."""
        self.chains = Chains([len(page) for page in pages])
        rows = [set(row) for page in pages for row in page]
        holds = np.array([[feature in row for row in rows] for feature in LABELLED_FEATURES])
        seen = holds.any(axis=1)
        self.means = csr_matrix(holds[seen] / holds[seen].sum(axis=1, keepdims=True))
        self.tag_of_state = np.eye(1 + len(TAGS))[(np.arange(STATES) + 1) // 2]
        targets = np.zeros((len(LABELLED_FEATURES), 1 + len(TAGS)))
        for target, shares in zip(targets, LABELLED_FEATURES.values(), strict=True):
            for tag, share in shares.items():
                target[1 + TAGS.index(Tag.AFFL if joined and tag is Tag.UNIV else tag)] += share
            target[0] = 1 - target.sum()
        self.targets = targets[seen]

    def penalty(self, scores: Matrix, moves: Matrix) -> tuple[float, Matrix, Matrix]:
        """The cross-entropy, with its gradients for the tokens' scores and for the moves."""
        expected = self.chains.expect(scores, moves)
        shares = self.means @ expected.states @ self.tag_of_state + _FLOOR
        slope = self.means.T @ (-self.targets / shares) @ self.tag_of_state.T
        # The gradient is a covariance with `slope`, which is also how the expectations change when
        # the scores move along it. One more pass gives that, where the direct sum needs thirteen.
        nudge = _NUDGE / np.abs(slope).max()
        nudged = self.chains.expect(scores + nudge * slope, moves)
        value = -(self.targets * np.log(shares)).sum()
        return (
            value,
            (nudged.states - expected.states) / nudge,
            (nudged.moves - expected.moves) / nudge,
        )
