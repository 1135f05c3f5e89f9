"""Keep a crawler process supplied with tasks, and its leases alive."""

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

from crawler.scheduling.host_throttle import HostThrottle
from crawler.scheduling.task_store import Finished, SyncRequest, SyncResult, TaskStore
from models.db.database import Database
from models.db.schema import cause
from models.queue.tasks import MOST_ATTEMPTS, SET_ASIDE, Task
from models.settings import Settings

logger = logging.getLogger(__name__)

T = TypeVar("T")
Inbox = asyncio.Queue[list[Task] | None]
"""A spider's new tasks, and None when the desk closes."""

_MOST_IN_HAND = 1000
_WORK_AHEAD_S = 3.0
_FEWEST_A_HOST, _MOST_A_HOST = 2, 32
_SHORTEST_ROUND_S, _LONGEST_ROUND_S = 0.05, 0.25
_LAST_REPLIES_S = 2.0


class TaskFeeder:
    """Shared by a process's spiders. With `only`, it serves that spider until no task is left."""

    def __init__(self, settings: Settings, database: Database, only: str | None = None) -> None:
        self.settings = settings
        self.database = database
        self.inboxes: dict[str, Inbox] = defaultdict(Inbox)
        self.summon: Callable[[str], object] = lambda _spider: None
        """Called when the first task for a spider arrives."""
        self._only = only
        self._ledger = TaskStore(database, only)
        self._thread = ThreadPoolExecutor(1, "ledger")
        self._wake = asyncio.Event()
        self.gate = HostThrottle(database.now, self._wake.set)
        self._in_hand: dict[int, Task] = {}
        self._at_host: dict[int, str] = {}
        self._load: Counter[str] = Counter()
        self._finished: list[Finished] = []
        self._closing = False

    def hand_in(self, item: Finished) -> None:
        self._finished.append(item)
        self._place(item.task.id, None)
        self._wake.set()

    def moves_to(self, task: Task, host: str) -> bool:
        """Note that a redirect took the task to this host, unless the queue there is long.

        Else the tasks that wait for one slow publisher would use up the DOI resolver's share.
        """
        if self._at_host.get(task.id, host) != host:
            if self._load[host] >= 2 * self._share(host) and host != task.host:
                return False
            self._place(task.id, host)
        return True

    async def ask(self, question: Callable[[Connection], T], *, write: bool = False) -> T:
        """Run a query off the event loop."""

        def answer() -> T:
            with self.database.writing() if write else self.database.reading() as connection:
                return question(connection)

        return await asyncio.get_running_loop().run_in_executor(self._thread, answer)

    def close(self) -> None:
        self._closing = True
        self._wake.set()

    async def run(self) -> None:
        pause = _SHORTEST_ROUND_S
        try:
            while not self._closing:
                started = time.monotonic()
                busy = await self._round()
                # However long a round takes, the database gets three times as long for others.
                rest = min(max(_SHORTEST_ROUND_S, 3 * (time.monotonic() - started)), 1.0)
                pause = _SHORTEST_ROUND_S if busy else min(pause * 1.5, _LONGEST_ROUND_S)
                self._wake.clear()
                await asyncio.sleep(rest)
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._wake.wait(), max(0.001, pause - rest))
        finally:
            await self._wind_up()

    async def _wind_up(self) -> None:
        """Wait a little for the replies under way, store them, and hand back the other tasks."""
        self.gate.shut()
        until = time.monotonic() + _LAST_REPLIES_S
        while self.gate.busy and time.monotonic() < until:
            await asyncio.sleep(_SHORTEST_ROUND_S)
        finished = list(self._finished)
        ended = {item.task.id for item in finished}
        untried = [task for task in self._in_hand.values() if task.id not in ended]
        with suppress(DBAPIError):
            await asyncio.get_running_loop().run_in_executor(
                self._thread, self._ledger.close, finished, untried, self.gate.held()
            )
        for inbox in self.inboxes.values():
            inbox.put_nowait(None)

    async def _round(self) -> bool:
        loop, errand = asyncio.get_running_loop(), self._errand()
        try:
            receipt = await loop.run_in_executor(self._thread, self._ledger.exchange, errand)
            self._settle(errand, receipt)
            if self._only and not self._in_hand:
                self._closing |= not await loop.run_in_executor(self._thread, self._ledger.has_work)
        except DBAPIError as error:
            logger.warning("The database is out of reach (%s); trying again", cause(error))
            await asyncio.sleep(1)
            return False
        return bool(errand.finished or receipt.claimed or errand.wanted)

    def _errand(self) -> SyncRequest:
        let_go = self.gate.let_go()
        return SyncRequest(
            finished=list(self._finished),
            let_go=let_go,
            held=self.gate.held(),
            in_hand=list(self._in_hand.values()),
            wanted=frozenset(self.gate.wanted()),
            room=_MOST_IN_HAND - len(self._at_host),
            appetite=self._appetite,
        )

    def _settle(self, errand: SyncRequest, receipt: SyncResult) -> None:
        del self._finished[: len(errand.finished)]
        for item in errand.finished:
            if self._in_hand.get(item.task.id) is item.task:
                del self._in_hand[item.task.id]
        self.gate.lost(receipt.lost)
        self.gate.granted(receipt.granted, receipt.at)
        by_spider = defaultdict(list)
        for task in receipt.claimed:
            self._in_hand[task.id] = task
            if task.attempts > MOST_ATTEMPTS:
                self._finished.append(Finished(task, None, SET_ASIDE))
            else:
                self._place(task.id, task.host)
                by_spider[task.spider or ""].append(task)
        for spider, claimed in by_spider.items():
            if spider not in self.inboxes:
                self.summon(spider)
            self.inboxes[spider].put_nowait(claimed)

    def _place(self, task_id: int, host: str | None) -> None:
        if former := self._at_host.pop(task_id, None):
            self._load[former] -= 1
        if host:
            self._at_host[task_id] = host
            self._load[host] += 1

    def _share(self, host: str) -> int:
        """A few seconds' work: enough to keep the host busy, and little for urgent work to pass."""
        gap = self.gate.gap(host)
        ahead = _WORK_AHEAD_S / max(1.0 if gap is None else gap, 0.001)
        return int(min(max(ahead, _FEWEST_A_HOST), _MOST_A_HOST))

    def _appetite(self, host: str) -> int:
        share, load = self._share(host), self._load[host]
        return share - load if load <= share // 2 and self.gate.may_take(host) else 0
