"""Boosted trees that weigh a pair's features. `training/same_work.py` rebuilds them."""

from collections.abc import Mapping
from functools import cache

from byline.learning.model_file import ModelFile
from byline.learning.trees import Tree, score_trees

MODEL_FILE = ModelFile(__file__, "pair_model.json")


@cache
def _model() -> tuple[float, list[Tree]]:
    stored = MODEL_FILE.read_json()
    return stored["bias"], stored["trees"]


def margin(features: Mapping[str, float]) -> float:
    """The log-odds of a match."""
    bias, trees = _model()
    # Floats alone are compared twice as fast as mixed types.
    return score_trees(trees, list(map(float, features.values())), bias)
