"""Supply a crawler process's spiders with tasks from the database, and keep their leases alive."""

import asyncio
import logging
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from byline.sources.apis.openalex_limits import PEOPLE_IN_A_BATCH
from crawler.scheduling.host_throttle import HostThrottle, Pace
from crawler.scheduling.task_store import Finished, SyncRequest, SyncResult, TaskStore
from models.db.database import Database
from models.db.schema import cause
from models.queue.hosts import host_of
from models.queue.tasks import MOST_ATTEMPTS, SET_ASIDE, Task
from models.settings import Settings

logger = logging.getLogger(__name__)

T = TypeVar("T")
Inbox = asyncio.Queue[list[Task] | None]
"""A spider's new tasks, and None when the feeder closes."""

_MOST_CLAIMED = 1000
_WORK_AHEAD_S = 3.0
_SMALLEST_QUOTA, _LARGEST_QUOTA = 2, 32
_BATCHES_HELD = 4
"""One batch's pages are read one after another, so several are needed to keep the pace."""
_SHORTEST_ROUND_S, _LONGEST_ROUND_S = 0.05, 0.25
_LAST_REPLIES_S = 2.0


class TaskFeeder:
    """All spiders of a process share one. With `only`, it serves one spider until it is done."""

    def __init__(self, settings: Settings, database: Database, only: str | None = None) -> None:
        self.settings = settings
        self.database = database
        self.inboxes: dict[str, Inbox] = defaultdict(Inbox)
        self.start_spider: Callable[[str], object] = lambda _spider: None
        """Called when the first task for a spider arrives."""
        self._only = only
        self._asked_in_bulk = host_of(settings.origin("openalex"))
        self._store = TaskStore(database, only)
        self._thread = ThreadPoolExecutor(1, "database")
        self._wake = asyncio.Event()
        self.throttle = HostThrottle(database.now, self._wake.set)
        self._claimed: dict[int, Task] = {}
        self._at_host: dict[int, str] = {}
        self._load: Counter[str] = Counter()
        self._finished: list[Finished] = []
        self._receiving: set[int] = set()
        """The tasks whose last request has been sent, and whose result has not yet come."""
        self._closing = False

    def submit_result(self, item: Finished) -> None:
        self._finished.append(item)
        self._receiving.discard(item.task.id)
        self._set_host(item.task.id, None)
        self._wake.set()

    async def wait_for_host(self, host: str, pace: Pace, task: Task | None) -> None:
        """Wait until a request may be sent, and note that its task then expects a reply."""
        ids = {task.id} if task else set()
        self._receiving -= ids
        await self.throttle.acquire(host, pace)
        self._receiving |= ids

    def try_move(self, task: Task, host: str) -> bool:
        """Record that a redirect took the task to this host. Returns False if its queue is long.

        Otherwise the tasks that wait for one slow publisher would fill the DOI resolver's quota.
        """
        if self._at_host.get(task.id, host) != host:
            if self._load[host] >= 2 * self._quota(host) and host != task.host:
                return False
            self._set_host(task.id, host)
        return True

    async def run_query(self, query: Callable[[Connection], T], *, write: bool = False) -> T:
        """Run a query off the event loop."""

        def answer() -> T:
            with self.database.writing() if write else self.database.reading() as connection:
                return query(connection)

        return await asyncio.get_running_loop().run_in_executor(self._thread, answer)

    def close(self) -> None:
        self._closing = True
        self._wake.set()

    async def run(self) -> None:
        pause = _SHORTEST_ROUND_S
        try:
            while not self._closing:
                started = time.monotonic()
                busy = await self._sync()
                # However long a round takes, the database gets three times as long for others.
                rest = min(max(_SHORTEST_ROUND_S, 3 * (time.monotonic() - started)), 1.0)
                pause = _SHORTEST_ROUND_S if busy else min(pause * 1.5, _LONGEST_ROUND_S)
                self._wake.clear()
                await asyncio.sleep(rest)
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._wake.wait(), max(0.001, pause - rest))
        finally:
            await self._shut_down()

    async def _shut_down(self) -> None:
        """Wait a little for the replies under way, store them, and release the other tasks."""
        self.throttle.close()
        until = time.monotonic() + _LAST_REPLIES_S
        # A reply frees its host before it has passed through Scrapy to the spider.
        while (self.throttle.busy or self._receiving) and time.monotonic() < until:
            await asyncio.sleep(_SHORTEST_ROUND_S)
        finished = list(self._finished)
        ended = {item.task.id for item in finished}
        untried = [task for task in self._claimed.values() if task.id not in ended]
        with suppress(DBAPIError):
            await asyncio.get_running_loop().run_in_executor(
                self._thread, self._store.close, finished, untried, self.throttle.held()
            )
        for inbox in self.inboxes.values():
            inbox.put_nowait(None)

    async def _sync(self) -> bool:
        """Exchange results for new tasks once. Returns whether there was anything to exchange."""
        loop, request = asyncio.get_running_loop(), self._next_request()
        try:
            result = await loop.run_in_executor(self._thread, self._store.sync, request)
            self._apply(request, result)
            if self._only and not self._claimed:
                self._closing |= not await loop.run_in_executor(self._thread, self._store.has_work)
        except DBAPIError as error:
            logger.warning("The database is out of reach (%s); trying again", cause(error))
            await asyncio.sleep(1)
            return False
        return bool(request.finished or result.claimed or request.wanted)

    def _next_request(self) -> SyncRequest:
        given_up = self.throttle.give_up_hosts()
        return SyncRequest(
            finished=list(self._finished),
            given_up=given_up,
            held=self.throttle.held(),
            claimed=list(self._claimed.values()),
            wanted=frozenset(self.throttle.wanted()),
            room=_MOST_CLAIMED - len(self._at_host),
            free_slots=self._free_slots,
        )

    def _apply(self, request: SyncRequest, result: SyncResult) -> None:
        del self._finished[: len(request.finished)]
        for item in request.finished:
            if self._claimed.get(item.task.id) is item.task:
                del self._claimed[item.task.id]
        self.throttle.lost(result.lost)
        self.throttle.granted(result.granted, result.at)
        by_spider = defaultdict(list)
        for task in result.claimed:
            self._claimed[task.id] = task
            if task.attempts > MOST_ATTEMPTS:
                self._finished.append(Finished(task, None, SET_ASIDE))
            else:
                self._set_host(task.id, task.host)
                by_spider[task.spider or ""].append(task)
        for spider, claimed in by_spider.items():
            if spider not in self.inboxes:
                self.start_spider(spider)
            self.inboxes[spider].put_nowait(claimed)

    def _set_host(self, task_id: int, host: str | None) -> None:
        if former := self._at_host.pop(task_id, None):
            self._load[former] -= 1
        if host:
            self._at_host[task_id] = host
            self._load[host] += 1

    def _quota(self, host: str) -> int:
        """Return how many tasks to hold for a host: few, so that urgent ones do not wait long."""
        if host == self._asked_in_bulk:
            return _BATCHES_HELD * PEOPLE_IN_A_BATCH
        gap = self.throttle.gap(host)
        ahead = _WORK_AHEAD_S / max(1.0 if gap is None else gap, 0.001)
        return int(min(max(ahead, _SMALLEST_QUOTA), _LARGEST_QUOTA))

    def _free_slots(self, host: str) -> int:
        quota, load = self._quota(host), self._load[host]
        return quota - load if load <= quota // 2 and self.throttle.may_claim(host) else 0
