"""Works. Each is built from its listings, the pages that were read for it, and decisions."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import starmap
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, select

from byline.records import AuthorList, Listing
from byline.results.work import Amendment, PageClaim, Work, build_work, needs_more_sources
from models.db.database import Database
from models.db.dialects import among, chunks, prepared_among, upsert_tuples
from models.db.serialization import digest, pack, unpack
from models.db.tables import entries, listings, works
from models.papers import pages
from models.papers.pages import StoredExtraction
from models.rosters import decisions

WORKS_LOCK = "works"
"""Workers share this lock. A decision or a deletion takes it alone, and so needs no other."""
_AT_ONCE = 200
# No query asks for "work_id IS NOT NULL". If Postgres last looked when nothing was matched, it
# would answer that by reading the whole index.
_work_ids = prepared_among(select(listings.c.id, listings.c.work_id), listings.c.id)
_listing_ids = prepared_among(select(listings.c.work_id, listings.c.id), listings.c.work_id)
_packed_listings = prepared_among(
    select(*listings.c["id", "work_id", "retired", "data"]).order_by(listings.c.id),
    listings.c.work_id,
)
_unsettled = prepared_among(select(works.c.id).where(~works.c.settled), works.c.id)
_WORK_OF_ENTRY = select(listings.c.work_id).where(listings.c.id == entries.c.listing_id)
_listed = prepared_among(
    select(entries.c.list_id, _WORK_OF_ENTRY.scalar_subquery()), entries.c.list_id
)
_descriptions = prepared_among(select(works.c.id, works.c.data), works.c.id)
_bylines = prepared_among(select(works.c.id, works.c.authors), works.c.id)
_byline = prepared_among(select(works.c.digest, works.c.authors), works.c.id)
_digests = prepared_among(select(works.c.id, works.c.digest), works.c.id)


def changing(database: Database) -> AbstractContextManager[Connection]:
    """Open a worker's transaction, in which it may change the works whose listings it locks."""
    return database.writing(WORKS_LOCK, shared=True)


def lock(connection: Connection, listing_ids: Collection[int]) -> dict[int, int]:
    """Keep others from changing these listings' works, and return each listing's work id."""
    work_of = of_listings(connection, listing_ids)
    # A work's id is that of one of its listings, which matching must lock to change the work.
    while work_of and connection.dialect.name != "sqlite":
        with connection.begin_nested() as attempt:
            ids = set(work_of.values())
            query = select(listings.c.id).where(among(listings.c.id, ids)).order_by(listings.c.id)
            connection.execute(query.with_for_update())
            work_of = of_listings(connection, listing_ids)
            if ids.issuperset(work_of.values()):
                break
            # More locks could only be added out of order, so these are given up first.
            attempt.rollback()
    return work_of


@dataclass
class WorkEvidence:
    """Everything from which one work is built."""

    listings: dict[int, Listing] = field(default_factory=dict)
    extractions: list[StoredExtraction] = field(default_factory=list)
    decided: list[PageClaim] = field(default_factory=list)
    amendments: list[Amendment] = field(default_factory=list)

    @cached_property
    def described(self) -> tuple[Work, AuthorList]:
        readings = [stored.reading for stored in self.extractions]
        return build_work(list(self.listings.values()), readings + self.decided, self.amendments)


def evidence(connection: Connection, work_ids: Collection[int]) -> dict[int, WorkEvidence]:
    return dict(each_evidence(connection, work_ids))


