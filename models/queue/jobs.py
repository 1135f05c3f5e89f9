"""Jobs: long computations that a page asked for, and the outputs that they store.

Each pending job has a task of the same id, which gives it a lease like all other work. An output is
a copy of personal data, so it expires, and it is not part of a backup.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, func, or_, select, update

from byline.sources.costs import DAY_S
from models.access import Access
from models.db.dialects import among, upsert
from models.db.serialization import hashed, pack, unpack
from models.db.tables import appeals, decisions, job_outputs, jobs, members, tasks
from models.queue.tasks import NewTask, Stage, enqueue
from models.results.results_table import BY_ROSTER, ResultFilter
from models.rosters import runs

KEPT_S = DAY_S
"""How long a job and its outputs are kept after it has ended."""


class JobKind(StrEnum):
    TABLE = "table"
    WORKBOOK = "workbook"
    REPORT = "report"
    WORKS = "works"
    FREEZE = "freeze"
    RECOMPUTE = "recompute"
    COMPARE = "compare"
    UNITS = "units"
    POINTS = "points"
    SELECT = "select"
    SELECT_AGAIN = "select again"
    UPLOAD = "upload"
    """A file that another job reads. It has nothing to compute."""


class JobState(StrEnum):
    PENDING = "pending"
    DONE = "done"
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class JobRequest:
    """What a job is to compute. Accounts with the same access share the job."""

    kind: JobKind
    access: Access
    run_id: int | None = None
    other_run_id: int | None = None
    """An earlier run that it also reads."""
    upload_id: int | None = None
    filter: ResultFilter = ResultFilter()
    sort: str = BY_ROSTER
    reverse: bool = False
    text: str = ""
    """An upload's file name, or the checksum that a frozen file should have."""


@dataclass(frozen=True, slots=True)
class Job:
    id: int
    request: JobRequest
    state: JobState
    size: int
    """The number of people that it reads."""
    done: int | None
    """How many of them it has read. None until a worker starts it."""
    error: str | None
    ended_at: float | None

    @property
    def failure_number(self) -> int:
        """A number that differs for each failure of this job."""
        return round(1000 * (self.ended_at or 0))

    @property
    def kept_until(self) -> float:
        return (self.ended_at or 0) + KEPT_S


def state_of_run(connection: Connection, run_id: int, *, with_appeals: bool) -> int:
    """Return a number that changes with anything that a run's report shows.

    It counts decisions too. Otherwise one that was made and undone during a job would go unseen.
    """
    ours = members.c.run_id == run_id
    results = select(*members.c["result_id", "as_of"]).where(ours).order_by(members.c.position)
    about = decisions.c.researcher_id
    decided = select(func.count(), func.count(decisions.c.undone_at)).where(
        about.is_(None) | about.in_(select(members.c.researcher_id).where(ours))
    )
    queries: list[Any] = [results, decided]
    if (run := runs.by_id(connection, run_id)) and with_appeals:
        appealed = select(appeals.c.state, func.count()).where(appeals.c.roster_id == run.roster_id)
        queries.append(appealed.group_by(appeals.c.state).order_by(appeals.c.state))
    return hashed(run, [list(map(tuple, connection.execute(query).all())) for query in queries])


def add(
    connection: Connection,
    job_id: int,
    request: JobRequest,
    size: int,
    now: float,
    *,
    keep: Job | None,
) -> None:
    """Queue a job. Any other with the same request is out of date, and is dropped except `keep`."""
    subject = hashed(request)
    _drop(connection, (jobs.c.subject == subject) & (jobs.c.id != (keep.id if keep else None)))
    row = {"id": job_id, "subject": subject, "request": pack(request), "size": size}
    row |= {"run_id": request.run_id, "other_run_id": request.other_run_id}
    row |= {"has_upload": request.upload_id is not None or request.kind is JobKind.UPLOAD}
    upsert(connection, jobs, [row | {"state": JobState.PENDING.value}], replace=False)
    # Someone is waiting, so jobs go before the tasks of runs, and the smaller ones first.
    task = NewTask(job_id, Stage.JOB, None, urgency=len(str(size)))
    enqueue(connection, [task], run_id=0, priority=0, since=now)


