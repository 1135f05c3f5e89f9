"""The papers that the rules admit, as columns of the least and greatest value of each count."""

from collections.abc import Sequence
from itertools import repeat
from typing import TYPE_CHECKING

from byline.errors import BylineError
from byline.indices.arithmetic.scores import ScoreBounds, Scores, Tail
from byline.indices.missing_papers import missing_from
from byline.indices.ranges import ENDLESS, span
from byline.indices.rules import AgeRule, Convention, Rules, TieOrder
from byline.indices.values import Paper, Range, Record
from byline.records import Count, Kind

if TYPE_CHECKING:
    from byline.indices.arithmetic.effective_rank import EffectiveRanks

MOST_AUTHORS = 1_000_000
MOST_CITATIONS = 10**12

Column = Sequence[int]


def admits(rules: Rules, paper: Paper) -> bool | None:
    """Whether a paper counts. None where that is in doubt, or its year or type is unknown."""
    year, kind = paper.year, paper.kind
    if year is not None and (
        (rules.first_year is not None and year < rules.first_year)
        or (rules.last_year is not None and year > rules.last_year)
    ):
        return False
    if rules.kinds and kind not in rules.kinds:
        return None if kind is Kind.UNKNOWN else False
    return None if paper.doubtful or (year is None and rules.windowed) else True


def authors_unknown(paper: Paper) -> bool:
    return paper.authors.high is None and paper.authors.low <= 1 and not paper.named_authors


def counted_authors(paper: Paper, rules: Rules) -> Count:
    """A paper's number of authors as the rules count it."""
    count = paper.authors
    if rules.named_only and paper.named_authors:
        count = Count(paper.named_authors, paper.named_authors)
    elif rules.convention is Convention.POP and not authors_unknown(paper):
        count = Count(count.low, count.low)
    if cap := rules.author_cap:
        count = Count(min(cap, count.low), min(cap, count.high or cap))
    return count


class Selection:
    """One person's papers under one set of rules, with the results that indices share.

    Each `_low` column is the same object as its `_high` column where nothing in it is open. A paper
    that only may count has no citations in `citations_low`. `ENDLESS` marks an open upper end.
    """

    def __init__(self, record: Record, rules: Rules) -> None:
        self.record, self.rules = record, rules
        self.papers: Sequence[Paper] = record.papers
        self.sure = [True] * len(record.papers)
        self.filtered = rules.filtered or True in [paper.doubtful for paper in record.papers]
        if self.filtered:
            verdicts = [(paper, admits(rules, paper)) for paper in record.papers]
            self.papers = [paper for paper, verdict in verdicts if verdict is not False]
            self.sure = [bool(verdict) for _, verdict in verdicts if verdict is not False]
        self.doubtful = self.sure.count(False)
        self.missing = missing_from(record)
        self.tail = self.missing.tail
        self.fewest = (
            len(self.papers) - self.doubtful + (0 if self.filtered else self.missing.count)
        )
        self.count: Range = span(self.fewest, len(self.papers) + self.tail.count)
        self.settled = not self.doubtful and not self.tail.count
        """Whether it is known which papers count."""
        self.tie_sign = 1 if rules.ties is TieOrder.FEWEST_AUTHORS else -1

        lows, self.citations_high = self._citations()
        self.citations_low = self.if_sure(lows)
        self.authors_low, self.authors_high = self._authors()
        self.years = [paper.year for paper in self.papers]
        self.dated = [year for year in set(self.years) if year is not None]
        """The distinct years."""
        self.has_citations = self._has_citations()
        self.figures: dict[str, Range | None] = {}
        self.scores: dict[str, ScoreBounds | None] = {}
        self.ranks: EffectiveRanks | None = None
        self._ages: dict[AgeRule, tuple[Column, Column]] = {}

    def _has_citations(self) -> bool:
        """False for a source that counts no citations, whose indices are unknown and not zero."""
        papers, stated = self.record.papers, self.missing.stated
        if stated.citations is not None or stated.h is not None:
            return True
        return not papers or any(paper.citations for paper in papers)

    def if_sure(self, column: Column) -> Column:
        """The column with 0 for each paper that may not count."""
        if not self.doubtful:
            return column
        return [value if sure else 0 for value, sure in zip(column, self.sure, strict=True)]

    def bounds(
        self,
        low: tuple[Column, Column | None],
        high: tuple[Column, Column | None],
        tail: Tail,
    ) -> ScoreBounds:
        """Scores from the numerators and denominators of their least and greatest values."""
        least = Scores(*low, self.fewest, _NO_TAIL)
        if self.settled and low[0] is high[0] and low[1] is high[1]:
            return ScoreBounds(least, least)
        return ScoreBounds(least, Scores(*high, len(self.papers), tail))

    def ages(self, rule: AgeRule) -> tuple[Column, Column]:
        """Least and greatest ages. An undated paper is endlessly old, and so scores nothing.

        Under a window it may be from any year of the window.
        """
        if rule not in self._ages:
            known: dict[int | None, int] = {
                year: rule.age(year, self.rules.year) for year in self.dated
            }
            oldest = youngest = list(map(known.get, self.years, repeat(ENDLESS)))
            if self.rules.windowed and None in self.years:
                youngest = list(map(known.get, self.years, repeat(self.possible_ages(rule)[0])))
            self._ages[rule] = youngest, oldest
        return self._ages[rule]

    def possible_ages(self, rule: AgeRule) -> tuple[int, int]:
        """The ages that a paper which counts can have."""
        first, last, year = self.rules.first_year, self.rules.last_year, self.rules.year
        return (
            1 if last is None else rule.age(last, year),
            ENDLESS if first is None else rule.age(first, year),
        )

    def _citations(self) -> tuple[Column, Column]:
        counts = [paper.citations or _ANY for paper in self.papers]
        return self._ends(counts, "citations", 0, MOST_CITATIONS)

    def _authors(self) -> tuple[Column, Column]:
        rules = self.rules
        if rules.named_only or rules.author_cap or rules.convention is Convention.POP:
            counts = [counted_authors(paper, rules) for paper in self.papers]
        else:
            counts = [paper.authors for paper in self.papers]
        return self._ends(counts, "authors", 1, MOST_AUTHORS)

    def _ends(self, counts: list[Count], what: str, least: int, most: int) -> tuple[Column, Column]:
        lows = [count.low for count in counts]
        stated = [count.high for count in counts]
        highs = lows if stated == lows else [ENDLESS if end is None else end for end in stated]
        if highs is lows and (not lows or least <= min(lows) <= max(lows) <= most):
            return lows, highs
        for paper, low, high in zip(self.papers, lows, highs, strict=True):
            if not least <= low <= high or low > most or most < high < ENDLESS:
                shown = low if high in (low, ENDLESS) else f"{low} to {high}"
                raise BylineError(
                    f"Paper {paper.key} is given {shown} {what}, but a paper has between {least} "
                    f"and {most:,}. Correct the count at its source."
                )
        return lows, highs


_ANY = Count(0, None)
_NO_TAIL = Tail()
