"""Queries to the sources, and the stored list of listings that answers each."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from sqlalchemy import Connection, delete, select, update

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
from models.db.dialects import among, prepared_among, upsert, upsert_tuples
from models.db.serialization import digest, former_digest, hashed, pack, unpack
from models.db.tables import entries, listings, lists

_YEAR_S = 365.25 * 24 * 3600
_whole_lists = prepared_among(
    select(*lists.c["id", "data", "failure", "held", "fetched_at", "digest", "rows"]), lists.c.id
)
_headings = prepared_among(select(*lists.c["id", "digest", "fetched_at", "data"]), lists.c.id)
# As a subquery, each listing is found by its id, whatever Postgres believes of the tables.
_is_matched = select(listings.c.matched).where(listings.c.id == entries.c.listing_id)
_has_unmatched = (
    select(1)
    .where(entries.c.list_id == lists.c.id, ~_is_matched.correlate(entries).scalar_subquery())
    .exists()
)
_states = prepared_among(
    select(*lists.c["id", "fetched_at", "digest"], _has_unmatched).add_columns(
        lists.c.failure.is_not(None), lists.c.data
    ),
    lists.c.id,
)
_work_ids = prepared_among(select(*listings.c["id", "work_id"]), listings.c.id)
_current_digests = prepared_among(
    select(*listings.c["id", "digest"]).where(~listings.c.retired), listings.c.id
)


class QueryKind(StrEnum):
    PERSON = "person"
    """The papers of the person with this id at the source."""
    ORCID = "orcid"
    NAME = "name"
    FILE = "file"
    """The papers in the files that a roster names for one researcher: "roster id:researcher id".

    A researcher's part of an export has the attribution's id as a third number.
    """
    INSTITUTION = "institution"
    """All the papers of the institution with this id at the source. They become an export."""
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
    known_papers: tuple[Listing, ...] = ()
    """Papers from the person's homepage, some of which their profile must hold."""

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


@dataclass(frozen=True, slots=True)
class ListCopy:
    """A stored list as it stood at one time."""

    gathered: GatheredList
    fetched_at: float | None
    digest: int | None


class _PackedListing(NamedTuple):
    id: int
    data: bytes
    """The listing without its counts."""
    digest: int
    row: ListRow


PackedListings = dict[tuple[int, QueryKind], _PackedListing]
"""Packed listings, by the identity of the `Listing` object and the kind of query that found it."""

_Rows = list[tuple[int, ListRow]]


@dataclass(frozen=True, slots=True)
class _References:
    references: tuple[str, ...] = ()


@dataclass(frozen=True)
class SourceAnswer:
    """A list in the form in which it is stored. Packing is done before the database is locked."""

    query: Query
    found: PublicationList
    attributions: Sequence[RowAttribution] | None = None
    """For one member's part of an export, why each paper is theirs."""
    known: PackedListings = field(default_factory=dict, compare=False, repr=False)
    """Co-authors' answers can share this, so that each paper is packed once."""

    @cached_property
    def packed(self) -> list[_PackedListing]:
        ask, known = self.query.ask, self.known
        for each in self.found.listings:
            if (id(each), ask) not in known:
                number, data = listing_id(each, _variant(ask, each)), pack(_without_counts(each))
                known[id(each), ask] = _PackedListing(number, data, digest(data), ListRow.of(each))
        return [known[id(each), ask] for each in self.found.listings]

    @cached_property
    def rows(self) -> bytes:
        rows = [(each.id, each.row) for each in self.packed]
        if self.attributions is not None:
            pairs = zip(rows, self.attributions, strict=True)
            rows = [(number, replace(row, attribution=why)) for (number, row), why in pairs]
        return pack(rows)

    @cached_property
    def digest(self) -> int:
        ask, header = self.query.ask, self.found.header
        if ask is not QueryKind.FILE or self.attributions is not None:
            return hashed(header, [each.digest for each in self.packed], digest(self.rows))
        # The id of a file's version comes from this digest, so a known file must keep it.
        parts = (
            (listing_id(one, _variant(ask, one)), _without_counts(one), ListRow.of(one))
            for one in self.found.listings
        )
        return hashed(header, [(n, former_digest(a), former_digest(b)) for n, a, b in parts])


