"""Split delimited text into rows, so that a stray quotation mark spoils at most one row."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from byline.errors import BylineError

MAX_LINES_IN_ROW = 2_000
MAX_BROKEN_ROWS = 1_000

_NO_SEPARATOR = "\x1f"
"""Tried first, so that a single column keeps the comma of "Bruni, Ada"."""
_SEPARATORS = (_NO_SEPARATOR, ",", ";", "\t", "|")
_SEP_LINE = re.compile(r'\s*"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)
_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')

_OPEN_QUOTE = "a quotation mark is not closed"
_SPILLED = "it has more cells than the header (a cell that holds the separator needs quotes)"

# One cell of a large collaboration's paper is well past the module's default of 128 KB.
csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True, slots=True)
class TableRow:
    """One row, numbered as a spreadsheet shows it."""

    number: int
    cells: tuple[str, ...]
    fault: str | None = None
    """The reason why the cells may not line up with their headings, if there is one."""
    given: int | None = None
    """How many cells the line had, if it had fewer than the header."""
    spilled: tuple[str, ...] = ()
    """The cells past the header's last one."""
    merged: tuple[int, ...] = ()
    """The columns whose cell is empty because it is merged with the one above."""
    unterminated: bool = False
    """Whether the file stops on this row, with no line break after it."""


@dataclass(frozen=True, slots=True)
class DelimitedText:
    """The lines of a text, and one separator that may split them into cells."""

    lines: list[str]
    separator: str
    filename: str

    def height(self) -> int:
        """Return an upper limit on the filled rows. Excel can save a million empty ones too."""
        return sum(1 for line in self.lines if line.strip(',;\t|" '))

    def rows(self, header: TableRow | None = None) -> Iterator[TableRow]:
        """Yield every row or, if the header is given, the rows below it, checked against it."""
        at = number = broken = 0
        below = header.number if header else 0
        while at < len(self.lines):
            number += 1
            width = len(header.cells) if header and number > below else 0
            cells, used, fault = self._split(at, width)
            at, broken = at + used, broken + bool(fault)
            if broken > MAX_BROKEN_ROWS:
                raise BylineError(
                    f"{self.filename} has unclosed quotation marks on more than "
                    f"{MAX_BROKEN_ROWS:,} rows. Export it again."
                )
            if number > below:
                row = TableRow(
                    number, tuple(map(str.strip, cells)), fault, unterminated=at == len(self.lines)
                )
                yield row if len(cells) == width or not width else self._fit_to_width(row, width)

    def _split(self, at: int, width: int) -> tuple[list[str], int, str | None]:
        """Return the cells of the row that starts at this line, its line count, and any fault."""
        line = self.lines[at]
        if '"' not in line:
            return line.split(self.separator), 1, None
        if self.separator == "\t" and (cells := _between_tabs(line, width)):
            return cells, 1, None
        end = min(len(self.lines), at + MAX_LINES_IN_ROW)
        following = (self.lines[i] + "\n" for i in range(at, end))
        reader = csv.reader(following, delimiter=self.separator, skipinitialspace=True, strict=True)
        try:
            return next(reader), reader.line_num, None
        except csv.Error:
            unclosed = reader.line_num > 1 or line.count('"') % 2
            return self._split_leniently(line), 1, _OPEN_QUOTE if unclosed else None

    def _split_leniently(self, line: str) -> list[str]:
        return next(csv.reader([line], delimiter=self.separator, skipinitialspace=True), [])

    def _fit_to_width(self, row: TableRow, width: int) -> TableRow:
        if any(row.cells[width:]):
            return replace(row, fault=row.fault or _SPILLED)
        if len(row.cells) == 1 and width > 2:
            # A spreadsheet set to another separator saves each whole line as one quoted cell.
            cells = self._split_leniently(row.cells[0].replace("\n", " "))
            if len(cells) == width:
                return replace(row, cells=tuple(map(str.strip, cells)))
        return replace(row, given=len(row.cells)) if len(row.cells) < width else row


def delimited_readings(text: str, filename: str) -> list[DelimitedText]:
    """Return one reading of the text for each separator that it may use."""
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\0", "")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    separators: tuple[str, ...] = _SEPARATORS
    if declared := _SEP_LINE.match(text):
        text = text[declared.end() :]
        if declared[1] not in ('"', " ", *separators):
            separators = (declared[1], *separators)
    lines = text.split("\n")
    return [
        DelimitedText(lines, s, filename) for s in separators if s == _NO_SEPARATOR or s in text
    ]


def _between_tabs(line: str, width: int) -> list[str] | None:
    """Tab files often leave quotes bare, so a line that fills the header is split at every tab."""
    cells = line.split("\t")
    last = cells[-1]
    runs_on = last.startswith('"') and last.count('"') % 2
    if not width or len(cells) < width or runs_on or any(cells[width:]):
        return None
    return [c[1:-1].replace('""', '"') if _QUOTED.fullmatch(c) else c for c in cells]
