"""A small neural network that gives the chance that two groups of papers are one person's."""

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


_LONGEST_GAP = 30


def name_features(profiles: Sequence[AuthorEvidence]) -> list[float]:
    """What tells how many people a name hides: how common it is, how scattered its papers are."""
    sizes = [len(profile.members) for profile in profiles]
    papers = sum(sizes)
    largest = max(profiles, key=lambda profile: len(profile.members))
    name = min(largest.names, key=str)
    given, family = name_keys(name)
    form = comparable_name(name)
    teams = [len(profile.members) for profile in profiles if profile.coauthors] or [1]
    return [
        commonness("family", family),
        commonness("given", given) if given else 0.0,
        float(not given),
        float(form.east_asian),
        float(len(form.given) > 1 and not form.east_asian),
        len(teams) / sum(teams),
        max(sizes) / papers,
        teams.count(1) / sum(teams),
        teams.count(1) / len(teams),
    ]


def pair_features(a: AuthorEvidence, b: AuthorEvidence) -> list[float]:
    """The same for either order of two groups of unequal size."""
    small, large = (a, b) if len(a.members) <= len(b.members) else (b, a)
    found = [log(len(small.members)), log(len(large.members))]
    found += _coauthors(small, large)
    for kind, ours in small.bags.items():
        theirs = large.bags[kind]
        dot = ours.dot(theirs)
        cosine = dot / sqrt(ours.square * theirs.square) if dot else 0.0
        mean = dot / (ours.papers * theirs.papers) if dot else 0.0
        # Words seldom overlap, so a little overlap is stretched; subjects can also be opposed.
        found += (cosine, mean) if kind == "subject" else (sqrt(cosine), sqrt(mean))
    for kind in ("place", "venue"):
        known = min(small.bags[kind].papers, large.bags[kind].papers)
        found.append(float(known > 0))
    found.append(log1p(min(small.bags["place"].papers, large.bags["place"].papers)))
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
