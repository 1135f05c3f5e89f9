"""Queries to the sources, and the stored list of listings that answers each."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from sqlalchemy import Connection, delete, insert, select, update

from byline.records import AuthorList, ListHeader, Listing, Member, PublicationList
from byline.results.keys import key_of, listing_id
from byline.results.lists import (
    GatheredList,
    ListEntry,
    ListFailure,
    ListRow,
    RowAttribution,
    sudden_change,
)
from models.db.dialects import among, upsert
from models.db.serialization import digest, hashed, pack, unpack
from models.db.tables import entries, listings, lists

_YEAR_S = 365.25 * 24 * 3600


class QueryKind(StrEnum):
    PERSON = "person"
    """The papers of the person with this id at the source."""
    ORCID = "orcid"
    NAME = "name"
    FILE = "file"
    """The papers in the files that a roster names for one researcher: "roster id:researcher id".

    A researcher's part of an export has the attribution's id as a third number.
    """
    WORK = "work"
    """One work's whole record, by its id at the source."""
    DOI = "doi"
    TITLE = "title"
    CITING = "citing"
    """The works that cite the one with this id at the source."""


PEOPLE = frozenset({QueryKind.PERSON, QueryKind.ORCID, QueryKind.NAME})
LOOKUPS = frozenset({QueryKind.WORK, QueryKind.DOI, QueryKind.TITLE})

QUERY_KINDS: dict[str, frozenset[QueryKind]] = {
    "openalex": PEOPLE | {QueryKind.WORK, QueryKind.DOI, QueryKind.CITING},
    "scholar": frozenset({QueryKind.PERSON}),
    "crossref": frozenset({QueryKind.ORCID, QueryKind.DOI, QueryKind.TITLE}),
    "orcid": frozenset({QueryKind.PERSON, QueryKind.NAME}),
    "semanticscholar": frozenset({QueryKind.PERSON, QueryKind.NAME}),
    "inspire": PEOPLE,
    "dblp": frozenset({QueryKind.PERSON, QueryKind.NAME}),
    "europepmc": frozenset({QueryKind.ORCID}),
    "arxiv": frozenset({QueryKind.PERSON, QueryKind.ORCID}),
    "scopus": frozenset({QueryKind.PERSON, QueryKind.ORCID, QueryKind.WORK}),
    "wos": frozenset({QueryKind.PERSON, QueryKind.ORCID}),
}
"""What each source's spider can answer."""


def id_scheme(source: str) -> str:
    """Return the scheme of the ids that this source gives to people."""
    return "researcherid" if source == "wos" else source


@dataclass(frozen=True, slots=True)
class Query:
    source: str
    ask: QueryKind
    value: str
    person: Member | None = None
    """The person whom a search by name is for."""
    paper: Listing | None = None
    """The paper that a search by title is for."""

    @property
    def id(self) -> int:
        return hashed(self.source, self.ask, self.value)


@dataclass(frozen=True, slots=True)
class HeldList:
    """A newer list that differs suddenly from the stored one, and waits for review."""

    change: str
    found: PublicationList
    fetched_at: float

    @property
    def key(self) -> str:
        return key_of(hashed(self.found.source, sorted(one.title for one in self.found.listings)))


@dataclass(frozen=True, slots=True)
class ListState:
    fetched_at: float | None
    digest: int | None
    unmatched: bool
    """Whether some of its listings have no work yet."""
    failed: bool
    ask_again: bool = False

    def due(self, fresh_since: float) -> bool:
        """Whether the source should be asked: its last answer failed, was short or is too old."""
        stale = self.fetched_at is None or self.fetched_at < fresh_since
        return self.failed or self.ask_again or stale


NOT_STORED = ListState(None, None, unmatched=False, failed=False)
"""The state of a list that is not stored."""


@dataclass(frozen=True)
class SourceAnswer:
    """A list in the form in which it is stored. Packing is done before the database is locked."""

    query: Query
    found: PublicationList

    @cached_property
    def packed(self) -> list[tuple[int, bytes, bytes]]:
        """Each listing's id, its record without the counts, and its row with them."""
        ask = self.query.ask
        return [(*_packed_listing(ask, one), pack(ListRow.of(one))) for one in self.found.listings]

    @cached_property
    def digest(self) -> int:
        rows = [(number, digest(data), digest(row)) for number, data, row in self.packed]
        return hashed(self.found.header, rows)


PackedListings = dict[int, tuple[int, bytes]]
"""Each listing's id and packed record, by the identity of the `Listing` object."""


