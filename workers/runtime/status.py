"""How runs are going."""

from dataclasses import dataclass

from models.queue import progress
from models.queue.progress import Progress
from models.rosters import run_history, runs
from models.rosters.runs import UNFINISHED, Run, RunState
from workers.context import Context

_QUICK_S = 0.2


@dataclass(frozen=True, slots=True)
class RunStatus:
    run: Run
    progress: Progress


def status_of(context: Context, run: Run) -> RunStatus:
    """Counted now where that is quick; a very large run shows the count that its workers keep."""
    with context.database.reading() as connection:
        run = runs.by_id(connection, run.id) or run
        counted = progress.stored(connection, run.id)
        if run.state in {RunState.RUNNING, RunState.PAUSED} and (
            not counted or counted.cost < _QUICK_S
        ):
            counted = progress.count(connection, run, context.database.now(), counted)
    return RunStatus(run, counted or Progress(run.started_at))


def size_of(context: Context, run: Run) -> int:
    with context.database.reading() as connection:
        return run_history.member_counts(connection, [run.id]).get(run.id, 0)


def statuses(context: Context, *, latest: int | None) -> list[RunStatus]:
    """Every unfinished run and the `latest` few others, the newest first."""
    with context.database.reading() as connection:
        found = runs.find(connection, runs.in_state(*UNFINISHED))
        found += runs.find(connection, ~runs.in_state(*UNFINISHED), limit=latest)
    return [status_of(context, run) for run in sorted(found, key=lambda run: -run.id)]
