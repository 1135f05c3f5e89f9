"""The indices hm and gm, in which each paper advances the rank by its weight, 1 / authors.

Neither is monotone: a smaller weight lowers the rank, but may let one more paper pass. The bounds
therefore consider each place where the ranking can stop. Let paper k have c(k) citations and a
weight of at most w(k), and let its effective rank lie between L(k) and U(k).

- Paper k can pass only if L(k) <= c(k), and then its rank is at most min(U(k), c(k)). The greatest
  of these is the upper end.
- Paper k can fail only if U(k) > c(k), and then the rank before it is at least
  max(L(k-1), c(k) - w(k)). The least of these, or the whole list's least weight, is the lower end.
- Where a paper may or may not have some number of citations, the papers with that number are
  bounded as one block.

A weight is treated as any value between its ends, though only 1/n occurs, so the bounds are
slightly wider than necessary. gm has the root of the running citations in place of c(k).
"""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from math import isqrt, lcm
from operator import neg

from byline.indices.ranges import (
    UNBOUNDED,
    UNBOUNDED_FROM,
    largest_passing,
    quotient,
    span,
    upper_end,
)
from byline.indices.selection import Column, Selection
from byline.indices.values import Number, Range

_EXTRA_BITS = 32
"""Extra precision, so that a paper with unbounded authors has a tiny weight that is not 0."""