@dataclass(frozen=True)
class AttributedAnswer(SourceAnswer):
    """One member's part of an export. Co-authors share `known`, so each paper is packed once."""

    attributions: Sequence[RowAttribution]
    known: PackedListings

    @cached_property
    def packed(self) -> list[tuple[int, bytes, bytes]]:
        rows = []
        for each, attribution in zip(self.found.listings, self.attributions, strict=True):
            if id(each) not in self.known:
                self.known[id(each)] = _packed_listing(self.query.ask, each)
            rows.append((*self.known[id(each)], pack(ListRow.of(each, attribution))))
        return rows


def _packed_listing(ask: QueryKind, listing: Listing) -> tuple[int, bytes]:
    return listing_id(listing, _variant(ask, listing)), pack(_without_counts(listing))


def _variant(ask: QueryKind, listing: Listing) -> str:
    """If two exports of a record differ in author count, store both: either may be the newer."""
    if ask is QueryKind.FILE and listing.native_id and listing.authors.count.exact:
        return f"{listing.authors.count.low} authors"
    return "looked up" if ask in LOOKUPS else "citing" if ask is QueryKind.CITING else ""


def _without_counts(listing: Listing) -> Listing:
    """Counts change at every crawl and belong to the list that gave them."""
    return replace(listing, citations=None, citations_by_year=(), fwci=None, percentile=None)


def store_answers(
    connection: Connection, answers: Sequence[SourceAnswer], now: float, *, review: bool = True
) -> None:
    """Replace each query's list. With `review`, a sudden change to a person's list is held."""
    query = select(lists.c.id, lists.c.digest, lists.c.fetched_at, lists.c.data)
    known = connection.execute(query.where(among(lists.c.id, (a.query.id for a in answers))))
    earlier = {number: (old, at, data) for number, old, at, data in known if old is not None}
    accepted, changed = [], []
    for answer in answers:
        old, at, heading = earlier.get(answer.query.id, (None, now, None))
        if old != answer.digest:
            is_file = answer.query.ask is QueryKind.FILE
            reviewed = review and old is not None and (is_file or answer.query.ask in PEOPLE)
            # The dates of two files are not known, so no growth between them is too fast.
            # Nor is any growth from a list that was known to be short.
            years = math.inf if is_file or _was_short(heading) else (now - at) / _YEAR_S
            if reviewed and _hold(connection, answer, now, years):
                continue
            changed.append(answer)
        accepted.append(
            _key_columns(answer.query)
            | {"data": pack(answer.found.header), "digest": answer.digest}
            | {"fetched_at": now, "failure": None, "held": None}
        )
    upsert(connection, lists, accepted)
    if changed:
        former = _clear(connection, [a.query.id for a in changed if a.query.id in earlier])
        _write_entries(connection, changed, now)
        _retire_unlisted(connection, former)


def store_failure(connection: Connection, query: Query, failure: ListFailure) -> None:
    """Record why a query got no answer. An earlier answer stays."""
    upsert(connection, lists, [_key_columns(query) | {"failure": pack(failure)}])


def _key_columns(query: Query) -> dict[str, object]:
    roster_id = int(query.value.partition(":")[0]) if query.ask is QueryKind.FILE else None
    asked = f"{query.ask}:{query.value}"
    return {"id": query.id, "source": query.source, "query": asked, "roster_id": roster_id}


def _hold(connection: Connection, answer: SourceAnswer, now: float, years: float) -> bool:
    stored = connection.scalars(select(entries.c.data).where(entries.c.list_id == answer.query.id))
    before = [(row.title, row.citations) for row in (unpack(data, ListRow) for data in stored)]
    after = [(listing.title, listing.citations) for listing in answer.found.listings]
    if not before or not (change := sudden_change(before, after, years)):
        return False
    if answer.query.ask is QueryKind.FILE and not after:
        # An empty list stands for a file that one from another source replaces. Its note says how.
        change = next(iter(answer.found.notes), change)
    if answer.found.ask_again:
        # A reply that is known to be short shows no change in the record, so nobody need review it.
        said = f"{answer.query.source} sent only a part of the list. Try again later."
        store_failure(connection, answer.query, ListFailure(said))
        return True
    held = pack(HeldList(change, answer.found, now))
    connection.execute(
        update(lists).where(lists.c.id == answer.query.id).values(held=held, failure=None)
    )
    return True


def _write_entries(connection: Connection, answers: Sequence[SourceAnswer], now: float) -> None:
    records = {number: (a.found.source, data) for a in answers for number, data, _ in a.packed}
    if not records:
        return
    query = select(listings.c.id, listings.c.digest).where(among(listings.c.id, records))
    stored = dict(connection.execute(query.where(~listings.c.retired)).all())
    fresh = [
        {"id": number, "source": source, "digest": content, "data": data, "seen_at": now}
        | {"retired": False, "matched": False}
        for number, (source, data) in records.items()
        if stored.get(number) != (content := digest(data))
    ]
    upsert(connection, listings, fresh)
    rows = [
        {"list_id": answer.query.id, "position": position, "listing_id": number, "data": row}
        for answer in answers
        for position, (number, _, row) in enumerate(answer.packed)
    ]
    connection.execute(insert(entries), rows)


