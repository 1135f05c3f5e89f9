"""Logistic regression over hashed features, in the form that the shipped models have."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from byline.learning.linear import BIAS, SLOTS, Weights, feature_scale

FEWEST_SITES = 3
"""A feature seen on fewer sites than this describes those sites, and gets no weight."""


class Example(NamedTuple):
    slots: Collection[int]
    label: bool
    weight: float
    site: str


def fit(examples: Sequence[Example], inverse_penalty: float) -> Weights:
    sizes = np.array([len(example.slots) for example in examples])
    columns = np.fromiter((slot for e in examples for slot in e.slots), np.int32, sizes.sum())
    values = np.repeat([feature_scale(size) for size in sizes], sizes)
    matrix = csr_matrix((values, columns, np.r_[0, sizes.cumsum()]), shape=(len(sizes), SLOTS))
    by_site = defaultdict(set)
    for example in examples:
        by_site[example.site].update(example.slots)
    sites = np.bincount([slot for slots in by_site.values() for slot in slots], minlength=SLOTS)
    kept = np.flatnonzero(sites >= FEWEST_SITES)
    regression = LogisticRegression(C=inverse_penalty, max_iter=300, tol=1e-3 / 3).fit(
        matrix[:, kept], [e.label for e in examples], sample_weight=[e.weight for e in examples]
    )
    weights = np.zeros(SLOTS)
    weights[kept], weights[BIAS] = regression.coef_[0], regression.intercept_[0]
    return Weights.rounded(weights.tolist())
