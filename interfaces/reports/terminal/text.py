"""Plain text for a terminal. Every command loads this, so it imports none of the library."""

import re
from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Remove the control characters that a terminal would obey."""
    return _CONTROL.sub("", text)


def aligned(rows: Sequence[Sequence[str]], right: Iterable[int] = ()) -> Iterator[str]:
    """Lay out a table. Cells are never cut or wrapped, since that could change a figure.

    A last column that no row fills, such as one for notes, is left out.
    """
    if len(rows) > 1 and not any(row[-1] for row in rows[1:]):
        rows = [row[:-1] for row in rows]
    cells = [[printable(" ".join(cell.split())) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    numeric = set(right)
    for place, row in enumerate(cells):
        padded = []
        for column, (cell, width) in enumerate(zip(row, widths, strict=True)):
            gap = " " * (width - cell_len(cell))
            padded.append(gap + cell if column in numeric else cell + gap)
        yield "  ".join(padded).rstrip()
        if place == 0:
            yield "  ".join("─" * width for width in widths)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
