"""Compute the range of each built-in index for a selection of papers.

Field-normalised indices are means of the values that the source gives for each paper.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress
from math import floor, fsum, log1p, sqrt

from byline.indices.arithmetic import h_core
from byline.indices.arithmetic.effective_rank import EffectiveRanks
from byline.indices.arithmetic.paper_scores import citations, has_years, scores
from byline.indices.arithmetic.scores import ScoreBounds, Scores
from byline.indices.catalogue import C_SCORE_PARTS, CATALOGUE, Index, ScoreKind, SummaryKind
from byline.indices.ranges import (
    UNBOUNDED,
    ZERO,
    map_increasing,
    narrow,
    quotient,
    ratio,
    root,
    span,
)
from byline.indices.rules import AgeRule, Convention
from byline.indices.selection import Selection, authors_unknown
from byline.indices.values import Number, Range
from byline.records import Count

POP_AUTHOR_CAP = 10
"""Publish or Perish counts no more authors than this in authors/paper and papers/author."""

POP_ROUNDED = ("hI_norm", "hA")

_NEED_CITATIONS = frozenset(key for key, index in CATALOGUE.items() if index.needs_citations)


def measure(s: Selection, key: str) -> Range | None:
    """Return one built-in index. It is computed once for each selection."""
    figures = s.figures
    if key not in figures:
        if key in _NEED_CITATIONS and not s.has_citations:
            figures[key] = None
        else:
            rule = _RULES.get(key)
            figures[key] = rule(s) if rule else _summarise(s, CATALOGUE[key])
    return figures[key]


def known(s: Selection, key: str) -> Range:
    """Return an index that always has a value if the source counts citations."""
    value = measure(s, key)
    assert value is not None
    return value


def scores_for(s: Selection, index: Index) -> ScoreBounds | None:
    bounds = scores(s, index.score)
    if bounds and index.key in POP_ROUNDED and s.rules.convention is Convention.POP:
        return bounds.rounded()
    return bounds


def effective_ranks(s: Selection) -> EffectiveRanks:
    if s.ranks is None:
        s.ranks = EffectiveRanks(s)
    return s.ranks


def _summarise(s: Selection, index: Index) -> Range | None:
    bounds = scores_for(s, index)
    if bounds is None:
        return None
    if index.summary is SummaryKind.AT_LEAST:
        value = bounds.range_of(lambda side: side.at_least(index.threshold))
    else:
        value = bounds.range_of(_SUMMARIES[index.summary])
    return _limit_by_totals(s, index, value) if s.record.unseen else value


def _limit_by_totals(s: Selection, index: Index, value: Range) -> Range:
    """Narrow a range by the source's stated total, which also limits indices that count less."""
    weighted_up = index.score in (ScoreKind.CONTEMPORARY, ScoreKind.CONTEMPORARY_INCLUSIVE)
    if weighted_up or not index.needs_citations:
        return value
    stated = s.missing.stated
    total = {SummaryKind.SUM: stated.citations, SummaryKind.H: stated.h}.get(index.summary)
    if index.threshold >= 10:
        total = stated.i10
    if total is None:
        return value
    is_stated = index.key in ("citations", "h", "i10") and not s.filtered
    doubted = [n for n, sure in zip(s.citations_high, s.sure, strict=True) if not sure]
    least = max(0, total - (sum(doubted) if index.key == "citations" else len(doubted)))
    # Yearly counts are updated separately from the totals, and may exceed them.
    return narrow(value, least if is_stated else 0, max(total, value.low))


def _years(s: Selection, rule: AgeRule) -> Range | None:
    if not has_years(s):
        return None
    youngest, oldest = s.possible_ages(rule)
    sure = [*filter(None, compress(s.years, s.sure))] if s.doubtful else s.dated
    low = rule.age(min(sure), s.rules.year) if sure else youngest
    if s.unseen.count or (s.rules.windowed and None in s.years):
        return span(low, oldest)
    return Range(low, rule.age(min(s.dated), s.rules.year)) if s.dated else None


def _pop_authors(s: Selection) -> list[int] | None:
    """Return the author counts for Publish or Perish's two averages, if its convention applies."""
    if s.rules.convention is not Convention.POP:
        return None
    counts = zip(s.papers, s.authors_low, strict=True)
    return [0 if authors_unknown(paper) else min(n, POP_AUTHOR_CAP) for paper, n in counts]


def _papers_per_author(s: Selection) -> Range | None:
    counts = _pop_authors(s)
    if counts is None:
        return _summarise(s, CATALOGUE["papers_per_author"])
    ones, divisors = [min(1, n) for n in counts], [n or 1 for n in counts]
    bounds = s.bounds((s.if_sure(ones), divisors), (ones, divisors), s.unseen.flat(1))
    return bounds.range_of(Scores.total)


