"""A member of the local process pool: it takes its batches straight from the database."""

import time

from models.queue.backlog import next_batches
from workers.context import Context
from workers.runtime.run_tasks import run_tasks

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
