"""The index by which listings of the same work find each other: match records and blocking keys.

Most listings share no key with another, so a match record is stored only for those that do. A key
that a listing no longer has may stay in the index, where it costs one needless comparison.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, case, delete, select, text

from byline.identity.works.blocking import blocking_keys
from byline.identity.works.match_record import MatchRecord, match_record
from byline.identity.works.pairs import linked
from byline.records import Listing
from models.db.dialects import among, among_selected, prepared_among, update_by_id, upsert_tuples
from models.db.serialization import digest, pack, unpack
from models.db.tables import entries, listing_keys, listings
from models.papers.works import WorkEvidence, WorkRow

_MANY_AUTHORS = 200
"""Such a listing was usually looked up for a known work, and describing it alone is wasted."""


class MatchState(NamedTuple):
    """The columns of a listing that change when it is replaced, retired or matched."""

    digest: int
    retired: bool
    matched: bool
    work_id: int | None


@dataclass(frozen=True)
class SeenListing:
    """A listing as matching read it."""

    state: MatchState
    record: MatchRecord
    stored: MatchRecord | None
    """The record with which it was last matched, if that was kept."""

    @cached_property
    def keys(self) -> set[int]:
        return _keys(self.record)

    @property
    def versions(self) -> tuple[MatchRecord, ...]:
        """Its record and, if it has changed, the former one, whose links must be undone."""
        return (self.record,) if self.stored in (None, self.record) else (self.record, self.stored)

    @property
    def former_keys(self) -> set[int]:
        return set().union(*map(_keys, self.versions[1:]))


class Indexed(NamedTuple):
    """An unmatched listing whose keys are stored."""

    seen: SeenListing
    as_work: WorkRow | None
    """The work that a new listing makes by itself. It is built while the listing is decoded."""


_STATE = listings.c[("id", *MatchState._fields)]
_HAS_RECORD = listings.c.matched & listings.c.sketch.is_not(None)
_states = prepared_among(select(*_STATE), listings.c.id)
_free_states = prepared_among(
    select(*_STATE).order_by(listings.c.id).with_for_update(skip_locked=True), listings.c.id
)
_free_unmatched = prepared_among(
    select(*_STATE, listings.c.sketch, listings.c.data)
    .where(~listings.c.matched)
    .with_for_update(skip_locked=True),
    listings.c.id,
)
# A listing that was retired before it had a work counts as matched, and takes no part.
_taking_part = prepared_among(
    select(*_STATE, listings.c.sketch, case((_HAS_RECORD, None), else_=listings.c.data)).where(
        listings.c.work_id.is_not(None) | ~listings.c.matched
    ),
    listings.c.id,
)
_key_rows = prepared_among(select(listing_keys), listing_keys.c.key)


def _keys(record: MatchRecord) -> set[int]:
    return {digest(key.encode(errors="replace")) for key in blocking_keys(record)}


def unmatched_in(connection: Connection, list_ids: Collection[int]) -> set[int]:
    """Return the ids of these lists' new or changed listings, and of any just retired."""
    listed = select(entries.c.listing_id).where(among(entries.c.list_id, list_ids))
    query = select(listings.c.id).where(among_selected(listings.c.id, listed), ~listings.c.matched)
    new = connection.scalars(query).all()
    leaving = connection.scalars(select(listings.c.id).where(text("retired AND NOT matched")))
    return {*new, *leaving}


