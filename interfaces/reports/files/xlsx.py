"""Write tables as the sheets of an xlsx file, with filters and fixed headings.

A report has millions of cells, and general libraries spend most of its time on them. Here a row is
one piece of text. Text is always typed as text, so it is never a formula.
"""

import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from html import escape
from math import isfinite
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from interfaces.reports.files.safe_writing import CREATOR

MOST_ROWS = 1_048_576
MOST_DECIMALS = 9
_LONGEST_TEXT = 32_767
_ZIP64_FROM = 2**30
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# A spreadsheet reads "_x0041_" as "A", unless its first underscore is itself written that way.
_CHARACTER_CODE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")

_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-"


class Style(IntEnum):
    """A place in the list of formats. `DECIMALS` plus n is a number with n decimals."""

    HEADING = 1
    HEADING_RIGHT = 2
    RIGHT = 3
    WRAPPED = 4
    DECIMALS = 5


class StyledCell(NamedTuple):
    value: str | float
    style: int


SheetCell = str | int | float | StyledCell | None


@dataclass(frozen=True, slots=True)
class Column:
    heading: str
    width: int
    numeric: bool
    """Whether the heading is aligned to the right, above numbers."""


@lru_cache(maxsize=8192, typed=True)
def _cell_xml(cell: SheetCell, style: str = "") -> str:
    if isinstance(cell, StyledCell):
        return _cell_xml(cell.value, f' s="{cell.style:d}"')
    if not isinstance(cell, str):
        return "<c/>" if cell is None or not isfinite(cell) else f"<c{style}><v>{cell}</v></c>"
    text = (cell if cell.isprintable() else _NOT_IN_XML.sub("", cell))[:_LONGEST_TEXT]
    if not text:
        return "<c/>"
    text = escape(_CHARACTER_CODE.sub("_x005F_", text) if "_x" in text else text, quote=False)
    space = ' xml:space="preserve"' if text != text.strip() else ""
    return f'<c{style} t="inlineStr"><is><t{space}>{text}</t></is></c>'


