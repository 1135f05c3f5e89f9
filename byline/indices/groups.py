"""Figures for groups of people: totals of a unit, the spread of an index, and ranks.

A paper that several members share is counted either once or fractionally.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TypeVar

from byline.indices.compute import compute
from byline.indices.ranges import ANY, narrow, span, sum_ranges, upper_end
from byline.indices.rules import Rules
from byline.indices.selection import admits
from byline.indices.values import Number, Paper, Range, Record, Unseen
from byline.records import Count, Kind


@dataclass(frozen=True, slots=True)
class GroupTotals:
    """A group's output. Citations are None if no member's source counts them."""

    people: int
    unknown: int
    """The number of members without a list. If there are any, no total has an upper bound."""
    papers: Range
    """Each paper once, however many members wrote it."""
    citations: Range | None
    paper_shares: Range
    """Each paper counted fractionally, by the share of its authors who are members."""
    citation_shares: Range | None


def group_totals(records: Sequence[Record | None], rules: Rules) -> GroupTotals:
    """Return the totals, given one record for each member, or None if their source failed."""
    known = [record for record in records if record is not None]
    copies: dict[Hashable, list[Paper]] = defaultdict(list)
    for member, record in enumerate(known):
        for work, paper in _by_work(member, record):
            copies[work].append(paper)
    works = {work: _as_one(papers, rules) for work, papers in copies.items()}

    keys = ("papers", "citations", "papers_per_author", "cites_per_author")
    own = [
        compute(_agreed(member, record, works), keys, rules) for member, record in enumerate(known)
    ]
    lost = [None] * (len(records) - len(known))
    sums = {key: sum_ranges([*(figures[key] for figures in own), *lost]) for key in keys}

    partial = bool(lost) or any(record.unseen for record in known)
    pooled = Record(tuple(works.values()), Unseen() if partial else None)
    once = compute(pooled, keys[:2], rules)

    def counted_once(key: str) -> Range:
        """No less than any one member has, and no more than all have together."""
        least = max(((figures[key] or ANY).low for figures in own), default=0)
        value = narrow(once[key] or ANY, least, sums[key].high)
        if partial and not lost:
            seen = compute(Record(pooled.papers), [key], rules)[key]
            unseen = [_unseen_part(record, key, rules) for record in known if record.unseen]
            value = narrow(value, least, sum_ranges([seen, *unseen]).high)
        return value

    counted = not records or any(figures["citations"] for figures in own)
    return GroupTotals(
        people=len(records),
        unknown=len(lost),
        papers=counted_once("papers"),
        citations=counted_once("citations") if counted else None,
        paper_shares=sums["papers_per_author"],
        citation_shares=sums["cites_per_author"] if counted else None,
    )


def _unseen_part(record: Record, key: str, rules: Rules) -> Range:
    """The most that the papers which a list lacks can add to a total."""
    whole, seen = (compute(each, [key], rules)[key] for each in (record, Record(record.papers)))
    return Range(0, whole.high - seen.low) if whole and seen and whole.high is not None else ANY


def _by_work(member: int, record: Record) -> Iterator[tuple[Hashable, Paper]]:
    """Yield each paper with an id for its work. Two rows of one list stay two separate papers."""
    repeats: Counter[str] = Counter()
    for paper in record.papers:
        if paper.work:
            repeats[paper.work] += 1
        yield (paper.work, repeats[paper.work]) if paper.work else (member, paper.key), paper


def _agreed(member: int, record: Record, works: Mapping[Hashable, Paper]) -> Record:
    """Return a member's record, with what colleagues' lists add about the papers they share."""
    papers = []
    for name, paper in _by_work(member, record):
        work = works[name]
        doubtful = work.doubtful or paper.doubtful
        papers.append(paper if work is paper else replace(work, doubtful=doubtful))
    return Record(tuple(papers), record.unseen)


def _as_one(copies: list[Paper], rules: Rules) -> Paper:
    """Merge colleagues' copies of a paper. Where their sources disagree, the range covers all."""
    if len(copies) == 1:
        return copies[0]
    counts = [copy.citations for copy in copies if copy.citations]
    year = min((copy.year for copy in copies if copy.year is not None), default=None)
    kind = min({copy.kind for copy in copies} - {Kind.UNKNOWN}, default=Kind.UNKNOWN)
    filled = [
        replace(
            copy,
            year=copy.year or year,
            kind=kind if copy.kind is Kind.UNKNOWN else copy.kind,
            doubtful=False,
        )
        for copy in copies
    ]
    admitted = [copy for copy in filled if admits(rules, copy) is not False]
    return replace(
        (admitted or filled)[0],
        citations=_covering(counts) if counts else None,
        authors=_authors(copies),
        named_authors=max((copy.named_authors or 0) for copy in copies) or None,
        doubtful=len(admitted) < len(copies) or all(copy.doubtful for copy in copies),
    )


def _authors(copies: list[Paper]) -> Count:
    """Combine the copies' author counts. The paper has at least as many authors as copies."""
    counts = [copy.authors for copy in copies]
    low = max(sum(not copy.doubtful for copy in copies), *(count.low for count in counts))
    high = min((count.high for count in counts if count.high is not None), default=None)
    if high is None or low <= high:
        return Count(low, high)
    above = [count for count in counts if count.low > high]
    return _covering([Count(low, low), *above, Count(high, high)])


def _covering(counts: list[Count]) -> Count:
    highs = [count.high for count in counts if count.high is not None]
    high = max(highs) if len(highs) == len(counts) else None
    return Count(min(count.low for count in counts), high)


Who = TypeVar("Who", bound=Hashable)

QUANTILES = (Fraction(0), Fraction(1, 4), Fraction(1, 2), Fraction(3, 4), Fraction(1))


@dataclass(frozen=True, slots=True)
class Distribution:
    """The spread of one index among people. A figure that is unknown may have any value."""

    people: int
    unknown: int
    least: Range
    lower_quartile: Range
    median: Range
    upper_quartile: Range
    greatest: Range


def distribution(values: Sequence[Range | None]) -> Distribution | None:
    """Return the quartiles, interpolated as in spreadsheets, or None if no value is known."""
    if not any(values):
        return None
    lows = sorted((value or ANY).low for value in values)
    highs = sorted(upper_end(value or ANY) for value in values)
    quantiles = (span(_quantile(lows, at), _quantile(highs, at)) for at in QUANTILES)
    return Distribution(len(values), values.count(None), *quantiles)


def _quantile(ascending: Sequence[Number], at: Fraction) -> Number:
    place, part = divmod((len(ascending) - 1) * at, 1)
    below = ascending[place]
    return below + part * (ascending[place + 1] - below) if part else below


def rank_intervals(values: Mapping[Who, Range | None]) -> dict[Who, tuple[int, int] | None]:
    """Each person's best and worst possible rank, from 1. Equal figures share a rank."""
    lows = sorted((value or ANY).low for value in values.values())
    highs = sorted(upper_end(value or ANY) for value in values.values())

    def interval(value: Range) -> tuple[int, int]:
        surely_ahead = len(lows) - bisect_right(lows, upper_end(value))
        possibly_ahead = len(highs) - bisect_right(highs, value.low) - (not value.exact)
        return 1 + surely_ahead, 1 + possibly_ahead

    return {who: interval(value) if value else None for who, value in values.items()}
