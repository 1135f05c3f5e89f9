"""Select a submission to a national exercise."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from interfaces.cli.options import Json, WhichRun, with_groups
from interfaces.cli.runs import open_run

if TYPE_CHECKING:
    from byline.submissions.values import OutputSelection

commands = typer.Typer()

_MOST_ROWS = 20
_EXERCISES = "vqr-2020, ref-2029, poland-2022 or a TOML file. Without it, show the last selection."


@commands.command()
@with_groups
def select(
    which: WhichRun,
    exercise: Annotated[str | None, Option(metavar="NAME", help=_EXERCISES)] = None,
    scores: Annotated[
        Path | None, Option(metavar="FILE", help="A table with the columns doi and score.")
    ] = None,
    journals: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Poland's list; by default the run's.")
    ] = None,
    settings: Annotated[
        list[str] | None, Option("--set", metavar="NAME=VALUE", help="A setting of the exercise.")
    ] = None,
    json: Json = False,
    out: Annotated[Path | None, Option(metavar="DIR", help="Write submission.xlsx there.")] = None,
) -> None:
    """Choose the best legal submission to the VQR, the REF or Poland's evaluation."""
    from application.submissions.actions import (
        frozen_selection,
        new_selection_request,
        select_submission,
        selection_of,
    )
    from byline.errors import BylineError
    from byline.submissions.rules import load_rules
    from interfaces.cli.console import say, show, show_bytes
    from interfaces.reports.files.safe_writing import replacing
    from interfaces.reports.files.selection_files import selection_json, write_selection_workbook

    made, has_inputs = frozen_selection(which.name), scores or journals or settings
    if made and (exercise not in (None, made.exercise) or has_inputs):
        raise BylineError("A frozen selection cannot change. Select from its run.")
    if exercise is None and has_inputs:
        raise BylineError("Name the exercise too, such as --exercise vqr-2020.")
    if made is None and exercise:
        files = _read(scores) if scores else None, [_read(each) for each in journals or ()]
        context, run = open_run(which.name)
        asked = new_selection_request(context, run, load_rules(exercise), *files, settings or ())
        made = select_submission(context, run, asked)
    made = made or selection_of(*open_run(which.name))
    if out:
        with replacing(out / "submission.xlsx") as draft:
            write_selection_workbook(made, draft)
    if json:
        show_bytes([selection_json(made)])
    else:
        show(selection_lines(made, "units", "short", "rulings", "settings", "selected"))
    if out:
        say(f"Wrote {out / 'submission.xlsx'}.")


def _read(path: Path) -> tuple[str, bytes]:
    return path.name, path.expanduser().read_bytes()


def selection_lines(selection: "OutputSelection", *names: str) -> Iterator[str]:
    """Yield the summary, and the first rows of the named tables."""
    from interfaces.reports.selection_tables import selection_tables, summary
    from interfaces.reports.terminal.export import first_rows

    yield from summary(selection)
    tables = [each for each in selection_tables(selection) if each.name in names and each.rows]
    for table in tables:
        yield from ("", f"{table.title}: {len(table.rows):,}", *first_rows(table, _MOST_ROWS))
    if any(len(table.rows) > _MOST_ROWS for table in tables):
        yield from ("", "The workbook that --out writes has every row, and the reserves.")
