"""Move runs from phase to phase. Any number of processes may do this at once."""

import logging
from collections.abc import Iterator
from importlib import import_module

from sqlalchemy import Connection

from models.queue import hosts, progress
from models.queue.tasks import TaskState
from models.rosters import runs
from models.rosters.runs import UNFINISHED, Phase, Run, RunState
from workers.context import Context
from workers.pipeline import plan, score
from workers.pipeline.run_lifecycle import ROSTERS_LOCK, close, order_lists

logger = logging.getLogger(__name__)

_PENDING = (TaskState.OPEN, TaskState.WAITING, TaskState.PAUSED)
_COUNT_EVERY_S = 2.0
_COUNTING_SHARE = 0.05
_OWN_STEPS = {
    Phase.DISCOVER: "workers.discovery.scheduler",
    Phase.ANALYSE: "workers.analysis.steps",
}
"""Each has a `begin` and an `advance` for its kind of run, and is loaded only for such a run."""


def advance_runs(context: Context) -> None:
    with context.database.reading() as connection:
        unfinished = runs.find(connection, runs.in_state(*UNFINISHED))
    for run in unfinished:
        advance_run(context, run)


def advance_run(context: Context, run: Run) -> None:
    database = context.database
    now = database.now()
    with database.reading() as connection:
        busy = progress.has(connection, run.id, TaskState.OPEN)
        before = progress.stored(connection, run.id)
    due = {
        RunState.RUNNING: not busy,
        RunState.PAUSED: busy,
        RunState.PARKED: (run.resume_at or 0) <= now,
    }
    if due.get(run.state):
        with database.writing(ROSTERS_LOCK) as connection:
            if (current := runs.by_id(connection, run.id)) and current.state is run.state:
                _advance(context, connection, current)
    elif busy and (
        not before or now - before.at > max(_COUNT_EVERY_S, before.cost / _COUNTING_SHARE)
    ):
        with database.reading() as connection:
            counted = progress.count(connection, run, now, before)
        with database.writing(ROSTERS_LOCK) as connection:
            if progress.has(connection, run.id, *_PENDING):
                progress.store(connection, run.id, counted)


def _advance(context: Context, connection: Connection, run: Run) -> None:
    if run.state is RunState.PAUSED:
        progress.pause_tasks(connection, run.id)
    elif run.state is RunState.PARKED:
        restart(context, connection, run)
    elif progress.has(connection, run.id, *_PENDING):
        progress.resume_tasks(connection, run.id)
        progress.wake(connection, run.id)
    elif run.phase in _OWN_STEPS:
        if not import_module(_OWN_STEPS[run.phase]).advance(connection, run):
            _finish(context, connection, run)
    elif run.phase is Phase.SCORE:
        _finish(context, connection, run)
    elif run.phase is Phase.LIST:
        runs.change(connection, run.id, phase=Phase.LOCATE.value)
        everyone = runs.researcher_ids(connection, run.id)
        run.enqueue(connection, (plan.order(run, number) for number in everyone))
    else:
        runs.change(connection, run.id, phase=Phase.SCORE.value)
        run.enqueue(connection, (score.order(run, n) for n in plan.planned(connection, run)))


def _finish(context: Context, connection: Connection, run: Run) -> None:
    now = context.database.now()
    resume_at = progress.first_due(connection, run.id)
    state = RunState.DONE if resume_at is None else RunState.PARKED
    because = " ".join(_reasons_for_parking(connection, run, now)) if resume_at else None
    close(connection, run, state, now)
    runs.change(connection, run.id, resume_at=resume_at, parked_because=because)
    logger.info("Run %s is %s", run.id, state, extra={"fields": {"run": run.id}})


def _reasons_for_parking(connection: Connection, run: Run, now: float) -> Iterator[str]:
    blocks = hosts.blocked(connection, now)
    for host, cause in progress.parked_hosts(connection, run.id):
        yield f"Work for {host} waits ({cause})."
        if host in blocks and blocks[host].advice:
            yield blocks[host].advice


def restart(context: Context, connection: Connection, run: Run) -> Run:
    """Go through a run again. What is stored is reused, so only what failed is asked for anew."""
    again = runs.reopen(connection, run.id, context.database.now())
    if again.phase in _OWN_STEPS:
        import_module(_OWN_STEPS[again.phase]).begin(connection, again)
    else:
        order_lists(context, connection, again)
    return again
