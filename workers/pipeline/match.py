"""The match stage: group listings into works, reclustering only those that can be affected."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from sqlalchemy import Connection

from byline.identity.works.clustering import cluster
from byline.identity.works.match_record import MatchRecord
from byline.identity.works.pairs import linked
from byline.identity.works.successors import row_keys, row_likeness
from byline.results.keys import key_of
from models.db.serialization import hashed
from models.papers import matching, works
from models.papers.lists import ListState, Query, QueryKind
from models.queue.tasks import NewTask, Stage
from models.rosters import decisions
from models.rosters.runs import Run
from workers.batch import TaskBatch
from workers.context import Context
from workers.pipeline.source_queries import query_task


def match_task(run: Run, list_id: int) -> NewTask:
    return NewTask(hashed(run.id, Stage.MATCH, list_id), Stage.MATCH, list_id)


def joint_match_task(run: Run, list_ids: list[int]) -> NewTask:
    """Return one task for several short lists, which are quicker to match together."""
    return NewTask(hashed(run.id, Stage.MATCH, list_ids), Stage.MATCH, list_ids)


def list_tasks(context: Context, run: Run, query: Query, state: ListState) -> list[NewTask]:
    """Return the task that fetches a list, if it is due, and last the task that matches it."""
    task = match_task(run, query.id)
    if query.ask is QueryKind.FILE or not state.due(run.fresh_since):
        return [task]
    return [query_task(query, context.settings), replace(task, waits_for=query.id)]


def match(batch: TaskBatch) -> None:
    list_ids: list[int] = []
    for task in batch.tasks:
        named: int | list[int] = task.read(int | list[int])  # type: ignore[arg-type]
        list_ids += [named] if isinstance(named, int) else named
    with batch.finishing() as connection:
        match_lists(connection, list_ids)


def match_lists(connection: Connection, list_ids: Collection[int]) -> None:
    """Give each new or changed listing of these lists its work."""
    if pending := matching.index_unmatched(connection, list_ids):
        _pass_decisions_on(connection, pending)
        recluster(connection, pending)


def _pass_decisions_on(connection: Connection, pending: Collection[int]) -> None:
    """Attach each new listing to the decisions on the row that it is a later version of."""
    decided = decisions.decided_listings(connection, matching.sources_of(connection, pending))
    if not decided:
        return
    new = {n: one for n, (one, work) in matching.records(connection, pending).items() if not work}
    # A title such as "Editorial" has no blocking key without a name, so all retired rows are read.
    sharing = matching.sharing_a_key(connection, new)
    candidates = [number for number, retired in decided.items() if retired or number in sharing]
    holders: dict[tuple[str, str], set[int]] = {}
    for record, work_id in matching.records(connection, candidates).values():
        for key in row_keys(record):
            holders.setdefault(key, set()).update(filter(None, [work_id]))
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
    held_by = matching.lists_with(connection, [number, *stored])
    ranks = {
        other: (*rank, other not in held_by)
        for other, (old, _) in stored.items()
        if old.source == record.source
        and held_by.get(number, set()).isdisjoint(held_by.get(other, ()))
        and (rank := row_likeness(old, record, gone=other not in held_by))
    }
    best = max(ranks.values(), default=None)
    return [other for other, rank in ranks.items() if rank == best]


def recluster(connection: Connection, listing_ids: Collection[int]) -> None:
    """Recompute the works that these listings can affect. A work has its lowest listing's id."""
    near = _Neighbourhood(connection, listing_ids)
    numbers = {key_of(number): number for number in near.members}
    moved, touched = {}, set()
    for keys in cluster(
        {key: near.record(number) for key, number in numbers.items()},
        together=_as_keys(near.together),
        apart=_as_keys(near.apart),
    ):
        work_id = numbers[min(keys)]
        for number in map(numbers.__getitem__, keys):
            if (former := near.work(number)) != work_id:
                moved[number] = work_id
                touched |= {work_id, former or work_id}
            elif number in listing_ids:
                touched.add(work_id)
    matching.assign_works(connection, moved)
    works.rebuild(connection, touched)


def _as_keys(pairs: Iterable[tuple[int, int]]) -> list[tuple[str, str]]:
    return sorted((key_of(a), key_of(b)) for a, b in pairs)


class _Neighbourhood:
    """All listings that a match, a shared work or a decision connects with the given ones."""

    def __init__(self, connection: Connection, start: Collection[int]) -> None:
        self._connection = connection
        self._seen: dict[int, tuple[MatchRecord, int | None]] = {}
        self.members: set[int] = set()
        self.together: set[tuple[int, int]] = set()
        self.apart: set[tuple[int, int]] = set()
        new = set(start)
        while new := self._load(new) - self.members:
            self.members |= new
            new = self._linked(new) | self._in_same_works(new) | self._in_same_decisions(new)

    def record(self, number: int) -> MatchRecord:
        return self._seen[number][0]

    def work(self, number: int) -> int | None:
        return self._seen[number][1]

    def _load(self, ids: set[int]) -> set[int]:
        if missing := ids - self._seen.keys():
            self._seen |= matching.records(self._connection, missing)
        return ids & self._seen.keys()

    def _linked(self, ids: set[int]) -> set[int]:
        candidates = matching.sharing_a_key(self._connection, {n: self.record(n) for n in ids})
        return {
            number
            for number in self._load(candidates.keys() - self.members)
            if any(linked(self.record(number), self.record(other)) for other in candidates[number])
        }

    def _in_same_works(self, ids: set[int]) -> set[int]:
        work_ids = {work for number in ids if (work := self.work(number)) is not None}
        return set(works.listing_ids(self._connection, work_ids)) if work_ids else set()

    def _in_same_decisions(self, ids: set[int]) -> set[int]:
        together, apart = decisions.pairs(self._connection, ids)
        self.together |= together
        self.apart |= apart
        return {number for pair in together | apart for number in pair}
