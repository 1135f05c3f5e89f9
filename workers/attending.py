"""Do all of a cluster's duties in the background of one process, such as the web server."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from models.queue import tasks
from models.rosters import runs
from models.rosters.runs import RunState
from workers.context import Context
from workers.keeper import keep_runs
from workers.pruning import Pruner
from workers.scheduling import fire_due
from workers.supervisor import Role, Supervisor, pool_size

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
        keep_runs(context)
        with context.database.reading() as connection:
            to_crawl = tasks.any_for_crawlers(connection)
            busy = bool(runs.find(connection, runs.in_state(RunState.RUNNING), limit=1))
        if busy:
            self._busy_at, self._crawlers = now, self._crawlers or int(to_crawl)
            self._children = self._children or self.shift.enter_context(Supervisor(context))
            # One core is left for the pages.
            self._children.keep(Role.POOL, pool_size(spare_cores=1))
            self._children.keep(Role.CRAWLER, self._crawlers)
        elif now - self._busy_at > _LINGER_S:
            self.shift.close()
            self._children, self._crawlers = None, 0
        self._pruner.prune_if_due()
        return busy
