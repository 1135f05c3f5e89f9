"""Write tables as CSV, one row at a time."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import TextIO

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


@lru_cache(maxsize=1024, typed=True)
def safe_cell(cell: Cell) -> Cell:
    """Put text on one line, and add an apostrophe wherever a spreadsheet would see a formula."""
    if not isinstance(cell, str):
        return cell
    if not cell.isprintable():
        cell = printable(_BREAKS.sub(" ", cell))
    return _FORMULA_START.sub(r"\1'", cell) if _FORMULA_START.search(cell) else cell


def csv_bytes(rows: Iterable[Iterable[Cell]]) -> bytes:
    """Return a small table as a CSV file, with the byte order mark that Excel needs."""
    return "".join(map(_line, rows)).encode("utf-8-sig", errors="replace")


class CsvTable:
    """Writes rows. Each figure has three columns: its text, and its two unrounded ends."""

    def __init__(self, layout: TableLayout, rows: TextIO) -> None:
        self._decimals = layout.decimals
        self._writer = csv.writer(rows, lineterminator="\n")
        self.sources: set[str] = set()
        self._source_at = layout.before.index("source")

    def add(self, row: TableRow) -> None:
        before, figures, after = row
        shown: list[object] = []
        ends: list[object] = []
        for value, decimals in zip(figures, self._decimals, strict=True):
            if value is None:
                shown.append(UNKNOWN)
                ends += ("", "")
            elif (low := value.low) is value.high or value.exact:
                whole = type(low) is int
                shown.append(low if whole else figure(value, decimals, grouped=False))
                ends += [low if whole else repr(plain_number(low))] * 2
            else:
                shown.append(safe_cell(figure(value, decimals, grouped=False)))
                ends += (
                    plain_number(low),
                    "inf" if value.high is None else plain_number(value.high),
                )
        if (source := before[self._source_at]) != "none":
            self.sources.add(str(source))
        self._writer.writerow([*map(safe_cell, before), *shown, *map(safe_cell, after), *ends])


@contextmanager
def csv_table(path: Path, layout: TableLayout, report: Report) -> Iterator[CsvTable]:
    """Open a table for writing.

    Every row ends with the rules and caveats. Some are known only after the last row, so the rows
    go to a temporary file first.
    """
    with TemporaryFile(
        "w+", encoding="utf-8", errors="replace", newline="\n", dir=path.parent
    ) as rows:
        table = CsvTable(layout, rows)
        yield table
        rules = report.method.rules
        ending = _line(["", rules.year, rules.describe(), " ".join(caveats(report, table.sources))])
        rows.seek(0)
        # Excel reads a CSV file as UTF-8 only if it opens with a byte order mark.
        with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
            file.write(_line(_headings(layout)))
            file.writelines(row[:-1] + ending for row in rows)


def write_indices(report: Report, path: Path) -> int:
    """Write only the table of people, and return how many are failed or ambiguous."""
    lacking = 0
    with replacing(path) as draft, csv_table(draft, people_layout(report.method), report) as table:
        for place, person in enumerate(report.people(), 1):
            table.add(person_row(place, person))
            lacking += person.assessment.status in (Status.FAILED, Status.AMBIGUOUS)
    return lacking


def write_units(report: Report, comparison: UnitComparison, path: Path) -> None:
    with csv_table(path, UNITS_LAYOUT, report) as table:
        for row in unit_rows(comparison):
            table.add(row)


def _headings(layout: TableLayout) -> Sequence[str]:
    about = ("reference_year", "rules", "caveats")
    return (*layout.headings, *layout.ends, *about)


def _line(cells: Iterable[Cell]) -> str:
    text = io.StringIO()
    csv.writer(text).writerow(map(safe_cell, cells))
    return text.getvalue()