def index(
    connection: Connection, ids: set[int], earlier: Mapping[int, Indexed]
) -> tuple[dict[int, Indexed], set[int]]:
    """Store the keys of the unmatched among these listings, except where that was done `earlier`.

    Returns the listings that are indexed now, and the ids of those that another process has locked.
    """
    found = {}
    for number, state in _by_id(_states(connection, earlier)).items():
        seen, as_work = earlier[number]
        if not state.matched and state.digest == seen.state.digest:
            found[number] = Indexed(replace(seen, state=state), as_work)
    key_rows = []
    for number, *columns, sketch, data in _free_unmatched(connection, ids - found.keys()):
        listing, state = unpack(data, Listing), MatchState(*columns)
        seen = SeenListing(state, match_record(listing), sketch and unpack(sketch, MatchRecord))
        is_usual = not state.work_id and len(listing.authors.people) < _MANY_AUTHORS
        as_work = WorkRow.of(number, WorkEvidence({number: listing})) if is_usual else None
        found[number] = Indexed(seen, as_work)
        key_rows += [(key, number) for key in seen.keys]
    upsert_tuples(connection, listing_keys, ("key", "listing_id"), key_rows, replace=False)
    return found, {row.id for row in _states(connection, ids - found.keys()) if not row.matched}


def lock_free(connection: Connection, ids: Iterable[int]) -> dict[int, MatchState]:
    """Lock those of these listings that no other process has locked, and return their states."""
    return _by_id(_free_states(connection, ids))


def _by_id(rows: Iterable[tuple[int, int, bool, bool, int | None]]) -> dict[int, MatchState]:
    return {number: MatchState(*state) for number, *state in rows}  # type: ignore[arg-type]


def wait_for(connection: Connection, number: int) -> None:
    """Wait until no other process has this listing locked."""
    connection.execute(select(listings.c.id).where(listings.c.id == number).with_for_update())


def load(connection: Connection, ids: Iterable[int]) -> dict[int, SeenListing]:
    found = {}
    for number, *state, sketch, data in _taking_part(connection, ids):
        stored = sketch and unpack(sketch, MatchRecord)
        record = match_record(unpack(data, Listing)) if data else stored
        found[number] = SeenListing(MatchState(*state), record, stored)
    return found


def records(connection: Connection, ids: Iterable[int]) -> dict[int, tuple[MatchRecord, int]]:
    """Return the match record and the work id of each of these listings that has a work."""
    found = load(connection, ids).items()
    return {n: (each.record, work_id) for n, each in found if (work_id := each.state.work_id)}


def holders(connection: Connection, keys: Iterable[int]) -> dict[int, list[int]]:
    """Return the ids of the listings that have each of these keys."""
    found: dict[int, list[int]] = {}
    for key, number in _key_rows(connection, keys):
        found.setdefault(key, []).append(number)
    return found


def assign_works(
    connection: Connection,
    work_of: Mapping[int, int],
    seen: Mapping[int, SeenListing],
    sharing: Collection[int],
) -> None:
    """Mark locked listings as matched to these works. Those in `sharing` keep their records."""
    rows, stale = [], []
    for number, work_id in work_of.items():
        each = seen[number]
        record = each.record if number in sharing or each.stored else None
        if (each.state.matched, each.state.work_id, each.stored) != (True, work_id, record):
            rows.append((number, True, work_id, record and pack(record)))
        if each.stored:
            stale += [{"k": key, "n": number} for key in each.former_keys - each.keys]
    update_by_id(connection, listings, ("matched", "work_id", "sketch"), rows)
    if stale:
        same = listing_keys.c.key == bindparam("k"), listing_keys.c.listing_id == bindparam("n")
        connection.execute(delete(listing_keys).where(*same), stale)


def forget(connection: Connection, ids: Collection[int]) -> None:
    """Delete listings and their keys. The whole index is read, so that former keys go too."""
    if ids:
        gone = among(listings.c.id, ids)
        theirs = listing_keys.c.listing_id.in_(select(listings.c.id).where(gone))
        connection.execute(delete(listing_keys).where(theirs))
        connection.execute(delete(listings).where(gone))


def works_like(connection: Connection, record: MatchRecord) -> set[int]:
    """Return the ids of the works that this record matches. The record is not stored."""
    near = load(connection, set().union(*holders(connection, _keys(record)).values()))
    return {
        work_id
        for each in near.values()
        if (work_id := each.state.work_id) and not each.state.retired
        if linked(record, each.record)
    }