def _authors_per_paper(s: Selection) -> Range | None:
    counts = _pop_authors(s)
    if counts is None:
        mean = ratio(_summarise(s, CATALOGUE["authors_per_paper"]), s.count)
        if mean is None or mean.exact:
            return mean
        return narrow(mean, 1, None if s.unseen.count else max(s.authors_high))
    bounds = s.bounds((s.if_sure(counts), None), (counts, None), s.unseen.flat(POP_AUTHOR_CAP))
    return ratio(bounds.range_of(Scores.total), s.count)


def _cites_per_author_per_year(s: Selection) -> Range | None:
    value = ratio(measure(s, "cites_per_author"), measure(s, "years"))
    if s.rules.convention is Convention.POP:
        return map_increasing(lambda rate: quotient(floor(rate * 100), 100), value)
    return value


def _mode(s: Selection) -> Range | None:
    bounds = citations(s)
    if s.count.high == 0:
        return None
    if bounds.low is not bounds.high:
        return span(0, bounds.high.nth(1))
    tally = Counter(bounds.low.floors)
    commonest = max(tally, key=tally.__getitem__)
    return Range(commonest, commonest)


def _core(s: Selection) -> Range:
    return narrow(h_core.top_sum(citations(s), known(s, "h")), 0, known(s, "citations").high)


def _coverage(s: Selection, key: str) -> Range:
    share = ratio(h_core.top_sum(citations(s), known(s, key)), known(s, "citations"), 100)
    return narrow(share, 0, 100) if share else ZERO


def _over_square(s: Selection, key: str) -> Range | None:
    return ratio(
        measure(s, "citations"), map_increasing(lambda value: value * value, measure(s, key))
    )


def _at_least_h(s: Selection, value: Range | None) -> Range | None:
    return value and narrow(value, known(s, "h").low, None)


def _hm(s: Selection) -> Range:
    value = effective_ranks(s).hm()
    return narrow(value, 0, known(s, "h").high) if s.record.unseen else value


def c_score(parts: Sequence[Range], maxima: Sequence[float]) -> Range:
    """Return the sum of ln(1 + part) / maximum over `C_SCORE_PARTS`."""

    def total(ends: Sequence[Number]) -> float:
        return fsum(log1p(end) / most for end, most in zip(ends, maxima, strict=True))

    highs = [part.high for part in parts if part.high is not None]
    low = total([part.low for part in parts])
    return Range(low, total(highs) if len(highs) == len(parts) else None)


def _per(above: str, below: str) -> Callable[[Selection], Range | None]:
    return lambda s: ratio(measure(s, above), measure(s, below))


@dataclass(frozen=True, slots=True)
class Rated:
    """The least and the most that one paper adds to a mean."""

    low: float
    high: float
    sure: bool
    """False if the paper may be left out of the mean."""

    @property
    def exact(self) -> bool:
        return self.sure and self.low == self.high


Rating = Callable[[Selection], list[Rated | None]]
"""Rates each selected paper, with None for a paper that is left out of the mean."""


def fwci(s: Selection) -> list[Rated | None]:
    papers = zip(s.papers, s.sure, strict=True)
    return [None if p.fwci is None else Rated(p.fwci, p.fwci, sure) for p, sure in papers]


def in_top(percent: int) -> Rating:
    """Rate a paper 100 if it is in the top `percent`, and else 0, so the mean is a percentage."""
    threshold = (100 - percent) / 100

    def rating(s: Selection) -> list[Rated | None]:
        # Without this, a source that gives no percentiles would score 0 on its uncited papers.
        if all(paper.percentile is None for paper in s.papers):
            return [None] * len(s.papers)
        papers = zip(s.papers, s.sure, strict=True)
        return [
            top_rating(p.percentile, p.fwci, p.citations, sure, threshold) for p, sure in papers
        ]

    return rating


def top_rating(
    percentile: float | None, fwci: float | None, count: Count | None, sure: bool, threshold: float
) -> Rated | None:
    """An uncited paper is outside the top of any field, whatever percentile it has or lacks.

    OpenAlex breaks ties by identifier, so it can rank an uncited paper near the top. It ranks by
    the citations of the first four years, and an FWCI of 0 means that there were none.
    """
    citations = count or Count(0, None)
    if percentile is None:
        return None if citations.low else Rated(0, 0, sure and citations.high == 0)
    top = percentile >= threshold and fwci != 0
    return Rated(100 * (top and citations.low > 0), 100 * (top and citations.high != 0), sure)


