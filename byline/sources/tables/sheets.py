"""Read the rows of an xlsx workbook's sheets and of an HTML page's tables."""

import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

from byline.errors import BylineError
from byline.sources.tables.delimited import TableRow

if TYPE_CHECKING:
    from lxml.etree import _Element

MAX_UNPACKED_BYTES = 500_000_000
MAX_PACKING_RATIO = 200
"""Real workbooks unpack to between 5 and 30 times their size."""
MAX_CELLS = 50_000_000
UNSAVED = "#formula without a saved value"
"""The text of a cell whose formula no spreadsheet program has worked out."""

# openpyxl shows a formula or its value, never both, and hides merged cells when it streams.
_FORMULA = re.compile(rb"<(?:\w+:)?f\b[^<>]*(?:/>|>[^<]*</[\w:]+>)\s*(?:<(?:\w+:)?v>([^<]*))?")
_CELL = re.compile(rb' r="([A-Z]{1,3}\d{1,7})"')
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):\1(\d{1,7})"')


@dataclass(frozen=True, slots=True)
class Sheet:
    """A grid of cells, which can be read more than once."""

    name: str
    grid: Callable[[], Iterator[TableRow]]
    most_rows: int

    def height(self) -> int:
        """Return an upper limit on the number of filled rows."""
        return self.most_rows

    def rows(self, header: TableRow | None = None) -> Iterator[TableRow]:
        """Yield every row, or the rows below the header."""
        return islice(self.grid(), header.number if header else 0, None)


def xlsx_sheets(data: bytes, filename: str) -> list[Sheet]:
    """Return the visible sheets. A formula's cell holds the value that was last saved for it."""
    from openpyxl import load_workbook

    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        _check_packing(archive, len(data), filename)
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        # A script that writes formulas asks for this, and may save 0 as each one's value.
        uncalculated = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
        visible = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
        return [_sheet(sheet, archive, uncalculated, filename) for sheet in visible]
    except BylineError:
        raise
    except Exception as error:  # openpyxl has no error class of its own for a damaged file
        raise _damaged(filename) from error


def html_sheets(text: str, filename: str) -> list[Sheet]:
    """Return the tables that contain no other table. The outer ones are page layout."""
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True)
    root = etree.fromstring(text.encode(), parser)
    if parser.error_log.filter_from_fatals():
        raise BylineError(
            f"{filename} is nested too deeply to read whole. Save it as .xlsx or CSV."
        )
    if root is None:
        return []
    for line_break in root.iter("br"):
        line_break.tail = "\n" + (line_break.tail or "")
    tables = [table for table in root.iter("table") if table.find(".//table") is None]
    return [
        Sheet(f"table {n}", partial(_table_grid, table), len(table.findall(".//tr")))
        for n, table in enumerate(tables, 1)
    ]


def _check_packing(archive: zipfile.ZipFile, size: int, filename: str) -> None:
    unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > min(MAX_UNPACKED_BYTES, 10_000_000 + MAX_PACKING_RATIO * size):
        raise BylineError(
            f"{filename} would unpack to {unpacked // 10**6:,} MB, which is too much. "
            "Save the one sheet that is needed as CSV."
        )


def _damaged(filename: str) -> BylineError:
    return BylineError(
        f"{filename} is not an .xlsx workbook, or is damaged. Open it and save it as .xlsx or CSV."
    )


def _sheet(sheet: Any, archive: zipfile.ZipFile, uncalculated: bool, filename: str) -> Sheet:
    from openpyxl.utils import column_index_from_string, coordinate_to_tuple

    xml = archive.read(sheet._worksheet_path)
    unsaved: dict[int, list[int]] = {}
    for cell in _unsaved_formulas(xml, uncalculated):
        number, column = coordinate_to_tuple(cell)
        unsaved.setdefault(number, []).append(column - 1)
    merges: dict[int, list[tuple[int, int]]] = {}
    for letters, first, last in _MERGED.findall(xml):
        column = column_index_from_string(letters.decode()) - 1
        merges.setdefault(int(first) + 1, []).append((column, int(last)))

    def grid() -> Iterator[TableRow]:
        ends: dict[int, int] = {}
        for number, cells in enumerate(_sheet_cells(sheet, filename), 1):
            if ends or number in merges:
                ends = {at: end for at, end in ends.items() if end >= number}
                ends.update(merges.get(number, ()))
            if lacking := unsaved.get(number):
                cells = tuple(UNSAVED if at in lacking else c for at, c in enumerate(cells))
            yield TableRow(number, cells, merged=tuple(ends))

    values = (xml.count(b"v>") + xml.count(b"is>")) // 2
    return Sheet(f"sheet '{sheet.title}'", grid, min(xml.count(b"row>"), values))


def _unsaved_formulas(xml: bytes, uncalculated: bool) -> Iterator[str]:
    """Yield the cells, such as "B2", whose formula has no saved value. Empty text is a value."""
    for formula in _FORMULA.finditer(xml) if b"f>" in xml else ():
        tag = xml[xml.rfind(b"<", 0, formula.start()) : formula.start()]
        lacks = (uncalculated and formula[1] == b"0") if formula[1] else b't="str"' not in tag
        if lacks and (cell := _CELL.search(tag)):
            yield cell[1].decode()


def _sheet_cells(sheet: Any, filename: str) -> Iterator[tuple[str, ...]]:
    # Some programs state a wrong size, and the rows past it would be dropped.
    sheet.reset_dimensions()
    rows, cells = sheet.iter_rows(values_only=True), 0
    while True:
        try:
            with warnings.catch_warnings(action="ignore"):
                block = list(islice(rows, 100))
        except Exception as error:
            raise _damaged(filename) from error
        if not block:
            return
        cells += sum(len(values) + 10 for values in block)
        if cells > MAX_CELLS:
            raise BylineError(f"{filename} has more than {MAX_CELLS:,} cells. Save it as CSV.")
        for values in block:
            yield tuple(map(_shown, values))


def _shown(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime):
        return value.date().isoformat()
    return str(value).strip()


def _table_grid(table: "_Element") -> Iterator[TableRow]:
    """Yield the rows, with spanning cells expanded so that later cells keep their columns."""
    spanning: dict[int, tuple[int, str]] = {}
    for number, row in enumerate(table.iter("tr"), 1):
        cells: list[str] = []
        for cell in row.iterchildren("td", "th"):
            while (above := spanning.get(len(cells))) and above[0] > number:
                cells.append(above[1])
            text = " ".join("".join(cell.itertext()).split())
            if (height := _span(cell.get("rowspan"))) > 1:
                spanning[len(cells)] = number + height, text
            cells += [text] + [""] * (min(_span(cell.get("colspan")), 100) - 1)
        while (above := spanning.get(len(cells))) and above[0] > number:
            cells.append(above[1])
        yield TableRow(number, tuple(cells))


def _span(value: str | None) -> int:
    return int(value) if value and value.isdecimal() and len(value) < 4 else 1
