"""How each paper enters a figure."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from byline.indices.arithmetic.built_in import RATINGS, effective_ranks, known, measure, scores_for
from byline.indices.arithmetic.paper_scores import citations
from byline.indices.arithmetic.scores import ScoreBounds
from byline.indices.catalogue import CATALOGUE
from byline.indices.index import Index, SummaryKind
from byline.indices.ranges import ENDLESS, ceiling, span, whole_ends
from byline.indices.rules import AgeRule
from byline.indices.selection import Selection
from byline.indices.values import Range


class Standing(StrEnum):
    """Whether a paper counts towards a figure."""

    SURELY = "surely"
    POSSIBLY = "possibly"
    NOT = "not"


@dataclass(frozen=True, slots=True)
class Contribution:
    """One paper's part in a figure. A paper that the rules leave out has no rank and no score."""

    key: str
    rank: int | None
    """By least score, from 1. Where counts are open the true order may differ."""
    score: Range | None
    standing: Standing
    effective_rank: Range | None = None
    """For hm and gm: the sum of 1 / authors down to this paper, in the order shown."""


def contributions_to(s: Selection, key: str) -> list[Contribution]:
    index, value = CATALOGUE[key], measure(s, key)
    if index.parts and value is not None:
        return contributions_to(s, index.parts[0])
    bounds = scores_for(s, index)
    if value is None or bounds is None:
        return []
    if index.summary is SummaryKind.BASELINE:
        return _to_baseline(s, index)
    if index.summary in (SummaryKind.HM, SummaryKind.GM):
        return _to_effective_rank(s, index, value)
    if index.summary is SummaryKind.H_CORE:
        return _to_core(s, index, bounds)
    return contributions_to_summary(s, bounds, index.summary, value, index.threshold)


def contributions_to_summary(
    s: Selection, bounds: ScoreBounds, summary: SummaryKind, value: Range, threshold: int = 0
) -> list[Contribution]:
    rows = []
    ties = [-count for count in s.citations_low] if summary is SummaryKind.SUM else None
    for rank, place in enumerate(_order(s, bounds, ties), 1):
        score = bounds.paper(place)
        sure, possible = s.sure[place], True
        if summary is SummaryKind.AT_LEAST:
            sure, possible = score.low >= threshold, ceiling(score) >= threshold
        elif summary in (SummaryKind.H, SummaryKind.G):
            sure, possible = _among_first(bounds, summary, value, rank, score, sure)
        rows.append(Contribution(s.papers[place].key, rank, score, _standing(sure, possible)))
    return rows


def _among_first(
    bounds: ScoreBounds, summary: SummaryKind, value: Range, rank: int, score: Range, admitted: bool
) -> tuple[bool, bool]:
    least, most = whole_ends(value)
    if summary is SummaryKind.H:
        sure = rank <= least and score.low >= most
        return sure, rank <= least or (least < most and ceiling(score) > least)
    sure = admitted and rank <= least and score.low >= bounds.high.nth(least + 1)
    return sure, rank <= most or (most > 0 and ceiling(score) > bounds.low.nth(most))


def _order(s: Selection, bounds: ScoreBounds, ties: Sequence[int] | None = None) -> list[int]:
    tie = ties or [s.tie_sign * authors for authors in s.authors_low]
    least = bounds.low.scaled()
    # Papers that only may count all score 0 at least, so they go by what they may add.
    doubt = [() if sure else (-bounds.high[i],) for i, sure in enumerate(s.sure)]
    return sorted(range(len(doubt)), key=lambda i: (-least[i], doubt[i], tie[i], s.papers[i].key))


def _standing(sure: bool, possible: bool) -> Standing:
    return Standing.SURELY if sure else Standing.POSSIBLY if possible else Standing.NOT


def _to_baseline(s: Selection, index: Index) -> list[Contribution]:
    ratings = zip(RATINGS[index.key](s), s.papers, strict=True)
    rated = [(rating, paper.key) for rating, paper in ratings if rating]
    ranked = sorted(rated, key=lambda pair: (-pair[0].low, pair[1]))
    return [
        Contribution(key, rank, Range(rating.low, rating.high), _standing(rating.sure, True))
        for rank, (rating, key) in enumerate(ranked, 1)
    ]


def _to_core(s: Selection, index: Index, bounds: ScoreBounds) -> list[Contribution]:
    least, most = whole_ends(known(s, "h"))
    ties = s.ages(AgeRule.INCLUSIVE)[1] if index.needs_years else None
    exact = known(s, index.key).exact
    rows = []
    for rank, place in enumerate(_order(s, citations(s), ties), 1):
        sure = rank <= least and (exact or s.citations_low[place] > most)
        possible = not exact and s.citations_high[place] >= max(1, least)
        standing = _standing(sure, possible)
        rows.append(Contribution(s.papers[place].key, rank, bounds.paper(place), standing))
    return rows


def _to_effective_rank(s: Selection, index: Index, value: Range) -> list[Contribution]:
    ranks, bounds = effective_ranks(s), citations(s)
    light = heavy = Fraction(0)
    rows = []
    for rank, place in enumerate(_order(s, bounds), 1):
        low, high = s.citations_low[place], s.citations_high[place]
        if s.sure[place] and s.authors_high[place] < ENDLESS:
            light += Fraction(1, s.authors_high[place])
        heavy += Fraction(1, s.authors_low[place])
        if value.exact:
            sure, possible = heavy <= value.low, False
        elif index.summary is SummaryKind.HM:
            sure, possible = low > 0 and ranks.surely_passes(low), not ranks.surely_fails(high)
        else:
            sure, possible = s.sure[place] and heavy <= value.low, True
        key, standing = s.papers[place].key, _standing(sure, possible)
        rows.append(Contribution(key, rank, bounds.paper(place), standing, span(light, heavy)))
    return rows
