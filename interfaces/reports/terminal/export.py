"""Show the first rows of what an institution's export holds beyond the roster."""

from collections.abc import Iterator
from textwrap import shorten

from byline.results.exports import Export
from interfaces.reports.export_tables import ExportTable, describe_export, export_tables
from interfaces.reports.terminal.text import aligned, printable

_MOST_ROWS = 5
_LONGEST_CELL = 50
_ONLY_IN_FILES = frozenset({"Staff id", "Record", "DOI"})


def export_lines(export: Export) -> Iterator[str]:
    yield ""
    yield from map(printable, (describe_export(export.contents), *export.contents.notes))
    tables = [table for table in export_tables(export) if table.rows]
    for table in tables:
        yield from ("", f"{table.title}: {len(table.rows):,}", *_first_rows(table))
    if any(len(table.rows) > _MOST_ROWS for table in tables):
        yield from ("", "The whole of these lists is in the files that --out writes.")


def _first_rows(table: ExportTable) -> Iterator[str]:
    shown = [at for at, heading in enumerate(table.headings) if heading not in _ONLY_IN_FILES]
    rows = [[row[at] for at in shown] for row in (table.headings, *table.rows[:_MOST_ROWS])]
    numeric = [at for at, cell in enumerate(rows[1]) if isinstance(cell, int)]
    return aligned([list(map(_text, row)) for row in rows], numeric)


def _text(cell: str | int | None) -> str:
    return "" if cell is None else shorten(str(cell), _LONGEST_CELL, placeholder=" …")
