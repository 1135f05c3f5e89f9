"""Choose among the proposed lists, and say how likely the chosen one is to be right and whole.

The model is logistic. It gives the chance that a list is right (every name in it is an author),
and the chance that a right list is also whole. `training/author_lists` rebuilds it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from typing import Any

from byline.authors.candidates import CandidateGroup
from byline.authors.judging.features import FEATURES, describe
from byline.authors.judging.surroundings import Features
from byline.authors.judging.truncation import ends_before_break, stops_in_last_name
from byline.authors.search import PageSearch
from byline.authors.seeds import Seed
from byline.authors.wording import items
from byline.authors.wording.omissions import Omission
from byline.learning.linear import probability
from byline.learning.model_file import ModelFile

MODEL_FILE = ModelFile(__file__, "model.json")


@dataclass(frozen=True, slots=True)
class Judgement:
    group: CandidateGroup
    complete: bool
    confidence: float
    note: str
    certain_names: int
    """How many of the first names are certain."""
    cut: bool = False
    stated_count: int | None = None


def judge(search: PageSearch) -> Judgement:
    """Judge the lists that the search found. There must be at least one."""
    groups, threshold = search.groups, _model()["threshold"]
    features = [describe(search, group) for group in groups]
    bars = [why_not_whole(search, group) for group in groups]
    right = [_chance("right", one) for one in features]
    whole = [0.0 if bar else _chance("whole", one) for one, bar in zip(features, bars, strict=True)]
    chances = share_out([a * b for a, b in zip(right, whole, strict=True)])
    at = max(range(len(groups)), key=chances.__getitem__)
    if chances[at] >= threshold:
        return Judgement(groups[at], True, chances[at], _agreement(groups[at]), len(groups[at]))
    if chances[at] < 0.5:
        # What is returned is then a lower bound, so take the longest list that can be trusted.
        at = max(range(len(groups)), key=lambda at: (min(right[at], threshold), len(groups[at])))
    group, stated = groups[at], _stated_count(search)
    certain = len(group) if right[at] >= threshold else _known_names(search, group, right[at])
    certain = min(certain, len(group) - stops_in_last_name(search.document, group.best()))
    signs = (copy.omission or 0 for copy in group.copies)
    is_short = stated > len(group)
    cut = is_short or max(signs) > Omission.TOGGLE
    note = bars[at] or f"The list is uncertain: {_main_risk(features[at], len(groups))}."
    return Judgement(group, False, chances[at], note, certain, cut, stated if is_short else None)


def why_not_whole(search: PageSearch, group: CandidateGroup) -> str | None:
    """Return the fact, if any, that rules the list out, whatever the model would say of it."""
    size, seeds = len(group), search.seeds
    if (stated := _stated_count(search)) > size + len(group.groups):
        return f"The page shows {size} of its {stated} authors."
    if not any(copy.has_stated_count for copy in group.copies):
        cut = (
            other
            for other in search.groups
            for copy in other.copies
            if copy.omission is Omission.WORDS
            and (copy.is_placed or (other is group and not group.is_placed))
        )
        if any(len(other) >= size + len(group.groups) - len(other.groups) for other in cut):
            return "The page cuts the list short."
    if search.document.left_open and not ends_before_break(search.document, group):
        return "The page breaks off before the list is seen to end."
    if seeds.hide_more and size <= len(seeds.people) and not (group.groups or group.is_confirmed):
        return "The source shows that more authors follow the seeds, but the page names no more."
    return None


def share_out(chances: Sequence[float]) -> list[float]:
    """Correct each list's chance for the fact that at most one of them is the paper's."""
    odds = [chance / max(1 - chance, 1e-9) for chance in chances]
    return [one / (1 + sum(odds)) for one in odds]


@cache
def _model() -> Any:
    return MODEL_FILE.read_json()


def _chance(name: str, features: Features) -> float:
    part = _model()[name]
    weighted = (part["weights"].get(feature, 0) * value for feature, value in features.items())
    return probability(part["bias"] + sum(weighted))


def _stated_count(search: PageSearch) -> int:
    copies = (copy for group in search.groups for copy in group.copies if copy.is_placed)
    return max((copy.count_stated() or 0 for copy in copies), default=0)


def _known_names(search: PageSearch, group: CandidateGroup, chance: float) -> int:
    """Count the names to keep of a list that may hold a stranger: the seeds, and what is sure."""
    best, seeds = group.best(), search.seeds
    known = sum(1 for _ in takewhile(bool, map(Seed.matches, seeds.people, best.names)))
    if chance < 0.5 or len(search.groups) > 1:
        return known
    likely = sum(1 for _ in takewhile(lambda n: items.likeness(n) > items.STRONG, best.names))
    return max(known, min([likely, len(group) - 1, *best.doubts.values()]))


def _main_risk(features: Features, lists: int) -> str:
    """Return the warning of the feature without which the list would gain most."""

    def chance_without(feature: str) -> float:
        rest = features | {feature: 0}
        return _chance("right", rest) * _chance("whole", rest)

    risks = [name for name, value in features.items() if value and FEATURES[name].warning]
    if risks:
        return FEATURES[max(risks, key=chance_without)].warning
    return "the page also gives a different list" if lists > 1 else "nothing confirms it"


def _agreement(group: CandidateGroup) -> str:
    copies = group.independent_copies
    sources = ", ".join(sorted({copy.source for copy in copies if copy.source}))
    printings = sum(not copy.source for copy in copies)
    if sources and printings:
        return f"The printed byline agrees with the page's metadata ({sources})."
    if sources:
        return f"The page's metadata ({sources}) holds the seeds."
    if printings > 1:
        return f"{printings} printings of the byline agree."
    return "The printed byline holds the seeds and ends cleanly."
