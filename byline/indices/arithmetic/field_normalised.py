"""Figures against the world's papers of the same field, year and type, as the source gives them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import fsum, sqrt

from byline.indices.ranges import ENDLESS, quotient, span
from byline.indices.selection import Selection
from byline.indices.values import Number, Paper, Range
from byline.records import Count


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
"""Rates each selected paper. None stands for a paper that is left out of the mean."""


def fwci(s: Selection) -> list[Rated | None]:
    papers = zip(s.papers, s.sure, strict=True)
    return [None if p.fwci is None else Rated(p.fwci, p.fwci, sure) for p, sure in papers]


def in_top(percent: int) -> Rating:
    """100 for a paper among the most cited few per cent, so that the mean is a percentage."""
    threshold = (100 - percent) / 100

    def rating(s: Selection) -> list[Rated | None]:
        # Without this, a source that gives no percentiles would score 0 on its uncited papers.
        if all(paper.percentile is None for paper in s.papers):
            return [None] * len(s.papers)
        return [_top_rating(p, sure, threshold) for p, sure in zip(s.papers, s.sure, strict=True)]

    return rating


def _top_rating(paper: Paper, sure: bool, threshold: float) -> Rated | None:
    """An uncited paper is outside the top of any field, whatever percentile it has or lacks.

    OpenAlex breaks ties by identifier, so it can rank an uncited paper near the top. It ranks by
    the citations of the first four years, and an FWCI of 0 means that there were none.
    """
    citations = paper.citations or Count(0, None)
    if paper.percentile is None:
        return None if citations.low else Rated(0, 0, sure and citations.high == 0)
    top = paper.percentile >= threshold and paper.fwci != 0
    return Rated(100 * (top and citations.low > 0), 100 * (top and citations.high != 0), sure)


def mean_rating(s: Selection, rating: Rating, most: int = ENDLESS) -> Range | None:
    """The mean over the papers that have a rating. An unseen paper may rate from 0 to `most`."""
    rated = [each for each in rating(s) if each]
    if not rated:
        return None
    unseen = s.tail.count
    if not unseen and all(each.exact for each in rated):
        mean = quotient(_sum([each.low for each in rated]), len(rated))
        return Range(mean, mean)
    if unseen >= ENDLESS:
        return span(0, most)
    sure, maybe = [r for r in rated if r.sure], [r for r in rated if not r.sure]
    lows = _means_adding([r.low for r in sure], sorted(r.low for r in maybe), 0, unseen)
    best_first = sorted((r.high for r in maybe), reverse=True)
    return span(min(lows), max(_means_adding([r.high for r in sure], best_first, most, unseen)))


def _means_adding(sure: list[float], maybe: list[float], extreme: int, unseen: int) -> list[Number]:
    """An extreme mean takes all the unseen papers, and the doubtful ones up to some value."""
    total, count = _sum(sure) + extreme * unseen, len(sure) + unseen
    means = [quotient(total, count)] if count else []
    for value in maybe:
        total, count = total + value, count + 1
        means.append(quotient(total, count))
    return means


def _sum(values: Sequence[float]) -> float:
    return total if isinstance(total := sum(values), int) else fsum(values)


def stability_interval(values: Sequence[float]) -> tuple[float, float]:
    """The mean, less and plus 1.96 standard errors. It needs two values or more."""
    mean = fsum(values) / len(values)
    variance = fsum((value - mean) ** 2 for value in values) / (len(values) - 1)
    margin = 1.96 * sqrt(variance / len(values))
    return max(0.0, mean - margin), mean + margin