def each_evidence(
    connection: Connection, work_ids: Collection[int]
) -> Iterator[tuple[int, WorkEvidence]]:
    """Yield the works one at a time, since a listing with thousands of authors takes a megabyte."""
    for some in chunks(sorted(work_ids), _AT_ONCE):
        rows: dict[int, list[Any]] = {}
        for row in _packed_listings(connection, some):
            rows.setdefault(row.work_id, []).append(row)
        ids = {row.id for own in rows.values() for row in own}
        read = pages.extractions_of(connection, ids)
        facts = list(decisions.on_facts(connection, ids))
        for work_id, own in rows.items():
            used = [row for row in own if not row.retired] or own
            found = WorkEvidence({row.id: unpack(row.data, Listing) for row in used})
            # A source can put another paper under an id that it has used before.
            titles = {(number, each.title) for number, each in found.listings.items()}
            found.extractions += [each for each in read if (each.listing_id, each.title) in titles]
            for fact in (fact for n, fact in facts if any(row.id == n for row in own)):
                if isinstance(fact, Amendment):
                    found.amendments.append(fact)
                else:
                    found.decided.append(fact)
            yield work_id, found


class WorkRow(NamedTuple):
    """A work in the form in which it is stored."""

    id: int
    digest: int
    settled: bool
    data: bytes
    authors: bytes

    @classmethod
    def of(cls, work_id: int, found: WorkEvidence) -> "WorkRow":
        work, byline = found.described
        data, authors = pack(work), pack(byline)
        settled = work.authors.exact or not needs_more_sources(work.claims)
        return cls(work_id, digest(data + authors), settled, data, authors)


def store(connection: Connection, rows: Iterable[WorkRow]) -> None:
    upsert_tuples(connection, works, WorkRow._fields, rows)


def rebuild(connection: Connection, work_ids: Collection[int]) -> None:
    """Store these works anew, and delete those that have no listing left."""
    gone = set(work_ids)
    for rows in chunks(starmap(WorkRow.of, each_evidence(connection, work_ids)), _AT_ONCE):
        store(connection, rows)
        gone.difference_update(row.id for row in rows)
    if gone:
        connection.execute(delete(works).where(among(works.c.id, gone)))


def of_listings(connection: Connection, listing_ids: Iterable[int]) -> dict[int, int]:
    """Return each listing's work id. A former work id is a listing id, so it can be given too."""
    return {number: work for number, work in _work_ids(connection, listing_ids) if work}


def listings_of_each(connection: Connection, work_ids: Iterable[int]) -> dict[int, list[int]]:
    found: dict[int, list[int]] = {}
    for work_id, number in _listing_ids(connection, work_ids):
        found.setdefault(work_id, []).append(number)
    return found


def listing_ids(connection: Connection, work_ids: Iterable[int]) -> list[int]:
    return sorted(number for _, number in _listing_ids(connection, work_ids))


def listings_by_id(connection: Connection, ids: Iterable[int]) -> dict[int, Listing]:
    query = select(listings.c.id, listings.c.data).where(among(listings.c.id, ids))
    return {number: unpack(data, Listing) for number, data in connection.execute(query)}


def load(connection: Connection, work_ids: Iterable[int]) -> dict[int, Work]:
    return {number: unpack(data, Work) for number, data in _descriptions(connection, work_ids)}


def packed_bylines(connection: Connection, work_ids: Iterable[int]) -> dict[int, bytes]:
    """Return author lists still packed, since one physicist's can hold millions of names."""
    return dict(_bylines(connection, work_ids))


def packed_byline(connection: Connection, work_id: int) -> tuple[int | None, bytes]:
    """Return a work's digest, and the author list that it has with that digest."""
    found: tuple[int | None, bytes] = next(iter(_byline(connection, [work_id])), (None, b"{}"))
    return found


def unsettled(connection: Connection, work_ids: Iterable[int]) -> set[int]:
    return {number for (number,) in _unsettled(connection, work_ids)}


def of_lists(connection: Connection, list_ids: Iterable[int]) -> dict[int, set[int]]:
    """Return the ids of the works on each of these lists."""
    found: dict[int, set[int]] = {}
    for list_id, work_id in _listed(connection, list_ids):
        if work_id:
            found.setdefault(list_id, set()).add(work_id)
    return found


def digests(connection: Connection, work_ids: Iterable[int]) -> dict[int, int]:
    return dict(_digests(connection, work_ids))