def _first(connection: Connection, which: ColumnElement[bool], now: float) -> Job | None:
    is_kept = or_(jobs.c.ended_at.is_(None), jobs.c.ended_at >= now - KEPT_S)
    query = select(*jobs.c["id", "request", "state", "size", "done", "error", "ended_at"])
    query = query.where(which, is_kept).order_by(jobs.c.ended_at.desc())
    if (row := connection.execute(query).first()) is None:
        return None
    return Job(row.id, unpack(row.request, JobRequest), JobState(row.state), *row[3:])


def by_id(connection: Connection, job_id: int, now: float) -> Job | None:
    return _first(connection, jobs.c.id == job_id, now)


def by_request(
    connection: Connection, request: JobRequest, now: float, *states: JobState
) -> Job | None:
    """Return the last job with this request that is in one of the states."""
    in_state = jobs.c.state.in_([state.value for state in states])
    return _first(connection, (jobs.c.subject == hashed(request)) & in_state, now)


def any_pending(connection: Connection) -> bool:
    query = select(jobs.c.id).where(jobs.c.state == JobState.PENDING.value)
    return connection.scalar(query.limit(1)) is not None


def set_progress(connection: Connection, job_id: int, done: int) -> None:
    connection.execute(update(jobs).where(jobs.c.id == job_id).values(done=done))


def end(connection: Connection, job_id: int, now: float, error: str | None = None) -> None:
    """End a job and delete its task. Only the holder of the task's lease may call this."""
    state = JobState.DONE if error is None else JobState.FAILED
    ended = update(jobs).values(state=state.value, error=error, ended_at=now)
    connection.execute(delete(tasks).where(tasks.c.id == job_id))
    if error is not None:
        connection.execute(delete(job_outputs).where(job_outputs.c.job_id == job_id))
    connection.execute(ended.where(jobs.c.id == job_id))


def store_outputs(connection: Connection, job_id: int, outputs: Mapping[str, bytes]) -> None:
    rows = [{"job_id": job_id, "name": name, "data": data} for name, data in outputs.items()]
    upsert(connection, job_outputs, rows, replace=True)


def output(connection: Connection, job_id: int, name: str) -> bytes | None:
    which = job_outputs.c.job_id == job_id, job_outputs.c.name == name
    data: bytes | None = connection.scalar(select(job_outputs.c.data).where(*which))
    return data


def drop(connection: Connection, job_id: int) -> None:
    _drop(connection, jobs.c.id == job_id)


def drop_expired(connection: Connection, now: float) -> None:
    _drop(connection, jobs.c.ended_at < now - KEPT_S)


def drop_of_run(connection: Connection, run_id: int) -> None:
    _drop(connection, (jobs.c.run_id == run_id) | (jobs.c.other_run_id == run_id))


def drop_naming(connection: Connection, researcher_ids: Collection[int]) -> None:
    """Drop every job that may name these people. An uploaded file may name anyone."""
    if researcher_ids:
        theirs = select(members.c.run_id).where(among(members.c.researcher_id, researcher_ids))
        of_runs = jobs.c.run_id.in_(theirs), jobs.c.other_run_id.in_(theirs)
        _drop(connection, or_(*of_runs, jobs.c.has_upload))


def _drop(connection: Connection, which: ColumnElement[bool]) -> None:
    """The task goes first, so that a worker who is doing the job can store nothing more."""
    if ids := connection.scalars(select(jobs.c.id).where(which)).all():
        for column in (tasks.c.id, job_outputs.c.job_id, jobs.c.id):
            connection.execute(delete(column.table).where(among(column, ids)))
