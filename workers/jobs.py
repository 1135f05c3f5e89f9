"""Do a job under its lease, and store its progress and outputs.

What a job computes is mostly files and pages, which belong to a higher layer. So the function that
computes them is handed in: see `Context.job_function`.
"""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import IO

from sqlalchemy import Connection
from sqlalchemy.exc import OperationalError

from byline.errors import BylineError
from byline.results.report import Report
from models.db.serialization import pack
from models.queue import jobs, tasks
from models.queue.jobs import Job
from models.queue.tasks import MOST_ATTEMPTS, Task
from workers.batch import LeaseLost
from workers.context import Context

logger = logging.getLogger(__name__)

_BYTES_AT_ONCE = 2**20
_PROGRESS_EVERY_S = 1.0
_CRASHED = "Its process ended three times before it was done. The machine may lack memory."
_UNEXPECTED = "Byline met an error that it did not expect. The worker's log has more."


class RunningJob:
    """A job whose task this process holds. Once the job is dropped, writes raise `LeaseLost`."""

    def __init__(self, context: Context, job: Job, task: Task) -> None:
        self.context = replace(context, access=job.request.access)
        self.id, self.request, self.size = job.id, job.request, job.size
        self._task, self._done = task, 0.0
        self._reported, self._reported_at = 0, time.monotonic()

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self.context.database.writing() as connection:
            if not tasks.still_held(connection, [self._task]):
                raise LeaseLost
            yield connection

    def advance(self, people: float = 1) -> None:
        """Count people as done. Work in several passes counts a part of a person in each."""
        self._done += people
        done = min(self.size, round(self._done))
        is_due = done == self.size or time.monotonic() - self._reported_at > _PROGRESS_EVERY_S
        if is_due and done != self._reported:
            self._reported, self._reported_at = done, time.monotonic()
            with self.writing() as connection:
                jobs.set_progress(connection, self.id, done)

    def watching(self, report: Report, part: float = 1) -> Report:
        """Return the same report, but advance by this part of a person for each who is read."""
        return report.observed_by(lambda _: self.advance(part))

    def store(self, outputs: Iterable[tuple[str, bytes]]) -> None:
        """Store outputs by name. Each transaction is short, so that others need not wait."""
        some: dict[str, bytes] = {}
        size = 0
        for name, data in outputs:
            some[name] = data
            if (size := size + len(data)) >= _BYTES_AT_ONCE:
                self._store(some)
                some, size = {}, 0
        self._store(some)

    def _store(self, outputs: dict[str, bytes]) -> None:
        with self.writing() as connection:
            jobs.store_outputs(connection, self.id, outputs)

    def store_file(self, file: IO[bytes], name: str = "file") -> None:
        """Store a file in pieces, each named by its offset, and then its size under its name."""
        size = 0
        for piece in iter(partial(file.read, _BYTES_AT_ONCE), b""):
            self._store({f"{name} {size}": piece})
            size += len(piece)
        self._store({name: pack(size)})


JobFunction = Callable[[RunningJob], None]


def do_job(context: Context, task: Task, function: JobFunction) -> None:
    """Do a claimed job to its end. Errors are raised, and leave the job pending."""
    database = context.database
    with database.writing() as connection:
        if (job := jobs.by_id(connection, task.id, database.now())) is None:
            # A backup holds the tasks, but not their jobs.
            jobs.end(connection, task.id, database.now())
            return
        jobs.set_progress(connection, job.id, 0)
    function(running := RunningJob(context, job, task))
    with running.writing() as connection:
        jobs.end(connection, job.id, database.now())


def attempt_job(context: Context, task: Task, function: JobFunction) -> None:
    """Do a job in the background, where an error is stored for the page to show."""
    error = _CRASHED
    try:
        if task.attempts <= MOST_ATTEMPTS:
            do_job(context, task, function)
            return
    except (LeaseLost, OperationalError):
        raise
    except BylineError as refusal:
        error = str(refusal)
    except OSError as fault:
        error = f"The worker could not write its files: {fault.strerror or fault}."
    except Exception:
        logger.exception("A job failed")
        error = _UNEXPECTED
    with context.database.writing() as connection:
        if tasks.still_held(connection, [task]):
            jobs.end(connection, task.id, context.database.now(), error)
