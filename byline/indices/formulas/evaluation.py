"""Evaluate a formula on a selection of papers."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import ceil, floor, inf, lcm

from byline.indices.arithmetic import h_core
from byline.indices.arithmetic.built_in import measure
from byline.indices.arithmetic.paper_scores import has_years
from byline.indices.arithmetic.scores import ScoreBounds, Scores
from byline.indices.catalogue import SummaryKind
from byline.indices.contributions import (
    Effects,
    doubtful_papers,
    effects_on,
    effects_on_summary,
    merge_effects,
)
from byline.indices.formulas.expressions import (
    Interval,
    SyntaxNode,
    Undefined,
    evaluate,
    round_float,
)
from byline.indices.formulas.parsing import names_in, parse
from byline.indices.ranges import UNBOUNDED, UNBOUNDED_FROM, map_increasing, ratio, root, span
from byline.indices.selection import Selection
from byline.indices.values import Number, Paper, Range
from byline.records import Count

MOST_UNIT_BITS = 8192
"""Scores whose common denominator is longer than this are cut to 18 decimals."""

_GRID = 10**18


def formula_scores(s: Selection, score: SyntaxNode, *, as_test: bool = False) -> ScoreBounds:
    """Score each paper. Negative scores count as 0. With `as_test`, positive scores count as 1."""
    names = names_in(score)
    _check_available(s, names)
    dated = "age" in names or "year" in names
    known: dict[tuple[Interval, ...], Interval] = {}

    def scored(values: tuple[Interval, ...]) -> Interval:
        if values not in known:
            ends = evaluate(score, lambda node: values[names.index(node.word)])
            low = round_float(max(0, ends[0]))
            high = low if ends[1] is ends[0] else round_float(max(0, ends[1]))
            if low >= UNBOUNDED_FROM:
                raise Undefined("grows too large")
            known[values] = (int(low > 0), int(high > 0)) if as_test else (low, high)
        return known[values]

    lows: list[Number] = []
    highs: list[Number] = []
    for place, paper in enumerate(s.papers):
        low: Number = 0
        high: Number = 0
        if not (dated and paper.year is None and not s.rules.windowed):
            authors = _open(s.authors_low[place], s.authors_high[place])
            low, high = scored(tuple(_value(name, s, paper, authors) for name in names))
        lows.append(low if s.sure[place] else 0)
        highs.append(UNBOUNDED if high >= UNBOUNDED_FROM else high)

    unseen = s.unseen
    if unseen.count:
        unseen_paper = Paper("", Count(0, int(unseen.each)), Count(1, None))
        each = scored(tuple(_value(name, s, unseen_paper, (1, inf)) for name in names))[1]
        unseen = unseen.flat(
            UNBOUNDED if each >= UNBOUNDED_FROM else Fraction(ceil(each * _GRID), _GRID)
        )
    least = _columns(lows)
    return s.bounds(least, least if highs == lows else _columns(highs), unseen)


def _columns(values: Sequence[Number]) -> tuple[list[int], list[int]]:
    pairs = [value.as_integer_ratio() for value in values]
    unit = 1
    for denominator in {below for _, below in pairs}:
        unit = lcm(unit, denominator)
        if unit.bit_length() > MOST_UNIT_BITS:
            return [floor(value * _GRID) for value in values], [_GRID] * len(values)
    return [above for above, _ in pairs], [below for _, below in pairs]


def _check_available(s: Selection, names: list[str]) -> None:
    if any(name.endswith("citations") for name in names) and not s.has_citations:
        raise Undefined("needs citation counts, which the source does not give")
    if ("age" in names or "year" in names) and not has_years(s):
        raise Undefined("needs years, which no paper has")
    for name in ("own_citations", "shared_citations"):
        if name in names and any(s.citations_high) and not any(getattr(p, name) for p in s.papers):
            raise Undefined("needs the citing papers, which were not gathered")
    for name in names:
        columns = (key for paper in s.record.papers for key, _ in paper.columns)
        if name.startswith("[") and s.papers and name[1:-1] not in columns:
            raise Undefined(f"needs the column {name}, in which no paper has a number")


def _open(low: int, high: int | None) -> Interval:
    return low, inf if high is None or high >= UNBOUNDED_FROM else high


def _citations(paper: Paper) -> Interval:
    return _open(paper.citations.low, paper.citations.high) if paper.citations else (0, inf)


def _part_of_citations(paper: Paper, part: Count | None) -> Interval:
    low = part.low if part else 0
    return low, max(low, _citations(paper)[1]) if part is None or part.high is None else part.high


def _age(s: Selection, paper: Paper, _: Interval) -> Interval:
    if paper.year is None:
        return _open(*s.possible_ages(s.rules.age))
    age = s.rules.age.age(paper.year, s.rules.year)
    return age, age


def _year(s: Selection, paper: Paper, _: Interval) -> Interval:
    if paper.year is None:
        return _open(s.rules.first_year or 0, s.rules.last_year)
    return paper.year, paper.year


def _position(s: Selection, paper: Paper, authors: Interval) -> Interval:
    return (paper.position, paper.position) if paper.position else _open(1, paper.authors.high)


def _value(name: str, s: Selection, paper: Paper, authors: Interval) -> Interval:
    """Return one paper's value. An empty cell may hold any number from 0 up."""
    if name in _VALUES:
        return _VALUES[name](s, paper, authors)
    number = dict(paper.columns).get(name[1:-1])
    return (0, inf) if number is None else (exact := Fraction(str(number)), exact)


