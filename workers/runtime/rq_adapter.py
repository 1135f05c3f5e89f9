"""Put batches of task ids on the Redis queue. Redis holds nothing else, and can be emptied."""

import logging
import threading
import time
from typing import Any

from redis import Redis
from redis.exceptions import RedisError
from rq import Queue, SimpleWorker
from rq.job import Job
from rq.serializers import JSONSerializer
from sqlalchemy.exc import OperationalError

from byline.errors import BylineError
from models.db.schema import cause
from models.db.serialization import hashed
from models.queue import tasks
from models.queue.tasks import Stage
from workers.context import Context
from workers.runtime.run_tasks import run_tasks

JOB = "workers.runtime.rq_adapter.run_job"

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
            batches = tasks.next_batches(connection, self._database.now(), room)
        # While tasks trickle in, let a batch fill: a job costs as much as several pages.
        fullest = max(map(len, batches), default=0)
        early = time.monotonic() - self._sent_at < _FILL_S
        if not batches or (
            early and len(batches) == 1 and fullest < tasks.BATCH_SIZES[Stage.EXTRACT]
        ):
            return False
        with self._database.writing() as connection:
            every = (number for batch in batches for number in batch)
            ours = tasks.mark_offered(connection, every, self._database.now())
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


logger = logging.getLogger(__name__)

_contexts: list[Context] = []


def run_job(ids: list[int]) -> None:
    try:
        run_tasks(_contexts[-1], [int(number) for number in ids])
    except OperationalError as error:
        logger.warning("The database is out of reach (%s); the batch stays pending", cause(error))


class _BatchJob(Job):
    """RQ would import and call whatever function a job in Redis names."""

    @property
    def func(self) -> Any:
        if self.func_name != JOB:
            raise ValueError("Not one of Byline's jobs")
        return run_job


class _Worker(SimpleWorker):
    stopping: threading.Event

    def subscribe(self) -> None:
        """RQ's channel for remote commands is not used, and its thread can stall an exit."""

    def dequeue_job_and_maintain_ttl(self, *arguments: Any, **options: Any) -> Any:
        try:
            if not self.stopping.is_set():
                return super().dequeue_job_and_maintain_ttl(*arguments, **options)
        except KeyboardInterrupt:
            pass
        return None

    def _install_signal_handlers(self) -> None:
        """The process's own handler stops it, and hands the batch back."""


def work(context: Context, stopping: threading.Event) -> None:
    """RQ swallows the KeyboardInterrupt that stops the process, so `stopping` tells of it."""
    _contexts.append(context)
    queue = open_queue(context)
    while not stopping.is_set():
        try:
            worker = _Worker(
                [queue],
                connection=queue.connection,
                serializer=JSONSerializer,
                job_class=_BatchJob,
                worker_ttl=35,
            )
            worker.stopping = stopping
            worker.max_connection_wait_time = 2.0
            worker.work(logging_level="WARNING")
        except RedisError as error:
            logger.warning("Redis is out of reach (%s); trying again", type(error).__name__)
        stopping.wait(1)
