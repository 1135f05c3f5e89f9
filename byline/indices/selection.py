"""The papers that count under a set of rules, and bounds on those that a partial list lacks."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import TYPE_CHECKING

from byline.errors import BylineError
from byline.indices.arithmetic.scores import ScoreBounds, Scores, UnseenScores
from byline.indices.ranges import UNBOUNDED, span
from byline.indices.rules import AgeRule, Convention, Rules, TieOrder
from byline.indices.values import Paper, Range, Record
from byline.records import Count, Kind, Totals

MOST_PAPERS = 1_000_000


@dataclass(frozen=True, slots=True)
class Missing:
    """Lower and upper bounds on the papers that a partial list lacks."""

    unseen: UnseenScores = UnseenScores()
    count: int = 0
    """The least number of missing papers."""
    citations: tuple[int, ...] = ()
    """Citation counts that some of them must reach."""
    stated: Totals = Totals()
    """The source's totals, if they are consistent with its rows."""
    contradicted: bool = False


NOTHING_MISSING = Missing()


def missing_from(record: Record) -> Missing:
    """Bound the missing papers. If one stated total contradicts the rows, all are ignored."""
    if record.unseen is None:
        return NOTHING_MISSING
    counts = [paper.citations for paper in record.papers]
    lows = [count.low if count else 0 for count in counts]
    highs = [UNBOUNDED if count is None or count.high is None else count.high for count in counts]
    cap, stated = record.unseen.citations_at_most, record.unseen.stated
    cap = UNBOUNDED if cap is None else max(0, cap)
    if (most := record.unseen.papers_at_most) is not None and stated == Totals():
        return Missing(UnseenScores(most, cap, min(UNBOUNDED, most * cap)))
    if found := _reconcile(lows, highs, cap, stated):
        return found
    # If the totals would hold but for the cap, there is no telling which of the two is wrong.
    if _reconcile(lows, highs, UNBOUNDED, stated):
        cap = UNBOUNDED
    return Missing(UnseenScores(UNBOUNDED, cap, UNBOUNDED), contradicted=True)


def _reconcile(lows: list[int], highs: list[int], cap: int, stated: Totals) -> Missing | None:
    """Return the bounds, or None if no set of missing papers would give the stated totals."""
    seen = len(lows)
    least, most = (
        Scores(lows, None, seen, UnseenScores()),
        Scores(highs, None, seen, UnseenScores()),
    )
    room = UNBOUNDED if stated.papers is None else stated.papers - seen
    budget = UNBOUNDED if stated.citations is None else stated.citations - sum(lows)
    if min(room, budget) < 0 or _exceeded(least, stated):
        return None
    cap = min(cap, budget)
    if stated.i10 == least.at_least(10):
        cap = min(cap, 9)
    if stated.h is not None and stated.h == least.at_least(stated.h + 1):
        cap = min(cap, stated.h)

    required = _required_citations(most, stated)
    if required is None or max(required, default=0) > cap or sum(required) > budget:
        return None
    lacking = max(0, (stated.citations or 0) - sum(highs))
    if lacking > room * cap:
        return None
    count = max(len(required), -(-lacking // cap) if lacking else 0)
    if count > room:
        return None
    count = count if stated.papers is None else room
    return Missing(
        UnseenScores(room, cap, budget) if room else UnseenScores(), count, required, stated
    )


def _exceeded(least: Scores, stated: Totals) -> bool:
    return (stated.h is not None and stated.h < least.h()) or (
        stated.i10 is not None and stated.i10 < least.at_least(10)
    )


def _required_citations(most: Scores, stated: Totals) -> tuple[int, ...] | None:
    """Return the citation counts that missing papers need for the stated h and i10 to be true."""
    required: list[int] = []
    demands = [(stated.h or 0, stated.h or 0), (10, stated.i10 or 0)]
    for threshold, papers in sorted(demands, reverse=True):
        if papers > MOST_PAPERS:
            return None
        if papers:
            required += [threshold] * (papers - most.at_least(threshold) - len(required))
    return tuple(required)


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
    doubtful = paper.doubtful and not (paper.on_own_list and rules.convention is Convention.POP)
    return None if doubtful or (year is None and rules.windowed) else True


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
    """One person's papers under one set of rules, with a cache of results that indices share.

    Counts are held as columns of least (`_low`) and greatest (`_high`) values, which are the same
    object if every count is exact. A paper that may not count has 0 in `citations_low`. Functions
    that take a selection call it `s`.
    """

    def __init__(self, record: Record, rules: Rules) -> None:
        self.record, self.rules = record, rules
        self.papers: Sequence[Paper] = record.papers
        self.sure = [True] * len(record.papers)
        doubted = [paper for paper in record.papers if paper.doubtful]
        self.filtered = rules.filtered or not all(paper.on_own_list for paper in doubted)
        """Whether the papers that a partial list lacks may not count."""
        if self.filtered or doubted:
            verdicts = [(paper, admits(rules, paper)) for paper in record.papers]
            self.papers = [paper for paper, verdict in verdicts if verdict is not False]
            self.sure = [bool(verdict) for _, verdict in verdicts if verdict is not False]
        self.doubtful = self.sure.count(False)
        self.missing = missing_from(record)
        self.unseen = self.missing.unseen
        self.fewest = (
            len(self.papers) - self.doubtful + (0 if self.filtered else self.missing.count)
        )
        self.count: Range = span(self.fewest, len(self.papers) + self.unseen.count)
        self.settled = not self.doubtful and not self.unseen.count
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
        unseen: UnseenScores,
    ) -> ScoreBounds:
        """Build scores from the numerators and denominators of their least and greatest values."""
        least = Scores(*low, self.fewest, _NONE_UNSEEN)
        if self.settled and low[0] is high[0] and low[1] is high[1]:
            return ScoreBounds(least, least)
        return ScoreBounds(least, Scores(*high, len(self.papers), unseen))

    def ages(self, rule: AgeRule) -> tuple[Column, Column]:
        """Return the least and greatest ages.

        An undated paper has an unbounded age, so it scores 0. If the rules have a window of years,
        it may be from any year of the window.
        """
        if rule not in self._ages:
            known: dict[int | None, int] = {
                year: rule.age(year, self.rules.year) for year in self.dated
            }
            oldest = youngest = list(map(known.get, self.years, repeat(UNBOUNDED)))
            if self.rules.windowed and None in self.years:
                youngest = list(map(known.get, self.years, repeat(self.possible_ages(rule)[0])))
            self._ages[rule] = youngest, oldest
        return self._ages[rule]

    def possible_ages(self, rule: AgeRule) -> tuple[int, int]:
        """Return the least and greatest age that a paper which counts can have."""
        first, last, year = self.rules.first_year, self.rules.last_year, self.rules.year
        return (
            1 if last is None else rule.age(last, year),
            UNBOUNDED if first is None else rule.age(first, year),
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
        highs = lows if stated == lows else [UNBOUNDED if end is None else end for end in stated]
        if highs is lows and (not lows or least <= min(lows) <= max(lows) <= most):
            return lows, highs
        for paper, low, high in zip(self.papers, lows, highs, strict=True):
            if not least <= low <= high or low > most or most < high < UNBOUNDED:
                shown = low if high in (low, UNBOUNDED) else f"{low} to {high}"
                raise BylineError(
                    f"Paper {paper.key} is given {shown} {what}, but a paper has between {least} "
                    f"and {most:,}. Correct the count at its source."
                )
        return lows, highs


_ANY = Count(0, None)
_NONE_UNSEEN = UnseenScores()
