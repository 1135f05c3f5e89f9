"""The command that shows Norway's or Poland's points."""

from pathlib import Path
from typing import Annotated

import typer

from interfaces.cli.console import say, show, show_bytes
from interfaces.cli.options import FigureOptions, Force, Json, WhichRun, with_groups

commands = typer.Typer()

_ROWS_SHOWN = 15
_LONGEST_CELL = 45
_ONLY_IN_FILES = ("Staff id", "Venue", "Discipline's points", "Institution's points")


@commands.command()
@with_groups
def points(
    run: WhichRun,
    figures: FigureOptions,
    json: Json = False,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write CSV files here.")] = None,
    force: Force = False,
) -> None:
    """Show Norway's or Poland's points, and the venues that match no journal list."""
    import msgspec

    from application.results import open_report
    from byline.results.points import points_of
    from interfaces.cli.inputs import method_of
    from interfaces.reports.files.csv_files import csv_bytes
    from interfaces.reports.files.safe_writing import check_replaceable, replacing
    from interfaces.reports.points_tables import points_json, points_notes, points_tables
    from interfaces.reports.terminal.text import aligned, printable

    report = open_report(run.name, lambda stored: method_of(figures, base=stored))
    found = points_of(report)
    tables = points_tables(found)
    files = {out.expanduser() / f"{table.name}.csv": table for table in tables} if out else {}
    for path in files:
        check_replaceable(path, force=force)
    if json:
        show_bytes([msgspec.json.encode(points_json(report, found)), b"\n"])
    else:
        lines = []
        for table in tables:
            rows = table.rows[:_ROWS_SHOWN]
            used = [
                at
                for at, heading in enumerate(table.headings)
                if (at == 0 or heading not in _ONLY_IN_FILES) and any(row[at] for row in rows)
            ]
            cells = [[_short(row[at]) for at in used] for row in (table.headings, *rows)]
            more = f" These are the first {_ROWS_SHOWN}; --out writes all." * (rows != table.rows)
            lines += [f"{table.title}: {len(table.rows):,}"]
            lines += [*aligned(cells), table.advice + more, ""] if rows else [""]
        show([*lines, *map(printable, points_notes(report, found))])
    for path, table in files.items():
        with replacing(path, force=force) as draft:
            draft.write_bytes(csv_bytes([table.headings, *table.rows]))
    if files:
        say(f"Wrote {', '.join(path.name for path in files)} in {out}.")


def _short(cell: str | float | None) -> str:
    text = "" if cell is None else str(cell)
    return text if len(text) <= _LONGEST_CELL else text[: _LONGEST_CELL - 1] + "…"
