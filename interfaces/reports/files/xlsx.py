"""Write tables as the sheets of an xlsx file, with filters and fixed headings.

Rows are written one at a time. Text is always typed as text, so it is never a formula.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum
from math import isfinite
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import xlsxwriter  # type: ignore[import-untyped]
from xlsxwriter.exceptions import FileCreateError  # type: ignore[import-untyped]

from interfaces.reports.files.safe_writing import CREATOR

MOST_ROWS = 1_048_576
MOST_DECIMALS = 9
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Style(IntEnum):
    """A place in `_FORMATS`. `DECIMALS` plus n is a number with n decimals."""

    HEADING = 0
    HEADING_RIGHT = 1
    RIGHT = 2
    WRAPPED = 3
    DECIMALS = 4


_HEADING = {"bold": True, "font_color": "white", "bg_color": "#1F3A5F"}
_FORMATS = (
    _HEADING,
    # The indent keeps a heading clear of its filter's button.
    _HEADING | {"align": "right", "indent": 2},
    {"align": "right"},
    {"text_wrap": True},
    *({"num_format": f"{0:.{places}f}"} for places in range(MOST_DECIMALS + 1)),
)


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


class SheetWriter:
    """A table, which continues in another sheet when one is full."""

    def __init__(self, book: "Workbook", title: str, columns: Sequence[Column], fixed: int) -> None:
        self._book, self._title, self._columns, self._fixed = book, title, columns, fixed
        self._parts = 0
        self._continue()

    def add(self, cells: Iterable[SheetCell]) -> None:
        if self._row == MOST_ROWS:
            self.add_filter()
            self._continue()
        row, formats = self._row, self._book.formats
        write_string, write_number = self._sheet.write_string, self._sheet.write_number
        for column, cell in enumerate(cells):
            value, look = (cell[0], formats[cell[1]]) if isinstance(cell, tuple) else (cell, None)
            if isinstance(value, str):
                if text := value if value.isprintable() else _NOT_IN_XML.sub("", value):
                    write_string(row, column, text, look)
            elif value is not None and isfinite(value):
                write_number(row, column, value, look)
        self._row += 1

    def add_filter(self) -> None:
        self._sheet.autofilter(0, 0, self._row - 1, len(self._columns) - 1)

    def _continue(self) -> None:
        self._parts += 1
        title = f"{self._title} {self._parts}" if self._parts > 1 else self._title
        self._sheet, self._row = self._book.file.add_worksheet(title), 0
        self._sheet.freeze_panes(1, self._fixed)
        for place, column in enumerate(self._columns):
            self._sheet.set_column(place, place, column.width)
        self.add(StyledCell(one.heading, Style.HEADING + one.numeric) for one in self._columns)


class Workbook:
    def __init__(self, file: Any) -> None:
        self.file = file
        self.formats = [file.add_format(each) for each in _FORMATS]
        self.sheets: list[SheetWriter] = []

    def sheet(self, title: str, columns: Sequence[Column], fixed: int = 0) -> SheetWriter:
        """Add a sheet whose headings and first `fixed` columns stay in view."""
        self.sheets.append(SheetWriter(self, title, columns, fixed))
        return self.sheets[-1]


@contextmanager
def open_workbook(path: Path, created: datetime | None = None) -> Iterator[Workbook]:
    """Open a workbook, which is written to `path` if the block ends without an error.

    With `created` as its date, the same cells always give the same bytes.
    """
    with TemporaryDirectory(dir=path.parent, ignore_cleanup_errors=True) as rows:
        options = {"constant_memory": True, "tmpdir": rows, "use_zip64": True}
        file = xlsxwriter.Workbook(path, options)
        file.set_properties({"author": CREATOR} | ({"created": created} if created else {}))
        yield (book := Workbook(file))
        for sheet in book.sheets:
            sheet.add_filter()
        try:
            file.close()
        except FileCreateError as error:
            # It wraps the system's own error, such as that the disk is full.
            raise error.args[0] from None