def packed_together(answers: Iterable[SourceAnswer]) -> Iterator[SourceAnswer]:
    """Yield the answers with their packing done. A listing that several share is packed once."""
    known: PackedListings = {}
    # The list keeps every listing alive, so that no two have the same identity.
    for answer in [replace(each, known=known) for each in answers]:
        _ = answer.rows, answer.digest
        yield answer


def _variant(ask: QueryKind, listing: Listing) -> str:
    """If two exports of a record differ in author count, store both: either may be the newer."""
    if ask is QueryKind.FILE and listing.native_id and listing.authors.count.exact:
        return f"{listing.authors.count.low} authors"
    return "looked up" if ask in LOOKUPS else "citing" if ask is QueryKind.CITING else ""


_FIELDS = tuple(each.name for each in fields(Listing))
_values_of = attrgetter(*_FIELDS)
_NO_COUNTS = {"citations": None, "citations_by_year": (), "fwci": None, "percentile": None}


def _without_counts(listing: Listing) -> dict[str, object]:
    """Counts change at every crawl and belong to the list that gave them.

    The fields are packed as a `Listing` would be, and are much quicker to copy.
    """
    return dict(zip(_FIELDS, _values_of(listing), strict=True)) | _NO_COUNTS


def store_answers(
    connection: Connection, answers: Sequence[SourceAnswer], now: float, *, review: bool = True
) -> None:
    """Replace each query's list. With `review`, a sudden change to a person's list is held."""
    known = _headings(connection, (answer.query.id for answer in answers))
    earlier = {number: (old, at, data) for number, old, at, data in known if old is not None}
    same, changed = [], []
    for answer in answers:
        old, at, heading = earlier.get(answer.query.id, (None, now, None))
        if old == answer.digest:
            same.append(answer)
            continue
        is_file = answer.query.ask is QueryKind.FILE
        reviewed = review and old is not None and (is_file or answer.query.ask in PEOPLE)
        # The dates of two files are not known, so no growth between them is too fast.
        # Nor is any growth from a list that was known to be short.
        years = math.inf if is_file or _was_short(heading) else (now - at) / _YEAR_S
        if not (reviewed and _hold(connection, answer, now, years)):
            changed.append(answer)
    upsert(connection, lists, [_accepted(answer, now) for answer in same])
    if changed:
        upsert(connection, lists, [_accepted(a, now) | {"rows": a.rows} for a in changed])
        former = _clear(connection, [a.query.id for a in changed if a.query.id in earlier])
        _write_entries(connection, changed, now)
        _retire_unlisted(connection, former)


def _accepted(answer: SourceAnswer, now: float) -> dict[str, object]:
    content = {"data": pack(answer.found.header), "digest": answer.digest, "fetched_at": now}
    return _key_columns(answer.query) | content | {"failure": None, "held": None}


def store_failure(connection: Connection, query: Query, failure: ListFailure) -> None:
    """Record why a query got no answer. An earlier answer stays."""
    upsert(connection, lists, [_key_columns(query) | {"failure": pack(failure)}])


def _key_columns(query: Query) -> dict[str, object]:
    roster_id = int(query.value.partition(":")[0]) if query.ask is QueryKind.FILE else None
    asked = f"{query.ask}:{query.value}"
    return {"id": query.id, "source": query.source, "query": asked, "roster_id": roster_id}


def _hold(connection: Connection, answer: SourceAnswer, now: float, years: float) -> bool:
    stored = connection.scalar(select(lists.c.rows).where(lists.c.id == answer.query.id))
    before = [(row.title, row.citations) for _, row in _unpack_rows(stored)]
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


def _unpack_rows(data: bytes | None) -> _Rows:
    return unpack(data, _Rows) if data else []


def _write_entries(connection: Connection, answers: Sequence[SourceAnswer], now: float) -> None:
    records = {each.id: (a.found.source, each) for a in answers for each in a.packed}
    stored = dict(_current_digests(connection, records))
    fresh = (
        (number, source, each.digest, each.data, now, False, False)
        for number, (source, each) in records.items()
        if stored.get(number) != each.digest
    )
    names = ("id", "source", "digest", "data", "seen_at", "retired", "matched")
    upsert_tuples(connection, listings, names, fresh)
    rows = (
        (list_id, position, each.id)
        for list_id, answer in {answer.query.id: answer for answer in answers}.items()
        for position, each in enumerate(answer.packed)
    )
    upsert_tuples(connection, entries, ("list_id", "position", "listing_id"), rows, replace=False)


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
    return {
        number: ListState(at, content, bool(unmatched), bool(failed), _was_short(heading))
        for number, at, content, unmatched, failed, heading in _states(connection, list_ids)
    }


