"""The crawler's side of the database: claim tasks, lease hosts, and store what spiders found."""

import logging
import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError, OperationalError

from byline.results.lists import ListFailure
from models.analysis import contexts
from models.analysis.contexts import Contexts
from models.db.database import Database
from models.db.serialization import pack
from models.discovery import frontier
from models.discovery.frontier import FetchResult
from models.papers import baselines, lists, pages
from models.papers.answers import SourceAnswer, packed_together
from models.papers.baselines import BaselineReplies
from models.papers.pages import Outcome, PageRequest
from models.papers.queries import Query
from models.queue import hosts, tasks
from models.queue.hosts import HostLease, host_of
from models.queue.tasks import Stage, Task, TaskOutcome, TaskState

logger = logging.getLogger(__name__)
BATCH_SIZE = 50
_HOSTS_A_ROUND = 100
_UNSTORABLE = TaskOutcome(TaskState.FAILED, "the database refused the reply")


@dataclass(frozen=True, slots=True)
class Unanswered:
    query: Query
    failure: ListFailure


@dataclass(frozen=True, slots=True)
class Moved:
    """The task goes back into the queue of the host that its redirect led to."""

    request: PageRequest


@dataclass(frozen=True, slots=True, repr=False)
class Finished:
    """A task, with what its spider found and how it ended."""

    task: Task
    result: (
        SourceAnswer
        | Unanswered
        | Outcome
        | FetchResult
        | Contexts
        | BaselineReplies
        | Moved
        | None
    )
    outcome: TaskOutcome = TaskOutcome()


def store(connection: Connection, items: Sequence[Finished], now: float) -> None:
    """Store the results of the tasks whose leases are still held, and end those tasks."""
    held = tasks.still_held(connection, [item.task for item in items])
    answers, fetched, outcomes = [], [], {}
    for item in (item for item in items if item.task.id in held):
        result = item.result
        if isinstance(result, Moved):
            host = host_of(result.request.via or result.request.url)
            tasks.release(connection, [item.task], host=host, payload=pack(result.request))
            continue
        outcomes[item.task.id] = item.outcome
        if isinstance(result, SourceAnswer):
            answers.append(result)
        elif isinstance(result, Unanswered):
            lists.store_failure(connection, result.query, result.failure)
        elif isinstance(result, frontier.FetchResult):
            frontier.store_fetch_result(connection, item.task.id, result)
        elif isinstance(result, contexts.Contexts):
            contexts.store(connection, result, now)
        elif isinstance(result, BaselineReplies):
            baselines.store_replies(connection, result, now)
        elif result is not None:
            fetched.append(result)
    if answers:
        lists.store_answers(connection, answers, now)
    pages.store(connection, fetched, now)
    tasks.end(connection, outcomes, now)


def _packed(items: Sequence[Finished]) -> list[Finished]:
    """Pack the lists before the transaction begins, since SQLite lets only one process write."""
    answers = packed_together(i.result for i in items if isinstance(i.result, SourceAnswer))
    return [
        replace(item, result=next(answers)) if isinstance(item.result, SourceAnswer) else item
        for item in items
    ]


@dataclass(frozen=True, slots=True)
class SyncRequest:
    """What the feeder wants done in one round."""

    finished: Sequence[Finished] = ()
    given_up: Mapping[str, HostLease] = field(default_factory=dict)
    held: Mapping[str, HostLease] = field(default_factory=dict)
    claimed: Sequence[Task] = ()
    wanted: frozenset[str] = frozenset()
    room: int = 0
    free_slots: Callable[[str], int] = lambda _host: 0
    """How many more tasks to claim for a host."""


@dataclass(frozen=True, slots=True)
class SyncResult:
    at: float
    granted: dict[str, HostLease]
    claimed: list[Task]
    lost: frozenset[str] = frozenset()
    """Hosts that another process took while this one could not reach the database."""


class TaskStore:
    """Does one crawler process's database work. The feeder calls it from a separate thread."""

    def __init__(self, database: Database, spider: str | None) -> None:
        self._database = database
        self._spider = spider
        self._holder = secrets.token_hex(8)
        self._renewed_at = 0.0

    def sync(self, request: SyncRequest) -> SyncResult:
        result = self._update_leases(request)
        if request.finished:
            self._store(request.finished)
        return result

    def _update_leases(self, request: SyncRequest) -> SyncResult:
        now = self._database.now()
        to_claim = self._hosts_to_claim(request, now)
        if not (to_claim or request.wanted or request.given_up or self._must_renew(request, now)):
            return SyncResult(now, {}, [])
        with self._database.writing() as connection:
            # Read the clock again: getting the lock can take longer than a lease lasts.
            now = self._database.now()
            kept = request.held if (renewing := self._must_renew(request, now)) else {}
            if renewing:
                tasks.renew(connection, request.claimed, now)
            hosts.release(connection, {**kept, **request.given_up}, self._holder, request.given_up)
            names = (to_claim.keys() - request.held.keys()) | request.wanted | kept.keys()
            granted = hosts.acquire(connection, names, self._holder, now)
            lost = frozenset(names - granted.keys())
            claimed = [
                task
                for name, number in to_claim.items()
                if name not in lost
                for task in self._claim(connection, name, number, now)
            ]
        if renewing:
            self._renewed_at = now
        return SyncResult(now, granted, claimed, lost.intersection(kept))

    def _must_renew(self, request: SyncRequest, now: float) -> bool:
        """Renew at each heartbeat, and after a failure, so that a block is stored with it."""
        blocked = any(item.outcome.state is not TaskState.DONE for item in request.finished)
        due = now - self._renewed_at > tasks.HEARTBEAT_S
        return bool(request.held or request.claimed) and (blocked or due)

    def _hosts_to_claim(self, request: SyncRequest, now: float) -> dict[str, int]:
        to_claim, room = {}, request.room
        if room > 0:
            with self._database.reading() as connection:
                for name in hosts.with_work(connection, self._holder, now, self._spider):
                    if (number := min(room, request.free_slots(name))) > 0:
                        to_claim[name] = number
                        room = room - number if len(to_claim) < _HOSTS_A_ROUND else 0
        return to_claim

    def _claim(self, connection: Connection, host: str, number: int, now: float) -> list[Task]:
        claimed = tasks.claim(connection, tasks.most_urgent(host, number, spider=self._spider), now)
        if batched := [task for task in claimed if task.stage is Stage.BATCH]:
            more = max(0, BATCH_SIZE - len(batched))
            others = tasks.most_urgent(host, more, stage=Stage.BATCH, spider=batched[0].spider)
            claimed += tasks.claim(connection, others, now)
        return claimed

    def _store(self, items: Sequence[Finished]) -> None:
        try:
            packed = _packed(items)
            with self._database.writing() as connection:
                store(connection, packed, self._database.now())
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
        """Return whether any open task is for this process, now or when its host is free."""
        with self._database.reading() as connection:
            return tasks.any_for_crawlers(connection, self._spider)
