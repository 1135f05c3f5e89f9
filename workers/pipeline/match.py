"""The match stage: group listings into works, reclustering only those that can be affected.

Many workers match at once, in two transactions each. The first stores the new listings' blocking
keys, so that of two workers with listings of one paper, at least one finds the other's. The second
finds the connected listings and locks those that are free. It regroups a connected set only if it
has locked all of it, none has changed since it was read, and it has itself indexed each unmatched
one. Any other set is tried again later. So a worker never waits while it holds a lock.
"""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from byline.identity.works.clustering import cluster
from byline.identity.works.match_record import MatchRecord
from byline.identity.works.successors import row_keys, row_likeness
from byline.results.keys import key_of
from models.db.database import Database
from models.db.dialects import chunks
from models.db.serialization import hashed
from models.papers import lists, matching, works
from models.papers.lists import ListState
from models.papers.matching import Indexed
from models.papers.queries import Query, QueryKind
from models.queue.tasks import NewTask, Stage
from models.rosters import decisions
from models.rosters.runs import Run
from workers.batch import TaskBatch
from workers.context import Context
from workers.pipeline.connected_listings import ConnectedListings
from workers.pipeline.source_queries import query_task

_AT_ONCE = 500
_LISTINGS_IN_A_TASK = 200


@dataclass(frozen=True, slots=True)
class _SomeListings:
    ids: list[int]


_Named = int | list[int] | _SomeListings


def match_task(run: Run, list_id: int) -> NewTask:
    return NewTask(hashed(run.id, Stage.MATCH, list_id), Stage.MATCH, list_id)


def joint_match_tasks(connection: Connection, run: Run, list_ids: list[int]) -> Iterator[NewTask]:
    """Yield the tasks that match many stored lists.

    Each takes listings whose ids are adjacent, so that it rewrites few pages of the database.
    """
    for ids in chunks(sorted(matching.unmatched_in(connection, list_ids)), _LISTINGS_IN_A_TASK):
        yield NewTask(hashed(run.id, Stage.MATCH, ids), Stage.MATCH, _SomeListings(ids))


def list_tasks(context: Context, run: Run, query: Query, state: ListState) -> list[NewTask]:
    """Return the task that fetches a list, if it is due, and last the task that matches it."""
    task = match_task(run, query.id)
    if query.ask is QueryKind.FILE or not state.due(run.fresh_since):
        return [task]
    return [query_task(query, context.settings), replace(task, waits_for=query.id)]


def match(batch: TaskBatch) -> None:
    list_ids: list[int] = []
    listing_ids: list[int] = []
    for task in batch.tasks:
        # A run that version 0.4.0 began can have tasks that name several lists.
        named: _Named = task.read(_Named)  # type: ignore[arg-type]
        if isinstance(named, _SomeListings):
            listing_ids += named.ids
        else:
            list_ids += [named] if isinstance(named, int) else named
    match_beside_others(batch.context.database, list_ids, listing_ids)
    # Matching twice does no harm, so it need not be in the transaction that ends the tasks.
    with batch.finishing(changes_works=False):
        pass


def match_beside_others(
    database: Database, list_ids: Collection[int], listing_ids: Iterable[int] = ()
) -> None:
    """Give a work to each that is new or changed, of these listings and those on these lists.

    Other workers may match at the same time.
    """
    with database.reading() as connection:
        pending = matching.unmatched_in(connection, list_ids).union(listing_ids)
    _match(lambda: works.changing(database), pending)


def match_lists(connection: Connection, list_ids: Collection[int]) -> None:
    """Match these lists in one transaction, which must not share the lock on works."""
    _match(lambda: nullcontext(connection), matching.unmatched_in(connection, list_ids))


def recluster(connection: Connection, listing_ids: Collection[int]) -> None:
    """Recompute the works that a decision on these listings can affect, under the same lock."""
    _match(lambda: nullcontext(connection), listing_ids, even_if_matched=True)


