"""Fill the workbook of a report.

An exact figure is a number. A range is text, and its two ends are numbers in columns of their own.
"""

import pickle
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import NamedTuple

from byline.indices.catalogue import index_for
from byline.indices.ranges import decimals_needed
from byline.indices.values import Range
from byline.records import Count
from byline.results.report import Report
from byline.results.units import FieldFigures, MemberFigures, RosterSummary, sources_of
from byline.spooling import DiskList
from byline.units.values import INDICATORS, Unit, UnitComparison
from interfaces.reports import wording
from interfaces.reports.export_tables import ExportTable, describe_export
from interfaces.reports.figures import figure, plain_number, quartiles, rank_figure
from interfaces.reports.files import xlsx
from interfaces.reports.files.tables import (
    PAPERS_LAYOUT,
    PERSON_COLUMNS,
    TableLayout,
    TableRow,
    people_layout,
)
from interfaces.reports.files.xlsx import (
    MOST_DECIMALS,
    Column,
    SheetCell,
    SheetWriter,
    Style,
    StyledCell,
    Workbook,
)
from interfaces.reports.html.pages import frame_of
from interfaces.reports.units.table import UNITS_LAYOUT, unit_row
from interfaces.reports.units.wording import describe_method

_WIDTHS = {"no": 8, "name": 26, "title": 60, "value": 110, "notes": 60, "caveats": 60}
_WIDTHS |= {"doubts": 30, "baseline": 30}
_WIDTHS |= dict.fromkeys(["institution", "department", "venue", "first_authors", "unit"], 30)
_WIDTHS |= dict.fromkeys(["source", "field", "rank", "verdict", "item", "indicator"], 22)
_SPREAD = ("least", "lower_quartile", "median", "upper_quartile", "greatest")
_STATUS_AND_DATE = ("status", "as_of")
_NUMERIC = (
    *("no", "year", "position", "people", "first_year", "last_year", "figure", "threshold"),
    *(*PAPERS_LAYOUT.figures, *_SPREAD),
)
_RANGES_AS_NUMBERS = (
    "It is text, so sums leave it out. The columns that end in _low and _high have its ends as "
    "numbers. An empty _high beside a _low means that there is no upper bound."
)

_TOO_MANY_PAPERS = (
    "The {:,} rows of papers are more than a sheet holds, so they are only in papers.csv of the "
    "full report. The workbook of a part of the roster, such as one institution, has them."
)

_WHICH_PAPER = (*PERSON_COLUMNS, "paper", "title")
_PATTERNS = ("xpath", "ereg", "greg", "evidence_note")
_ONLY_IN_EVIDENCE = (*_PATTERNS, "byline_text")
_EVIDENCE = ("author_list_from", "method", *_ONLY_IN_EVIDENCE)
_PAPERS = replace(
    PAPERS_LAYOUT, after=tuple(h for h in PAPERS_LAYOUT.after if h not in _ONLY_IN_EVIDENCE)
)
_patterns, _evidence, _without_evidence = (
    itemgetter(*map(PAPERS_LAYOUT.after.index, headings))
    for headings in (_PATTERNS, _EVIDENCE, _PAPERS.after)
)


class PaperCells(NamedTuple):
    """One person's rows of the sheets Papers and Evidence."""

    papers: int
    pickled: bytes


def paper_cells(rows: Sequence[TableRow]) -> PaperCells:
    papers = [_cells(_PAPERS, (one, two, _without_evidence(after))) for one, two, after in rows]
    evidence = [
        [*before[: len(_WHICH_PAPER)], *_evidence(after)]
        for before, _, after in rows
        if any(_patterns(after))
    ]
    return PaperCells(len(rows), pickle.dumps((papers, evidence)))


