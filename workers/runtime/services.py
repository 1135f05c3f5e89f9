"""The long-running processes of a cluster: workers, crawlers and the scheduler."""

import logging
import signal
import threading
from collections.abc import Callable, Sequence

from redis.exceptions import RedisError
from sqlalchemy.exc import DBAPIError

from models.db.schema import cause
from workers.context import Context
from workers.pipeline.phases import advance_runs
from workers.runtime.loop import attending
from workers.runtime.pruning import Pruner
from workers.runtime.rq_adapter import Dispatcher
from workers.runtime.schedules import fire_due
from workers.runtime.supervisor import ProcessRole, Supervisor

logger = logging.getLogger(__name__)

_TICK_S = 0.2


def serve_worker(context: Context, processes: int) -> None:
    """RQ workers if Redis is set, else a pool. This process feeds the queue and moves runs on."""
    on_redis = bool(context.settings.redis_url)
    with Supervisor(context) as children:
        duties: list[Callable[[], object]] = [
            lambda: children.keep(ProcessRole.WORKER if on_redis else ProcessRole.POOL, processes),
            lambda: advance_runs(context),
        ]
        repeat([*duties, Dispatcher(context).dispatch] if on_redis else duties)


def serve_crawler(context: Context) -> None:
    with Supervisor(context) as children:
        repeat([lambda: children.keep(ProcessRole.CRAWLER, 1)])


def serve_scheduler(context: Context) -> None:
    """With an embedded database it does the recrawls too, since no cluster is there to."""
    if context.database.embedded:
        with attending(context):
            repeat([])
    else:
        prune = Pruner(context).prune_if_due
        repeat([lambda: fire_due(context), lambda: advance_runs(context), prune], every=1.0)


def repeat(duties: Sequence[Callable[[], object]], every: float = _TICK_S) -> None:
    """Until SIGTERM or Ctrl-C, and through any outage of the database or Redis."""
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    logger.info("Started")
    while not stop.is_set():
        for duty in duties:
            try:
                duty()
            except DBAPIError as error:
                logger.warning("The database is out of reach (%s); trying again", cause(error))
                stop.wait(1)
            except RedisError as error:
                logger.warning("Redis is out of reach (%s); trying again", type(error).__name__)
                stop.wait(1)
        stop.wait(every)
    logger.info("Stopping")
