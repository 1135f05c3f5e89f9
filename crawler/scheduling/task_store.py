"""One crawler process's dealings with the database, in rounds. It runs in a thread of its own."""

import logging
import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError, OperationalError

from byline.results.lists import ListFailure
from models.analysis import contexts
from models.analysis.contexts import Contexts
from models.db.database import Database
from models.db.serialization import pack
from models.discovery import frontier
from models.discovery.frontier import FetchResult
from models.papers import lists, pages
from models.papers.lists import Query, SourceAnswer
from models.papers.pages import Outcome, PageRequest
from models.queue import hosts, tasks
from models.queue.hosts import HostLease, host_of
from models.queue.tasks import Stage, Task, TaskOutcome, TaskState


@dataclass(frozen=True, slots=True)
class Unanswered:
    query: Query
    failure: ListFailure


@dataclass(frozen=True, slots=True)
class Moved:
    """The task goes back to wait at the host that its redirect led to."""

    request: PageRequest


@dataclass(frozen=True, slots=True, repr=False)
class Finished:
    task: Task
    result: SourceAnswer | Unanswered | Outcome | FetchResult | Contexts | Moved | None
    ending: TaskOutcome = TaskOutcome()


def store(connection: Connection, items: Sequence[Finished], now: float) -> None:
    held = tasks.still_held(connection, [item.task for item in items])
    answers, outcomes, endings = [], [], {}
    for item in (item for item in items if item.task.id in held):
        result = item.result
        if isinstance(result, Moved):
            host = host_of(result.request.via or result.request.url)
            tasks.release(connection, [item.task], host=host, payload=pack(result.request))
            continue
        endings[item.task.id] = item.ending
        if isinstance(result, lists.SourceAnswer):
            answers.append(result)
        elif isinstance(result, Unanswered):
            lists.store_failure(connection, result.query, result.failure)
        elif isinstance(result, frontier.FetchResult):
            frontier.store_fetch_result(connection, item.task.id, result)
        elif isinstance(result, contexts.Contexts):
            contexts.store(connection, result, now)
        elif result is not None:
            outcomes.append(result)
    if answers:
        lists.store_answers(connection, answers, now)
    pages.store(connection, outcomes, now)
    tasks.end(connection, endings, now)


logger = logging.getLogger(__name__)

BATCH_SIZE = 50
_HOSTS_A_ROUND = 100
_UNSTORABLE = TaskOutcome(TaskState.FAILED, "the database refused the reply")


@dataclass(frozen=True, slots=True)
class SyncRequest:
    """What the desk wants done in one round."""

    finished: Sequence[Finished] = ()
    let_go: Mapping[str, HostLease] = field(default_factory=dict)
    held: Mapping[str, HostLease] = field(default_factory=dict)
    in_hand: Sequence[Task] = ()
    wanted: frozenset[str] = frozenset()
    room: int = 0
    appetite: Callable[[str], int] = lambda _host: 0
    """How many more tasks to claim for a host."""


@dataclass(frozen=True, slots=True)
class SyncResult:
    at: float
    granted: dict[str, HostLease]
    claimed: list[Task]
    lost: frozenset[str] = frozenset()
    """Hosts that another process took while we could not reach the database."""


class TaskStore:
    def __init__(self, database: Database, spider: str | None) -> None:
        self._database = database
        self._spider = spider
        self._holder = secrets.token_hex(8)
        self._renewed_at = 0.0

    def exchange(self, errand: SyncRequest) -> SyncResult:
        receipt = self._deal(errand)
        if errand.finished:
            self._store(errand.finished)
        return receipt

    def _deal(self, errand: SyncRequest) -> SyncResult:
        now = self._database.now()
        hungry = self._hungry(errand, now)
        if not (hungry or errand.wanted or errand.let_go or self._must_renew(errand, now)):
            return SyncResult(now, {}, [])
        with self._database.writing() as connection:
            # Asked again, since the lock can have taken longer to get than a lease lasts.
            now = self._database.now()
            kept = errand.held if (renewing := self._must_renew(errand, now)) else {}
            if renewing:
                tasks.renew(connection, errand.in_hand, now)
            hosts.release(connection, {**kept, **errand.let_go}, self._holder, errand.let_go)
            names = (hungry.keys() - errand.held.keys()) | errand.wanted | kept.keys()
            granted = hosts.acquire(connection, names, self._holder, now)
            lost = frozenset(names - granted.keys())
            claimed = [
                task
                for name, number in hungry.items()
                if name not in lost
                for task in self._claim(connection, name, number, now)
            ]
        if renewing:
            self._renewed_at = now
        return SyncResult(now, granted, claimed, lost.intersection(kept))

    def _must_renew(self, errand: SyncRequest, now: float) -> bool:
        """At each heartbeat; and a block is recorded no later than the tasks that it ended."""
        blocked = any(item.ending.state is not TaskState.DONE for item in errand.finished)
        due = now - self._renewed_at > tasks.HEARTBEAT_S
        return bool(errand.held or errand.in_hand) and (blocked or due)

    def _hungry(self, errand: SyncRequest, now: float) -> dict[str, int]:
        hungry, room = {}, errand.room
        if room > 0:
            with self._database.reading() as connection:
                for name in hosts.with_work(connection, self._holder, now, self._spider):
                    if (number := min(room, errand.appetite(name))) > 0:
                        hungry[name] = number
                        room = room - number if len(hungry) < _HOSTS_A_ROUND else 0
        return hungry

    def _claim(self, connection: Connection, host: str, number: int, now: float) -> list[Task]:
        claimed = tasks.claim(connection, tasks.most_urgent(host, number, spider=self._spider), now)
        if batched := [task for task in claimed if task.stage is Stage.BATCH]:
            more = max(0, BATCH_SIZE - len(batched))
            others = tasks.most_urgent(host, more, stage=Stage.BATCH, spider=batched[0].spider)
            claimed += tasks.claim(connection, others, now)
        return claimed

    def _store(self, items: Sequence[Finished]) -> None:
        try:
            with self._database.writing() as connection:
                store(connection, items, self._database.now())
        except OperationalError:
            raise
        except (DBAPIError, ValueError, OverflowError):
            # One reply that cannot be stored must not keep the others out.
            if len(items) > 1:
                for item in items:
                    self._store([item])
            else:
                logger.exception("A reply from %s could not be stored", items[0].task.host)
                self._store([Finished(items[0].task, None, _UNSTORABLE)])

    def close(
        self, finished: Sequence[Finished], untried: Sequence[Task], held: Mapping[str, HostLease]
    ) -> None:
        if finished:
            self._store(finished)
        with self._database.writing() as connection:
            hosts.release(connection, held, self._holder, held)
            tasks.release(connection, untried)

    def has_work(self) -> bool:
        """Whether a task is open that this process could take, now or when a host is free."""
        with self._database.reading() as connection:
            return tasks.any_for_crawlers(connection, self._spider)