class ReportWorkbook:
    def __init__(self, report: Report, book: Workbook) -> None:
        self._report, self._book, self._layout = report, book, people_layout(report.method)
        self._about = self._sheet("About", ("item", "value"))
        if report.size > 1:
            self._units = self._table("Units", UNITS_LAYOUT)
            self._years = self._table("Units by year", UNITS_LAYOUT)
        self._people = self._table("Indices", self._layout)
        self._papers, self._paper_count = DiskList(), 0

    def _table(self, title: str, layout: TableLayout) -> SheetWriter:
        return self._sheet(title, (*layout.headings, *layout.ends), (*layout.figures, *layout.ends))

    def _sheet(
        self, title: str, headings: Sequence[str], figures: Sequence[str] = ()
    ) -> SheetWriter:
        numeric = {*_NUMERIC, *self._layout.figures, *figures}
        columns = [Column(h, _WIDTHS.get(h, max(13, len(h) + 5)), h in numeric) for h in headings]
        return self._book.sheet(title, columns, fixed=2 if headings[0] in ("no", "level") else 0)

    def add_person(self, row: TableRow, papers: PaperCells) -> None:
        self._people.add(_cells(self._layout, row))
        self._paper_count += papers.papers
        if self._papers_fit:
            self._papers.append(papers.pickled)

    @property
    def _papers_fit(self) -> bool:
        """More papers than one sheet holds would make a workbook that is too large to open."""
        return self._paper_count < xlsx.MOST_ROWS

    def write_papers(self, on_person: Callable[[], object]) -> None:
        if not self._papers_fit:
            return
        sheets = (
            self._table("Papers", _PAPERS),
            self._sheet("Evidence", (*_WHICH_PAPER, *_EVIDENCE)),
        )
        for own in self._papers.decoded(pickle.loads):
            for sheet, rows in zip(sheets, own, strict=True):
                for row in rows:
                    sheet.add(row)
            on_person()

    def add_unit(self, comparison: UnitComparison, unit: Unit) -> None:
        self._units.add(_cells(UNITS_LAYOUT, unit_row(comparison, unit)))
        for year in unit.years:
            self._years.add(_cells(UNITS_LAYOUT, unit_row(comparison, unit, year)))

    def describe_units(self, comparison: UnitComparison) -> None:
        about = [("Units", paragraph) for paragraph in describe_method(comparison)]
        about += [(f"Units: {key}", f"{e.label}. {e.meaning}") for key, e in INDICATORS.items()]
        self._add_about(about)

    def _add_about(self, rows: Iterable[tuple[str, str]]) -> None:
        for item, text in rows:
            self._about.add([item, StyledCell(text, Style.WRAPPED)])

    def add_summary(self, summary: RosterSummary) -> None:
        lines, ranks = summary.lines, summary.ranks
        self._write_about(lines)
        if self._report.method.exercise:
            self._write_verdicts(lines)
        if len(lines) > 1:
            self._write_fields(summary.fields)
        if ranks:
            sheet = self._sheet(
                "Ranks",
                (*PERSON_COLUMNS, "field", "source", *self._layout.figures, *_STATUS_AND_DATE),
            )
            for line in lines:
                places = map(rank_figure, ranks[line.place].values())
                cells = (
                    int(place) if place.isdigit() else right_aligned(place) for place in places
                )
                sheet.add(
                    [
                        *_person_cells(line),
                        line.member.field,
                        line.source or "none",
                        *cells,
                        *_status_and_date(line),
                    ]
                )

    def add_export_table(self, table: ExportTable) -> None:
        columns = [Column(h, _WIDTHS.get(h.lower(), 24), False) for h in table.headings]
        sheet = self._book.sheet(table.name.replace("-", " ").capitalize(), columns)
        for row in table.rows:
            sheet.add(row)

    def _write_about(self, lines: Sequence[MemberFigures]) -> None:
        report, rules, sources = self._report, self._report.method.rules, sources_of(lines)
        rows: list[tuple[str, str]] = [("Title", report.title)]
        rows += [("Caveat", caveat) for caveat in wording.caveats(report, sources)]
        if export := report.export:
            said = (describe_export(export.contents), *export.contents.notes)
            rows += [("Export", sentence) for sentence in said]
        if not self._papers_fit:
            rows.append(("Papers", _TOO_MANY_PAPERS.format(self._paper_count)))
        rows += [("Date", f"{report.created_at:%Y-%m-%d}"), ("Reference year", str(rules.year))]
        rows += [("Rules", rules.describe(brief=False)), ("Sources", "; ".join(sources) or "none")]
        rows += [("Ranges", f"{wording.RANGES} {_RANGES_AS_NUMBERS}")]
        rows += [("Unknown", "The data does not give this figure. It is not zero.")]
        if report.method.exercise and any(
            line.verdict and line.verdict.simulation for line in lines
        ):
            rows.append(("Simulation", wording.SIMULATION))
        if corrections := frame_of(report).corrections:
            rows.append(("Verdicts", corrections))
        if choice := report.method.exercise:
            rows += [("Exercise", sentence) for sentence in wording.describe_settings(choice)]
        rows += [(key, index_for(key, rules).definition) for key in report.method.keys]
        self._add_about(rows)

    def _write_verdicts(self, lines: Sequence[MemberFigures]) -> None:
        indicator = ("indicator", "first_year", "last_year", "figure", "threshold", "outcome")
        sheet = self._sheet(
            "Verdicts",
            (*PERSON_COLUMNS, "source", "verdict", "rank", *indicator, *_STATUS_AND_DATE),
        )
        for line in lines:
            if (verdict := line.verdict) is None:
                continue
            who = [*_person_cells(line), line.source or "none", verdict.label, verdict.rank]
            if not verdict.indicators:
                sheet.add(
                    [*who, verdict.reason, *[None] * (len(indicator) - 1), *_status_and_date(line)]
                )
            for each in verdict.indicators:
                reached, bar = (
                    _figure(one, decimals_needed(one, each.decimals))
                    if one
                    else right_aligned("none")
                    for one in (each.value, each.bar)
                )
                years = each.first_year or "any", each.last_year
                sheet.add(
                    [
                        *who,
                        each.label,
                        *years,
                        reached,
                        bar,
                        each.outcome.value,
                        *_status_and_date(line),
                    ]
                )

    def _write_fields(self, fields: Sequence[FieldFigures]) -> None:
        sheet = self._sheet("Fields", ("field", "people", "index", *_SPREAD, "source", "caveats"))
        for field in fields:
            for key, found in field.spreads.items():
                cells = [_figure(v, 2) for v in (quartiles(found) if found else [None] * 5)]
                name = field.name or wording.NO_FIELD
                sheet.add([name, field.people, key, *cells, *_source_cells(field.sources)])


def _cells(layout: TableLayout, row: TableRow) -> list[SheetCell]:
    before, figures, after = row
    cells: list[SheetCell] = [*before, *map(_figure, figures, layout.decimals), *after]
    for value in figures:
        cells += (plain_number(value.low), plain_number(value.high)) if value else (None, None)
    return cells


def _figure(value: Range | Count | None, decimals: int) -> SheetCell:
    if value is None or not value.exact:
        return right_aligned(figure(value, decimals, grouped=False))
    if type(value.low) is int and not decimals:
        return value.low
    return StyledCell(float(value.low), Style.DECIMALS + min(decimals, MOST_DECIMALS))


def right_aligned(text: str) -> StyledCell:
    return StyledCell(text, Style.RIGHT)


def _person_cells(line: MemberFigures) -> list[SheetCell]:
    return [line.place, line.member.name, line.member.staff_id]


def _status_and_date(line: MemberFigures) -> list[SheetCell]:
    return [line.status.value, line.as_of.date().isoformat() if line.as_of else None]


def _source_cells(sources: Sequence[str]) -> list[str]:
    return ["; ".join(sources) or "none", wording.MIXED * (len(sources) > 1)]
