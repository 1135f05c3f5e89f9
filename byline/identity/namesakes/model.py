"""Estimate the chance that two groups of papers are one person's, with a small neural network."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from math import exp, log, log1p, sqrt
from operator import mul
from statistics import fmean

from byline.identity.namesakes.evidence import AuthorEvidence, commonness, name_keys
from byline.learning.model_file import ModelFile
from byline.names.comparable import comparable_name

MODEL_FILE = ModelFile(__file__, "model.json")


class ModelPurpose(StrEnum):
    """What a model is for. Namesakes are rare on one person's list, and common under one name."""

    NAME = "name"
    LIST = "list"


@dataclass(frozen=True, slots=True)
class NamesakeModel:
    """A network with one hidden ReLU layer. Its inputs are a name's features, then a pair's."""

    hidden: Sequence[Sequence[float]]
    biases: Sequence[float]
    output: Sequence[float]
    bias: float

    def pair_scorer(self, shared: Sequence[float]) -> Callable[[Sequence[float]], float]:
        """Return a function from a pair's features to its chance, given the name's features."""
        units = [
            (bias + sum(map(mul, unit, shared)), unit[len(shared) :], weight)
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
def shipped_model(purpose: ModelPurpose) -> NamesakeModel:
    return NamesakeModel(**MODEL_FILE.read_json()[purpose])


_LONGEST_GAP = 30


def name_features(groups: Sequence[AuthorEvidence]) -> list[float]:
    """Describe how common a name is and how scattered its papers are."""
    sizes = [len(group.members) for group in groups]
    papers = sum(sizes)
    largest = max(groups, key=lambda group: len(group.members))
    name = min(largest.names, key=str)
    given, family = name_keys(name)
    form = comparable_name(name)
    with_coauthors = [len(group.members) for group in groups if group.coauthors] or [1]
    return [
        commonness("family", family),
        commonness("given", given) if given else 0.0,
        float(not given),
        float(form.east_asian),
        float(len(form.given) > 1 and not form.east_asian),
        len(with_coauthors) / sum(with_coauthors),
        max(sizes) / papers,
        with_coauthors.count(1) / sum(with_coauthors),
        with_coauthors.count(1) / len(with_coauthors),
    ]


def pair_features(a: AuthorEvidence, b: AuthorEvidence) -> list[float]:
    """Describe a pair of groups. Their order makes no difference unless they are equal in size."""
    small, large = (a, b) if len(a.members) <= len(b.members) else (b, a)
    found = [log(len(small.members)), log(len(large.members))]
    found += _coauthors(small, large)
    for kind, ours in small.vectors.items():
        theirs = large.vectors[kind]
        dot = ours.dot(theirs)
        cosine = dot / sqrt(ours.square * theirs.square) if dot else 0.0
        mean = dot / (ours.papers * theirs.papers) if dot else 0.0
        # Words seldom overlap, so a little overlap is stretched; subjects can also be opposed.
        found += (cosine, mean) if kind == "subject" else (sqrt(cosine), sqrt(mean))
    for kind in ("place", "venue"):
        known = min(small.vectors[kind].papers, large.vectors[kind].papers)
        found.append(float(known > 0))
    found.append(log1p(min(small.vectors["place"].papers, large.vectors["place"].papers)))
    return found + _years(small.years, large.years)


def _coauthors(small: AuthorEvidence, large: AuthorEvidence) -> list[float]:
    theirs = large.coauthors
    shared = [(key, rarity) for key, rarity in small.coauthors.items() if key in theirs]
    in_full = [rarity for key, rarity in shared if " " in key]
    by_initial = [rarity for key, rarity in shared if " " not in key]
    return [
        max(in_full, default=0.0),
        log1p(len(in_full)),
        max(by_initial, default=0.0),
        log1p(len(by_initial)),
        len(shared) / (min(len(small.coauthors), len(theirs)) or 1),
        log1p(len(small.coauthors)),
        log1p(len(theirs)),
    ]


def _years(ours: list[int], theirs: list[int]) -> list[float]:
    if not ours or not theirs:
        return [0.0, 0.0, 0.0]
    gap = max(0, ours[0] - theirs[-1], theirs[0] - ours[-1])
    apart = abs(fmean(ours) - fmean(theirs))
    return [1.0, log1p(min(gap, _LONGEST_GAP)), log1p(min(apart, _LONGEST_GAP))]
