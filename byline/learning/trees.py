"""Score with gradient-boosted trees that are stored as JSON, so scikit-learn is not needed."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

Tree: TypeAlias = Any
"""A leaf's value, or [feature index, threshold, the tree up to the threshold, the tree above]."""


def score_trees(trees: Iterable[Tree], features: Sequence[float], bias: float = 0.0) -> float:
    """Return `bias` plus the value of the leaf that the features reach in each tree."""
    total = bias
    for node in trees:
        while type(node) is list:
            node = node[2] if features[node[0]] <= node[1] else node[3]
        total += node
    return total
