"""The papers of one unit, kept as columns because a unit can have millions."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from byline.spooling import LazySequence
from byline.units.indicators import (
    NORMALISED,
    Flags,
    PaperColumns,
    Places,
    UnitOutput,
    rounded_range,
)
from byline.units.means import Floats
from byline.units.values import CreditedPaper, UnitPaper


class CreditColumns(NamedTuple):
    """All but `members` have a row for each paper, the most cited first."""

    places: Places
    certain: Flags
    least_share: Floats
    most_share: Floats
    scored: Flags
    """For each indicator of `NORMALISED`, whether the paper has a value."""
    spans: Places
    """Where the paper's members start and end in `members`."""
    members: Places


class CreditedPapers(LazySequence[CreditedPaper]):
    def __init__(self, columns: CreditColumns, pool: Sequence[UnitPaper]) -> None:
        self.columns, self.pool = columns, pool
        places, certain, least, most, _, spans, members = columns

        def paper_at(row: int) -> CreditedPaper:
            share = rounded_range(least.item(row), most.item(row))
            own = members[spans.item(row, 0) : spans.item(row, 1)].tolist()
            return CreditedPaper(pool[places.item(row)], certain.item(row), share, tuple(own))

        super().__init__(range(len(places)), paper_at)

    def behind(self, indicator: str) -> Sequence[CreditedPaper]:
        """Return the papers that one figure rests on."""
        if indicator not in NORMALISED:
            return self
        rows = np.flatnonzero(self.columns.scored[:, NORMALISED.index(indicator)])
        return LazySequence(range(len(rows)), lambda at: self._item_at(rows.item(at)))


def credited_papers(
    pool: PaperColumns, output: UnitOutput, papers: Places, members: Places
) -> CreditedPapers:
    """`papers` and `members` have a row for each paper of each member."""
    order = np.argsort(pool.ranks[output.places])
    places, by_paper = output.places[order], np.argsort(papers, kind="stable")
    spans = np.empty((len(places), 2), np.int32)
    papers = papers[by_paper]
    spans[:, 0], spans[:, 1] = papers.searchsorted(places), papers.searchsorted(places, "right")
    scored = np.column_stack([~np.isnan(pool.scores[key])[places] for key in NORMALISED])
    shares = output.least_share[order], output.most_share[order]
    columns = CreditColumns(
        places, output.certain[order], *shares, scored, spans, members[by_paper]
    )
    return CreditedPapers(columns, pool.papers)
