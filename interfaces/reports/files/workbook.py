"""The xlsx workbook. An exact figure is a number; a range and "unknown" are text."""

from collections.abc import Sequence

from byline.indices.catalogue import describe
from byline.indices.ranges import decimals_needed
from byline.indices.values import Range
from byline.records import Count
from byline.results.report import Report
from byline.results.units import FieldFigures, MemberFigures, RosterSummary, UnitTotals, sources_of
from interfaces.reports import wording
from interfaces.reports.figures import figure, quartiles, rank_figure, unit_figures
from interfaces.reports.files.tables import PAPERS, WHO, Row, TableLayout, people_layout
from interfaces.reports.files.xlsx import Book, Cell, Column, SheetWriter, number, right, wrapped
from interfaces.reports.html.overview import frame_of

_WIDTHS = {"no": 6, "name": 26, "title": 60, "value": 110, "notes": 60, "caveats": 60}
_WIDTHS |= dict.fromkeys(["institution", "department", "venue", "first_authors", "unit"], 30)
_WIDTHS |= dict.fromkeys(["source", "field", "rank", "verdict", "item", "indicator"], 22)
_TOTALS = ("papers_once", "citations_once", "papers_by_shares", "citations_by_shares")
_SPREAD = ("least", "lower_quartile", "median", "upper_quartile", "greatest")
_DATING = ("status", "as_of")
_NUMERIC = (
    *("no", "year", "position", "people", "first_year", "last_year", "figure", "threshold"),
    *(*PAPERS.figures, *_TOTALS, *_SPREAD),
)


class ReportBook:
    def __init__(self, report: Report, book: Book) -> None:
        self._report, self._book, self._layout = report, book, people_layout(report.method)
        self._about = self._sheet("About", ("item", "value"))
        self._people = self._sheet("Indices", self._layout.headings)
        self._papers = self._sheet("Papers", PAPERS.headings)

    def _sheet(self, title: str, headings: Sequence[str]) -> SheetWriter:
        numeric = {*_NUMERIC, *self._layout.figures}
        columns = [Column(h, _WIDTHS.get(h, max(13, len(h) + 2)), h in numeric) for h in headings]
        return SheetWriter(self._book, title, columns, fixed=2 if headings[0] == "no" else 0)

    def add_person(self, row: Row) -> None:
        self._people.add(_cells(self._layout, row))

    def add_paper(self, row: Row) -> None:
        self._papers.add(_cells(PAPERS, row))

    def add_summary(self, summary: RosterSummary) -> None:
        lines, ranks = summary.lines, summary.ranks
        self._write_about(lines)
        if self._report.method.exercise:
            self._write_verdicts(lines)
        if len(lines) > 1:
            self._write_units(summary.units)
            self._write_fields(summary.fields)
        if ranks:
            sheet = self._sheet("Ranks", (*WHO, "field", "source", *self._layout.figures, *_DATING))
            for line in lines:
                places = map(rank_figure, ranks[line.place].values())
                cells = (int(place) if place.isdigit() else right(place) for place in places)
                sheet.add(
                    [*_who(line), line.member.field, line.source or "none", *cells, *_dating(line)]
                )

    def _write_about(self, lines: Sequence[MemberFigures]) -> None:
        report, rules, sources = self._report, self._report.method.rules, sources_of(lines)
        rows: list[tuple[str, str]] = [("Title", report.title)]
        rows += [("Caveat", caveat) for caveat in wording.caveats(report, sources)]
        rows += [("Date", f"{report.created_at:%Y-%m-%d}"), ("Reference year", str(rules.year))]
        rows += [("Rules", rules.describe()), ("Sources", "; ".join(sources) or "none")]
        rows += [("Ranges", f"{wording.RANGES} It is text, so sums and means leave it out.")]
        rows += [("Unknown", "The data does not give this figure. It is not zero.")]
        if any(line.verdict and line.verdict.simulation for line in lines):
            rows.append(("Simulation", wording.SIMULATION))
        if corrections := frame_of(report).corrections:
            rows.append(("Verdicts", corrections))
        rows += [(key, describe(key, rules).definition) for key in report.method.keys]
        for item, text in rows:
            self._about.add([item, wrapped(text)])

    def _write_verdicts(self, lines: Sequence[MemberFigures]) -> None:
        indicator = ("indicator", "first_year", "last_year", "figure", "threshold", "outcome")
        sheet = self._sheet("Verdicts", (*WHO, "source", "verdict", "rank", *indicator, *_DATING))
        for line in lines:
            if (verdict := line.verdict) is None:
                continue
            who = [*_who(line), line.source or "none", verdict.label, verdict.rank]
            if not verdict.indicators:
                sheet.add([*who, verdict.reason, *[None] * (len(indicator) - 1), *_dating(line)])
            for each in verdict.indicators:
                reached, bar = (
                    _figure(one, decimals_needed(one, each.decimals)) if one else right("none")
                    for one in (each.value, each.bar)
                )
                years = each.first_year or "any", each.last_year
                sheet.add(
                    [*who, each.label, *years, reached, bar, each.outcome.value, *_dating(line)]
                )

    def _write_units(self, units: Sequence[UnitTotals]) -> None:
        headings = ("level", "unit", "institution", "people", *_TOTALS, "source", "caveats")
        sheet = self._sheet("Units", (*headings, "people_stale"))
        for unit in units:
            cells = [_figure(*each) for each in unit_figures(unit)]
            about = [unit.level.value, wording.unit_name(unit), unit.institution, unit.people]
            sheet.add([*about, *cells, *_origin(unit.sources), unit.stale])

    def _write_fields(self, fields: Sequence[FieldFigures]) -> None:
        sheet = self._sheet("Fields", ("field", "people", "index", *_SPREAD, "source", "caveats"))
        for field in fields:
            for key, found in field.spreads.items():
                cells = [_figure(v, 2) for v in (quartiles(found) if found else [None] * 5)]
                name = field.name or wording.NO_FIELD
                sheet.add([name, field.people, key, *cells, *_origin(field.sources)])


def _cells(layout: TableLayout, row: Row) -> list[Cell]:
    before, figures, after = row
    return [*before, *map(_figure, figures, layout.decimals), *after]


def _figure(value: Range | Count | None, decimals: int) -> Cell:
    if value is None or not value.exact:
        return right(figure(value, decimals, grouped=False))
    return (
        value.low if type(value.low) is int and not decimals else number(float(value.low), decimals)
    )


def _who(line: MemberFigures) -> list[Cell]:
    return [line.place, line.member.name, line.member.staff_id]


def _dating(line: MemberFigures) -> list[Cell]:
    return [line.status.value, line.as_of.date().isoformat() if line.as_of else None]


def _origin(sources: Sequence[str]) -> list[str]:
    return ["; ".join(sources) or "none", wording.MIXED * (len(sources) > 1)]
