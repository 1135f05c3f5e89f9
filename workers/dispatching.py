"""Put batches of task ids on the Redis queue. Redis holds nothing else, and can be emptied."""

import time

from redis import Redis
from rq import Queue
from rq.serializers import JSONSerializer

from byline.errors import BylineError
from models.db.serialization import hashed
from models.queue import backlog
from models.queue.tasks import Stage
from workers.context import Context

JOB = "workers.jobs.run_job"

_QUEUE_LENGTH = 4
"""Short, so that an urgent batch waits behind few others."""
_FILL_S = 0.5


def open_queue(context: Context) -> Queue:
    """Named for the database, so that two installations can share one Redis."""
    try:
        redis = Redis.from_url(
            context.settings.redis_url or "", socket_connect_timeout=5, socket_timeout=60
        )
    except ValueError:
        raise BylineError("BYLINE_REDIS_URL must look like redis://host:6379/0.") from None
    name = f"byline-{hashed(context.database.url.database):x}"
    return Queue(name, connection=redis, serializer=JSONSerializer)


class Dispatcher:
    """Any number can run at once: a job only names tasks, and whoever claims them does them."""

    def __init__(self, context: Context) -> None:
        self._database = context.database
        self.queue = open_queue(context)
        self._sent_at = 0.0

    def dispatch(self) -> bool:
        room = _QUEUE_LENGTH - self.queue.count
        if room <= 0:
            return False
        with self._database.reading() as connection:
            batches = backlog.next_batches(connection, self._database.now(), room)
        # While tasks trickle in, let a batch fill: a job costs as much as several pages.
        fullest = max(map(len, batches), default=0)
        early = time.monotonic() - self._sent_at < _FILL_S
        if not batches or (
            early and len(batches) == 1 and fullest < backlog.BATCH_SIZES[Stage.EXTRACT]
        ):
            return False
        with self._database.writing() as connection:
            every = (number for batch in batches for number in batch)
            ours = backlog.mark_offered(connection, every, self._database.now())
        jobs = [
            Queue.prepare_data(
                JOB, (ids,), timeout=-1, result_ttl=0, failure_ttl=600, description="batch"
            )
            for batch in batches
            if (ids := [number for number in batch if number in ours])
        ]
        self.queue.enqueue_many(jobs)
        self._sent_at = time.monotonic()
        return True
