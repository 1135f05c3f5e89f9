"""Pending work, as rows with leases.

An open task may be claimed once it is due. Claiming sets a lease and moves `due` ahead, so a task
whose process died simply falls due again. Only the holder of the current lease can end a task.

Transactions cannot deadlock over tasks, because they wait for rows in one order: first for the
tasks that they hold, and then for those that they add or open again, each by id. Every other change
passes over the rows that are locked.
"""

import os
import platform
import secrets
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Connection, delete, literal_column, or_, select, update

from models.db.dialects import among, among_selected, update_by_id, upsert_tuples
from models.db.serialization import hashed, pack, unpack
from models.db.tables import tasks

T = TypeVar("T")

LEASE_S = 15.0
HEARTBEAT_S = 3.0
MOST_ATTEMPTS = 3
"""A task whose process died this often is set aside."""
NO_HOST = ""
"""The host of a task that a worker runs."""
OFFER_S = 10.0
"""A batch that was put on the queue and not taken up by then is put there again."""
_LOOK_AHEAD = 400


class Stage(StrEnum):
    LIST = "list"
    ATTRIBUTE = "attribute"
    MATCH = "match"
    PLAN = "plan"
    LOOKUP = "lookup"
    BATCH = "batch"
    """A lookup that can share its request with others."""
    LOCATE = "locate"
    FETCH = "fetch"
    EXTRACT = "extract"
    SCORE = "score"
    NORMALISE = "normalise"
    BASELINE = "baseline"
    CRAWL = "crawl"
    VISIT = "visit"
    PROPOSE = "propose"
    COLLECT = "collect"
    CONTEXTS = "contexts"
    KEYPHRASES = "keyphrases"
    TRAIN = "train"
    PLACE = "place"
    PROFILE = "profile"
    INDEX = "index"
    JOB = "job"
    """A long computation that a page asked for. It belongs to no run."""


class TaskState(StrEnum):
    OPEN = "open"
    WAITING = "waiting"
    PAUSED = "paused"
    PARKED = "parked"
    """Postponed until `due`, because a budget is spent or a host asked for a long pause."""
    DONE = "done"
    FAILED = "failed"


ENDED = (TaskState.PARKED, TaskState.DONE, TaskState.FAILED)


def is_in(state: TaskState, table: Any = tasks) -> ColumnElement[bool]:
    """The state is spelled out in the SQL, or neither database would use a partial index."""
    condition: ColumnElement[bool] = table.c.state == literal_column(f"'{state}'")
    return condition


@dataclass(frozen=True, slots=True)
class NewTask:
    """Work to be done. The same work has the same id, whoever asks for it."""

    id: int
    stage: Stage
    payload: object
    host: str = NO_HOST
    spider: str | None = None
    urgency: int = 0
    """From 0, the most urgent, to 999; added to the run's priority."""
    waits_for: int | None = None


@dataclass(frozen=True, slots=True)
class Task:
    """A claimed task."""

    id: int
    run_id: int
    stage: Stage
    host: str
    spider: str | None
    priority: int
    attempts: int
    payload: bytes
    lease: str

    def read(self, kind: type[T]) -> T:
        return unpack(self.payload, kind)


@dataclass(frozen=True, slots=True)
class TaskOutcome:
    state: TaskState = TaskState.DONE
    cause: str | None = None
    until: float = 0.0


SET_ASIDE = TaskOutcome(TaskState.FAILED, "it crashed or hung the process that took it")


def enqueue(
    connection: Connection,
    new_tasks: Iterable[NewTask],
    *,
    run_id: int,
    priority: int,
    since: float,
) -> None:
    """Add tasks for a run that started at `since`.

    A task that ended before then is opened again, and one that ended later is left so. A pending
    task passes to this run if that makes it more urgent, or frees it from a pause.
    """
    wanted = {task.id: task for task in sorted(new_tasks, key=lambda task: -task.urgency)}
    if not wanted:
        return
    reopens = or_(tasks.c.finished_at < since, is_in(TaskState.PAUSED))
    query = select(tasks.c.id, reopens, tasks.c.finished_at.is_(None), tasks.c.priority)
    stored = connection.execute(query.where(among(tasks.c.id, wanted))).all()
    ended = [number for number, is_reopened, _, _ in stored if is_reopened]
    if ended:
        connection.execute(delete(tasks).where(locked(among(tasks.c.id, ended), reopens)))
    kept = {row.id for row in stored}.difference(ended)
    rows = (_row(task, run_id, priority) for task in wanted.values() if task.id not in kept)
    upsert_tuples(connection, tasks, _NEW_COLUMNS, rows, replace=False)
    raised = {
        number: new
        for number, _, is_pending, old in stored
        if number in kept and is_pending and (new := priority + wanted[number].urgency) < old
    }
    if raised:
        idle = unlocked(among(tasks.c.id, raised), tasks.c.lease.is_(None))
        ids = connection.scalars(select(tasks.c.id).where(idle))
        changes = [(number, run_id, raised[number]) for number in ids]
        update_by_id(connection, tasks, ("run_id", "priority"), changes)
    if waiting := [task.id for task in wanted.values() if task.waits_for is not None]:
        wake_unblocked(connection, among(tasks.c.id, waiting))


