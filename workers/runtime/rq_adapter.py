"""The only module that uses RQ and Redis.

A job is a batch of task ids. Redis holds nothing else, so it can be emptied at any time.
"""

import logging
import threading
import time
from contextlib import suppress
from typing import Any, NamedTuple

from redis import Redis
from redis.exceptions import RedisError
from rq import Queue, SimpleWorker, Worker
from rq.job import Job
from rq.serializers import JSONSerializer
from sqlalchemy.exc import OperationalError

from byline.errors import BylineError
from models.db.schema import cause
from models.db.serialization import hashed
from models.queue import tasks
from workers.context import Context
from workers.runtime.run_tasks import run_tasks

JOB = "workers.runtime.rq_adapter.run_job"

_SHORTEST_QUEUE, _BATCHES_FOR_A_PROCESS = 6, 3
"""The queue keeps the workers busy, but is short, so that an urgent batch waits behind few."""
_SHORTEST_FILL_S, _LONGEST_FILL_S, _SHARE_OF_BUSY_TIME = 0.4, 2.0, 0.05
_IDLE_AFTER_S = 10.0
logger = logging.getLogger(__name__)
_contexts: list[Context] = []


def open_queue(context: Context) -> Queue:
    """The queue is named after the database, so that two installations can share one Redis."""
    try:
        redis = Redis.from_url(
            context.settings.redis_url or "", socket_connect_timeout=5, socket_timeout=60
        )
    except ValueError:
        raise BylineError("BYLINE_REDIS_URL must look like redis://host:6379/0.") from None
    name = f"byline-{hashed(context.database.url.database):x}"
    return Queue(name, connection=redis, serializer=JSONSerializer)


class QueueStatus(NamedTuple):
    batches: int
    workers: int


def queue_status(context: Context) -> QueueStatus:
    """Count the queued batches and the workers. Raises `BylineError` if Redis does not answer."""
    queue = open_queue(context)
    try:
        with queue.connection:
            return QueueStatus(queue.count, Worker.count(queue=queue))
    except RedisError as error:
        raise BylineError(f"Cannot reach Redis at BYLINE_REDIS_URL: {error}") from None


def redis_answers(context: Context) -> bool:
    with suppress(RedisError), open_queue(context).connection as redis:
        return bool(redis.ping())
    return False


class Dispatcher:
    """Puts batches on the queue. Several can run at once, since a task is claimed only once."""

    def __init__(self, context: Context, processes: int = 0) -> None:
        self._length = max(_SHORTEST_QUEUE, _BATCHES_FOR_A_PROCESS * processes)
        self._database = context.database
        self._queue = open_queue(context)
        self._sent_at = self._busy_since = self._resting_until = float("-inf")

    def dispatch(self) -> bool:
        """Fill the queue, and return whether the workers are known to have work."""
        # The workers log an outage, and a batch that was lost is offered again.
        with suppress(RedisError):
            return time.monotonic() < self._resting_until or self._fill_queue()
        return False

    def _fill_queue(self) -> bool:
        queued = self._queue.count
        if queued > self._length // 2:
            return True
        room = self._length - queued
        with self._database.reading() as connection:
            batches = tasks.next_batches(connection, self._database.now(), room)
        if not batches:
            return queued > 0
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
        self._queue.enqueue_many(jobs)
        now = time.monotonic()
        if now - self._sent_at > _IDLE_AFTER_S:
            self._busy_since = now
        self._sent_at = now
        if len(batches) < room:
            # While tasks trickle in, let the next batch fill: a job costs as much as several pages.
            # A long run loses little by waiting longer.
            wait = (now - self._busy_since) * _SHARE_OF_BUSY_TIME
            self._resting_until = now + min(max(wait, _SHORTEST_FILL_S), _LONGEST_FILL_S)
        return True


def run_job(ids: list[int]) -> None:
    try:
        run_tasks(_contexts[-1], [int(number) for number in ids])
    except OperationalError as error:
        logger.warning("The database is out of reach (%s); the batch stays pending", cause(error))


class _BatchJob(Job):
    """Runs only `run_job`. RQ itself would call any function that a job in Redis names."""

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
    """Run jobs until `stopping` is set. RQ swallows the KeyboardInterrupt that would stop it."""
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
