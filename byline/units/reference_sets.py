"""Score a paper's citations against those of similar papers, by the Leiden Ranking's rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from statistics import fmean
from typing import NamedTuple

Histogram = Mapping[int, int | Fraction]
"""The number of papers that have each citation count."""


class NormalisedScores(NamedTuple):
    """A paper's normalised citations, and its parts in the top 10% and 1%. None is unknown."""

    fwci: float | None = None
    top10: float | None = None
    top1: float | None = None


UNSCORED = NormalisedScores()


@dataclass(frozen=True, slots=True)
class Threshold:
    """The citation count at which the most cited papers of a set begin."""

    citations: int
    tie_weight: Fraction = Fraction(1)
    """The score of a paper with exactly that count."""

    @classmethod
    def of(cls, histogram: Histogram, top: Fraction) -> "Threshold":
        """Share out the ties as Waltman and Schreiber do, so that the set averages `top`."""
        beyond = -(1 - top) * sum(histogram.values())
        for citations in sorted(histogram):
            beyond += histogram[citations]
            if beyond >= 0:
                break
        return cls(citations, beyond / histogram[citations])

    def score(self, citations: int) -> float:
        tied = citations == self.citations
        return float(self.tie_weight if tied else citations > self.citations)


@dataclass(frozen=True, slots=True)
class ReferenceSet:
    """The papers of one field, year and type."""

    mean: float
    top10: Threshold | None = None
    top1: Threshold | None = None

    @classmethod
    def of(cls, histogram: Histogram) -> "ReferenceSet":
        total = sum(citations * papers for citations, papers in histogram.items())
        tops = (Threshold.of(histogram, Fraction(1, each)) for each in (10, 100))
        return cls(float(total / sum(histogram.values())), *tops)

    def scores(self, citations: int) -> NormalisedScores:
        """In a set that nobody cites, every paper is average."""
        tops = (top.score(citations) if top else None for top in (self.top10, self.top1))
        return NormalisedScores(citations / self.mean if self.mean else 1.0, *tops)


def scores_in(sets: Sequence[ReferenceSet], citations: int) -> NormalisedScores:
    """Average the scores in a paper's fields. That equals InCites' harmonic mean of baselines."""
    columns = zip(*(each.scores(citations) for each in sets), strict=True)
    return NormalisedScores(*(None if None in column else fmean(column) for column in columns))


@dataclass(frozen=True, slots=True)
class OpenAlexCount:
    """A paper's citations in OpenAlex, and the reference set that it belongs to there."""

    citations: int
    reference_set: str
    """The filter that selects the works of its subfield, year and type."""


@dataclass(frozen=True, slots=True)
class OpenAlexBaseline:
    """What one run fetched from OpenAlex to normalise its papers."""

    fetched_on: date
    papers: Mapping[str, OpenAlexCount]
    """By DOI."""
    histograms: Mapping[str, Mapping[int, int]]
    """By reference set."""
    whole: bool = True
    """Whether every request was answered."""
