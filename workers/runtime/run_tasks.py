"""Claim a batch of tasks and run its stage. The local pool and RQ workers both use this."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pkgutil import resolve_name

from sqlalchemy.exc import DBAPIError, OperationalError

from models.db.database import repeating
from models.queue import tasks
from models.queue.tasks import (
    MOST_ATTEMPTS,
    SET_ASIDE,
    Stage,
    Task,
    TaskOutcome,
    TaskState,
    next_batches,
)
from models.rosters import runs
from workers.batch import LeaseLost, TaskBatch
from workers.context import Context
from workers.jobs import attempt_job
from workers.pipeline.attribute import attribute
from workers.pipeline.author_lookup import locate
from workers.pipeline.match import match
from workers.pipeline.normalise import normalise
from workers.pipeline.plan import plan
from workers.pipeline.score import score

logger = logging.getLogger(__name__)


_EVALUATION_STAGES = {
    Stage.ATTRIBUTE: attribute,
    Stage.MATCH: match,
    Stage.PLAN: plan,
    Stage.LOCATE: locate,
    Stage.SCORE: score,
    Stage.NORMALISE: normalise,
}
_POLL_S = 0.05


def _function_for(stage: Stage) -> Callable[[TaskBatch], None]:
    """Page reading, discovery and analysis are imported late, since many runs need none."""
    if stage in _EVALUATION_STAGES:
        return _EVALUATION_STAGES[stage]
    if stage is Stage.EXTRACT:
        from workers.pipeline.extract import extract

        return extract
    if stage in {Stage.VISIT, Stage.PROPOSE}:
        from workers.discovery import propose, visit

        return {Stage.VISIT: visit.read_pages, Stage.PROPOSE: propose.propose_people}[stage]
    from workers.analysis import index, read_papers, summaries, topic_model

    return {
        Stage.COLLECT: read_papers.collect_papers,
        Stage.KEYPHRASES: read_papers.extract_keyphrases,
        Stage.TRAIN: topic_model.train_topic_model,
        Stage.PLACE: topic_model.assign_topics,
        Stage.PROFILE: summaries.profile_people,
        Stage.INDEX: index.build_index,
    }[stage]


def run_tasks(context: Context, ids: Sequence[int]) -> int:
    """Claim and do the free tasks among these, which belong to one run and one stage."""
    database = context.database
    with database.writing() as connection:
        claimed = tasks.claim(connection, tasks.exactly(ids), database.now())
        run = runs.by_id(connection, claimed[0].run_id) if claimed else None
    if run:
        with holding(context, claimed):
            _attempt(TaskBatch(context, run, claimed))
    elif claimed and claimed[0].stage is Stage.JOB and context.job_function:
        with holding(context, claimed):
            attempt_job(context, claimed[0], resolve_name(context.job_function))
    else:
        return 0
    return len(claimed)


@contextmanager
def holding(context: Context, claimed: Sequence[Task]) -> Iterator[None]:
    """Renew the tasks' leases while the block lasts, and hand them back if it is interrupted."""
    database = context.database

    def renew_leases() -> None:
        with suppress(DBAPIError), database.writing() as connection:
            tasks.renew(connection, claimed, database.now())

    try:
        with repeating(renew_leases):
            yield
    except (LeaseLost, OperationalError, KeyboardInterrupt) as error:
        with suppress(DBAPIError), database.writing() as connection:
            tasks.release(connection, claimed)
        if not isinstance(error, LeaseLost):
            raise


def _attempt(batch: TaskBatch) -> None:
    """Run the batch. After an error, split it until only the task that raises is set aside."""
    first = batch.tasks[0]
    if len(batch.tasks) == 1 and first.attempts > MOST_ATTEMPTS:
        _fail(batch, SET_ASIDE)
        return
    try:
        _function_for(first.stage)(batch)
    except (LeaseLost, OperationalError):
        raise
    except Exception as error:
        if len(batch.tasks) == 1:
            logger.exception("A %s task failed, and is set aside", first.stage)
            _fail(
                batch, TaskOutcome(TaskState.FAILED, f"an internal error ({type(error).__name__})")
            )
            return
        half = len(batch.tasks) // 2
        for some in (batch.tasks[:half], batch.tasks[half:]):
            _attempt(TaskBatch(batch.context, batch.run, some))


def _fail(batch: TaskBatch, outcome: TaskOutcome) -> None:
    database = batch.context.database
    with database.writing() as connection:
        held = tasks.still_held(connection, batch.tasks)
        tasks.end(connection, dict.fromkeys(held, outcome), database.now())


def work_once(context: Context, run_id: int | None = None) -> bool:
    """Do the most urgent batch of this run, or of any, and return whether there was one."""
    with context.database.reading() as connection:
        now, does_jobs = context.database.now(), bool(context.job_function)
        batches = next_batches(connection, now, 1, run_id, jobs=does_jobs)
    if batches:
        run_tasks(context, batches[0])
    return bool(batches)


def work(context: Context) -> None:
    """Work as a member of the local pool, which takes its batches straight from the database."""
    while True:
        if not work_once(context):
            time.sleep(_POLL_S)
