"""Show a run's progress while it lasts, and its result when it is over."""

import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

import typer

from byline.errors import BylineError
from byline.results.assessment import Status
from byline.results.report import Report
from byline.units.values import UnitComparison
from interfaces.cli.console import say, show, show_bytes
from interfaces.cli.options import OutputOptions
from interfaces.reports.files import json_result
from interfaces.reports.terminal import results_table

# `byline indices` uses this module too, and must not wait for the database's modules to load.
if TYPE_CHECKING:
    from models.queue.progress import Progress
    from models.rosters.runs import Run
    from workers.context import Context
    from workers.runtime.loop import Watcher

_LINE_EVERY_S = 5.0
_INTERRUPTED = 130


def check_output(output: OutputOptions) -> None:
    """Check that the files can be written, before a run that may take hours."""
    if output.out:
        from interfaces.reports.files.folder import check_folder

        check_folder(output.out.expanduser())


def present(report: Report, output: OutputOptions) -> None:
    """Show a result and write its files. The exit status is 1 if anyone is failed or ambiguous."""
    statuses: set[Status] = set()
    watched = report.observed_by(lambda person: statuses.add(person.assessment.status))
    compared: list[UnitComparison] = []
    if output.json:
        show_bytes(
            json_result.result_json(watched, with_works=output.works, on_units=compared.append)
        )
        for notice in report.notices:
            say(notice)
    else:
        show(results_table.results_table_lines(watched, compared.append))
    if out := output.out:
        from interfaces.reports.files.folder import write_folder

        written = write_folder(report, out, rank=output.rank, units=next(iter(compared), None))
        say(f"Wrote {', '.join(path.name for path in written)} in {out}.")
    if statuses & {Status.FAILED, Status.AMBIGUOUS}:
        raise typer.Exit(1)


def run_to_the_end(context: "Context", run: "Run", size: int) -> "Run":
    """Follow a run that this command started. Ctrl-C pauses the run."""
    from application.run_control import pause
    from application.runs import run_status
    from interfaces.reports.terminal.run_progress import failure_lines

    try:
        run = _watch(context, run, size)
    except KeyboardInterrupt:
        # Otherwise the next command that starts a crawler would send this run's requests.
        with suppress(BylineError):
            pause(context, run)
        say(f"Run {run.id} is paused. What it gathered is kept, and the same command carries on.")
        raise typer.Exit(_INTERRUPTED) from None
    for line in failure_lines(run_status(context, run).progress):
        say(line)
    return run


def wait_for(context: "Context", run: "Run") -> "Run":
    """Follow a run that was queued before. It stays queued if this command is stopped."""
    from application.run_control import prepare_to_wait
    from application.runs import count_members

    return _watch(context, prepare_to_wait(context, run), count_members(context, run))


def _watch(context: "Context", run: "Run", size: int) -> "Run":
    from workers.runtime.loop import drive_run

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with _progress_bars() if sys.stderr.isatty() else _progress_lines() as draw:
        return drive_run(context, run, size, draw, say)


@contextmanager
def _progress_bars() -> Iterator["Watcher"]:
    from rich import progress as bars
    from rich.console import Console

    from interfaces.reports.terminal.run_progress import STAGE_LABELS

    columns = (bars.TextColumn("{task.description}"), bars.BarColumn(), bars.MofNCompleteColumn())
    with bars.Progress(*columns, console=Console(stderr=True)) as display:
        rows = {
            stage: display.add_task(label, visible=False) for stage, label in STAGE_LABELS.items()
        }

        def draw(_run: "Run", progress: "Progress") -> None:
            for tally in progress.tallies:
                ended = tally.total - tally.pending
                display.update(rows[tally.stage], total=tally.total, completed=ended, visible=True)

        yield draw


@contextmanager
def _progress_lines() -> Iterator["Watcher"]:
    """Print a line every few seconds, for a log or a pipe."""
    from interfaces.reports.terminal.run_progress import STAGE_LABELS

    said_at = time.monotonic()

    def draw(_run: "Run", progress: "Progress") -> None:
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
