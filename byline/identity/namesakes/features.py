"""The evidence that two groups of papers are one person's, as numbers for the model."""

from collections.abc import Sequence
from math import log, log1p, sqrt
from statistics import fmean

from byline.identity.namesakes.evidence import AuthorEvidence
from byline.identity.namesakes.frequency import commonness, name_keys
from byline.names.comparable import comparable_name

_LONGEST_GAP = 30


def setting(profiles: Sequence[AuthorEvidence]) -> list[float]:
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


def features(a: AuthorEvidence, b: AuthorEvidence) -> list[float]:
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