def _match(
    transaction: Callable[[], AbstractContextManager[Connection]],
    listing_ids: Iterable[int],
    *,
    even_if_matched: bool = False,
) -> None:
    rounds: deque[tuple[set[int], dict[int, Indexed], set[int]]]
    rounds = deque((set(some), {}, set()) for some in chunks(sorted(listing_ids), _AT_ONCE))
    while rounds:
        ids, earlier, busy = rounds.popleft()
        if busy:
            with transaction() as connection:
                matching.wait_for(connection, min(busy))
        with transaction() as connection:
            indexed, busy = matching.index(connection, ids, earlier)
        left = set(busy)
        if start := ids if even_if_matched else set(indexed):
            with transaction() as connection:
                _pass_decisions_on(connection, indexed)
                near = ConnectedListings(connection, start, indexed)
                left |= near.lock()
                _regroup(connection, near, start, indexed)
            busy |= near.busy
        if left:
            rounds.append((left, {n: indexed[n] for n in left & indexed.keys()}, busy))


def _regroup(
    connection: Connection, near: ConnectedListings, start: set[int], indexed: Mapping[int, Indexed]
) -> None:
    """Store the works of the locked listings. A work has its lowest listing's id."""
    alone = {number: row for number in near.alone() if (row := indexed[number].as_work)}
    numbers = {key_of(number): number for number in near.members - alone.keys()}
    work_of, touched = {number: number for number in alone}, set()
    for keys in cluster(
        {key: near.seen[number].record for key, number in numbers.items()},
        together=_as_keys(near.together),
        apart=_as_keys(near.apart),
    ):
        work_id = numbers[min(keys)]
        for number in map(numbers.__getitem__, keys):
            work_of[number] = work_id
            if (former := near.seen[number].state.work_id) != work_id:
                touched |= {work_id, former or work_id}
            elif number in start:
                touched.add(work_id)
    matching.assign_works(connection, work_of, near.seen, near.sharing)
    works.store(connection, alone.values())
    works.rebuild(connection, touched)


def _as_keys(pairs: Iterable[tuple[int, int]]) -> list[tuple[str, str]]:
    return sorted((key_of(a), key_of(b)) for a, b in pairs)


def _pass_decisions_on(connection: Connection, indexed: Mapping[int, Indexed]) -> None:
    """Attach each new listing to the decisions on the row that it is a later version of."""
    new = {n: each.seen.record for n, each in indexed.items() if not each.seen.state.work_id}
    sources = {record.source for record in new.values()}
    if not (decided := new and decisions.decided_listings(connection, sources)):
        return
    # A title such as "Editorial" has no blocking key without a name, so all retired rows are read.
    keys = {key for number in new for key in indexed[number].seen.keys}
    sharing = set().union(*matching.holders(connection, keys).values())
    candidates = [number for number, retired in decided.items() if retired or number in sharing]
    holders: dict[tuple[str, str], set[int]] = {}
    for record, work_id in matching.records(connection, candidates).values():
        for key in row_keys(record):
            holders.setdefault(key, set()).add(work_id)
    links = {}
    for number, record in new.items():
        if near := {work for key in row_keys(record) for work in holders.get(key, ())}:
            earlier = _earlier_versions(connection, number, record, near)
            for decision in decisions.on_listings(connection, earlier):
                for side, named in enumerate(decision.sides):
                    # If several rows fit equally well, a decision that parts them cannot follow.
                    if (all if decision.tells_rows_apart else any)(n in named for n in earlier):
                        links[decision.id, number] = side
    decisions.attach(connection, links)


def _earlier_versions(
    connection: Connection, number: int, record: MatchRecord, work_ids: Collection[int]
) -> list[int]:
    """Return the listings of these works that a new one fits best, outside its own list."""
    stored = matching.records(connection, works.listing_ids(connection, work_ids))
    held_by = lists.lists_with(connection, [number, *stored])
    ranks = {
        other: (*rank, other not in held_by)
        for other, (old, _) in stored.items()
        if old.source == record.source
        and held_by.get(number, set()).isdisjoint(held_by.get(other, ()))
        and (rank := row_likeness(old, record, gone=other not in held_by))
    }
    best = max(ranks.values(), default=None)
    return [other for other, rank in ranks.items() if rank == best]
