"""The commands that list, rename, archive, prune and delete rosters, and that delete a run."""

from typing import TYPE_CHECKING, Annotated

import typer

from interfaces.cli.console import say, show, show_bytes
from interfaces.cli.options import Json, Yes
from interfaces.cli.runs import open_any_run, open_run

if TYPE_CHECKING:
    from models.rosters.rosters import StoredRoster
    from workers.context import Context

commands = typer.Typer()
roster = typer.Typer(help="List, rename, archive, prune or delete rosters.", no_args_is_help=True)
commands.add_typer(roster, name="roster")

Which = Annotated[str, typer.Argument(metavar="ROSTER", help="Its name or file, or a run of it.")]

_WITH_A_ROSTER = "its private links and appeals, and the people who are in no other roster"


def _open(name: str) -> tuple["Context", "StoredRoster"]:
    from application.rosters.overview import get_roster

    context, run = open_run(name)
    return context, get_roster(context, run.roster_id)


def _confirm(question: str, yes: bool) -> None:
    from interfaces.reports.terminal.text import printable

    if not yes:
        typer.confirm(printable(f"{question} It cannot be undone."), abort=True, err=True)


@commands.command("delete")
def delete_run(
    run: Annotated[
        str, typer.Argument(metavar="RUN", help="A run's number, or a roster for its last run.")
    ],
    yes: Yes = False,
) -> None:
    """Delete a run and free its space. The version before it is current again."""
    from application.rosters import deletion
    from application.runs import roster_runs

    context, found = open_any_run(run)
    is_only = len(roster_runs(context, found, 2)) == 1
    also = f" It is the only one, so the roster goes too, with {_WITH_A_ROSTER}." * is_only
    _confirm(f"Delete run {found.id} of {found.roster}?{also}", yes)
    current = deletion.delete_run(context, found)
    outcome = f"Run {current.id} is the current one." if current else "Its roster went with it."
    print(f"Run {found.id} is deleted. {outcome}")


@roster.command("list")
def list_rosters(json: Json = False) -> None:
    """List the rosters, with their latest results, their schedules and what is waiting."""
    import msgspec

    from application.rosters.overview import list_rosters, roster_history, summarise
    from interfaces.reports.terminal.rosters import roster_fields, roster_table
    from workers.context import Context

    context = Context.open()
    found = [summarise(context, each) for each in list_rosters(context)]
    if json:
        fields = [roster_fields(each, roster_history(context, each.roster)) for each in found]
        show_bytes([msgspec.json.format(msgspec.json.encode({"rosters": fields})), b"\n"])
    else:
        show(roster_table(found))


@roster.command("show")
def show_roster(name: Which) -> None:
    """Show a roster's versions and their runs."""
    from application.rosters.overview import roster_history, summarise
    from interfaces.reports.terminal.rosters import history_lines

    context, found = _open(name)
    show(history_lines(summarise(context, found), roster_history(context, found)))


@roster.command()
def rename(name: Which, new_name: Annotated[str, typer.Argument(metavar="NAME")]) -> None:
    """Rename a roster. If it was named after its file, evaluating that file still updates it."""
    from application.rosters.overview import rename_roster

    rename_roster(*_open(name), new_name)
    print("The roster is renamed.")


@roster.command()
def archive(name: Which) -> None:
    """Stop a roster's recrawls and new runs. Its results and private links still work."""
    from application.rosters.overview import set_archived

    set_archived(*_open(name), archived=True)
    print("The roster is archived.")


@roster.command()
def restore(name: Which) -> None:
    """Take a roster out of the archive."""
    from application.rosters.overview import set_archived

    set_archived(*_open(name), archived=False)
    print("The roster is restored.")


@roster.command()
def prune(
    days: Annotated[float, typer.Option(min=0, help="Keep the runs of this many days.")],
    name: Annotated[
        str | None, typer.Argument(metavar="[ROSTER]", help="By default, every roster.")
    ] = None,
    yes: Yes = False,
) -> None:
    """Delete old runs. A roster keeps its latest result, and any run with an open appeal."""
    from application.rosters import deletion
    from interfaces.reports.terminal.text import counted
    from workers.context import Context

    context, found = _open(name) if name else (Context.open(), None)
    roster_id = found.id if found else None
    if not (old := deletion.old_runs(context, days, roster_id)):
        say("No run is old enough, other than those that are still needed.")
        return
    _confirm(f"Delete {counted(len(old), 'run')}: {', '.join(str(r.id) for r in old)}?", yes)
    print(f"Deleted {counted(len(deletion.prune_runs(context, days, roster_id)), 'run')}.")


@roster.command("delete")
def delete_roster(name: Which, yes: Yes = False) -> None:
    """Delete a roster with all its runs, and erase the people who are in no other roster."""
    from application.rosters import deletion

    context, found = _open(name)
    _confirm(f"Delete {found.name}, with its runs, {_WITH_A_ROSTER}?", yes)
    deletion.delete_roster(context, found.id)
    print("The roster is deleted.")