def owner_ids(connection: Connection, list_ids: Iterable[int]) -> dict[int, tuple[str, ...]]:
    """Return the identifiers of the profile that each of these lists came from."""
    query = select(*lists.c["id", "data"]).where(among(lists.c.id, list_ids))
    return {n: unpack(data, ListHeader).owner_ids for n, data in connection.execute(query) if data}


def _was_short(heading: bytes | None) -> bool:
    return heading is not None and unpack(heading, ListHeader).ask_again


def files_of_roster(connection: Connection, roster_id: int) -> set[int]:
    return set(connection.scalars(select(lists.c.id).where(lists.c.roster_id == roster_id)))


def bylines(connection: Connection, list_id: int) -> Iterator[AuthorList]:
    query = select(listings.c.data).join(entries, listings.c.id == entries.c.listing_id)
    for data in connection.scalars(query.where(entries.c.list_id == list_id)).all():
        yield unpack(data, Listing).authors


def references(connection: Connection, listing_ids: Iterable[int]) -> dict[int, tuple[str, ...]]:
    """Return the works that each listing cites. The rest of a listing is not decoded."""
    query = select(listings.c.id, listings.c.data).where(among(listings.c.id, listing_ids))
    return {n: unpack(data, _References).references for n, data in connection.execute(query)}


def copies(connection: Connection, queries: Iterable[Query]) -> dict[int, ListCopy]:
    """The stored answers to these queries, by their ids."""
    sources = {query.id: query.source for query in queries}
    stored = _whole_lists(connection, sources)
    rows = {each.id: _unpack_rows(each.rows) for each in stored}
    keys = {}
    for number, work in _work_ids(connection, {n for own in rows.values() for n, _ in own}):
        key = key_of(number)
        keys[number] = key, key if work in (None, number) else key_of(work)
    found = {}
    for number, heading, failure, held, fetched_at, content, _ in stored:
        source, newer = sources[number], unpack(held, HeldList) if held else None
        gathered = GatheredList(
            source,
            heading and unpack(heading, ListHeader),
            tuple([ListEntry(*keys[n], source, row) for n, row in rows[number] if n in keys]),
            failure and unpack(failure, ListFailure),
            newer.change if newer else None,
            newer.key if newer else None,
        )
        found[number] = ListCopy(gathered, fetched_at, content)
    for number in sources.keys() - found.keys():
        failure = ListFailure(f"{sources[number]} has not answered yet.")
        found[number] = ListCopy(GatheredList(sources[number], failure=failure), None, None)
    return found


def gathered(connection: Connection, queries: Sequence[Query]) -> dict[int, GatheredList]:
    return {number: copy.gathered for number, copy in copies(connection, queries).items()}


def held_list(connection: Connection, query: Query) -> HeldList | None:
    held = connection.scalar(select(lists.c.held).where(lists.c.id == query.id))
    return None if held is None else unpack(held, HeldList)


def stored_list(connection: Connection, query: Query) -> PublicationList | None:
    """Return a query's answer in the form in which the source gave it."""
    stored = next(iter(_whole_lists(connection, [query.id])), None)
    if stored is None or stored.data is None:
        return None
    rows = _unpack_rows(stored.rows)
    wanted = select(*listings.c["id", "data"]).where(among(listings.c.id, (n for n, _ in rows)))
    records: dict[int, bytes] = dict(connection.execute(wanted).all())
    found = (
        replace(
            unpack(records[number], Listing),
            citations=row.citations,
            citations_by_year=row.citations_by_year,
            fwci=row.fwci,
            percentile=row.percentile,
        )
        for number, row in rows
        if number in records
    )
    return unpack(stored.data, ListHeader).with_listings(query.source, tuple(found))


def lists_with(connection: Connection, ids: Iterable[int]) -> dict[int, set[int]]:
    """Return the ids of the lists that have each of these listings. A retired one is left out."""
    query = select(entries.c.listing_id, entries.c.list_id).where(among(entries.c.listing_id, ids))
    found: dict[int, set[int]] = {}
    for number, list_id in connection.execute(query):
        found.setdefault(number, set()).add(list_id)
    return found