@dataclass(slots=True)
class _Page:
    """One sheet of the file."""

    title: str
    columns: Sequence[Column]
    fixed: int
    file: IO[bytes]
    rows: int = 0

    def add(self, cells: Iterable[SheetCell]) -> None:
        self.rows += 1
        self.file.write(f'<row r="{self.rows}">{"".join(map(_cell_xml, cells))}</row>'.encode())

    @property
    def last_column(self) -> str:
        letters, number = "", len(self.columns)
        while number:
            number, letter = divmod(number - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return letters

    def write(self, part: IO[bytes]) -> None:
        area = f"A1:{self.last_column}{self.rows}"
        across = f'xSplit="{self.fixed}" activePane="bottomRight"'
        widths = "".join(
            f'<col min="{n}" max="{n}" width="{column.width}" customWidth="1"/>'
            for n, column in enumerate(self.columns, 1)
        )
        pane = across if self.fixed else 'activePane="bottomLeft"'
        part.write(
            f'{_XML}<worksheet {_MAIN}><dimension ref="{area}"/><sheetViews>'
            f'<sheetView workbookViewId="0"><pane {pane} ySplit="1" state="frozen" '
            f'topLeftCell="{chr(ord("A") + self.fixed)}2"/></sheetView></sheetViews>'
            f"<cols>{widths}</cols><sheetData>".encode()
        )
        self.file.seek(0)
        shutil.copyfileobj(self.file, part)
        part.write(f'</sheetData><autoFilter ref="{area}"/></worksheet>'.encode())


class Sheet:
    """A table, which continues in another sheet when one is full."""

    def __init__(self, book: "Workbook", title: str, columns: Sequence[Column], fixed: int) -> None:
        self._book, self._title, self._columns, self._fixed = book, title, columns, fixed
        self.pages: list[_Page] = []
        self._continue()

    def add(self, cells: Iterable[SheetCell]) -> None:
        if self.pages[-1].rows == MOST_ROWS:
            self._continue()
        self.pages[-1].add(cells)

    def _continue(self) -> None:
        title = f"{self._title} {len(self.pages) + 1}" if self.pages else self._title
        self.pages.append(page := _Page(title, self._columns, self._fixed, self._book.scratch()))
        page.add(StyledCell(one.heading, Style.HEADING + one.numeric) for one in self._columns)


class Workbook:
    def __init__(self, folder: Path, files: ExitStack) -> None:
        self._folder, self._files = folder, files
        self._sheets: list[Sheet] = []

    def sheet(self, title: str, columns: Sequence[Column], fixed: int = 0) -> Sheet:
        """Add a sheet whose headings and first `fixed` columns stay in view."""
        self._sheets.append(Sheet(self, title, columns, fixed))
        return self._sheets[-1]

    def scratch(self) -> IO[bytes]:
        return self._files.enter_context(TemporaryFile(dir=self._folder))

    def save(self, path: Path) -> None:
        pages = [page for sheet in self._sheets for page in sheet.pages]
        with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            for name, text in _package(pages).items():
                archive.writestr(name, _XML + text)
            for number, page in enumerate(pages, 1):
                name, large = f"xl/worksheets/sheet{number}.xml", page.file.tell() > _ZIP64_FROM
                with archive.open(name, "w", force_zip64=large) as part:
                    page.write(part)


@contextmanager
def open_workbook(path: Path) -> Iterator[Workbook]:
    """Open a workbook, which is written to `path` if the block ends without an error."""
    with ExitStack() as files:
        yield (book := Workbook(path.parent, files))
        book.save(path)


def _package(pages: Sequence[_Page]) -> dict[str, str]:
    """Return the parts of the file that describe it, by name."""
    parts = [("worksheet", f"worksheets/sheet{n}.xml") for n in range(1, len(pages) + 1)]
    parts.append(("styles", "styles.xml"))
    types = "".join(
        f'<Override PartName="/xl/{name}" '
        f'ContentType="{_TYPE}officedocument.spreadsheetml.{kind}+xml"/>'
        for kind, name in [("sheet.main", "workbook.xml"), *parts]
    )
    sheets = "".join(
        f'<sheet name="{escape(page.title)}" sheetId="{n}" r:id="rId{n}"/>'
        for n, page in enumerate(pages, 1)
    )
    filters = "".join(
        f'<definedName name="_xlnm._FilterDatabase" localSheetId="{n}" hidden="1">'
        f"'{escape(page.title)}'!$A$1:${page.last_column}${page.rows}</definedName>"
        for n, page in enumerate(pages)
    )
    core = f"{_SCHEMAS}/package/2006/relationships/metadata/core-properties", "docProps/core.xml"
    return {
        "[Content_Types].xml": (
            f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
            f'<Default Extension="rels" ContentType="{_TYPE}package.relationships+xml"/>'
            '<Default Extension="xml" ContentType="application/xml"/><Override '
            f'PartName="/docProps/core.xml" ContentType="{_TYPE}package.core-properties+xml"/>'
            f"{types}</Types>"
        ),
        "_rels/.rels": _relationships([(f"{_RELATIONS}/officeDocument", "xl/workbook.xml"), core]),
        "docProps/core.xml": (
            f'<cp:coreProperties xmlns:cp="{_SCHEMAS}/package/2006/metadata/core-properties" '
            f'xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:creator>{CREATOR}</dc:creator>'
            "</cp:coreProperties>"
        ),
        "xl/workbook.xml": (
            f'<workbook {_MAIN} xmlns:r="{_RELATIONS}"><bookViews><workbookView/></bookViews>'
            f"<sheets>{sheets}</sheets><definedNames>{filters}</definedNames></workbook>"
        ),
        "xl/_rels/workbook.xml.rels": _relationships(
            (f"{_RELATIONS}/{kind}", name) for kind, name in parts
        ),
        "xl/styles.xml": _styles(),
    }


def _relationships(targets: Iterable[tuple[str, str]]) -> str:
    listed = "".join(
        f'<Relationship Id="rId{n}" Type="{kind}" Target="{name}"/>'
        for n, (kind, name) in enumerate(targets, 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{listed}</Relationships>'


def _styles() -> str:
    """Return the formats, in the order of `Style`. A file's own number formats start at 164."""
    places = range(MOST_DECIMALS + 1)
    numbers = "".join(f'<numFmt numFmtId="{164 + n}" formatCode="{0:.{n}f}"/>' for n in places)
    heading, plain = 'fontId="1" fillId="2" applyFont="1" applyFill="1"', 'fontId="0" fillId="0"'
    # The indent keeps a heading clear of its filter's button.
    aligned = (
        (plain, ""),
        (heading, ""),
        (heading, 'horizontal="right" indent="2"'),
        (plain, 'horizontal="right"'),
        (plain, 'wrapText="1"'),
    )
    formats = [f'<xf {look} applyAlignment="1"><alignment {how}/></xf>' for look, how in aligned]
    formats += [f'<xf numFmtId="{164 + n}" {plain} applyNumberFormat="1"/>' for n in places]
    return (
        f"<styleSheet {_MAIN}><numFmts>{numbers}</numFmts><fonts>"
        '<font><sz val="11"/><name val="Calibri"/></font>'
        '<font><b/><sz val="11"/><color rgb="FFFFFFFF"/><name val="Calibri"/></font></fonts><fills>'
        '<fill><patternFill patternType="none"/></fill>'
        '<fill><patternFill patternType="gray125"/></fill>'
        '<fill><patternFill patternType="solid"><fgColor rgb="FF1F3A5F"/></patternFill></fill>'
        "</fills><borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs>"
        f"<cellXfs>{''.join(formats)}</cellXfs><cellStyles>"
        '<cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
    )
