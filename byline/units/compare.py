"""Compute every unit's indicators from a report."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import msgspec
import numpy as np

from byline.results.parts import map_parts
from byline.results.report import PersonResult, Report
from byline.spooling import DiskList, LazySequence
from byline.units import baselines
from byline.units.baseline_table import read_baseline_table
from byline.units.baselines import Normaliser
from byline.units.crediting import StaffUnits, export_unit
from byline.units.indicators import SHARES, Calculator, PaperColumns
from byline.units.options import Baseline, Counting
from byline.units.pool import OwnPapers, PoolBuilder, PooledPaper, export_papers, own_papers
from byline.units.reference_sets import UNSCORED, NormalisedScores, OpenAlexBaseline
from byline.units.staff import staff_of_units, whole_units
from byline.units.values import Level, UnitComparison, UnitPaper

_EXPORT = "All papers in the export"
_INCOMPLETE = (
    "Means and shares describe the papers that are listed, and may change when the rest are "
    "known. People whose lists are missing or partial"
)
_ELSEWHERE = (
    "All units use the citation counts of one source, because sources count differently. "
    "Papers that only another source counts leave the totals open"
)
_PART = "This part of the roster"
_NOTHING_TO_NORMALISE = {
    Baseline.RECORD: (
        "The records have no normalised citations, so fields cannot be compared fairly. Choose "
        "another baseline: OpenAlex's world averages, a table, or the roster's own papers."
    ),
    Baseline.TABLE: "The table of baselines has no row for any paper's field, year and type.",
    Baseline.OPENALEX: "OpenAlex gave no baseline for any paper. Papers are found by their DOIs.",
    Baseline.ROSTER: "No paper has both a year and a citation count, so none can be normalised.",
}


def compare_units(report: Report, on_person: Callable[[], object] = lambda: None) -> UnitComparison:
    builder = UnitBuilder(report)
    for own in map_parts(report, _own_papers):
        builder.add(own)
        on_person()
    return builder.comparison()


def _own_papers(part: Report, _first: int) -> Iterator[OwnPapers]:
    return map(own_papers, part.people(with_items=True))


@dataclass(slots=True)
class _Tally:
    """Counts of the roster's papers, for the notes."""

    papers: int = 0
    recent: int = 0
    without_baseline: int = 0
    counted_elsewhere: int = 0
    is_scored: bool = False
    """Whether any paper has a normalised score, in the roster or the export."""


