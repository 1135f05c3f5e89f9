"""Compute every unit's indicators from a report."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

import numpy as np

from byline.results.report import PersonResult, Report
from byline.units import baselines
from byline.units.baseline_table import read_baseline_table
from byline.units.baselines import Normaliser
from byline.units.crediting import StaffUnits, export_unit
from byline.units.indicators import SHARES, Calculator, PaperColumns
from byline.units.options import Baseline, Counting
from byline.units.pool import MOST_PAPERS, PaperPool, PooledPaper, export_papers
from byline.units.reference_sets import UNSCORED, NormalisedScores, OpenAlexBaseline
from byline.units.staff import staff_of_units
from byline.units.values import Level, UnitComparison, UnitPaper

_EXPORT = "All papers in the export"
_INCOMPLETE = (
    "Means and shares describe the papers that are listed, and may change when the rest are "
    "known. People whose lists are missing or partial"
)
_TOO_LARGE = (
    f"The roster has more than {MOST_PAPERS:,} papers, so its units have no figures. Choose fewer "
    "years, or a part of the roster."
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


def compare_units(report: Report) -> UnitComparison:
    builder = UnitBuilder(report)
    for person in report.people(with_items=True):
        builder.add(person)
    return builder.comparison()


class UnitBuilder:
    """Collects people with their items, for a caller that reads the report anyway."""

    def __init__(self, report: Report) -> None:
        self._report, self._options = report, report.method.units
        self._pool = PaperPool(report.method.rules)
        self._dates: set[datetime] = set()

    def add(self, person: PersonResult) -> None:
        self._pool.add(person)
        if person.as_of:
            self._dates.add(person.as_of)

    def comparison(self) -> UnitComparison:
        report, options, pool = self._report, self._options, self._pool
        rules, export = report.method.rules, report.export
        exported = list(export_papers(export.lists(), rules)) if export else []
        pooled = [*pool.papers, *(paper for paper, _ in exported)]
        source = baselines.commonest(
            r.source for paper in pooled for r in paper.records if r.citations is not None
        )
        fetched = report.openalex_baseline() if options.baseline is Baseline.OPENALEX else None
        normaliser = self._normaliser(pooled, source, fetched)
        counted_on = fetched.fetched_on if fetched else max(self._dates, default=report.created_at)
        last_year = counted_on.year - options.recent_years
        scores = list(map(normaliser.scores, pooled))
        papers = [
            _unit_paper(paper, source, own if (paper.year or 0) <= last_year else UNSCORED)
            for paper, own in zip(pooled, scores, strict=True)
        ]
        calculator = Calculator(PaperColumns(papers), options.counting, normaliser.name)
        years = [paper.year for paper in pool.papers if paper.year] or [rules.year]
        first = rules.first_year or min(years)
        period = range(first, max(first, rules.last_year or max(years)) + 1)
        cuts = {at: n for at, each in enumerate(pooled) if (n := each.named_before_cut) is not None}
        maker = StaffUnits(calculator, pool.people, pool.disputed(), source, period, cuts)
        members = [each.member for each in pool.people]
        roster, *others = staff_of_units(members, options.credit, rules.year)
        units = [maker.unit(roster, report.title)]
        if report.everyone:
            # A figure for some of a unit's members would pass for that of the unit.
            whole_units = staff_of_units(report.everyone(), options.credit, rules.year)
            sizes = {staff.key: len(staff.members) for staff in whole_units}
            others = [staff for staff in others if sizes.get(staff.key) == len(staff.members)]
            units = [replace(units[0], name=_PART, named=False)]
        if export:
            places = np.arange(len(pool.papers), len(pooled))
            certain = np.array([sure for _, sure in exported], dtype=bool)
            whole = export.contents.whole
            units.append(export_unit(calculator, places, certain, _EXPORT, whole=whole))
        units += (maker.unit(staff, staff.name or f"No {staff.level}") for staff in others)
        is_normalised = any(unit.indicators["fwci"] or unit.indicators["top10"] for unit in units)
        notes = [
            *_notes_on_counts(papers[: len(pool.papers)], pooled, source),
            *self._notes_on_baseline(papers[: len(pool.papers)], scores, last_year, fetched),
        ]
        if pool.is_too_large:
            notes = [_TOO_LARGE]
        elif units[0].incomplete:
            notes.append(f"{_INCOMPLETE}: {units[0].incomplete:,}.")
        name = normaliser.name if is_normalised else None
        about = options, source, name, normaliser.is_world, last_year if is_normalised else None
        return UnitComparison(units, *about, tuple(notes), report.everyone is None)

    def _normaliser(
        self, papers: Sequence[PooledPaper], source: str | None, fetched: OpenAlexBaseline | None
    ) -> Normaliser:
        options = self._options
        if options.baseline is Baseline.TABLE:
            table = read_baseline_table(options.table or b"", options.table_name or "the table")
            return baselines.from_table(table, source)
        if options.baseline is Baseline.ROSTER:
            return baselines.from_roster([] if self._report.everyone else self._pool.papers, source)
        if options.baseline is Baseline.RECORD:
            return baselines.from_records(papers)
        nothing = OpenAlexBaseline(self._report.created_at.date(), {}, {})
        return baselines.from_openalex(fetched or nothing)

    def _notes_on_baseline(
        self,
        papers: Sequence[UnitPaper],
        scores: Sequence[NormalisedScores],
        last_year: int,
        fetched: OpenAlexBaseline | None,
    ) -> Iterator[str]:
        """`papers` are the roster's, whose scores come first."""
        options = self._options
        is_scored = any(each != UNSCORED for each in scores)
        if fetched and not fetched.whole:
            yield "Some baselines have not come from OpenAlex. Evaluate again to fetch them."
        elif options.baseline is Baseline.ROSTER and self._report.everyone:
            yield "The baseline is the whole roster's papers, so a part has no normalised figures."
        elif scores and not is_scored:
            yield _NOTHING_TO_NORMALISE[options.baseline]
        if not is_scored:
            return
        mature = [own for p, own in zip(papers, scores, strict=False) if (p.year or 0) <= last_year]
        if recent := len(papers) - len(mature):
            yield (
                f"Papers after {last_year} are too recent to normalise, so mean citations and top "
                f"shares leave them out: {recent:,} of the roster's {len(papers):,}."
            )
        if lacking := mature.count(UNSCORED):
            yield (
                "Mean citations and top shares leave out papers that have no baseline: "
                f"{lacking:,} of the roster's {len(papers):,}."
            )
        if options.counting is Counting.FRACTIONAL and self._report.export:
            yield f"The {Level.EXPORT} as a whole has no list of staff, so it counts papers whole."


def _notes_on_counts(
    papers: Sequence[UnitPaper], pooled: Sequence[PooledPaper], source: str | None
) -> Iterator[str]:
    elsewhere = sum(
        paper.citations is None and any(each.citations is not None for each in own.records)
        for paper, own in zip(papers, pooled, strict=False)
    )
    if source and elsewhere:
        yield (
            "All units use the citation counts of one source, because sources count differently. "
            f"Papers that only another source counts leave the totals open: {elsewhere:,}."
        )


def _unit_paper(paper: PooledPaper, source: str | None, scores: NormalisedScores) -> UnitPaper:
    about = paper.key, paper.title, paper.year, paper.kind, paper.doi, paper.authors
    open_access, international, industry = map(paper.has, SHARES)
    return UnitPaper(*about, paper.citations(source), *scores, open_access, international, industry)
