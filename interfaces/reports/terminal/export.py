"""Show the first rows of what an institution's export holds beyond the roster."""

from collections.abc import Iterator
from textwrap import shorten

from byline.results.exports import Export
from interfaces.reports.export_tables import ExportTable, describe_export, export_tables
from interfaces.reports.terminal.text import aligned, printable

_MOST_ROWS = 5
_LONGEST_CELL = 50
_NEVER_CUT = frozenset({"Why", "Why it is not full", "Rule", "Remarks"})
_ONLY_IN_FILES = frozenset({"Staff id", "Record", "DOI"})


def export_lines(export: Export) -> Iterator[str]:
    yield ""
    yield from map(printable, (describe_export(export.contents), *export.contents.notes))
    tables = [table for table in export_tables(export) if table.rows]
    for table in tables:
        yield from ("", f"{table.title}: {len(table.rows):,}", *first_rows(table, _MOST_ROWS))
    if any(len(table.rows) > _MOST_ROWS for table in tables):
        yield from ("", "The whole of these lists is in the files that --out writes.")


def first_rows(table: ExportTable, most: int) -> Iterator[str]:
    shown = [at for at, heading in enumerate(table.headings) if heading not in _ONLY_IN_FILES]
    rows = [[row[at] for at in shown] for row in (table.headings, *table.rows[:most])]
    numeric = [at for at, cell in enumerate(rows[1]) if isinstance(cell, int | float)]
    whole = [at for at, heading in enumerate(rows[0]) if heading in _NEVER_CUT]
    return aligned([[_text(c, at in whole) for at, c in enumerate(row)] for row in rows], numeric)


def _text(cell: str | float | None, whole: bool) -> str:
    text = "" if cell is None else str(cell)
    return text if whole else shorten(text, _LONGEST_CELL, placeholder=" …")
