"""Show a result, as every command does that gives one."""

import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

import typer

from application.rosters import RosterSubmission, start_run
from application.runs import count_members, pause, run_status
from byline.errors import BylineError
from byline.results.assessment import Status
from byline.results.report import Report
from interfaces.cli.console import say, show, show_bytes
from interfaces.cli.inputs import file_beside, method_of, roster_of
from interfaces.cli.options import FigureOptions, OutputOptions, SourceOptions
from interfaces.reports.files import json_result
from interfaces.reports.terminal import results_table
from interfaces.reports.terminal.decisions import doubt_lines
from interfaces.reports.terminal.run_progress import STAGE_LABELS, failure_lines
from models.queue.progress import Progress
from models.rosters import researchers, runs
from models.rosters.runs import Run, RunState
from workers.context import Context
from workers.pipeline.run_lifecycle import advance_run
from workers.runtime.loop import Watcher, follow


def check(output: OutputOptions) -> None:
    """Before a run that may take hours."""
    if output.out:
        from interfaces.reports.files.folder import check_folder

        check_folder(output.out.expanduser())


def present(report: Report, output: OutputOptions) -> None:
    """Show a result and write its files. The exit status is 1 if anyone is failed or ambiguous."""
    statuses: set[Status] = set()
    watched = report.observed_by(lambda person: statuses.add(person.assessment.status))
    if output.json:
        show_bytes(json_result.result_json(watched, with_works=output.works))
        for notice in report.notices:
            say(notice)
    else:
        show(results_table.results_table_lines(watched))
    if out := output.out:
        from interfaces.reports.files.folder import write_folder

        written = write_folder(report, out, rank=output.rank)
        say(f"Wrote {', '.join(path.name for path in written)} in {out}.")
    if statuses & {Status.FAILED, Status.AMBIGUOUS}:
        raise typer.Exit(1)


_LINE_EVERY_S = 5.0
_INTERRUPTED = 130


def submit_roster(
    argument: str, gathering: SourceOptions, figures: FigureOptions
) -> tuple[Context, Run, int]:
    method = method_of(figures, gathering)
    name, people, folder = roster_of(argument)
    context = Context.open()
    files = partial(file_beside, folder)
    submission = RosterSubmission(gathering.name or name, people, files, method, gathering.refresh)
    run = start_run(context, submission)
    with context.database.reading() as connection:
        before = runs.previous_run(connection, run)
        doubts = researchers.open_doubts(connection, run.roster_id, only_new=True)
    for line in doubt_lines(doubts):
        say(line)
    if before and before.method.exercise and not method.exercise:
        say(f"Run {before.id} gave verdicts. This one gives none, since it has no --exercise.")
    return context, run, len(people)


def run_to_the_end(context: Context, run: Run, size: int) -> Run:
    """For a run that this command started, and so stops with it."""
    try:
        run = _watch(context, run, size)
    except KeyboardInterrupt:
        # Or else the next command to start a crawler would go on with this run's requests.
        with suppress(BylineError):
            pause(context, run)
        say(f"Run {run.id} is paused. What it gathered is kept, and the same command carries on.")
        raise typer.Exit(_INTERRUPTED) from None
    for line in failure_lines(run_status(context, run).progress):
        say(line)
    return run


def wait_for(context: Context, run: Run) -> Run:
    """For a run that was queued before, and stays queued if this command is stopped."""
    if run.state is RunState.PAUSED:
        raise BylineError(f"Run {run.id} is paused. `byline resume {run.id}` lets it go on.")
    advance_run(context, run)  # A parked run whose time has come starts again.
    return _watch(context, run_status(context, run).run, count_members(context, run))


def _watch(context: Context, run: Run, size: int) -> Run:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with _bars() if sys.stderr.isatty() else _lines() as draw:
        return follow(context, run, size, draw, say)


@contextmanager
def _bars() -> Iterator[Watcher]:
    from rich import progress as bars
    from rich.console import Console

    columns = (bars.TextColumn("{task.description}"), bars.BarColumn(), bars.MofNCompleteColumn())
    with bars.Progress(*columns, console=Console(stderr=True)) as display:
        rows = {
            stage: display.add_task(label, visible=False) for stage, label in STAGE_LABELS.items()
        }

        def draw(_run: Run, progress: Progress) -> None:
            for tally in progress.tallies:
                ended = tally.total - tally.pending
                display.update(rows[tally.stage], total=tally.total, completed=ended, visible=True)

        yield draw


@contextmanager
def _lines() -> Iterator[Watcher]:
    """For a log or a pipe: a line now and then."""
    said_at = time.monotonic()

    def draw(_run: Run, progress: Progress) -> None:
        nonlocal said_at
        if progress.pending and time.monotonic() - said_at > _LINE_EVERY_S:
            said_at = time.monotonic()
            busy = (tally for tally in progress.tallies if tally.pending)
            say(
                "; ".join(
                    f"{STAGE_LABELS[t.stage]} {t.total - t.pending:,}/{t.total:,}" for t in busy
                )
            )

    yield draw
