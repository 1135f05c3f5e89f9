"""Compute one unit's indicators from columns of its papers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from byline.indices.ranges import UNBOUNDED_FROM
from byline.indices.values import Range
from byline.units.means import (
    Floats,
    rare_share_interval,
    stability_interval,
    weights_for_least_mean,
)
from byline.units.options import Counting
from byline.units.values import INDICATORS, UnitIndicator, UnitPaper

Places = NDArray[np.signedinteger[Any]]
Flags = NDArray[np.bool_]

_Scores = tuple[Floats, Floats, Floats, Floats]
"""Each paper's lowest and highest score, and its least and greatest weight."""

NORMALISED = ("fwci", "top10", "top1")
SHARES = ("open_access", "international", "industry")
_DECIMALS = 9
"""Sums of floats are rounded, so that a world's own top share is 10 and not 10.000000000000002."""


# Numbers of authors and answers of yes or no are exact in these smaller types.
_COLUMNS = np.dtype(
    [("year", np.int32)]
    + [(key, np.float32) for key in ("low_authors", "high_authors")]
    + [(key, np.float64) for key in ("low_citations", "high_citations", *NORMALISED)]
    + [(key, np.float16) for key in SHARES]
)
_KEYS_AT_ONCE = 10_000


class PaperColumns:
    """Papers as arrays. NaN means unknown, and infinity that there is no upper bound."""

    def __init__(self, papers: Sequence[UnitPaper]) -> None:
        table = np.fromiter(map(_row, papers), _COLUMNS, len(papers))
        self.papers, self.years = papers, table["year"]
        self.fewest_authors, self.most_authors = table["low_authors"], table["high_authors"]
        self.least_citations, self.most_citations = table["low_citations"], table["high_citations"]
        self.scores = {key: table[key] for key in (*NORMALISED, *SHARES)}

    @cached_property
    def ranks(self) -> Places:
        """Each paper's rank: the most cited first, those with no count last, and ties by key."""
        keys = [
            np.array([each.key.encode() for each in self.papers[start : start + _KEYS_AT_ONCE]])
            for start in range(0, len(self.papers), _KEYS_AT_ONCE)
        ]
        ranks = np.empty(len(self.papers), np.int32)
        if keys:
            cited = np.where(np.isinf(self.most_citations), 1, -self.least_citations)
            ranks[np.lexsort((np.concatenate(keys), cited))] = np.arange(len(ranks), dtype=np.int32)
        return ranks


def _row(paper: UnitPaper) -> tuple[float | None, ...]:
    authors, cited = paper.authors, paper.citations
    return (
        *(paper.year or 0, authors.low, authors.high or np.inf),
        *((cited.low, cited.high) if cited else (0, np.inf)),
        *(paper.fwci, paper.top10, paper.top1),
        *(paper.open_access, paper.international, paper.industry),
    )


@dataclass(frozen=True, slots=True)
class UnitOutput:
    """The papers of a unit, or of one of its years."""

    places: Places
    certain: Flags
    least_share: Floats
    most_share: Floats

    def where(self, chosen: Flags) -> "UnitOutput":
        shares = self.least_share[chosen], self.most_share[chosen]
        return UnitOutput(self.places[chosen], self.certain[chosen], *shares)


@dataclass(frozen=True, slots=True)
class Unlisted:
    """The most papers and citations that a unit can have beyond those that are listed."""

    papers: float = 0
    citations: float = 0