_NEW_COLUMNS = (
    *("id", "run_id", "stage", "host", "spider", "priority"),
    *("state", "due", "attempts", "payload", "waits_for"),
)


def _row(task: NewTask, run_id: int, priority: int) -> tuple[object, ...]:
    state = TaskState.OPEN if task.waits_for is None else TaskState.WAITING
    return (
        *(task.id, run_id, task.stage.value, task.host, task.spider, priority + task.urgency),
        *(state.value, 0.0, 0, pack(task.payload), task.waits_for),
    )


def locked(*conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    """Select tasks for a change, waiting for their locks in the order of their ids."""
    query = select(tasks.c.id).where(*conditions).order_by(tasks.c.id)
    return among_selected(tasks.c.id, query.with_for_update())


def unlocked(*conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    """Select tasks for a change, but pass over those that another transaction has locked."""
    query = select(tasks.c.id).where(*conditions)
    return among_selected(tasks.c.id, query.with_for_update(skip_locked=True))


def claim(connection: Connection, candidates: Any, now: float) -> list[Task]:
    """Lease the open tasks among `candidates`, a SELECT of ids, that nobody else is taking."""
    lease = _process_tag(os.getpid()) + secrets.token_hex(6)
    free = candidates.where(is_in(TaskState.OPEN), or_(tasks.c.due <= now, tasks.c.lease.is_(None)))
    column = tasks.c
    rows = connection.execute(
        update(tasks)
        .where(among_selected(column.id, free.with_for_update(skip_locked=True)))
        .values(lease=lease, due=now + LEASE_S, attempts=column.attempts + 1)
        .returning(*column["id", "run_id", "stage", "host", "spider"])
        .returning(*column["priority", "attempts", "payload"])
    )
    claimed = [Task(r[0], r[1], Stage(r[2]), r[3], r[4], r[5], r[6], r[7], lease) for r in rows]
    return sorted(claimed, key=lambda task: (task.priority, task.id))


def _process_tag(pid: int) -> str:
    return f"{hashed(platform.node(), pid):x}-"


def expire_leases(connection: Connection, pid: int) -> int:
    """Make the batch of a worker that is known to have died on this machine due at once."""
    theirs = (tasks.c.host == NO_HOST, tasks.c.lease.startswith(_process_tag(pid)))
    expired = update(tasks).where(locked(is_in(TaskState.OPEN), *theirs))
    return connection.execute(expired.values(due=0.0, lease=None)).rowcount


def still_held(connection: Connection, claimed: Collection[Task]) -> set[int]:
    """Lock the tasks whose leases this process still holds, and return their ids."""
    leases = {task.id: task.lease for task in claimed}
    query = select(tasks.c.id, tasks.c.lease).where(among(tasks.c.id, leases))
    query = query.where(tasks.c.lease.in_(set(leases.values())))
    rows = connection.execute(query.order_by(tasks.c.id).with_for_update())
    return {task_id for task_id, lease in rows if leases[task_id] == lease}


def renew(connection: Connection, claimed: Collection[Task], now: float) -> set[int]:
    held = still_held(connection, claimed)
    connection.execute(update(tasks).where(among(tasks.c.id, held)).values(due=now + LEASE_S))
    return held


def release(connection: Connection, claimed: Collection[Task], **changes: object) -> None:
    """Give tasks back without counting the attempt."""
    connection.execute(
        update(tasks)
        .where(among(tasks.c.id, still_held(connection, claimed)))
        .values(lease=None, due=0.0, attempts=tasks.c.attempts - 1, **changes)
    )


def end(connection: Connection, outcomes: Mapping[int, TaskOutcome], now: float) -> None:
    """End tasks that `still_held` has locked, and open those that waited for them."""
    ids_by_outcome: dict[TaskOutcome, list[int]] = {}
    for task_id, outcome in outcomes.items():
        ids_by_outcome.setdefault(outcome, []).append(task_id)
    for outcome, ids in ids_by_outcome.items():
        values = {"state": outcome.state.value, "cause": outcome.cause, "due": outcome.until}
        changed = update(tasks).values(lease=None, finished_at=now, **values)
        connection.execute(changed.where(among(tasks.c.id, ids)))
    _wake(connection, among(tasks.c.waits_for, outcomes))


def wake_unblocked(connection: Connection, which: ColumnElement[bool]) -> None:
    """Open waiting tasks whose wait is already over."""
    awaited = tasks.alias()
    pending = select(1).where(awaited.c.id == tasks.c.waits_for, awaited.c.finished_at.is_(None))
    _wake(connection, which, ~pending.exists())


def _wake(connection: Connection, *which: ColumnElement[bool]) -> None:
    """A task that is passed over is opened later, when its run has nothing else to do."""
    waiters = update(tasks).where(unlocked(is_in(TaskState.WAITING), *which))
    connection.execute(waiters.values(state=TaskState.OPEN.value))


def most_urgent(
    host: str, limit: int, *, stage: Stage | None = None, spider: str | None = None
) -> Any:
    """A SELECT of a host's first tasks, for `claim`."""
    query = select(tasks.c.id).where(tasks.c.host == host)
    if stage:
        query = query.where(tasks.c.stage == stage.value)
    if spider:
        query = query.where(tasks.c.spider == spider)
    return query.order_by(tasks.c.priority).limit(limit)


def exactly(ids: Iterable[int]) -> Any:
    """A SELECT of these tasks, for `claim`."""
    return select(tasks.c.id).where(among(tasks.c.id, ids))


def payloads(connection: Connection, run_id: int, stage: Stage, kind: type[T]) -> list[T]:
    query = select(tasks.c.payload).where(tasks.c.run_id == run_id, tasks.c.stage == stage.value)
    return [unpack(data, kind) for data in connection.scalars(query)]


def any_for_crawlers(connection: Connection, spider: str | None = None) -> bool:
    query = select(tasks.c.id).where(is_in(TaskState.OPEN), tasks.c.host > NO_HOST)
    if spider:
        query = query.where(tasks.c.spider == spider)
    return connection.scalar(query.limit(1)) is not None


BATCH_SIZES = {
    Stage.ATTRIBUTE: 1,
    Stage.MATCH: 25,
    Stage.PLAN: 50,
    Stage.LOCATE: 100,
    Stage.EXTRACT: 100,
    Stage.SCORE: 20,
    Stage.NORMALISE: 1,
    Stage.VISIT: 8,
    Stage.PROPOSE: 1,
    Stage.COLLECT: 1,
    Stage.KEYPHRASES: 1,
    Stage.TRAIN: 1,
    Stage.PLACE: 1,
    Stage.PROFILE: 1,
    Stage.INDEX: 1,
    Stage.JOB: 1,
}


def next_batches(
    connection: Connection, now: float, most: int, run_id: int | None = None, *, jobs: bool = True
) -> list[list[int]]:
    """Return the task ids of the most urgent batches. A task whose process died goes alone."""
    query = select(*tasks.c["id", "run_id", "stage", "attempts"])
    query = query.where(is_in(TaskState.OPEN), tasks.c.host == NO_HOST, tasks.c.due <= now)
    if run_id is not None:
        query = query.where(tasks.c.run_id == run_id)
    if not jobs:
        query = query.where(tasks.c.stage != Stage.JOB.value)
    batches: list[list[int]] = []
    filling: dict[tuple[int, str], list[int]] = {}
    for number, run, stage, attempts in connection.execute(
        query.order_by(tasks.c.priority).limit(max(_LOOK_AHEAD, most * max(BATCH_SIZES.values())))
    ):
        batch = None if attempts else filling.get((run, stage))
        if batch is None or len(batch) >= BATCH_SIZES[Stage(stage)]:
            batches.append(batch := [])
            if not attempts:
                filling[run, stage] = batch
        batch.append(number)
    return batches[:most]


def mark_offered(connection: Connection, ids: Iterable[int], now: float) -> set[int]:
    """Hide tasks from other dispatchers for a while. Returns those that were still free."""
    free = select(tasks.c.id).where(
        among(tasks.c.id, ids), is_in(TaskState.OPEN), tasks.c.due <= now
    )
    taken = set(connection.scalars(free.with_for_update(skip_locked=True)))
    offered = update(tasks).where(among(tasks.c.id, taken))
    connection.execute(offered.values(due=now + OFFER_S, lease=None))
    return taken
