"""Read the rows of a workbook's sheets (xlsx, xls or ods) and of an HTML page's tables."""

import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache, partial
from itertools import chain, islice
from typing import TYPE_CHECKING

from byline.errors import BylineError
from byline.sources.tables.delimited import TableRow
from byline.sources.tables.packed import check_packing

if TYPE_CHECKING:
    from lxml.etree import _Element
    from python_calamine import CalamineSheet

MAX_CELLS = 50_000_000
UNSAVED = "#formula without a saved value"
"""The text of a cell whose formula no spreadsheet program has worked out."""

# The library gives a formula's saved value, and does not say whether there was one.
_FORMULA = re.compile(rb"<(?:\w+:)?f\b[^<>]*(?:/>|>[^<]*</[\w:]+>)\s*(?:<(?:\w+:)?v>([^<]*))?")
_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,7})"')
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,7})(\d{1,10})"[^<>/]*>\s*<(?!/)')
_ODS_ELEMENT = re.compile(rb"<table:(?:covered-)?table(-row|-cell)?(?![\w-])([^<>]*)")
_ODS_REPEATS = re.compile(rb"-repeated=.(\d{1,12})")

_Range = tuple[tuple[int, int], tuple[int, int]]
_Cells = dict[int, set[int]]
"""The positions of some cells in each row, by the row's number."""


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


def workbook_sheets(data: bytes, filename: str) -> list[Sheet]:
    """Return the visible sheets. A formula's cell holds the value that was last saved for it."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        unsaved: Mapping[str, _Cells] = {}
        is_ods = False  # The library cannot read the merged cells of such a workbook.
        if data.startswith(b"PK"):
            archive = zipfile.ZipFile(io.BytesIO(data))
            check_packing(archive, len(data), filename)
            if is_ods := "content.xml" in archive.namelist():
                _check_ods_extent(archive.read("content.xml"), filename)
            unsaved = _inspect_xlsx(archive, filename)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = []
        for each in book.sheets_metadata:
            if each.visible == SheetVisibleEnum.Visible and each.typ == SheetTypeEnum.WorkSheet:
                sheet = book.get_sheet_by_name(each.name, load_merged_cells=not is_ods)
                merged = None if is_ods else sheet.merged_cell_ranges
                sheets.append(_sheet(sheet, merged, unsaved.get(each.name, {}), filename))
        return sheets
    except (BylineError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # The library's panic on a damaged file is not an Exception.
        raise BylineError(
            f"{filename} is not a workbook, is damaged, or has a password. "
            "Open it and save it as .xlsx or CSV."
        ) from error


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


def _too_many_cells(filename: str) -> BylineError:
    return BylineError(f"{filename} has more than {MAX_CELLS:,} cells. Save it as CSV.")


def _inspect_xlsx(archive: zipfile.ZipFile, filename: str) -> dict[str, _Cells]:
    """Refuse a sheet that is too large, and return each sheet's formulas with no saved value."""
    from xml.etree.ElementTree import fromstring

    if "xl/workbook.xml" not in archive.namelist():
        return {}
    book = archive.read("xl/workbook.xml")
    # A script that writes formulas asks for this, and may save 0 as each one's value.
    uncalculated = b'fullCalcOnLoad="1"' in book
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    paths = {link.get("Id"): link.get("Target", "") for link in links}
    unsaved = {}
    for sheet in fromstring(book).iterfind(".//{*}sheet"):
        path = paths[next(value for key, value in sheet.items() if key.endswith("}id"))]
        xml = archive.read(path[1:] if path.startswith("/") else f"xl/{path}")
        _check_extent(xml, filename)
        unsaved[sheet.get("name", "")] = _unsaved_formulas(xml, uncalculated)
    return unsaved


def _check_extent(xml: bytes, filename: str) -> None:
    """The library reserves memory for every cell between the first value and the last one."""
    last_row = last_column = 0
    for cell in _FILLED_CELL.finditer(xml):
        last_row, last_column = max(last_row, int(cell[2])), max(last_column, _column(cell[1]))
    if last_row * (last_column + 1) > MAX_CELLS:
        raise _too_many_cells(filename)


def _check_ods_extent(xml: bytes, filename: str) -> None:
    """Do the same for ods, where one element can stand for a million rows or cells."""
    row = column = width = 0
    for element, attributes in _ODS_ELEMENT.findall(xml):
        repeats = int(found[1]) if (found := _ODS_REPEATS.search(attributes)) else 1
        if not element:
            row = width = 0
        elif element == b"-row":
            row, column = row + repeats, 0
        else:
            column += repeats
            if b"value-type" in attributes and row * (width := max(width, column)) > MAX_CELLS:
                raise _too_many_cells(filename)


@cache
def _column(letters: bytes) -> int:
    """Return the position of the column "A", "B" or "AA", counting from 0."""
    return sum((letter - ord("@")) * 26**power for power, letter in enumerate(letters[::-1])) - 1


def _unsaved_formulas(xml: bytes, uncalculated: bool) -> _Cells:
    """Find the cells whose formula has no saved value. Empty text is a value."""
    found: _Cells = {}
    for formula in _FORMULA.finditer(xml) if b"f>" in xml else ():
        tag = xml[xml.rfind(b"<", 0, formula.start()) : formula.start()]
        lacks = (uncalculated and formula[1] == b"0") if formula[1] else b't="str"' not in tag
        if lacks and (cell := _CELL.search(tag)):
            found.setdefault(int(cell[2]), set()).add(_column(cell[1]))
    return found


def _sheet(
    sheet: "CalamineSheet", merged: Iterable[_Range] | None, unsaved: _Cells, filename: str
) -> Sheet:
    last_row, last_column = sheet.end or (-1, -1)
    if (last_row + 1) * (last_column + 1) > MAX_CELLS:
        raise _too_many_cells(filename)
    merges: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, right) in merged or ():
        if left == right:
            merges.setdefault(top + 2, []).append((left, bottom + 1))
    margin = ("",) * (sheet.start or (0, 0))[1]

    def grid() -> Iterator[TableRow]:
        ends: dict[int, int] = {}
        rows: Iterable[Sequence[object]] = (
            sheet.iter_rows(preserve_errors=True) if sheet.end else ()
        )
        below: list[Sequence[object]] = [[]] * (max(unsaved, default=0) - last_row - 1)
        for number, values in enumerate(chain(rows, below), 1):
            cells = margin + tuple([v.strip() if type(v) is str else _shown(v) for v in values])
            if ends or number in merges:
                ends = {at: end for at, end in ends.items() if end >= number}
                ends.update(merges.get(number, ()))
            if lacking := unsaved.get(number):
                cells += ("",) * (max(lacking) + 1 - len(cells))
                cells = tuple(UNSAVED if at in lacking else c for at, c in enumerate(cells))
            yield TableRow(number, cells, merged=tuple(ends))

    return Sheet(f"sheet '{sheet.name}'", grid, sheet.height)


def _shown(value: object) -> str:
    if isinstance(value, float):
        return str(int(value) if value.is_integer() else value)
    if isinstance(value, datetime):
        return value.date().isoformat()
    return str(getattr(value, "value", value))  # An error, such as #REF!, has its text as `value`.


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
