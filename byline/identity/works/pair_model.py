"""Boosted trees that weigh a pair's features. `training/same_work.py` rebuilds them."""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

MODEL_FILE = "pair_model.json"


@cache
def _model() -> tuple[float, list[Any]]:
    stored = json.loads(files(__package__).joinpath(MODEL_FILE).read_bytes())
    return stored["bias"], stored["trees"]


def margin(features: Mapping[str, float]) -> float:
    """The log-odds of a match."""
    total, trees = _model()
    # Floats alone are compared twice as fast as mixed types.
    values = list(map(float, features.values()))
    for node in trees:
        # A node is [feature, limit, at or below, above], and a leaf is a number.
        while type(node) is list:
            node = node[2] if values[node[0]] <= node[1] else node[3]
        total += node
    return total
