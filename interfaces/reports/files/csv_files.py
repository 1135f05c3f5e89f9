"""Write tables as CSV, one row at a time."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

from byline.results.assessment import Status
from byline.results.report import Report
from byline.units.values import UnitComparison
from interfaces.reports.figures import UNKNOWN, figure, plain_number
from interfaces.reports.files.safe_writing import replacing
from interfaces.reports.files.tables import Cell, TableLayout, TableRow, people_layout, person_row
from interfaces.reports.terminal.text import printable
from interfaces.reports.units.table import UNITS_LAYOUT, unit_rows
from interfaces.reports.wording import caveats

# Where the list separator is a semicolon, a spreadsheet starts a new cell after each one.
_FORMULA_START = re.compile(r"(^|;)(?=[\s\"]*[=+\-@＝＋－＠])")
_BREAKS = re.compile(r"[\t-\r\x85\u2028\u2029]+")


def safe_cell(cell: Cell) -> Cell:
    """Put text on one line, and add an apostrophe wherever a spreadsheet would see a formula."""
    if not isinstance(cell, str) or not cell:
        return cell
    if not cell.isprintable():
        cell = printable(_BREAKS.sub(" ", cell))
    elif cell[0].isalnum() and ";" not in cell:
        return cell
    return _FORMULA_START.sub(r"\1'", cell) if _FORMULA_START.search(cell) else cell


def csv_bytes(rows: Iterable[Iterable[Cell]]) -> bytes:
    """Return a small table as a CSV file, with the byte order mark that Excel needs."""
    return "".join(map(_line, rows)).encode("utf-8-sig", errors="replace")


class CsvRows(NamedTuple):
    """Some rows as text, without the columns that every row ends with."""

    text: str
    sources: set[str]


def csv_rows(layout: TableLayout, rows: Iterable[TableRow]) -> CsvRows:
    """Each figure has three columns: its text, and its two unrounded ends."""
    text, sources, source_at = io.StringIO(), set(), layout.before.index("source")
    writer = csv.writer(text, lineterminator="\n")
    for before, figures, after in rows:
        shown: list[object] = []
        ends: list[object] = []
        for value, decimals in zip(figures, layout.decimals, strict=True):
            if value is None:
                shown.append(UNKNOWN)
                ends += ("", "")
            elif (low := value.low) is value.high or value.exact:
                whole = type(low) is int
                shown.append(low if whole else figure(value, decimals, grouped=False))
                ends += [low if whole else repr(plain_number(low))] * 2
            else:
                shown.append(safe_cell(figure(value, decimals, grouped=False)))
                high = "inf" if value.high is None else plain_number(value.high)
                ends += plain_number(low), high
        sources.add(str(before[source_at]))
        writer.writerow([*map(safe_cell, before), *shown, *map(safe_cell, after), *ends])
    return CsvRows(text.getvalue(), sources - {"none"})


@contextmanager
def csv_table(
    path: Path, layout: TableLayout, report: Report
) -> Iterator[Callable[[CsvRows], None]]:
    """Open a table, and give a function that adds rows to it.

    Every row ends with the rules and caveats. Some are known only after the last row, so the rows
    go to a temporary file first.
    """
    with TemporaryFile(dir=path.parent) as written:
        sources: set[str] = set()

        def add(rows: CsvRows) -> None:
            written.write(rows.text.encode(errors="replace"))
            sources.update(rows.sources)

        yield add
        rules = report.method.rules
        about: list[Cell] = ["", rules.year, rules.describe(), " ".join(caveats(report, sources))]
        ending = _line(about).encode(errors="replace")
        written.seek(0)
        with path.open("wb") as file:
            file.write(csv_bytes([_headings(layout)]))
            file.writelines(row[:-1] + ending for row in written)


def write_indices(report: Report, path: Path) -> int:
    """Write only the table of people, and return how many are failed or ambiguous."""
    lacking, layout = 0, people_layout(report.method)
    with replacing(path) as draft, csv_table(draft, layout, report) as add:
        for place, person in enumerate(report.people(), 1):
            add(csv_rows(layout, [person_row(place, person)]))
            lacking += person.assessment.status in (Status.FAILED, Status.AMBIGUOUS)
    return lacking


def write_units(report: Report, comparison: UnitComparison, path: Path) -> None:
    with csv_table(path, UNITS_LAYOUT, report) as add:
        add(csv_rows(UNITS_LAYOUT, unit_rows(comparison)))


def _headings(layout: TableLayout) -> Sequence[str]:
    about = ("reference_year", "rules", "caveats")
    return (*layout.headings, *layout.ends, *about)


def _line(cells: Iterable[Cell]) -> str:
    text = io.StringIO()
    csv.writer(text).writerow(map(safe_cell, cells))
    return text.getvalue()
