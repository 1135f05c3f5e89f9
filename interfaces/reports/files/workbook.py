"""Write the xlsx workbook, one row at a time.

An exact figure is a number. A range and "unknown" are text. Text is never written as a formula.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from xlsxwriter import Workbook  # type: ignore[import-untyped]
from xlsxwriter.exceptions import FileCreateError  # type: ignore[import-untyped]

from byline.indices.catalogue import index_for
from byline.indices.ranges import decimals_needed
from byline.indices.values import Range
from byline.records import Count
from byline.results.report import Report
from byline.results.units import FieldFigures, MemberFigures, RosterSummary, UnitTotals, sources_of
from interfaces.reports import wording
from interfaces.reports.export_tables import ExportTable, describe_export
from interfaces.reports.figures import figure, quartiles, rank_figure, unit_figures
from interfaces.reports.files.safe_writing import CREATOR
from interfaces.reports.files.tables import (
    PAPERS_LAYOUT,
    PERSON_COLUMNS,
    TableLayout,
    TableRow,
    people_layout,
)
from interfaces.reports.html.pages import frame_of

MOST_ROWS = 1_048_576

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_HEADING = (("bold", True), ("font_color", "white"), ("bg_color", "#1F3A5F"))
_RIGHT = (("align", "right"),)
_WRAPPED = (("text_wrap", True),)


@dataclass(frozen=True, slots=True)
class StyledCell:
    value: str | float
    style: tuple[tuple[str, object], ...]


SheetCell = str | int | float | StyledCell | None


@dataclass(frozen=True, slots=True)
class Column:
    heading: str
    width: int
    numeric: bool
    """Whether the heading is aligned to the right, above numbers."""


def number_cell(value: float, decimals: int) -> StyledCell:
    return StyledCell(value, (("num_format", f"{0:.{decimals}f}"),))


def right_aligned(text: str) -> StyledCell:
    return StyledCell(text, _RIGHT)


def wrapped_text(text: str) -> StyledCell:
    return StyledCell(text, _WRAPPED)


class StyledWorkbook:
    def __init__(self, workbook: Workbook) -> None:
        self.workbook = workbook
        self._formats: dict[object, Any] = {}

    def format_of(self, cell: StyledCell) -> Any:
        if cell.style not in self._formats:
            self._formats[cell.style] = self.workbook.add_format(dict(cell.style))
        return self._formats[cell.style]


@contextmanager
def open_workbook(path: Path) -> Iterator[StyledWorkbook]:
    """Open a workbook, which is written to `path` if the block ends without an error."""
    with TemporaryDirectory(dir=path.parent, ignore_cleanup_errors=True) as rows:
        workbook = Workbook(path, {"constant_memory": True, "tmpdir": rows, "use_zip64": True})
        workbook.set_properties({"author": CREATOR})
        yield StyledWorkbook(workbook)
        try:
            workbook.close()
        except FileCreateError as error:
            # It wraps the system's own error, such as that the disk is full.
            raise error.args[0] from None


class SheetWriter:
    """Writes a table, and continues it in another sheet when one is full.

    The headings and the first `fixed` columns stay in view.
    """

    def __init__(
        self, book: StyledWorkbook, title: str, columns: Sequence[Column], fixed: int
    ) -> None:
        self._book, self._columns, self._fixed = book, columns, fixed
        self._titles = (title if part == 1 else f"{title} {part}" for part in count(1))
        self._open()

    def add(self, cells: Iterable[SheetCell]) -> None:
        if self._row == MOST_ROWS:
            self._open()
        for column, cell in enumerate(cells):
            value, style = (
                (cell.value, self._book.format_of(cell))
                if isinstance(cell, StyledCell)
                else (cell, None)
            )
            if isinstance(value, int | float):
                self._sheet.write_number(self._row, column, value, style)
            elif value:
                self._sheet.write_string(self._row, column, _NOT_IN_XML.sub("", value), style)
        self._row += 1

    def _open(self) -> None:
        self._sheet, self._row = self._book.workbook.add_worksheet(next(self._titles)), 0
        self._sheet.freeze_panes(1, self._fixed)
        for place, column in enumerate(self._columns):
            self._sheet.set_column(place, place, column.width)
        self.add(StyledCell(one.heading, _HEADING + _RIGHT * one.numeric) for one in self._columns)


_WIDTHS = {"no": 6, "name": 26, "title": 60, "value": 110, "notes": 60, "caveats": 60}
_WIDTHS |= dict.fromkeys(["institution", "department", "venue", "first_authors", "unit"], 30)
_WIDTHS |= dict.fromkeys(["source", "field", "rank", "verdict", "item", "indicator"], 22)
_TOTALS = ("papers_once", "citations_once", "papers_by_shares", "citations_by_shares")
_SPREAD = ("least", "lower_quartile", "median", "upper_quartile", "greatest")
_STATUS_AND_DATE = ("status", "as_of")
_NUMERIC = (
    *("no", "year", "position", "people", "first_year", "last_year", "figure", "threshold"),
    *(*PAPERS_LAYOUT.figures, *_TOTALS, *_SPREAD),
)


class ReportWorkbook:
    def __init__(self, report: Report, book: StyledWorkbook) -> None:
        self._report, self._book, self._layout = report, book, people_layout(report.method)
        self._about = self._sheet("About", ("item", "value"))
        self._people = self._sheet("Indices", self._layout.headings)
        self._papers = self._sheet("Papers", PAPERS_LAYOUT.headings)

    def _sheet(self, title: str, headings: Sequence[str]) -> SheetWriter:
        numeric = {*_NUMERIC, *self._layout.figures}
        columns = [Column(h, _WIDTHS.get(h, max(13, len(h) + 2)), h in numeric) for h in headings]
        return SheetWriter(self._book, title, columns, fixed=2 if headings[0] == "no" else 0)

    def add_person(self, row: TableRow) -> None:
        self._people.add(_cells(self._layout, row))

    def add_paper(self, row: TableRow) -> None:
        self._papers.add(_cells(PAPERS_LAYOUT, row))

    def add_summary(self, summary: RosterSummary) -> None:
        lines, ranks = summary.lines, summary.ranks
        self._write_about(lines)
        if self._report.method.exercise:
            self._write_verdicts(lines)
        if len(lines) > 1:
            self._write_units(summary.units)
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
        sheet = SheetWriter(self._book, table.name.replace("-", " ").capitalize(), columns, 0)
        for row in table.rows:
            sheet.add(row)

    def _write_about(self, lines: Sequence[MemberFigures]) -> None:
        report, rules, sources = self._report, self._report.method.rules, sources_of(lines)
        rows: list[tuple[str, str]] = [("Title", report.title)]
        rows += [("Caveat", caveat) for caveat in wording.caveats(report, sources)]
        if export := report.export:
            said = (describe_export(export.contents), *export.contents.notes)
            rows += [("Export", sentence) for sentence in said]
        rows += [("Date", f"{report.created_at:%Y-%m-%d}"), ("Reference year", str(rules.year))]
        rows += [("Rules", rules.describe()), ("Sources", "; ".join(sources) or "none")]
        rows += [("Ranges", f"{wording.RANGES} It is text, so sums and means leave it out.")]
        rows += [("Unknown", "The data does not give this figure. It is not zero.")]
        if any(line.verdict and line.verdict.simulation for line in lines):
            rows.append(("Simulation", wording.SIMULATION))
        if corrections := frame_of(report).corrections:
            rows.append(("Verdicts", corrections))
        rows += [(key, index_for(key, rules).definition) for key in report.method.keys]
        for item, text in rows:
            self._about.add([item, wrapped_text(text)])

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

    def _write_units(self, units: Sequence[UnitTotals]) -> None:
        headings = ("level", "unit", "institution", "people", *_TOTALS, "source", "caveats")
        sheet = self._sheet("Units", (*headings, "people_stale"))
        for unit in units:
            cells = [_figure(*each) for each in unit_figures(unit)]
            about = [unit.level.value, wording.unit_name(unit), unit.institution, unit.people]
            sheet.add([*about, *cells, *_source_cells(unit.sources), unit.stale])

    def _write_fields(self, fields: Sequence[FieldFigures]) -> None:
        sheet = self._sheet("Fields", ("field", "people", "index", *_SPREAD, "source", "caveats"))
        for field in fields:
            for key, found in field.spreads.items():
                cells = [_figure(v, 2) for v in (quartiles(found) if found else [None] * 5)]
                name = field.name or wording.NO_FIELD
                sheet.add([name, field.people, key, *cells, *_source_cells(field.sources)])


def _cells(layout: TableLayout, row: TableRow) -> list[SheetCell]:
    before, figures, after = row
    return [*before, *map(_figure, figures, layout.decimals), *after]


def _figure(value: Range | Count | None, decimals: int) -> SheetCell:
    if value is None or not value.exact:
        return right_aligned(figure(value, decimals, grouped=False))
    return (
        value.low
        if type(value.low) is int and not decimals
        else number_cell(float(value.low), decimals)
    )


def _person_cells(line: MemberFigures) -> list[SheetCell]:
    return [line.place, line.member.name, line.member.staff_id]


def _status_and_date(line: MemberFigures) -> list[SheetCell]:
    return [line.status.value, line.as_of.date().isoformat() if line.as_of else None]


def _source_cells(sources: Sequence[str]) -> list[str]:
    return ["; ".join(sources) or "none", wording.MIXED * (len(sources) > 1)]