class Ranking:
    """Papers in rank order, with the running sum of their weights in units of 1 / `unit`."""

    def __init__(self, citations: Column, authors: Column, unit: int, tie_sign: int) -> None:
        weights = {count: unit // count if count < UNBOUNDED else 1 for count in set(authors)}
        order = sorted(range(len(authors)), key=authors.__getitem__, reverse=tie_sign < 0)
        order.sort(key=citations.__getitem__, reverse=True)
        self.negated = [-citations[place] for place in order]
        self.ranks = list(accumulate([weights[authors[place]] for place in order], initial=0))

    def papers_from(self, level: int) -> int:
        return bisect_right(self.negated, -level)

    def weight_from(self, level: int) -> int:
        """The weight of the papers with at least this many citations."""
        return self.ranks[bisect_right(self.negated, -level)]

    def citation_sums(self) -> list[int]:
        return list(accumulate(map(neg, self.negated), initial=0))


class EffectiveRanks:
    """Two rankings: certain papers at their least weights, and all papers at their greatest."""

    def __init__(self, s: Selection) -> None:
        self.unseen = s.unseen
        self.columns = s.sure, s.citations_low, s.citations_high, s.authors_low
        self.fixed = s.settled and s.citations_low is s.citations_high
        """Whether only author counts are open."""
        closed = self.fixed and s.authors_low is s.authors_high
        self.shift = 0 if closed else _EXTRA_BITS
        self.unit = lcm(*({*s.authors_low, *s.authors_high} - {UNBOUNDED})) << self.shift
        self.heavy = self.light = Ranking(s.citations_high, s.authors_low, self.unit, s.tie_sign)
        if not closed:
            sure = [place for place, counts in enumerate(s.sure) if counts]
            citations = [s.citations_low[place] for place in sure]
            authors = [s.authors_high[place] for place in sure]
            self.light = Ranking(citations, authors, self.unit, s.tie_sign)

    def value(self, weight: int) -> Number:
        return quotient(weight >> self.shift, self.unit >> self.shift)

    def hm(self) -> Range:
        heavy, unit = self.heavy, self.unit
        if self.light is heavy:
            ranks, negated = heavy.ranks, heavy.negated
            passing = largest_passing(lambda k: ranks[k] <= -negated[k - 1] * unit, len(negated))
            value = self.value(ranks[passing])
            return Range(value, value)
        # Above this level no paper can fail, however the open counts turn out.
        last_failing = largest_passing(lambda level: not self.surely_passes(level), UNBOUNDED)
        return span(
            self.value(self._least_hm(last_failing)), self.value(self._most_hm(last_failing))
        )

    def surely_fails(self, citations: int) -> bool:
        """Whether papers with more citations than this already fill the rank that it allows."""
        return self.light.weight_from(citations + 1) >= citations * self.unit

    def surely_passes(self, citations: int) -> bool:
        return self._most_from(citations) <= citations * self.unit

    def _most_from(self, level: int) -> int:
        unseen = self.unseen.at_least(level) if level else self.unseen.count
        return self.heavy.weight_from(level) + unseen * self.unit

    def _most_hm(self, last_failing: int) -> int:
        """The greatest rank at which some paper can still pass."""
        if last_failing >= UNBOUNDED_FROM:
            return UNBOUNDED * self.unit
        best = self._most_from(last_failing + 1)
        for level in range(last_failing, 0, -1):
            limit = level * self.unit
            if limit <= best or self.surely_fails(level):
                break
            if self._heaviest_uncertain(level):
                return limit
            for light, heavy in self._steps(level):
                if self.light.ranks[light] <= limit:
                    best = max(best, min(limit, self.heavy.ranks[heavy]))
        return best

    def _least_hm(self, last_failing: int) -> int:
        """The least rank after which the next paper can fail, or no paper that may pass is left."""
        surely_failing = largest_passing(self.surely_fails, len(self.light.negated))
        best = self.light.weight_from(surely_failing + 1)
        for level in range(surely_failing + 1, UNBOUNDED_FROM):
            limit = level * self.unit
            if level > last_failing or limit - self.unit >= best:
                break
            ranks = self.heavy.ranks
            steps = [(light, ranks[k], ranks[k] - ranks[k - 1]) for light, k in self._steps(level)]
            if uncertain := self._heaviest_uncertain(level):
                heaviest = max([uncertain, *(weight for _, _, weight in steps)])
                best = min(best, max(self.light.weight_from(level + 1), limit - heaviest))
                continue
            for light, rank, weight in steps:
                if rank > limit:
                    best = min(best, max(self.light.ranks[light - 1], limit - weight))
        return best

    def _steps(self, level: int) -> Iterator[tuple[int, int]]:
        """The places, in each ranking, of the papers with this many citations.

        Ties are ordered by authors, so the j-th weight of a tie lies between the j-th of its least
        weights and the j-th of its greatest, whichever papers those belong to.
        """
        light = self.light.papers_from(level + 1) + 1
        heavy = range(self.heavy.papers_from(level + 1) + 1, self.heavy.papers_from(level) + 1)
        return ((light + offset, place) for offset, place in enumerate(heavy))

    def _heaviest_uncertain(self, level: int) -> int:
        """The greatest weight of a paper that may or may not have this many citations, or 0."""
        if self.fixed:
            return 0
        if self.unseen.count and self.unseen.each >= level:
            return self.unit
        uncertain = [
            authors
            for sure, low, high, authors in zip(*self.columns, strict=True)
            if low <= level <= high and (low < high or not sure)
        ]
        return self.unit // min(uncertain) if uncertain else 0

    def gm(self, hm: Range, citations: Range) -> Range:
        if not self.fixed:
            return self._gm_with_open_citations(hm, citations)
        light, heavy = self.light.ranks, self.heavy.ranks
        sums, square = self.heavy.citation_sums(), self.unit * self.unit
        last = len(sums) - 1
        sure = next(k for k in range(last, -1, -1) if heavy[k] ** 2 <= sums[k] * square)
        if light is heavy:
            value = self.value(heavy[sure])
            return Range(value, value)
        lows, highs = [], []
        for k in range(sure, last + 1):
            if light[k] ** 2 <= sums[k] * square:
                # Rounding the root up past the slivers keeps `value` from rounding it down.
                highs.append(min(heavy[k], self._rounded_up(isqrt(sums[k] * square))))
                blocked = isqrt(sums[k + 1] * square) - heavy[k + 1] + heavy[k] if k < last else 0
                lows.append(max(light[k], blocked))
        return Range(self.value(min(lows)), self.value(max(highs)))

    def _gm_with_open_citations(self, hm: Range, citations: Range) -> Range:
        sums, square = self.light.citation_sums(), self.unit * self.unit
        passed = [
            self.light.weight_from(level)
            for level in {0, *map(neg, self.light.negated)}
            if self._most_from(level) ** 2 <= sums[self.light.papers_from(level)] * square
        ]
        reach = self._rounded_up(isqrt(int(upper_end(citations)) * square))
        low = max(hm.low, self.value(max(passed, default=0)))
        return span(low, self.value(min(self._most_from(0), reach)))

    def _rounded_up(self, weight: int) -> int:
        return weight + (1 << self.shift) - 1
