"""The tasks of one run and one stage that a worker does together."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from sqlalchemy import Connection

from models.papers import works
from models.queue import tasks
from models.queue.tasks import Task, TaskOutcome
from models.rosters.runs import Run
from workers.context import Context


class LeaseLost(Exception):
    """Another process has taken over some of the batch, or its run was cancelled."""


@dataclass(frozen=True, slots=True)
class TaskBatch:
    context: Context
    run: Run
    tasks: Sequence[Task]

    @contextmanager
    def finishing(
        self, *, changes_works: bool = True, lock: str | None = None
    ) -> Iterator[Connection]:
        """Open the one transaction in which a stage writes its results and its tasks end."""
        database = self.context.database
        with works.changing(database) if changes_works else database.writing(lock) as connection:
            held = tasks.still_held(connection, self.tasks)
            if len(held) < len(self.tasks):
                raise LeaseLost
            yield connection
            tasks.end(connection, dict.fromkeys(held, TaskOutcome()), database.now())