class UnitBuilder:
    """Collects people with their items, for a caller that reads the report anyway."""

    def __init__(self, report: Report) -> None:
        self._report, self._options = report, report.method.units
        self._builder = PoolBuilder()

    def add(self, person: PersonResult | OwnPapers) -> None:
        self._builder.add(person if isinstance(person, OwnPapers) else own_papers(person))

    def comparison(self) -> UnitComparison:
        """Compare the people who were added, and start again with none."""
        report, options = self._report, self._options
        pool, self._builder = self._builder.pool(), PoolBuilder()
        rules, export, size = report.method.rules, report.export, len(pool.papers)
        exported = list(export_papers(export.lists(), rules)) if export else []
        pooled = LazySequence(
            range(size + len(exported)),
            lambda at: pool.papers[at] if at < size else exported[at - size][0],
        )
        source = baselines.commonest(
            r.source for paper in pooled for r in paper.records if r.citations is not None
        )
        fetched = report.openalex_baseline() if options.baseline is Baseline.OPENALEX else None
        normaliser = self._normaliser(pooled, size, source, fetched)
        as_of = max((each.as_of for each in pool.people if each.as_of), default=report.created_at)
        last_year = (fetched.fetched_on if fetched else as_of).year - options.recent_years
        papers, tally = _unit_papers(pooled, size, normaliser, source, last_year)
        calculator = Calculator(PaperColumns(papers), options.counting, normaliser.name)
        dated = [year for year in np.unique(calculator.columns.years[:size]).tolist() if year]
        years = dated or [rules.year]
        first = rules.first_year or min(years)
        period = range(first, max(first, rules.last_year or max(years)) + 1)
        named = ((at, each.named_before_cut) for at, (each, _) in enumerate(exported, size))
        cuts = {at: names for at, names in named if names is not None}
        maker = StaffUnits(calculator, pool, source, period, cuts)
        members = [each.member for each in pool.people]
        roster, *others = staff_of_units(members, options.credit, rules.year)
        units = [maker.unit(roster, report.title)]
        if report.everyone:
            # A figure for some of a unit's members would pass for that of the unit.
            others = whole_units(others, report.everyone(), options.credit, rules.year)
            units = [replace(units[0], name=_PART, named=False)]
        if export:
            places = np.arange(size, len(pooled))
            certain = np.array([sure for _, sure in exported], dtype=bool)
            whole = export.contents.whole
            units.append(export_unit(calculator, places, certain, _EXPORT, whole=whole))
        units += (maker.unit(staff, staff.name or f"No {staff.level}") for staff in others)
        is_normalised = any(unit.indicators["fwci"] or unit.indicators["top10"] for unit in units)
        notes = [f"{_ELSEWHERE}: {tally.counted_elsewhere:,}."] if tally.counted_elsewhere else []
        notes += self._notes_on_baseline(tally, len(papers), last_year, fetched)
        if units[0].incomplete:
            notes.append(f"{_INCOMPLETE}: {units[0].incomplete:,}.")
        name = normaliser.name if is_normalised else None
        about = options, source, name, normaliser.is_world, last_year if is_normalised else None
        return UnitComparison(units, *about, tuple(notes), report.everyone is None)

    def _normaliser(
        self,
        papers: Sequence[PooledPaper],
        size: int,
        source: str | None,
        fetched: OpenAlexBaseline | None,
    ) -> Normaliser:
        options = self._options
        if options.baseline is Baseline.TABLE:
            table = read_baseline_table(options.table or b"", options.table_name or "the table")
            return baselines.from_table(table, source)
        if options.baseline is Baseline.ROSTER:
            return baselines.from_roster([] if self._report.everyone else papers[:size], source)
        if options.baseline is Baseline.RECORD:
            return baselines.from_records(papers)
        nothing = OpenAlexBaseline(self._report.created_at.date(), {}, {})
        return baselines.from_openalex(fetched or nothing)

    def _notes_on_baseline(
        self, tally: _Tally, pooled: int, last_year: int, fetched: OpenAlexBaseline | None
    ) -> Iterator[str]:
        options, is_scored = self._options, tally.is_scored
        if fetched and not fetched.whole:
            yield "Some baselines have not come from OpenAlex. Evaluate again to fetch them."
        elif options.baseline is Baseline.ROSTER and self._report.everyone:
            yield "The baseline is the whole roster's papers, so a part has no normalised figures."
        elif pooled and not is_scored:
            yield _NOTHING_TO_NORMALISE[options.baseline]
        if not is_scored:
            return
        if recent := tally.recent:
            yield (
                f"Papers after {last_year} are too recent to normalise, so mean citations and top "
                f"shares leave them out: {recent:,} of the roster's {tally.papers:,}."
            )
        if lacking := tally.without_baseline:
            yield (
                "Mean citations and top shares leave out papers that have no baseline: "
                f"{lacking:,} of the roster's {tally.papers:,}."
            )
        if options.counting is Counting.FRACTIONAL and self._report.export:
            yield f"The {Level.EXPORT} as a whole has no list of staff, so it counts papers whole."


def _unit_papers(
    pooled: Sequence[PooledPaper],
    size: int,
    normaliser: Normaliser,
    source: str | None,
    last_year: int,
) -> tuple[Sequence[UnitPaper], _Tally]:
    """Score each paper. The first `size` are the roster's, and the rest the export's."""
    papers, tally = DiskList(), _Tally(size)
    for at, paper in enumerate(pooled):
        scores, is_recent = normaliser.scores(paper), (paper.year or 0) > last_year
        tally.is_scored |= scores != UNSCORED
        scored = _unit_paper(paper, source, UNSCORED if is_recent else scores)
        papers.append(msgspec.json.encode(scored))
        if at < size:
            tally.recent += is_recent
            tally.without_baseline += not is_recent and scores == UNSCORED
            if source and scored.citations is None:
                tally.counted_elsewhere += any(r.citations is not None for r in paper.records)
    return papers.decoded(msgspec.json.Decoder(UnitPaper).decode), tally


def _unit_paper(paper: PooledPaper, source: str | None, scores: NormalisedScores) -> UnitPaper:
    about = paper.key, paper.title, paper.year, paper.kind, paper.doi, paper.authors
    open_access, international, industry = map(paper.has, SHARES)
    return UnitPaper(*about, paper.citations(source), *scores, open_access, international, industry)
