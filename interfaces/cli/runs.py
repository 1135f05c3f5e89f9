"""The commands that show and control runs, and the one that schedules them."""

from typing import TYPE_CHECKING, Annotated

import typer

from byline.errors import BylineError
from interfaces.cli.console import say, show, show_bytes
from interfaces.cli.options import Json, WhichRun, with_groups

if TYPE_CHECKING:
    from models.rosters.runs import Run
    from workers.context import Context

commands = typer.Typer()

_FINISHED_RUNS_SHOWN = 3


def open_run(name: str | None) -> tuple["Context", "Run"]:
    from application.runs import find_run
    from workers.context import Context

    context = Context.open()
    return context, find_run(context, name)


def open_any_run(name: str | None) -> tuple["Context", "Run"]:
    """Open a run of any kind, since a discovery or an analysis is controlled in the same way."""
    from application.runs import find_any_run
    from workers.context import Context

    context = Context.open()
    return context, find_any_run(context, name)


@commands.command()
@with_groups
def status(
    which: WhichRun,
    everything: Annotated[bool, typer.Option("--all", help="List every finished run too.")] = False,
    json: Json = False,
) -> None:
    """Show each run's stages, rate, time left and failures by cause."""
    from application.runs import find_any_run, list_statuses, run_status
    from interfaces.reports.terminal import run_progress
    from workers.context import Context

    context = Context.open()
    latest = None if everything else _FINISHED_RUNS_SHOWN
    found = (
        [run_status(context, find_any_run(context, which.name))]
        if which.name
        else list_statuses(context, latest=latest)
    )
    if json:
        show_bytes([run_progress.status_json(found)])
    else:
        show(run_progress.status_lines(found))


@commands.command()
@with_groups
def wait(which: WhichRun) -> None:
    """Wait until a queued run ends. Without a cluster, this also does the work."""
    from application.runs import run_status
    from interfaces.cli.output import wait_for
    from interfaces.reports.terminal import run_progress

    context, found = open_any_run(which.name)
    ended = wait_for(context, found)
    show(run_progress.status_lines([run_status(context, ended)]))


def _add_control_command(action: str, outcome: str, help: str) -> None:
    @commands.command(action, help=help)
    @with_groups
    def control(which: WhichRun) -> None:
        from application.run_control import Action, control_run
        from models.rosters.runs import RunState

        context, found = open_any_run(which.name)
        run = control_run(context, found, Action(action))
        print(f"Run {run.id} {outcome}.")
        if run.state is RunState.RUNNING and not context.has_cluster:
            say(f"`byline wait {run.id}` does the work, unless `byline serve` runs.")


_add_control_command("pause", "is paused", "Pause a run. Requests that are under way finish.")
_add_control_command("resume", "goes on", "Let a paused or parked run go on.")
_add_control_command("cancel", "is cancelled", "End a run. What it has gathered is kept.")
_add_control_command(
    "retry",
    "is queued",
    "Ask again for what failed. A finished run stays as it is, and a new run does this.",
)


@commands.command()
def schedule(
    roster: Annotated[str | None, typer.Argument(help="A roster that has been evaluated.")] = None,
    cron: Annotated[str | None, typer.Argument(help='Such as "0 3 * * 1".')] = None,
    timezone: Annotated[
        str | None, typer.Option(help="Such as Europe/Rome; by default as before, or else UTC.")
    ] = None,
    off: Annotated[bool, typer.Option("--off", help="Stop recrawling the roster.")] = False,
) -> None:
    """Recrawl a roster on a schedule; alone, list the schedules.

    The recrawls are started by `byline scheduler` or, without a cluster, by `byline serve`.
    """
    from application.run_control import list_schedules, set_schedule
    from application.runs import find_run
    from interfaces.reports.terminal.run_progress import schedule_lines
    from workers.context import Context

    context = Context.open()
    if roster and bool(cron) == off:
        raise BylineError('Give either a schedule, such as "0 3 * * 1", or --off.')
    if roster:
        set_schedule(context, find_run(context, roster).roster_id, cron, timezone)
    show(schedule_lines(list_schedules(context)))
