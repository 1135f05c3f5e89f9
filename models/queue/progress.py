"""All of a run's tasks together: count their progress, and pause, resume or delete them."""

import time
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, delete, func, select, update

from models.db.serialization import pack, unpack
from models.db.tables import runs as runs_table
from models.db.tables import tasks
from models.queue.tasks import ENDED, Stage, TaskState, is_in, locked, unlocked, wake_unblocked
from models.rosters import runs

_MOST_CAUSES = 30
_QUICK_COUNT_S = 0.2


@dataclass(frozen=True, slots=True)
class TaskCounts:
    stage: Stage
    pending: int
    done: int
    failed: int
    parked: int

    @property
    def total(self) -> int:
        return self.pending + self.done + self.failed + self.parked


@dataclass(frozen=True, slots=True)
class FailureCount:
    stage: Stage
    cause: str
    tasks: int


@dataclass(frozen=True, slots=True)
class Progress:
    at: float
    tallies: tuple[TaskCounts, ...] = ()
    troubles: tuple[FailureCount, ...] = ()
    rate: float | None = None
    """The recent number of tasks ended per second."""
    cost: float = 0.0
    """The seconds that counting took."""

    @property
    def pending(self) -> int:
        return sum(tally.pending for tally in self.tallies)

    @property
    def ended(self) -> int:
        return sum(tally.total for tally in self.tallies) - self.pending

    @property
    def seconds_left(self) -> float | None:
        """Estimate the time for the tasks known so far. A later phase adds more."""
        return self.pending / self.rate if self.rate else None


def count(connection: Connection, run: runs.Run, now: float, before: Progress | None) -> Progress:
    started, ours = time.monotonic(), tasks.c.run_id == run.id
    query = select(tasks.c.stage, tasks.c.state, func.count()).where(ours)
    counts = {
        row[:2]: row[2] for row in connection.execute(query.group_by(*tasks.c["state", "stage"]))
    }
    tallies = []
    for stage in Stage:
        parked, done, failed = (counts.get((stage, state), 0) for state in ENDED)
        total = sum(counts.get((stage, state), 0) for state in TaskState)
        if total:
            tallies.append(TaskCounts(stage, total - parked - done - failed, done, failed, parked))
    unsuccessful = tasks.c.state.in_([TaskState.FAILED.value, TaskState.PARKED.value])
    query = select(tasks.c.stage, tasks.c.cause, func.count()).where(ours, unsuccessful)
    query = query.group_by(*tasks.c["stage", "cause"]).order_by(func.count().desc(), tasks.c.cause)
    troubles = [
        FailureCount(Stage(s), c, n) for s, c, n in connection.execute(query.limit(_MOST_CAUSES))
    ]
    ended = sum(tally.total - tally.pending for tally in tallies)
    rate = _rate(ended, now, before or Progress(run.started_at))
    return Progress(now, tuple(tallies), tuple(troubles), rate, time.monotonic() - started)


def _rate(ended: int, now: float, before: Progress) -> float | None:
    """Return the tasks ended per second, smoothed over about a minute."""
    elapsed = now - before.at
    if elapsed <= 0 or ended < before.ended:
        return before.rate
    recent, weight = (ended - before.ended) / elapsed, elapsed / (elapsed + 60)
    return (recent if not before.rate else before.rate + weight * (recent - before.rate)) or None


def stored(connection: Connection, run_id: int) -> Progress | None:
    data = connection.scalar(select(runs_table.c.progress).where(runs_table.c.id == run_id))
    return None if data is None else unpack(data, Progress)


def current(connection: Connection, run: runs.Run, now: float) -> Progress:
    """Count an active run's tasks now if that is quick, and otherwise return the stored count."""
    last = stored(connection, run.id)
    active = run.state in {runs.RunState.RUNNING, runs.RunState.PAUSED}
    if active and (not last or last.cost < _QUICK_COUNT_S):
        return count(connection, run, now, last)
    return last or Progress(run.started_at)


def store(connection: Connection, run_id: int, progress: Progress) -> None:
    runs.change(connection, run_id, progress=pack(progress))


def has(connection: Connection, run_id: int, *states: TaskState) -> bool:
    wanted = tasks.c.state.in_([state.value for state in states])
    query = select(tasks.c.id).where(tasks.c.run_id == run_id, wanted)
    # The order makes Postgres use the index, whatever it believes of the table's contents.
    return connection.scalar(query.order_by(tasks.c.state, tasks.c.stage).limit(1)) is not None


def open_stages(connection: Connection, run_id: int) -> set[Stage]:
    query = select(tasks.c.stage).where(tasks.c.run_id == run_id, is_in(TaskState.OPEN))
    return set(map(Stage, connection.scalars(query.distinct())))


def wake(connection: Connection, run_id: int) -> None:
    """Open the tasks that started to wait at the moment when the task that they wait for ended."""
    wake_unblocked(connection, tasks.c.run_id == run_id)


def first_due(connection: Connection, run_id: int) -> float | None:
    query = select(func.min(tasks.c.due)).where(tasks.c.run_id == run_id, is_in(TaskState.PARKED))
    due: float | None = connection.scalar(query)
    return due


def parked_hosts(connection: Connection, run_id: int) -> list[tuple[str, str]]:
    """The few hosts with the most parked tasks, each with the cause."""
    query = select(tasks.c.host, tasks.c.cause).where(
        tasks.c.run_id == run_id, is_in(TaskState.PARKED)
    )
    query = query.group_by(*tasks.c["host", "cause"]).order_by(func.count().desc(), tasks.c.host)
    return [(host, cause) for host, cause in connection.execute(query.limit(3))]


def _needed_by_another_run() -> ColumnElement[bool]:
    waiter = tasks.alias()
    waits = (is_in(TaskState.WAITING, waiter), waiter.c.waits_for == tasks.c.id)
    return select(1).where(*waits, waiter.c.run_id != tasks.c.run_id).exists()


def pause_tasks(connection: Connection, run_id: int) -> None:
    """Pause the open tasks, except those under way and those that another run waits for."""
    idle = (tasks.c.run_id == run_id, is_in(TaskState.OPEN), tasks.c.lease.is_(None))
    holding = update(tasks).where(unlocked(*idle, ~_needed_by_another_run()))
    connection.execute(holding.values(state=TaskState.PAUSED.value))


def resume_tasks(connection: Connection, run_id: int) -> None:
    held = update(tasks).where(locked(tasks.c.run_id == run_id, is_in(TaskState.PAUSED)))
    connection.execute(held.values(state=TaskState.OPEN.value))


def drop(connection: Connection, run_id: int) -> None:
    """Delete a run's tasks, but pass on those that another run waits for."""
    unfinished = locked(tasks.c.run_id == run_id, tasks.c.finished_at.is_(None))
    connection.execute(select(func.count()).select_from(tasks).where(unfinished))
    waiter = tasks.alias()
    new_owner = select(func.max(waiter.c.run_id)).where(
        is_in(TaskState.WAITING, waiter),
        waiter.c.waits_for == tasks.c.id,
        waiter.c.run_id != run_id,
    )
    pending = (tasks.c.run_id == run_id, is_in(TaskState.OPEN), _needed_by_another_run())
    connection.execute(update(tasks).where(*pending).values(run_id=new_owner.scalar_subquery()))
    connection.execute(delete(tasks).where(tasks.c.run_id == run_id))
