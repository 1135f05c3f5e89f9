"""Look after what is stored: the database, and one person's data."""

from pathlib import Path
from typing import Annotated

import typer

from interfaces.cli.options import InRun, Person, Yes
from interfaces.cli.runs import open_run

commands = typer.Typer()
database = typer.Typer(
    help="Migrate, back up, restore or prune the database.", no_args_is_help=True
)
person_data = typer.Typer(help="Export or erase one person's data.", no_args_is_help=True)
commands.add_typer(database, name="database")
commands.add_typer(person_data, name="person")


@database.command()
def migrate() -> None:
    """Create or upgrade the tables. Every other command does this too, when it must."""
    from application.maintenance import database_name
    from workers.context import Context

    print(f"The database {database_name(Context.open())} is up to date.")


@database.command()
def backup(file: Annotated[Path, typer.Argument(help="A new file.")]) -> None:
    """Copy the database, as of one moment, into a file. Runs can go on meanwhile."""
    from application.maintenance import back_up
    from workers.context import Context

    print(f"Wrote {back_up(Context.open(), file):,} rows to {file}.")


@database.command()
def restore(file: Annotated[Path, typer.Argument(help="A backup, or a byline.db.")]) -> None:
    """Fill an empty database from a file. This is also the move from SQLite to Postgres."""
    from application import maintenance
    from workers.context import Context

    context = Context.open()
    rows = maintenance.restore(context, file)
    print(f"Restored {rows:,} rows into {maintenance.database_name(context)}.")


@database.command()
def prune(
    days: Annotated[
        float | None, typer.Option(min=0, help="Keep this many days; BYLINE_KEEP_PAGES_DAYS.")
    ] = None,
) -> None:
    """Drop the bodies of old pages. The author lists and evidence taken from them stay."""
    from application import maintenance
    from workers.context import Context

    print(f"Dropped the bodies of {maintenance.prune(Context.open(), days):,} pages.")


@person_data.command()
def export(person: Person, run: InRun = None) -> None:
    """Print, as JSON, all that is held on a person, from every run."""
    from application import personal_data
    from application.runs import find_member
    from interfaces.cli.console import keep_output_private, show_bytes

    context, found = open_run(run)
    data = personal_data.export(context, find_member(context, found, person))
    keep_output_private()
    show_bytes([data.as_json()])


@person_data.command()
def erase(
    person: Person,
    run: InRun = None,
    yes: Yes = False,
) -> None:
    """Erase a person from every run: their lists, results and decisions. It cannot be undone."""
    from application import personal_data
    from application.runs import find_member
    from interfaces.reports.terminal.text import printable

    context, found = open_run(run)
    number = find_member(context, found, person)
    name = printable(personal_data.name_of(context, number) or person)
    if not yes:
        typer.confirm(f"Erase all that is held on {name}?", abort=True, err=True)
    print(f"Erased {name}.", *map(printable, personal_data.erase(context, number)), sep="\n")
