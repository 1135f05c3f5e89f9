"""Run a batch of claimed tasks. The process pool and RQ both come through here."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module

from sqlalchemy.exc import DBAPIError, OperationalError

from models.db.database import Database
from models.queue import tasks
from models.queue.tasks import (
    HEARTBEAT_S,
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
from workers.pipeline.author_lookup import locate
from workers.pipeline.extract import extract
from workers.pipeline.match import match
from workers.pipeline.plan import plan
from workers.pipeline.score import score

logger = logging.getLogger(__name__)


def _on_first_use(module: str, name: str) -> Callable[[TaskBatch], None]:
    """Most runs need none of discovery's classifiers, and no content analysis."""
    return lambda batch: getattr(import_module(module), name)(batch)


STAGES: dict[Stage, Callable[[TaskBatch], None]] = {
    Stage.MATCH: match,
    Stage.PLAN: plan,
    Stage.LOCATE: locate,
    Stage.EXTRACT: extract,
    Stage.SCORE: score,
    Stage.VISIT: _on_first_use("workers.discovery.visit", "read_pages"),
    Stage.PROPOSE: _on_first_use("workers.discovery.propose", "propose_people"),
    Stage.COLLECT: _on_first_use("workers.analysis.read_papers", "collect_papers"),
    Stage.KEYPHRASES: _on_first_use("workers.analysis.read_papers", "extract_keyphrases"),
    Stage.TRAIN: _on_first_use("workers.analysis.topic_model", "train_topic_model"),
    Stage.PLACE: _on_first_use("workers.analysis.topic_model", "assign_topics"),
    Stage.PROFILE: _on_first_use("workers.analysis.summaries", "profile_people"),
    Stage.INDEX: _on_first_use("workers.analysis.index", "build_index"),
}


def run_tasks(context: Context, ids: Sequence[int]) -> int:
    """Claim those of these tasks, all of one run and stage, that are free, and do them."""
    database = context.database
    with database.writing() as connection:
        claimed = tasks.claim(connection, tasks.exactly(ids), database.now())
        run = runs.by_id(connection, claimed[0].run_id) if claimed else None
    if run is None:
        return 0
    try:
        with _heartbeat(database, claimed):
            _attempt(TaskBatch(context, run, claimed))
    except (LeaseLost, OperationalError, KeyboardInterrupt) as error:
        with suppress(DBAPIError), database.writing() as connection:
            tasks.release(connection, claimed)
        if not isinstance(error, LeaseLost):
            raise
    return len(claimed)


def _attempt(batch: TaskBatch) -> None:
    """A task that raises is set aside alone, and the rest of its batch goes on."""
    first = batch.tasks[0]
    if len(batch.tasks) == 1 and first.attempts > MOST_ATTEMPTS:
        _fail(batch, SET_ASIDE)
        return
    try:
        STAGES[first.stage](batch)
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


def _fail(batch: TaskBatch, ending: TaskOutcome) -> None:
    database = batch.context.database
    with database.writing() as connection:
        held = tasks.still_held(connection, batch.tasks)
        tasks.end(connection, dict.fromkeys(held, ending), database.now())


@contextmanager
def _heartbeat(database: Database, claimed: Sequence[Task]) -> Iterator[None]:
    over = threading.Event()

    def beat() -> None:
        while not over.wait(HEARTBEAT_S):
            with suppress(DBAPIError), database.writing() as connection:
                tasks.renew(connection, claimed, database.now())

    threading.Thread(target=beat, name="heartbeat", daemon=True).start()
    try:
        yield
    finally:
        over.set()


_POLL_S = 0.05


def work_once(context: Context) -> bool:
    """Do the most urgent batch, and say whether there was one."""
    with context.database.reading() as connection:
        batches = next_batches(connection, context.database.now(), 1)
    if batches:
        run_tasks(context, batches[0])
    return bool(batches)


def work(context: Context) -> None:
    while True:
        if not work_once(context):
            time.sleep(_POLL_S)
