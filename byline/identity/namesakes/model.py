"""A small neural network that gives the chance that two groups of papers are one person's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from math import exp
from operator import mul

from byline.learning.model_file import ModelFile

MODEL_FILE = ModelFile(__file__, "model.json")


class ModelPurpose(StrEnum):
    """Each has its own network, because strangers are rare on a list and common under a name."""

    NAME = "name"
    LIST = "list"


@dataclass(frozen=True, slots=True)
class NamesakeModel:
    """One hidden layer of rectifiers. A unit's weights are the setting's, then the pair's."""

    hidden: Sequence[Sequence[float]]
    biases: Sequence[float]
    output: Sequence[float]
    bias: float

    def within(self, setting: Sequence[float]) -> Callable[[Sequence[float]], float]:
        """The chance from a pair's features, with the part that a name's pairs share done once."""
        units = [
            (bias + sum(map(mul, unit, setting)), unit[len(setting) :], weight)
            for unit, bias, weight in zip(self.hidden, self.biases, self.output, strict=True)
        ]

        def chance(pair: Sequence[float]) -> float:
            total = self.bias
            for start, unit, weight in units:
                active = start + sum(map(mul, unit, pair))
                if active > 0:
                    total += weight * active
            return 1 / (1 + exp(min(-total, 50)))

        return chance


@cache
def shipped_model(task: ModelPurpose) -> NamesakeModel:
    return NamesakeModel(**MODEL_FILE.read_json()[task])
