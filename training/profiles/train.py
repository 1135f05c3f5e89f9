"""Rebuild the profile tagger: python -m training.profiles

The CRF maximises the likelihood of the tagged pages (dev splits and ArnetMiner's raw pages), less
the generalized-expectation penalty on untagged ones. Each convention of tagging has weights of its
own on top of shared ones, and the tagger keeps the sum for the convention that is asked for.
With `--compare` nothing is written: it trains with and without the labelled features, in each
convention, and prints the F1 on the test splits.
"""

import sys
from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from byline.documents.profiles import tagger
from byline.documents.profiles.tagger import STATES, TAGS, Matrix, ProfileTagger, token_features
from byline.learning.linear import SLOTS, slot_of
from training.profiles import data
from training.profiles.data import Tagged, f1, tally
from training.profiles.expectation import Chains, Expectation

FEWEST_PAGES = 3
SHARED_PENALTY, OTHER_PENALTY = 4.0, 3.0
EXPECTATION_WEIGHT = 10.0
UNTAGGED_PAGES = 200
ITERATIONS = 70

Features = list[list[str]]


def in_convention(page: Tagged, joined: bool) -> Tagged:
    if page.is_old == joined:
        return page
    return page._replace(
        spans=(data.join_affiliations if joined else data.split_affiliations)(
            page.tokens, page.spans
        )
    )


def states_of(page: Tagged) -> list[int]:
    """Of spans that overlap, the longest is kept."""
    states = [0] * len(page.tokens)
    for start, end, tag in sorted(page.spans, key=lambda span: span.start - span.end):
        if start < end and not any(states[start:end]):
            first = 1 + 2 * TAGS.index(tag)
            states[start:end] = [first] + [first + 1] * (end - start - 1)
    return states


def design(pages: Sequence[Features]) -> csr_matrix:
    rows = list(chain.from_iterable(pages))
    columns = [slot_of(feature) for row in rows for feature in row]
    edges = np.r_[0, np.cumsum([len(row) for row in rows])]
    return csr_matrix((np.ones(len(columns)), columns, edges), shape=(len(rows), SLOTS))


class Objective:
    """Its parameters are the moves, the weights, and the other convention's differences."""

    def __init__(self, pages: Sequence[Tagged], joined: bool, expectation_weight: float) -> None:
        features = [token_features(page.tokens) for page in pages]
        free = [token_features(tokens) for tokens in data.untagged(UNTAGGED_PAGES)]
        self.expectation_weight = expectation_weight
        self.expectation = Expectation(free, joined=joined)
        used = [list(set(map(slot_of, chain.from_iterable(page)))) for page in features]
        self.slots = np.flatnonzero(np.bincount(np.concatenate(used)) >= FEWEST_PAGES)
        self.tagged, self.free = design(features)[:, self.slots], design(free)[:, self.slots]
        lengths = [len(page.tokens) for page in pages]
        self.is_other = np.repeat([page.is_old != joined for page in pages], lengths)
        self.own, self.other = self.tagged[~self.is_other], self.tagged[self.is_other]
        self.chains = Chains(lengths)
        paths = [states_of(page) for page in pages]
        self.truth = np.eye(STATES)[np.concatenate(paths)]
        self.true_moves = np.zeros((STATES, STATES))
        for path in paths:
            np.add.at(self.true_moves, ([0, *path[:-1]], path), 1)
        self.size = STATES * (STATES + 2 * len(self.slots))

    def parts(self, flat: Matrix) -> list[Matrix]:
        return np.split(flat.reshape(-1, STATES), [STATES, STATES + len(self.slots)])

    def __call__(self, flat: Matrix) -> tuple[float, Matrix]:
        moves, weights, differences = self.parts(flat)
        scores = np.empty_like(self.truth)
        scores[~self.is_other] = self.own @ weights
        scores[self.is_other] = self.other @ (weights + differences)
        expected = self.chains.expect(scores, moves)
        loss = (
            expected.log_partition - (scores * self.truth).sum() - (moves * self.true_moves).sum()
        )
        errors = expected.states - self.truth
        on_other = self.other.T @ errors[self.is_other]
        on_weights = self.own.T @ errors[~self.is_other] + on_other + SHARED_PENALTY * weights
        on_moves = expected.moves - self.true_moves + SHARED_PENALTY * moves
        loss += SHARED_PENALTY * ((weights**2).sum() + (moves**2).sum()) / 2
        loss += OTHER_PENALTY * (differences**2).sum() / 2
        if share := self.expectation_weight:
            penalty, by_scores, by_moves = self.expectation.penalty(self.free @ weights, moves)
            loss += share * penalty
            on_weights += share * (self.free.T @ by_scores)
            on_moves += share * by_moves
        gradient = np.vstack([on_moves, on_weights, on_other + OTHER_PENALTY * differences])
        return loss, gradient.ravel()


def tagged_pages() -> list[Tagged]:
    return data.modern("dev") + data.openings() + data.profiling07("dev") + data.arnetminer()


def train(
    pages: Sequence[Tagged], *, joined: bool = False, expectation_weight: float = EXPECTATION_WEIGHT
) -> ProfileTagger:
    """`joined` asks for ArnetMiner's convention; a weight of 0 leaves the labelled features out."""
    known = [in_convention(data.as_read(page), joined) for page in pages]
    # Pages come with and without their line ends, and the tagger must read both.
    known += [data.on_one_line(p) for p in known if any(p.tokens.opens_line)]
    objective = Objective([page for page in known if len(page.tokens)], joined, expectation_weight)
    start, options = np.zeros(objective.size), {"maxiter": ITERATIONS}
    fitted = minimize(objective, start, jac=True, method="L-BFGS-B", options=options).x
    moves, weights, _ = objective.parts(fitted)
    return ProfileTagger(objective.slots.astype(np.int32), weights, moves)


def compare() -> None:
    known, modern = tagged_pages(), data.modern("test")
    for label, pages, joined, tested in (
        ("Modern pages", known, False, modern),
        ("Modern pages, from a tenth of their dev split", data.modern("dev")[::10], False, modern),
        ("Profiling-07, in its own convention", known, True, data.profiling07("test")),
    ):
        models = (
            train(pages, joined=joined, expectation_weight=w) for w in (EXPECTATION_WEIGHT, 0)
        )
        with_cues, without = (f1(tally(model.tag, tested)) for model in models)
        print(f"{label}: F1 {with_cues:.3f}; without labelled features {without:.3f}", flush=True)


def main() -> None:
    if sys.argv[1:] == ["--compare"]:
        sys.exit(compare())
    path = tagger.MODEL_FILE.path
    print(f"Wrote {path.write_bytes(train(tagged_pages()).to_bytes()):,} bytes to {path.name}")
