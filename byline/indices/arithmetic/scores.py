"""Lists of scores, and the summaries that never fall when a score rises: h, g, sums and counts.

Such a summary of the least scores and of the greatest scores gives the two ends of its range.
"""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from math import ceil, lcm
from operator import floordiv, mul

from byline.indices.ranges import UNBOUNDED, largest_passing, quotient, span
from byline.indices.values import Number, Range


@dataclass(frozen=True, slots=True)
class UnseenScores:
    """Upper bounds on the papers that a list lacks: their number, each score, and the total."""

    count: int = 0
    each: int | Fraction = 0
    total: int = 0

    def at_least(self, threshold: int) -> int:
        return min(self.count, self.total // threshold) if self.each >= threshold else 0

    def times(self, factor: int) -> "UnseenScores":
        return (
            UnseenScores(self.count, self.each * factor, self.total * factor)
            if self.count
            else self
        )

    def flat(self, each: int | Fraction) -> "UnseenScores":
        """Return the bounds for the same papers under a score that does not depend on citations."""
        return UnseenScores(self.count, each, UNBOUNDED) if self.count else self


@lru_cache(maxsize=8)
def _common_denominator(denominators: tuple[int, ...]) -> tuple[int, list[int]]:
    """Return the common denominator and each score's factor. Several scores share the result."""
    distinct = set(denominators)
    unit = lcm(*distinct)
    factors = {each: unit // each for each in distinct}
    return unit, list(map(factors.__getitem__, denominators))


class Scores:
    """Scores as whole numerators and denominators, in the order of the papers.

    `count` is the number of papers, without unseen ones. A paper that may not count has a 0 in the
    list of least scores, and is left out of that list's `count`.
    """

    __slots__ = ("_floors", "_sums", "count", "denominators", "numerators", "unit", "unseen")

    def __init__(
        self,
        numerators: Sequence[int],
        denominators: Sequence[int] | None,
        count: int,
        unseen: UnseenScores,
    ) -> None:
        self.numerators = numerators
        self.denominators = denominators
        self.count = count
        self.unseen = unseen
        self.unit = 1
        self._floors: list[int] | None = None
        self._sums: list[int] | None = None

    def __getitem__(self, paper: int) -> Number:
        above = self.numerators[paper]
        return quotient(above, self.denominators[paper]) if self.denominators else above

    @property
    def floors(self) -> list[int]:
        """The scores rounded down, least first. They pass the same whole-number thresholds."""
        if self._floors is None:
            above, below = self.numerators, self.denominators
            self._floors = sorted(map(floordiv, above, below) if below else above)
        return self._floors

    def scaled(self) -> Sequence[int]:
        """The scores in whole multiples of 1 / `unit`, which this sets."""
        if not self.denominators:
            return self.numerators
        self.unit, factors = _common_denominator(tuple(self.denominators))
        return list(map(mul, self.numerators, factors))

    def rounded(self) -> "Scores":
        """Each score rounded half up."""
        if not self.denominators:
            return self
        pairs = zip(self.numerators, self.denominators, strict=True)
        return Scores([(2 * n + d) // (2 * d) for n, d in pairs], None, self.count, self.unseen)

    def total(self) -> Number:
        seen, unseen = quotient(sum(self.scaled()), self.unit), self.unseen
        return seen + min(unseen.total, unseen.count * unseen.each) if unseen.count else seen

    def at_least(self, threshold: int) -> int:
        floors = self.floors
        return len(floors) - bisect_left(floors, threshold) + self.unseen.at_least(threshold)

    def h(self) -> int:
        floors = self.floors
        if self.unseen.count:
            return largest_passing(lambda k: self.at_least(k) >= k, len(floors) + self.unseen.count)
        h = 0
        for score in reversed(floors):
            if score <= h:
                break
            h += 1
        return h

    def g(self, *, padded: bool = False) -> int:
        sums = self._running_sums()
        unit, papers = self.unit, self.count + self.unseen.count
        if not padded and not self.unseen.count and papers < len(sums):
            return largest_passing(lambda k: sums[k] >= k * k * unit, papers)
        reach = int((self._top(UNBOUNDED) // unit) ** 0.5 * 1.001) + 1
        return largest_passing(lambda k: self._top(k) >= k * k * unit, reach if padded else papers)

    def top(self, papers: int) -> Number:
        """The sum of the greatest scores."""
        return quotient(self._top(papers), self.unit)

    def nth(self, rank: int) -> Number:
        """The score at a rank counted from 1, or 0 past the end."""
        if not self.denominators and not self.unseen.count:
            return self.floors[-rank] if rank <= len(self.floors) else 0
        sums = self._running_sums()

        def seen(place: int) -> Number:
            return quotient(sums[place] - sums[place - 1], self.unit) if place < len(sums) else 0

        count, each = self.unseen.count, self.unseen.each
        if not count:
            return seen(rank)
        return max(seen(rank), min(each, seen(rank - count)) if rank > count else each)

    def _running_sums(self) -> list[int]:
        if self._sums is None:
            ascending = sorted(self.scaled()) if self.denominators else self.floors
            self._sums = list(accumulate(reversed(ascending), initial=0))
        return self._sums

    def _top(self, papers: int) -> int:
        sums = self._running_sums()
        seen = len(sums) - 1
        if not self.unseen.each or not papers:
            return sums[min(papers, seen)]
        each = ceil(self.unseen.each * self.unit)
        # The sum is greatest if the unseen total is on as few papers as possible.
        full, rest = divmod(self.unseen.total * self.unit, each)
        if full >= self.unseen.count:
            full, rest = self.unseen.count, 0
        above = largest_passing(lambda k: sums[k] - sums[k - 1] >= each, seen)
        taken = max(0, min(full, papers - above))
        left = papers - taken
        with_rest = sums[min(left - 1, seen)] + rest if left else 0
        return taken * each + max(sums[min(left, seen)], with_rest)


@dataclass(slots=True)
class ScoreBounds:
    """The least and greatest score of each paper. They are one object if all scores are exact."""

    low: Scores
    high: Scores

    def range_of(self, summary: Callable[[Scores], Number]) -> Range:
        low = summary(self.low)
        return Range(low, low) if self.high is self.low else span(low, summary(self.high))

    def paper(self, place: int) -> Range:
        return span(self.low[place], self.high[place])

    def rounded(self) -> "ScoreBounds":
        low = self.low.rounded()
        return ScoreBounds(low, low if self.high is self.low else self.high.rounded())
