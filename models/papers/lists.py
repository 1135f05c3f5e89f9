"""Store and read the list of listings that answers each query."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection, delete, select, update

from byline.records import AuthorList, ListHeader, Listing, PublicationList
from byline.results.keys import key_of
from byline.results.lists import (
    GatheredList,
    ListEntry,
    ListFailure,
    ListRow,
    sudden_change,
)
from byline.sources.costs import DAY_S
from models.db.dialects import among, prepared_among, upsert, upsert_tuples
from models.db.serialization import hashed, pack, unpack
from models.db.tables import entries, listings, lists
from models.papers.answers import SourceAnswer
from models.papers.queries import PEOPLE, Query, QueryKind

_YEAR_S = 365.25 * DAY_S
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


_Rows = list[tuple[int, ListRow]]


@dataclass(frozen=True, slots=True)
class _References:
    references: tuple[str, ...] = ()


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
