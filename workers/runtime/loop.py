"""See a run through to its end, with whatever processes that takes on this machine."""

import logging
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import IO

from redis.exceptions import RedisError
from sqlalchemy.exc import DBAPIError, OperationalError

from byline.errors import BylineError
from models.db.schema import cause
from models.queue import progress, tasks
from models.queue.progress import Progress
from models.rosters import runs
from models.rosters.runs import Run, RunState
from workers.context import Context
from workers.pipeline.run_lifecycle import advance_run, advance_runs
from workers.runtime.maintenance import Pruner, fire_due, prune
from workers.runtime.rq_adapter import Dispatcher
from workers.runtime.supervisor import ProcessRole, Supervisor, pool_size

_TICK_S = 0.05
_COUNT_EVERY_S = 0.25
_OUTAGE_S = 120.0
_MEMBERS_A_PROCESS = 25
"""A process takes half a second to start, which a small roster does not win back."""
_LARGEST_LOG = 5_000_000

Watcher = Callable[[Run, Progress], None]


def follow(
    context: Context, run: Run, size: int, watch: Watcher, warn: Callable[[str], None]
) -> Run:
    """Returns when the run is no longer running. A crawler starts once there is work for one."""
    with _open_log(context) as log, Supervisor(context, log) as children:
        feed = _queue_feeder(context, warn) if context.settings.redis_url else None
        pool = 0 if feed else min(pool_size(), 1 + size // _MEMBERS_A_PROCESS)
        counted, reached_at, crawlers = Progress(run.started_at), time.monotonic(), 0
        while run.state is RunState.RUNNING:
            children.keep(ProcessRole.POOL, pool)
            try:
                advance_run(context, run)
                if feed:
                    feed()
                with context.database.reading() as connection:
                    crawlers = crawlers or int(tasks.any_for_crawlers(connection))
                    run, now = runs.by_id(connection, run.id) or run, context.database.now()
                    if run.finished_at:
                        counted = progress.stored(connection, run.id) or counted
                    elif now - counted.at > max(_COUNT_EVERY_S, 10 * counted.cost):
                        counted = progress.count(connection, run, now, counted)
                reached_at = time.monotonic()
            except OperationalError:
                if context.database.embedded or time.monotonic() - reached_at > _OUTAGE_S:
                    raise
            children.keep(ProcessRole.CRAWLER, crawlers)
            watch(run, counted)
            if run.state is RunState.RUNNING:
                time.sleep(_TICK_S)
    # On a laptop no scheduler runs to do this.
    prune(context)
    return run


def _open_log(context: Context) -> IO[bytes]:
    home = context.settings.home.expanduser()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = home / "byline.log"
    with suppress(OSError):
        if path.stat().st_size > _LARGEST_LOG:
            path.replace(path.with_suffix(".log.1"))
    path.touch(mode=0o600)
    return path.open("ab")


def _queue_feeder(context: Context, warn: Callable[[str], None]) -> Callable[[], None]:
    from redis.exceptions import RedisError
    from rq import Worker

    from workers.runtime.rq_adapter import Dispatcher

    dispatcher = Dispatcher(context)
    try:
        if not Worker.count(queue=dispatcher.queue):
            warn("No worker is running yet. Start `byline worker` with the same settings.")
    except RedisError as error:
        raise BylineError(f"Cannot reach Redis at BYLINE_REDIS_URL: {error}") from None

    def feed() -> None:
        with suppress(RedisError):
            dispatcher.dispatch()

    return feed


logger = logging.getLogger(__name__)

_BUSY_TICK_S, _IDLE_TICK_S, _AFTER_ERROR_S = 0.05, 0.3, 5.0
_LINGER_S = 60.0


@contextmanager
def attending(context: Context) -> Iterator[None]:
    """Runs that were left unfinished carry on, since all of their state is in the database."""
    stop = threading.Event()
    thread = threading.Thread(target=_attend, args=(context, stop), name="attendant")
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def _attend(context: Context, stop: threading.Event) -> None:
    attendant = _Attendant(context)
    with attendant.shift:
        while not stop.is_set():
            try:
                pause = _BUSY_TICK_S if attendant.look_in() else _IDLE_TICK_S
            except Exception:
                logger.exception("The background work met an error; trying again")
                pause = _AFTER_ERROR_S
            stop.wait(pause)


class _Attendant:
    """Child processes run only while there is work, so an idle laptop stays idle."""

    def __init__(self, context: Context) -> None:
        self.shift = ExitStack()
        self._context = context
        self._children: Supervisor | None = None
        self._crawlers = 0
        self._busy_at = float("-inf")
        self._pruner = Pruner(context)

    def look_in(self) -> bool:
        """Says whether a run is under way."""
        context, now = self._context, time.monotonic()
        fire_due(context)
        advance_runs(context)
        with context.database.reading() as connection:
            to_crawl = tasks.any_for_crawlers(connection)
            busy = bool(runs.find(connection, runs.in_state(RunState.RUNNING), limit=1))
        if busy:
            self._busy_at, self._crawlers = now, self._crawlers or int(to_crawl)
            self._children = self._children or self.shift.enter_context(Supervisor(context))
            # One core is left for the pages.
            self._children.keep(ProcessRole.POOL, pool_size(spare_cores=1))
            self._children.keep(ProcessRole.CRAWLER, self._crawlers)
        elif now - self._busy_at > _LINGER_S:
            self.shift.close()
            self._children, self._crawlers = None, 0
        self._pruner.prune_if_due()
        return busy


_SERVICE_TICK_S = 0.2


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


def repeat(duties: Sequence[Callable[[], object]], every: float = _SERVICE_TICK_S) -> None:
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