@dataclass(frozen=True, slots=True)
class Calculator:
    """Holds what the indicators of all units share."""

    columns: PaperColumns
    counting: Counting
    baseline: str | None

    def indicators(
        self, output: UnitOutput, unlisted: Unlisted, posts: float | None, *, has_citations: bool
    ) -> dict[str, UnitIndicator | None]:
        """Return every indicator but `no_output`. `posts` is None for a unit without members."""
        found: dict[str, UnitIndicator | None] = dict.fromkeys(INDICATORS)
        found |= self._sums(output, unlisted, posts, has_citations)
        is_fractional = self.counting is Counting.FRACTIONAL and posts is not None
        for key in NORMALISED:
            scores = partial(self._normalised, key, output, is_fractional)
            found[key] = _mean(key, scores, self.baseline)
        for key in SHARES:
            found[key] = _mean(key, partial(self._share, key, output))
        return found

    def _sums(
        self, output: UnitOutput, unlisted: Unlisted, posts: float | None, has_citations: bool
    ) -> dict[str, UnitIndicator]:
        found = {}
        size, whole = len(output.places), _whole(output.certain)
        shares = output.least_share, output.most_share
        least_cited = self.columns.least_citations[output.places]
        most_cited = self.columns.most_citations[output.places]
        countings = {"": whole} if posts is None else {"": whole, "_fractional": shares}
        for suffix, (lightest, heaviest) in countings.items():
            low, high = lightest.sum(), heaviest.sum() + unlisted.papers
            found[f"papers{suffix}"] = UnitIndicator(rounded_range(low, high), size)
            if posts:
                per_post = rounded_range(low / posts, high / posts)
                found[f"papers{suffix}_per_post"] = UnitIndicator(per_post, size)
            if has_citations:
                cited = (
                    float(least_cited @ lightest),
                    float(most_cited @ heaviest) + unlisted.citations,
                )
                found[f"citations{suffix}"] = UnitIndicator(rounded_range(*cited), size)
        return found

    def _normalised(self, key: str, output: UnitOutput, is_fractional: bool) -> _Scores | None:
        """Papers without a baseline are left out."""
        scores = self.columns.scores[key][output.places]
        if not (known := ~np.isnan(scores)).any():
            return None
        scores = scores[known] * (100 if INDICATORS[key].percent else 1)
        if is_fractional:
            return scores, scores, output.least_share[known], output.most_share[known]
        return scores, scores, *_whole(output.certain[known])

    def _share(self, key: str, output: UnitOutput) -> _Scores | None:
        """A paper of which the answer is not known may be of either kind."""
        answers = self.columns.scores[key][output.places]
        if (unknown := np.isnan(answers)).all():
            return None
        scores = answers.astype(float) * 100
        if not unknown.any():
            return scores, scores, *_whole(output.certain)
        return np.where(unknown, 0, scores), np.where(unknown, 100, scores), *_whole(output.certain)


def _whole(certain: Flags) -> tuple[Floats, Floats]:
    """Return each paper's least and greatest weight, if papers count whole."""
    ones = np.ones(len(certain))
    return ones if certain.all() else certain.astype(float), ones


def _mean(
    key: str, scores: Callable[[], _Scores | None], baseline: str | None = None
) -> UnitIndicator | None:
    """The interval runs from the lowest case's lower bound to the highest case's upper bound.

    It gets the scores again when it is read, so that a figure keeps no arrays of its own.
    """
    if (cases := _extreme_cases(scores())) is None:
        return None
    lows, highs, for_least, for_most = cases
    value = rounded_range(lows @ for_least / for_least.sum(), highs @ for_most / for_most.sum())
    return UnitIndicator(value, len(lows), baseline, partial(_interval, key, scores))


def _extreme_cases(scores: _Scores | None) -> _Scores | None:
    """Replace the bounds on the weights by the weights that give the least and the most."""
    if scores is None:
        return None
    lows, highs, lightest, heaviest = scores
    if np.array_equal(lightest, heaviest):
        return lows, highs, heaviest, heaviest
    for_least = weights_for_least_mean(lows, lightest, heaviest)
    return lows, highs, for_least, weights_for_least_mean(-highs, lightest, heaviest)


def _interval(key: str, scores: Callable[[], _Scores | None]) -> tuple[float, float] | None:
    if (cases := _extreme_cases(scores())) is None:
        return None
    lows, highs, for_least, for_most = cases

    def interval(values: Floats, weights: Floats) -> tuple[float, float]:
        rare = INDICATORS[key].percent and rare_share_interval(values, weights)
        return rare or stability_interval(values, weights)

    low, high = interval(lows, for_least)
    if highs is not lows or for_most is not for_least:
        high = interval(highs, for_most)[1]
    # One paper, or papers that are all alike, say nothing of how far the mean could move.
    return (round(low, _DECIMALS), round(high, _DECIMALS)) if low < high else None


def rounded_range(low: float, high: float) -> Range:
    return Range(_plain(low), _plain(high) if high < UNBOUNDED_FROM else None)


def _plain(value: float) -> float:
    number = round(float(value), _DECIMALS)
    return int(number) if number.is_integer() else number
