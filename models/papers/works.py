"""Works. Each is built from its listings, the pages that were read for it, and decisions."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from sqlalchemy import Connection, delete, select

from byline.records import AuthorList, Listing
from byline.results.work import Amendment, PageClaim, Work, build_work, needs_more_sources
from models.db.database import Database
from models.db.dialects import among, chunks, prepared_among, upsert_tuples
from models.db.serialization import digest, pack, pack_plain, unpack
from models.db.tables import listings, works
from models.papers import pages
from models.papers.pages import StoredExtraction
from models.rosters import decisions

WORKS_LOCK = "works"
"""Workers share this lock. A decision or a deletion takes it alone, and so needs no other."""
_AT_ONCE = 200
_work_ids = prepared_among(
    select(listings.c.id, listings.c.work_id).where(listings.c.work_id.is_not(None)), listings.c.id
)
_listing_ids = prepared_among(select(listings.c.work_id, listings.c.id), listings.c.work_id)
_descriptions = prepared_among(select(works.c.id, works.c.data), works.c.id)
_bylines = prepared_among(select(works.c.id, works.c.authors), works.c.id)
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
    query = select(*listings.c["id", "work_id", "retired", "data"])
    query = query.where(among(listings.c.work_id, work_ids))
    rows = connection.execute(query.order_by(listings.c.id)).all()
    current = {row.work_id for row in rows if not row.retired}
    found: dict[int, WorkEvidence] = {}
    work_of = {row.id: row.work_id for row in rows}
    for number, work_id, retired, data in rows:
        if not retired or work_id not in current:
            found.setdefault(work_id, WorkEvidence()).listings[number] = unpack(data, Listing)
    for stored in pages.extractions_of(connection, work_of):
        work = found[work_of[stored.listing_id]]
        # A source can put another paper under an id that it has used before.
        if (listing := work.listings.get(stored.listing_id)) and listing.title == stored.title:
            work.extractions.append(stored)
    for number, fact in decisions.on_facts(connection, work_of):
        if isinstance(fact, Amendment):
            found[work_of[number]].amendments.append(fact)
        else:
            found[work_of[number]].decided.append(fact)
    return found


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
        data, authors = pack_plain(work), pack(byline)
        settled = not needs_more_sources(work.claims)
        return cls(work_id, digest(data + authors), settled, data, authors)


def store(connection: Connection, found: Mapping[int, WorkEvidence]) -> None:
    store_rows(connection, (WorkRow.of(*each) for each in found.items()))


def store_rows(connection: Connection, rows: Iterable[WorkRow]) -> None:
    upsert_tuples(connection, works, WorkRow._fields, rows)


def rebuild(connection: Connection, work_ids: Collection[int]) -> None:
    """Store these works anew, and delete those that have no listing left."""
    for some in chunks(sorted(work_ids), _AT_ONCE):
        store(connection, found := evidence(connection, some))
        if gone := set(some) - found.keys():
            connection.execute(delete(works).where(among(works.c.id, gone)))


def of_listings(connection: Connection, listing_ids: Iterable[int]) -> dict[int, int]:
    """Return each listing's work id. A former work id is a listing id, so it can be given too."""
    return dict(_work_ids(connection, listing_ids))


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


def unsettled(connection: Connection, work_ids: Iterable[int]) -> set[int]:
    query = select(works.c.id).where(among(works.c.id, work_ids), ~works.c.settled)
    return set(connection.scalars(query))


def digests(connection: Connection, work_ids: Iterable[int]) -> dict[int, int]:
    return dict(_digests(connection, work_ids))
