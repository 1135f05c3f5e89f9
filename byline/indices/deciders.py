"""Which papers keep a range open."""

from collections.abc import Iterable
from math import floor

from byline.indices.arithmetic.built_in import RATINGS, effective_ranks, known, measure, scores_for
from byline.indices.arithmetic.paper_scores import citations
from byline.indices.arithmetic.scores import ScoreBounds
from byline.indices.catalogue import CATALOGUE
from byline.indices.index import Index, SummaryKind
from byline.indices.ranges import ENDLESS, HORIZON, whole_ends
from byline.indices.selection import Selection
from byline.indices.values import Number, Range

Effects = dict[int, float]
"""By a paper's place in the selection: a measure of how far settling it can move the figure."""


def ordered_keys(s: Selection, effects: Effects) -> tuple[str, ...]:
    order = sorted((-effects[i], -s.citations_high[i], s.papers[i].key) for i in effects)
    return tuple(key for _, _, key in order)


def merged(parts: Iterable[Effects]) -> Effects:
    """The first part that names a paper gives its effect."""
    return {place: effect for part in reversed(list(parts)) for place, effect in part.items()}


def effects_on(s: Selection, key: str) -> Effects:
    value, index = measure(s, key), CATALOGUE[key]
    if value is None or value.exact:
        return {}
    if index.parts:
        return merged(effects_on(s, part) for part in index.parts)
    if index.summary is SummaryKind.BASELINE:
        return {i: 1 for i, rated in enumerate(RATINGS[key](s)) if rated and not rated.exact}
    if index.summary in (SummaryKind.HM, SummaryKind.GM):
        return _on_effective_rank(s, index)
    bounds = scores_for(s, index)
    assert bounds is not None
    if index.summary is SummaryKind.H_CORE:
        return _on_core(s, bounds)
    found = effects_on_summary(s, bounds, index.summary, value, index.threshold)
    return doubtful(s) | found if key in ("authors_per_paper", "papers_per_author") else found


def effects_on_summary(
    s: Selection, bounds: ScoreBounds, summary: SummaryKind, value: Range, threshold: int = 0
) -> Effects:
    """Papers whose scores are open where it matters to this summary of them."""
    ends = open_scores(s, bounds)
    if summary is SummaryKind.AT_LEAST:
        return {i: 1 for i, (low, high) in ends.items() if low < threshold <= high}
    least, most = whole_ends(value)
    if summary is SummaryKind.H:
        # h cannot tell scores above its upper end apart, nor those below its lower end.
        gaps = {
            i: min(most, floor(high)) - max(least, floor(low)) for i, (low, high) in ends.items()
        }
        return {i: min(gap, HORIZON) for i, gap in gaps.items() if gap > 0}
    bar = bounds.low.nth(most) if summary is SummaryKind.G and most else 0
    found = {i: float(min(high - low, HORIZON)) for i, (low, high) in ends.items() if high > bar}
    return doubtful(s) | found if summary is SummaryKind.G and most > s.fewest else found


def open_scores(s: Selection, bounds: ScoreBounds) -> dict[int, tuple[Number, Number]]:
    low, high = bounds.low, bounds.high
    ones = [1] * len(s.papers)
    columns = zip(
        low.numerators,
        low.denominators or ones,
        high.numerators,
        high.denominators or ones,
        strict=False,
    )
    return {i: (low[i], high[i]) for i, (a, b, c, d) in enumerate(columns) if a * d != c * b}


def doubtful(s: Selection) -> Effects:
    return {place: 0 for place, sure in enumerate(s.sure) if not sure}


def _on_core(s: Selection, bounds: ScoreBounds) -> Effects:
    least, most = whole_ends(known(s, "h"))
    found: Effects = {i: 0 for i in open_scores(s, citations(s)) if s.citations_low[i] <= most}
    for i, (low, high) in open_scores(s, bounds).items():
        found[i] = float(min(high - low, HORIZON))
    return {i: effect for i, effect in found.items() if s.citations_high[i] >= max(1, least)}


def _on_effective_rank(s: Selection, index: Index) -> Effects:
    ranks, hm = effective_ranks(s), known(s, "hm")
    always_passes = (
        whole_ends(known(s, "h"))[1] + 1 if index.summary is SummaryKind.HM else ENDLESS + 1
    )
    found: Effects = {}
    columns = zip(
        s.sure, s.citations_low, s.citations_high, s.authors_low, s.authors_high, strict=True
    )
    for i, (sure, low, high, fewest, most) in enumerate(columns):
        drifts = not sure or low < min(high, always_passes)
        if not drifts and fewest == most:
            continue
        if index.summary is SummaryKind.HM and (high < hm.low or ranks.surely_fails(high)):
            continue
        found[i] = 1 / fewest - (0 if drifts else 1 / most)
    return found
