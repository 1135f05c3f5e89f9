"""An RQ worker that runs batches in its own process, with imports and connections kept warm."""

import logging
import threading
from typing import Any

from redis.exceptions import RedisError
from rq import SimpleWorker
from rq.job import Job
from rq.serializers import JSONSerializer
from sqlalchemy.exc import OperationalError

from models.db.schema import cause
from workers.context import Context
from workers.dispatching import JOB, open_queue
from workers.running import run_tasks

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
