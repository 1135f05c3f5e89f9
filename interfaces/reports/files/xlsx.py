"""An xlsx file of plain tables, written a row at a time. Text is typed as text, never a formula."""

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

from interfaces.reports.files.safe_writing import CREATOR

MOST_ROWS = 1_048_576

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_HEADING = (("bold", True), ("font_color", "white"), ("bg_color", "#1F3A5F"))
_RIGHT = (("align", "right"),)
_WRAPPED = (("text_wrap", True),)


@dataclass(frozen=True, slots=True)
class Styled:
    value: str | float
    style: tuple[tuple[str, object], ...]


Cell = str | int | Styled | None


@dataclass(frozen=True, slots=True)
class Column:
    heading: str
    width: int
    numeric: bool
    """Its heading is set to the right, over its numbers."""


def number(value: float, decimals: int) -> Styled:
    return Styled(value, (("num_format", f"{0:.{decimals}f}"),))


def right(text: str) -> Styled:
    return Styled(text, _RIGHT)


def wrapped(text: str) -> Styled:
    return Styled(text, _WRAPPED)


class Book:
    def __init__(self, workbook: Workbook) -> None:
        self.workbook = workbook
        self._formats: dict[object, Any] = {}

    def format_of(self, cell: Styled) -> Any:
        if cell.style not in self._formats:
            self._formats[cell.style] = self.workbook.add_format(dict(cell.style))
        return self._formats[cell.style]


@contextmanager
def writing_book(path: Path) -> Iterator[Book]:
    """The rows wait in files beside `path`, and it is written when the block ends well."""
    with TemporaryDirectory(dir=path.parent, ignore_cleanup_errors=True) as rows:
        workbook = Workbook(path, {"constant_memory": True, "tmpdir": rows, "use_zip64": True})
        workbook.set_properties({"author": CREATOR})
        yield Book(workbook)
        try:
            workbook.close()
        except FileCreateError as error:
            # It wraps the system's own error, such as that the disk is full.
            raise error.args[0] from None


class SheetWriter:
    """A table that goes on in another sheet when one is full.

    Its headings and its first `fixed` columns stay in view.
    """

    def __init__(self, book: Book, title: str, columns: Sequence[Column], fixed: int) -> None:
        self._book, self._columns, self._fixed = book, columns, fixed
        self._titles = (title if part == 1 else f"{title} {part}" for part in count(1))
        self._open()

    def add(self, cells: Iterable[Cell]) -> None:
        if self._row == MOST_ROWS:
            self._open()
        for column, cell in enumerate(cells):
            value, style = (
                (cell.value, self._book.format_of(cell))
                if isinstance(cell, Styled)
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
        self.add(Styled(one.heading, _HEADING + _RIGHT * one.numeric) for one in self._columns)
