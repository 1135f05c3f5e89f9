"""What each paper contributes to a figure, and which papers keep the figure from being exact."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from math import floor

from byline.indices.arithmetic.built_in import RATINGS, effective_ranks, known, measure, scores_for
from byline.indices.arithmetic.paper_scores import citations
from byline.indices.arithmetic.scores import ScoreBounds
from byline.indices.catalogue import CATALOGUE, Index, SummaryKind
from byline.indices.ranges import UNBOUNDED, UNBOUNDED_FROM, integer_ends, span, upper_end
from byline.indices.rules import AgeRule
from byline.indices.selection import Selection
from byline.indices.values import Number, Range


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
    """The rank by least possible score, from 1. If counts are ranges, the true order may differ."""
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
            sure, possible = score.low >= threshold, upper_end(score) >= threshold
        elif summary in (SummaryKind.H, SummaryKind.G):
            sure, possible = _among_first(bounds, summary, value, rank, score, sure)
        rows.append(Contribution(s.papers[place].key, rank, score, _standing(sure, possible)))
    return rows


def _among_first(
    bounds: ScoreBounds, summary: SummaryKind, value: Range, rank: int, score: Range, admitted: bool
) -> tuple[bool, bool]:
    least, most = integer_ends(value)
    if summary is SummaryKind.H:
        sure = rank <= least and score.low >= most
        return sure, rank <= least or (least < most and upper_end(score) > least)
    sure = admitted and rank <= least and score.low >= bounds.high.nth(least + 1)
    return sure, rank <= most or (most > 0 and upper_end(score) > bounds.low.nth(most))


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
    least, most = integer_ends(known(s, "h"))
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
        if s.sure[place] and s.authors_high[place] < UNBOUNDED:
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


Effects = dict[int, float]
"""How far knowing a paper's details can move a figure, by its position in the selection."""


def ordered_keys(s: Selection, effects: Effects) -> tuple[str, ...]:
    order = sorted((-effects[i], -s.citations_high[i], s.papers[i].key) for i in effects)
    return tuple(key for _, _, key in order)


def merge_effects(parts: Iterable[Effects]) -> Effects:
    """Combine effects. If several parts have a paper, the first one's effect is used."""
    return {place: effect for part in reversed(list(parts)) for place, effect in part.items()}


def effects_on(s: Selection, key: str) -> Effects:
    value, index = measure(s, key), CATALOGUE[key]
    if value is None or value.exact:
        return {}
    if index.parts:
        return merge_effects(effects_on(s, part) for part in index.parts)
    if index.summary is SummaryKind.BASELINE:
        return {i: 1 for i, rated in enumerate(RATINGS[key](s)) if rated and not rated.exact}
    if index.summary in (SummaryKind.HM, SummaryKind.GM):
        return _on_effective_rank(s, index)
    bounds = scores_for(s, index)
    assert bounds is not None
    if index.summary is SummaryKind.H_CORE:
        return _on_core(s, bounds)
    found = effects_on_summary(s, bounds, index.summary, value, index.threshold)
    return (
        doubtful_papers(s) | found if key in ("authors_per_paper", "papers_per_author") else found
    )


def effects_on_summary(
    s: Selection, bounds: ScoreBounds, summary: SummaryKind, value: Range, threshold: int = 0
) -> Effects:
    """Return the papers whose scores are uncertain in a way that can change this summary."""
    ends = open_scores(s, bounds)
    if summary is SummaryKind.AT_LEAST:
        return {i: 1 for i, (low, high) in ends.items() if low < threshold <= high}
    least, most = integer_ends(value)
    if summary is SummaryKind.H:
        # h cannot tell scores above its upper end apart, nor those below its lower end.
        gaps = {
            i: min(most, floor(high)) - max(least, floor(low)) for i, (low, high) in ends.items()
        }
        return {i: min(gap, UNBOUNDED_FROM) for i, gap in gaps.items() if gap > 0}
    bar = bounds.low.nth(most) if summary is SummaryKind.G and most else 0
    found = {
        i: float(min(high - low, UNBOUNDED_FROM)) for i, (low, high) in ends.items() if high > bar
    }
    return doubtful_papers(s) | found if summary is SummaryKind.G and most > s.fewest else found


def open_scores(s: Selection, bounds: ScoreBounds) -> dict[int, tuple[Number, Number]]:
    low, high = bounds.low, bounds.high
    ones = [1] * len(s.papers)
    below = low.denominators or ones, high.denominators or ones
    columns = zip(low.numerators, below[0], high.numerators, below[1], strict=False)
    return {i: (low[i], high[i]) for i, (a, b, c, d) in enumerate(columns) if a * d != c * b}


def doubtful_papers(s: Selection) -> Effects:
    return {place: 0 for place, sure in enumerate(s.sure) if not sure}


def _on_core(s: Selection, bounds: ScoreBounds) -> Effects:
    least, most = integer_ends(known(s, "h"))
    found: Effects = {i: 0 for i in open_scores(s, citations(s)) if s.citations_low[i] <= most}
    for i, (low, high) in open_scores(s, bounds).items():
        found[i] = float(min(high - low, UNBOUNDED_FROM))
    return {i: effect for i, effect in found.items() if s.citations_high[i] >= max(1, least)}


def _on_effective_rank(s: Selection, index: Index) -> Effects:
    ranks, hm = effective_ranks(s), known(s, "hm")
    always_passes = (
        integer_ends(known(s, "h"))[1] + 1 if index.summary is SummaryKind.HM else UNBOUNDED + 1
    )
    found: Effects = {}
    columns = zip(
        s.sure, s.citations_low, s.citations_high, s.authors_low, s.authors_high, strict=True
    )
    for i, (sure, low, high, fewest, most) in enumerate(columns):
        may_move = not sure or low < min(high, always_passes)
        if not may_move and fewest == most:
            continue
        if index.summary is SummaryKind.HM and (high < hm.low or ranks.surely_fails(high)):
            continue
        found[i] = 1 / fewest - (0 if may_move else 1 / most)
    return found
