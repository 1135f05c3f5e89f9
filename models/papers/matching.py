"""The index by which listings of the same work find each other: match records and blocking keys."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache

from sqlalchemy import Connection, bindparam, delete, select, text, update

from byline.identity.works.clustering import blocking_keys
from byline.identity.works.match_record import MatchRecord, match_record
from byline.identity.works.pairs import linked
from byline.records import Listing
from models.db.dialects import among, chunks, upsert
from models.db.serialization import digest, pack_plain, unpack
from models.db.tables import entries, listing_keys, listings


def index_unmatched(connection: Connection, list_ids: Collection[int]) -> set[int]:
    """Index these lists' new or changed listings, and any just retired. Returns their ids."""
    listed = select(entries.c.listing_id).join(listings, listings.c.id == entries.c.listing_id)
    new = connection.scalars(listed.where(among(entries.c.list_id, list_ids), ~listings.c.matched))
    leaving = connection.scalars(select(listings.c.id).where(text("retired AND NOT matched")))
    pending = {*new, *leaving}
    for some in chunks(sorted(pending), 200):
        _index(connection, some)
    return pending


def _index(connection: Connection, ids: Collection[int]) -> None:
    """Store each listing's match record and blocking keys."""
    query = select(listings.c.id, listings.c.data, listings.c.sketch)
    changes, stale, key_rows = [], [], []
    # Locked, so that a crawler cannot change a listing between this read and `matched`.
    locked = query.where(among(listings.c.id, ids)).order_by(listings.c.id).with_for_update()
    for number, data, former in connection.execute(locked).all():
        record = match_record(unpack(data, Listing))
        keys = _keys(record)
        changes.append({"number": number, "sketch": pack_plain(record), "matched": True})
        if former:
            stale += [(key, number) for key in _keys(unpack(former, MatchRecord)) - keys]
        key_rows += [{"key": key, "listing_id": number} for key in keys]
    connection.execute(update(listings).where(listings.c.id == bindparam("number")), changes)
    _delete_keys(connection, stale)
    upsert(connection, listing_keys, key_rows, replace=False)


def _delete_keys(connection: Connection, key_rows: Sequence[tuple[int, int]]) -> None:
    same = (listing_keys.c.key == bindparam("k"), listing_keys.c.listing_id == bindparam("n"))
    if rows := [{"k": key, "n": number} for key, number in key_rows]:
        connection.execute(delete(listing_keys).where(*same), rows)


def forget(connection: Connection, ids: Collection[int]) -> None:
    """Delete listings and their keys."""
    gone = delete(listings).where(among(listings.c.id, ids))
    rows = connection.execute(gone.returning(listings.c.id, listings.c.sketch)).all()
    _delete_keys(
        connection,
        [(k, n) for n, record in rows if record for k in _keys(unpack(record, MatchRecord))],
    )


@lru_cache(maxsize=1 << 12)
def _keys(record: MatchRecord) -> frozenset[int]:
    return frozenset([digest(key.encode(errors="replace")) for key in blocking_keys(record)])


def works_like(connection: Connection, record: MatchRecord) -> set[int]:
    """Return the ids of the works that this record matches. The record is not stored."""
    key_rows = select(listing_keys.c.listing_id).where(among(listing_keys.c.key, _keys(record)))
    query = select(listings.c.work_id, listings.c.sketch).where(listings.c.id.in_(key_rows))
    rows = connection.execute(query.where(listings.c.work_id.is_not(None), ~listings.c.retired))
    return {work_id for work_id, other in rows if linked(record, unpack(other, MatchRecord))}


def records(
    connection: Connection, ids: Iterable[int]
) -> dict[int, tuple[MatchRecord, int | None]]:
    """Return the match record and the work id of each of these listings that is indexed."""
    query = select(listings.c.id, listings.c.sketch, listings.c.work_id)
    rows = connection.execute(
        query.where(among(listings.c.id, ids), listings.c.sketch.is_not(None))
    )
    return {number: (unpack(data, MatchRecord), work_id) for number, data, work_id in rows}


def sharing_a_key(connection: Connection, given: Mapping[int, MatchRecord]) -> dict[int, set[int]]:
    """Map each stored listing to the given listings with which it shares a blocking key."""
    holders: dict[int, list[int]] = {}
    for number, record in given.items():
        for key in _keys(record):
            holders.setdefault(key, []).append(number)
    query = select(listing_keys).where(among(listing_keys.c.key, holders))
    found: dict[int, set[int]] = {}
    for key, number in connection.execute(query):
        found.setdefault(number, set()).update(holders[key])
    return found


def lists_with(connection: Connection, ids: Iterable[int]) -> dict[int, set[int]]:
    """Return the ids of the lists that have each of these listings. A retired one is left out."""
    query = select(entries.c.listing_id, entries.c.list_id).where(among(entries.c.listing_id, ids))
    found: dict[int, set[int]] = {}
    for number, list_id in connection.execute(query):
        found.setdefault(number, set()).add(list_id)
    return found


def sources_of(connection: Connection, ids: Iterable[int]) -> set[str]:
    return set(connection.scalars(select(listings.c.source).where(among(listings.c.id, ids))))


def assign_works(connection: Connection, work_of: Mapping[int, int]) -> None:
    if rows := [{"number": number, "work_id": work_id} for number, work_id in work_of.items()]:
        connection.execute(update(listings).where(listings.c.id == bindparam("number")), rows)
