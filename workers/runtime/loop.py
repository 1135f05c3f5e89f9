"""See a run through to its end, with whatever processes that takes on this machine."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO

from sqlalchemy.exc import OperationalError

from byline.errors import BylineError
from models.queue import progress, tasks
from models.queue.progress import Progress
from models.rosters import runs
from models.rosters.runs import Run, RunState
from workers.context import Context
from workers.pipeline.phases import advance_run, advance_runs
from workers.runtime.pruning import Pruner, prune
from workers.runtime.schedules import fire_due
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
