"""Match: give the listings of a list their works."""

from models.db.serialization import hashed
from models.papers.matching import match_lists
from models.queue.tasks import NewTask, Stage
from models.rosters.runs import Run
from workers.batch import TaskBatch


def order(run: Run, list_id: int, *, after_crawl: bool) -> NewTask:
    waits_for = list_id if after_crawl else None
    return NewTask(hashed(run.id, Stage.MATCH, list_id), Stage.MATCH, list_id, waits_for=waits_for)


def match(batch: TaskBatch) -> None:
    with batch.finishing() as connection:
        match_lists(connection, [task.read(int) for task in batch.tasks])
