"""Read the works of several members together, and give each member what they are assessed on."""

import threading
from collections.abc import Iterable, Sequence
from functools import cached_property

from sqlalchemy import Connection

from byline.records import AuthorList
from byline.results.assess import AssessmentInputs
from byline.results.keys import key_of, number_of
from byline.results.long_bylines import AuthorPool, IndexedByline
from byline.results.work import Work
from models.db.serialization import json_of, unpack
from models.papers import lists, works
from workers.pipeline.member_data import MemberData, citing_query

_LONG_BYLINE = 200
_MOST_AUTHORS, _MOST_AUTHORSHIPS = 60_000, 10_000_000
"""The cache is emptied beyond either limit, each of which stands for about 100 MB."""


class _LongBylines:
    """The long bylines that this process has read, since many members of a run share them."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._pool, self._authorships = AuthorPool(), 0
        self._known: dict[tuple[int, int | None], IndexedByline] = {}

    def get(self, connection: Connection, work_id: int, digest: int) -> AuthorList:
        if found := self._known.get((work_id, digest)):
            return found
        present, packed = works.packed_byline(connection, work_id)
        with self._lock:
            if len(self._pool.authors) > _MOST_AUTHORS or self._authorships > _MOST_AUTHORSHIPS:
                self._pool, self._authorships, self._known = AuthorPool(), 0, {}
            found = self._pool.read(json_of(packed))
            self._authorships += len(found.people)
            self._known[work_id, present] = found
        return found


_long_bylines = _LongBylines()


class MemberWorks:
    """The stored works of some members. A work that they share is read once."""

    def __init__(self, connection: Connection, members: Sequence[MemberData]) -> None:
        self._connection = connection
        former = (number_of(key) for data in members for key in data.former_works)
        self._present_ids = works.of_listings(connection, former)
        self._ids = set(self._present_ids.values()).union(*(data.work_ids for data in members))
        self.digests = works.digests(connection, self._ids)

    @cached_property
    def _described(self) -> dict[str, Work]:
        return {key_of(n): work for n, work in works.load(self._connection, self._ids).items()}

    @cached_property
    def _short_bylines(self) -> dict[int, bytes]:
        short = (k for k, work in self._described.items() if work.claims[0].named < _LONG_BYLINE)
        return works.packed_bylines(self._connection, map(number_of, short))

    def _byline(self, work_id: int) -> AuthorList:
        if packed := self._short_bylines.get(work_id):
            return unpack(packed, AuthorList)
        if work_id not in self.digests:
            return AuthorList()
        return _long_bylines.get(self._connection, work_id, self.digests[work_id])

    def references(self, data: MemberData) -> dict[str, tuple[str, ...]]:
        """Return what each of a member's listings cites. Only OpenAlex's counts rest on this."""
        listed = (entry for entry in data.entries if entry.source == "openalex")
        ids = [number_of(entry.listing) for entry in listed if entry.row.native_id]
        found = lists.references(self._connection, ids)
        return {key_of(number): found[number] for number in sorted(found)}

    def inputs(self, data: MemberData, *, with_citing: bool) -> AssessmentInputs:
        connection, stored = self._connection, self._described
        entries = {entry.listing: entry for entry in data.entries}
        described = {e.work: stored[e.work] for e in data.entries if e.work in stored}
        described |= data.former_works
        queries = {
            key: q for key, entry in entries.items() if with_citing and (q := citing_query(entry))
        }
        states = lists.states(connection, (q.id for q in queries.values())) if queries else {}

        def citing(listing: str) -> Iterable[AuthorList] | None:
            if with_citing and entries[listing].row.citations == 0:
                return ()
            state = states.get(queries[listing].id) if listing in queries else None
            known = state and state.digest
            return lists.bylines(connection, queries[listing].id) if known else None

        def byline(work: str) -> AuthorList:
            number, former = number_of(work), data.former_works.get(work)
            present = self._byline(self._present_ids.get(number, number) if former else number)
            changed = former and former.authors != present.count
            return former.as_counted(present) if former and changed else present

        return AssessmentInputs(data.member, data.lists, described, byline, data.decided, citing)


def inputs_of(connection: Connection, data: MemberData, *, with_citing: bool) -> AssessmentInputs:
    return MemberWorks(connection, [data]).inputs(data, with_citing=with_citing)