_VALUES: dict[str, Callable[[Selection, Paper, Interval], Interval]] = {
    "citations": lambda s, paper, authors: _citations(paper),
    "authors": lambda s, paper, authors: authors,
    "age": _age,
    "year": _year,
    "position": _position,
    "own_citations": lambda s, paper, _: _part_of_citations(paper, paper.own_citations),
    "shared_citations": lambda s, paper, _: _part_of_citations(paper, paper.shared_citations),
}


SUMMARY_OF = {"h": SummaryKind.H, "g": SummaryKind.G}


class Evaluation:
    """The result of one formula. If `value` is None, `failure` completes "because it ..."."""

    def __init__(self, selection: Selection, text: str) -> None:
        self.selection = selection
        self.summaries: list[tuple[str, ScoreBounds, Range]] = []
        self.keys: list[str] = []
        self.value: Range | None = None
        self.failure: str | None = None
        try:
            low, high = evaluate(parse(text).tree, self._leaf)
        except Undefined as error:
            self.failure = str(error)
            return
        if low == -inf:
            self.failure = "has no lower bound while counts are open"
        else:
            self.value = Range(_shown(low), None if high == inf else _shown(high))

    def effects(self) -> Effects:
        if self.value and self.value.exact:
            return {}
        s = self.selection
        parts = [effects_on(s, key) for key in self.keys]
        for word, bounds, value in self.summaries:
            if not value.exact:
                parts.append(
                    effects_on_summary(s, bounds, SUMMARY_OF.get(word, SummaryKind.SUM), value)
                )
                parts += [doubtful_papers(s)] if word == "mean" else []
        return merge_effects(parts)

    def _leaf(self, node: SyntaxNode) -> Interval:
        if node.arguments:
            bounds = formula_scores(
                self.selection, node.arguments[-1], as_test=node.word == "count"
            )
            value = self._summary(node, bounds)
            if value is None:
                raise Undefined("takes the mean of no papers")
            self.summaries.append((node.word, bounds, value))
        else:
            self.keys.append(node.word)
            value = measure(self.selection, node.word)
            if value is None:
                raise Undefined(f"needs {node.word}, which is unknown")
        return value.low, inf if value.high is None else value.high

    def _summary(self, node: SyntaxNode, bounds: ScoreBounds) -> Range | None:
        if node.word in ("top", "nth"):
            ends = evaluate(node.arguments[0], self._leaf)
            first, last = (floor(min(UNBOUNDED, max(0, round_float(end)))) for end in ends)
            if node.word == "top":
                return span(bounds.low.top(first), bounds.high.top(last))
            if last < 1:
                raise Undefined("asks for a rank before the first")
            return span(bounds.low.nth(last), bounds.high.nth(max(1, first)))
        if node.word == "g":
            return bounds.range_of(Scores.g)
        if node.word in ("h", "e"):
            h = bounds.range_of(Scores.h)
            return (
                h
                if node.word == "h"
                else map_increasing(root, h_core.excess(h_core.top_sum(bounds, h), h))
            )
        total = bounds.range_of(Scores.total)
        return ratio(total, self.selection.count) if node.word == "mean" else total


def _shown(value: Number) -> Number:
    return float(round_float(value)) if isinstance(value, float) else value