def mean_rating(s: Selection, rating: Rating, most: int = UNBOUNDED) -> Range | None:
    """The mean over the papers that have a rating. An unseen paper may rate from 0 to `most`."""
    rated = [each for each in rating(s) if each]
    if not rated:
        return None
    unseen = s.unseen.count
    if not unseen and all(each.exact for each in rated):
        mean = quotient(_sum([each.low for each in rated]), len(rated))
        return Range(mean, mean)
    if unseen >= UNBOUNDED:
        return span(0, most)
    sure, maybe = [r for r in rated if r.sure], [r for r in rated if not r.sure]
    lows = _means_adding([r.low for r in sure], sorted(r.low for r in maybe), 0, unseen)
    best_first = sorted((r.high for r in maybe), reverse=True)
    return span(min(lows), max(_means_adding([r.high for r in sure], best_first, most, unseen)))


def _means_adding(sure: list[float], maybe: list[float], extreme: int, unseen: int) -> list[Number]:
    """Return each mean that can be the extreme: with all unseen papers and some doubtful ones."""
    total, count = _sum(sure) + extreme * unseen, len(sure) + unseen
    means = [quotient(total, count)] if count else []
    for value in maybe:
        total, count = total + value, count + 1
        means.append(quotient(total, count))
    return means


def _sum(values: Sequence[float]) -> float:
    return total if isinstance(total := sum(values), int) else fsum(values)


def stability_interval(values: Sequence[float]) -> tuple[float, float]:
    """Return the mean minus and plus 1.96 standard errors. It needs at least two values."""
    mean = fsum(values) / len(values)
    variance = fsum((value - mean) ** 2 for value in values) / (len(values) - 1)
    margin = 1.96 * sqrt(variance / len(values))
    return max(0.0, mean - margin), mean + margin


_SUMMARIES = {SummaryKind.SUM: Scores.total, SummaryKind.H: Scores.h, SummaryKind.G: Scores.g}

RATINGS = {
    "fwci": fwci,
    "top10": in_top(10),
    "top1": in_top(1),
}

_RULES: dict[str, Callable[[Selection], Range | None]] = {
    "papers": lambda s: s.count,
    "years": lambda s: _years(s, s.rules.age),
    "cites_per_year": _per("citations", "years"),
    "cites_per_paper": _per("citations", "papers"),
    "cites_median": lambda s: h_core.median(citations(s), s.count),
    "cites_mode": _mode,
    "cites_per_author_per_year": _cites_per_author_per_year,
    "papers_per_author": _papers_per_author,
    "authors_per_paper": _authors_per_paper,
    "hirsch_a": lambda s: _over_square(s, "h"),
    "ac": lambda s: _over_square(s, "hc"),
    "m_quotient": _per("h", "years"),
    "m_quotient_inclusive": lambda s: ratio(known(s, "h"), _years(s, AgeRule.INCLUSIVE)),
    "g_padded": lambda s: citations(s).range_of(lambda side: side.g(padded=True)),
    "e": lambda s: map_increasing(root, h_core.excess(_core(s), known(s, "h"))),
    "R": lambda s: map_increasing(root, _core(s)),
    "A": lambda s: _at_least_h(s, ratio(_core(s), known(s, "h"))),
    "h_median": lambda s: _at_least_h(s, h_core.median(citations(s), known(s, "h"))),
    "AR_inclusive": lambda s: map_increasing(root, h_core.aged_core(s, known(s, "h"))),
    "h_coverage": lambda s: _coverage(s, "h"),
    "g_coverage": lambda s: _coverage(s, "g"),
    "hI": lambda s: h_core.individual_h(s, known(s, "h")),
    "hI_annual": _per("hI_norm", "years"),
    "hm": _hm,
    "gm": lambda s: effective_ranks(s).gm(known(s, "hm"), known(s, "citations")),
    "AW": lambda s: map_increasing(root, measure(s, "AWCR")),
    "c_score": lambda s: c_score([known(s, key) for key in C_SCORE_PARTS], s.rules.c_score_maxima),
    "delta_h": lambda s: h_core.delta_h(s, known(s, "h")),
    "delta_g": lambda s: h_core.delta_g(s, known(s, "g")),
    "h_rational": lambda s: h_core.rational_h(s, known(s, "h")),
    "fwci": lambda s: mean_rating(s, RATINGS["fwci"]),
    "top10": lambda s: mean_rating(s, RATINGS["top10"], 100),
    "top1": lambda s: mean_rating(s, RATINGS["top1"], 100),
}