def _clear(connection: Connection, list_ids: Collection[int]) -> set[int]:
    if not list_ids:
        return set()
    removed = delete(entries).where(among(entries.c.list_id, list_ids))
    return set(connection.scalars(removed.returning(entries.c.listing_id)))


def _retire_unlisted(connection: Connection, listing_ids: Collection[int]) -> None:
    """Retire the listings that are in no list. They stay stored, since decisions refer to them."""
    if listing_ids:
        listed = select(1).where(entries.c.listing_id == listings.c.id).exists()
        unlisted = update(listings).where(among(listings.c.id, listing_ids), ~listed)
        # If it never had a work, there is nothing to match again.
        connection.execute(unlisted.values(retired=True, matched=listings.c.work_id.is_(None)))


def drop(connection: Connection, list_ids: Collection[int]) -> set[int]:
    """Delete stored lists, and return the ids of the listings that they held."""
    held = _clear(connection, list_ids)
    _retire_unlisted(connection, held)
    connection.execute(delete(lists).where(among(lists.c.id, list_ids)))
    return held


def states(connection: Connection, list_ids: Iterable[int]) -> dict[int, ListState]:
    own = select(1).select_from(entries.join(listings, listings.c.id == entries.c.listing_id))
    unmatched = own.where(entries.c.list_id == lists.c.id, ~listings.c.matched).exists()
    failed = lists.c.failure.is_not(None)
    query = select(lists.c.id, lists.c.fetched_at, lists.c.digest, unmatched, failed, lists.c.data)
    return {
        row[0]: ListState(row[1], row[2], bool(row[3]), bool(row[4]), _was_short(row[5]))
        for row in connection.execute(query.where(among(lists.c.id, list_ids)))
    }


def _was_short(heading: bytes | None) -> bool:
    return heading is not None and unpack(heading, ListHeader).ask_again


def files_of_roster(connection: Connection, roster_id: int) -> set[int]:
    return set(connection.scalars(select(lists.c.id).where(lists.c.roster_id == roster_id)))


def bylines(connection: Connection, list_id: int) -> Iterator[AuthorList]:
    query = select(listings.c.data).join(entries, listings.c.id == entries.c.listing_id)
    for data in connection.scalars(query.where(entries.c.list_id == list_id)).all():
        yield unpack(data, Listing).authors


def gathered(connection: Connection, queries: Sequence[Query]) -> dict[int, GatheredList]:
    """The stored answers to these queries, by their ids."""
    ids = {query.id: query.source for query in queries}
    rows: dict[int, list[ListEntry]] = {number: [] for number in ids}
    for list_id, number, work_id, data in connection.execute(
        select(entries.c.list_id, entries.c.listing_id, listings.c.work_id, entries.c.data)
        .join(listings, listings.c.id == entries.c.listing_id)
        .where(among(entries.c.list_id, ids))
        .order_by(entries.c.list_id, entries.c.position)
    ):
        work = key_of(number if work_id is None else work_id)
        rows[list_id].append(ListEntry(key_of(number), work, ids[list_id], unpack(data, ListRow)))
    found = {
        number: GatheredList(source, failure=ListFailure(f"{source} has not answered yet."))
        for number, source in ids.items()
    }
    query = select(*lists.c["id", "data", "failure", "held"]).where(among(lists.c.id, ids))
    for number, heading, failure, held in connection.execute(query):
        newer = unpack(held, HeldList) if held else None
        found[number] = GatheredList(
            ids[number],
            heading and unpack(heading, ListHeader),
            tuple(rows[number]),
            failure and unpack(failure, ListFailure),
            newer.change if newer else None,
            newer.key if newer else None,
        )
    return found


def held_list(connection: Connection, query: Query) -> HeldList | None:
    held = connection.scalar(select(lists.c.held).where(lists.c.id == query.id))
    return None if held is None else unpack(held, HeldList)


def stored_list(connection: Connection, query: Query) -> PublicationList | None:
    """Return a query's answer in the form in which the source gave it."""
    data = connection.scalar(select(lists.c.data).where(lists.c.id == query.id))
    if data is None:
        return None
    found = []
    for records, counts in connection.execute(
        select(listings.c.data, entries.c.data)
        .join(listings, listings.c.id == entries.c.listing_id)
        .where(entries.c.list_id == query.id)
        .order_by(entries.c.position)
    ):
        row = unpack(counts, ListRow)
        listing = replace(unpack(records, Listing), citations=row.citations, fwci=row.fwci)
        found.append(
            replace(listing, citations_by_year=row.citations_by_year, percentile=row.percentile)
        )
    return unpack(data, ListHeader).with_listings(query.source, tuple(found))
