"""See a run through to its end, with whatever processes that takes on this machine."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO

from sqlalchemy.exc import OperationalError

from byline.errors import BylineError
from models.queue import progress, tasks
from models.queue.progress import Progress
from models.rosters import runs
from models.rosters.runs import Run, RunState
from workers.context import Context
from workers.keeper import keep
from workers.pruning import prune
from workers.supervisor import Role, Supervisor, pool_size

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
            children.keep(Role.POOL, pool)
            try:
                keep(context, run)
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
            children.keep(Role.CRAWLER, crawlers)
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

    from workers.dispatching import Dispatcher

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
