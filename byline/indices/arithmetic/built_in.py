"""The range of each built-in index for a selection of papers."""

from collections import Counter
from collections.abc import Callable
from math import floor

from byline.indices.arithmetic import field_normalised, h_core
from byline.indices.arithmetic.effective_rank import EffectiveRanks
from byline.indices.arithmetic.paper_scores import citations, has_years, scores
from byline.indices.arithmetic.scores import ScoreBounds, Scores
from byline.indices.catalogue import CATALOGUE
from byline.indices.index import Index, ScoreKind, SummaryKind
from byline.indices.ranges import (
    ZERO,
    quotient,
    ratio,
    rising,
    root,
    span,
    within,
)
from byline.indices.rules import AgeRule, Convention
from byline.indices.selection import Selection, authors_unknown
from byline.indices.values import Range

POP_AUTHOR_CAP = 10
"""Publish or Perish counts no more authors than this in authors/paper and papers/author."""

POP_ROUNDED = ("hI_norm", "hA")

_NEED_CITATIONS = frozenset(key for key, index in CATALOGUE.items() if index.needs_citations)


def measure(s: Selection, key: str) -> Range | None:
    """One built-in index, worked out once for each selection."""
    figures = s.figures
    if key not in figures:
        if key in _NEED_CITATIONS and not s.has_citations:
            figures[key] = None
        else:
            rule = _RULES.get(key)
            figures[key] = rule(s) if rule else _summarise(s, CATALOGUE[key])
    return figures[key]


def known(s: Selection, key: str) -> Range:
    """An index that has a value wherever the source counts citations."""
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
    return _held_to_totals(s, index, value) if s.record.unseen else value


def _held_to_totals(s: Selection, index: Index, value: Range) -> Range:
    """A stated total is the figure itself, and limits those that count less of each paper."""
    if (
        index.score in (ScoreKind.CONTEMPORARY, ScoreKind.CONTEMPORARY_INCLUSIVE)
        or not index.needs_citations
    ):
        return value
    stated = s.missing.stated
    total = {SummaryKind.SUM: stated.citations, SummaryKind.H: stated.h}.get(index.summary)
    if index.threshold >= 10:
        total = stated.i10
    if total is None:
        return value
    is_stated = index.key in ("citations", "h", "i10") and not s.filtered
    # Yearly counts come apart from the totals, and may run ahead of them.
    return within(value, total if is_stated else 0, max(total, value.low))


def _years(s: Selection, rule: AgeRule) -> Range | None:
    if not has_years(s):
        return None
    youngest, oldest = s.possible_ages(rule)
    sure = (
        [year for year in s.if_sure([y or 0 for y in s.years]) if year] if s.doubtful else s.dated
    )
    low = rule.age(min(sure), s.rules.year) if sure else youngest
    if s.tail.count or (s.rules.windowed and None in s.years):
        return span(low, oldest)
    return Range(low, rule.age(min(s.dated), s.rules.year)) if s.dated else None


def _pop_authors(s: Selection) -> list[int] | None:
    """The author counts that Publish or Perish's two averages use, where the papers are known."""
    if s.rules.convention is not Convention.POP:
        return None
    counts = zip(s.papers, s.authors_low, strict=True)
    return [0 if authors_unknown(paper) else min(n, POP_AUTHOR_CAP) for paper, n in counts]


def _papers_per_author(s: Selection) -> Range | None:
    counts = _pop_authors(s)
    if counts is None:
        return _summarise(s, CATALOGUE["papers_per_author"])
    ones, divisors = [min(1, n) for n in counts], [n or 1 for n in counts]
    bounds = s.bounds((s.if_sure(ones), divisors), (ones, divisors), s.tail.flat(1))
    return bounds.range_of(Scores.total)


def _authors_per_paper(s: Selection) -> Range | None:
    counts = _pop_authors(s)
    if counts is None:
        mean = ratio(_summarise(s, CATALOGUE["authors_per_paper"]), s.count)
        if mean is None or mean.exact:
            return mean
        return within(mean, 1, None if s.tail.count else max(s.authors_high))
    bounds = s.bounds((s.if_sure(counts), None), (counts, None), s.tail.flat(POP_AUTHOR_CAP))
    return ratio(bounds.range_of(Scores.total), s.count)


def _cites_per_author_per_year(s: Selection) -> Range | None:
    value = ratio(measure(s, "cites_per_author"), measure(s, "years"))
    if s.rules.convention is Convention.POP:
        return rising(lambda rate: quotient(floor(rate * 100), 100), value)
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
    return within(h_core.top_sum(citations(s), known(s, "h")), 0, known(s, "citations").high)


def _coverage(s: Selection, key: str) -> Range:
    share = ratio(h_core.top_sum(citations(s), known(s, key)), known(s, "citations"), 100)
    return within(share, 0, 100) if share else ZERO


def _over_square(s: Selection, key: str) -> Range | None:
    return ratio(measure(s, "citations"), rising(lambda value: value * value, measure(s, key)))


def _at_least_h(s: Selection, value: Range | None) -> Range | None:
    return value and within(value, known(s, "h").low, None)


def _hm(s: Selection) -> Range:
    value = effective_ranks(s).hm()
    return within(value, 0, known(s, "h").high) if s.record.unseen else value


def _per(above: str, below: str) -> Callable[[Selection], Range | None]:
    return lambda s: ratio(measure(s, above), measure(s, below))


_SUMMARIES = {SummaryKind.SUM: Scores.total, SummaryKind.H: Scores.h, SummaryKind.G: Scores.g}

RATINGS = {
    "fwci": field_normalised.fwci,
    "top10": field_normalised.in_top(10),
    "top1": field_normalised.in_top(1),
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
    "e": lambda s: rising(root, h_core.excess(_core(s), known(s, "h"))),
    "R": lambda s: rising(root, _core(s)),
    "A": lambda s: _at_least_h(s, ratio(_core(s), known(s, "h"))),
    "h_median": lambda s: _at_least_h(s, h_core.median(citations(s), known(s, "h"))),
    "AR_inclusive": lambda s: rising(root, h_core.aged_core(s, known(s, "h"))),
    "h_coverage": lambda s: _coverage(s, "h"),
    "g_coverage": lambda s: _coverage(s, "g"),
    "hI": lambda s: h_core.individual_h(s, known(s, "h")),
    "hI_annual": _per("hI_norm", "years"),
    "hm": _hm,
    "gm": lambda s: effective_ranks(s).gm(known(s, "hm"), known(s, "citations")),
    "AW": lambda s: rising(root, measure(s, "AWCR")),
    "delta_h": lambda s: h_core.delta_h(s, known(s, "h")),
    "delta_g": lambda s: h_core.delta_g(s, known(s, "g")),
    "h_rational": lambda s: h_core.rational_h(s, known(s, "h")),
    "fwci": lambda s: field_normalised.mean_rating(s, RATINGS["fwci"]),
    "top10": lambda s: field_normalised.mean_rating(s, RATINGS["top10"], 100),
    "top1": lambda s: field_normalised.mean_rating(s, RATINGS["top1"], 100),
}
