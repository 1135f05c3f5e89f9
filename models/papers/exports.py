"""Institutions' exports, each stored once, and what was left over when one was shared out.

An export's id comes from its files' content, so that every run and roster that is given the same
files uses the same rows.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection, delete, select

from byline.records import Listing, PublicationList
from byline.results.exports import ExportContents, Leftovers, SharedAuthors
from models.db.dialects import among, upsert
from models.db.serialization import pack, unpack
from models.db.tables import attributions, export_parts, exports

_LISTINGS_IN_A_PART = 1000
_AUTHORS_IN_A_PART = 50_000


@dataclass(frozen=True, slots=True)
class StoredExport:
    contents: ExportContents
    lists: tuple[PublicationList, ...]
    """The list of each source, without its listings."""

    @classmethod
    def of(cls, names: Sequence[str], lists: Sequence[PublicationList]) -> "StoredExport":
        heads = tuple(replace(each, listings=()) for each in lists)
        return cls(ExportContents.of(names, lists), heads)


def packed_parts(lists: Sequence[PublicationList]) -> Iterator[bytes]:
    """Pack the listings in pieces that are small enough to write, read and copy one at a time."""
    for each in lists:
        some, names = [], 0
        for number, listing in enumerate(each.listings, 1):
            some.append(listing)
            names += len(listing.authors.people)
            is_full = len(some) >= _LISTINGS_IN_A_PART or names >= _AUTHORS_IN_A_PART
            if is_full or number == len(each.listings):
                yield pack((each.source, some))
                some, names = [], 0


def store(
    connection: Connection, export_id: int, export: StoredExport, parts: Sequence[bytes], now: float
) -> None:
    upsert(connection, exports, [{"id": export_id, "read_at": now, "data": pack(export)}])
    for position, data in enumerate(parts):
        row = {"export_id": export_id, "position": position, "data": data}
        upsert(connection, export_parts, [row], replace=False)


def by_id(connection: Connection, export_id: int) -> StoredExport | None:
    data = connection.scalar(select(exports.c.data).where(exports.c.id == export_id))
    return None if data is None else unpack(data, StoredExport)


def read_at(connection: Connection, export_id: int) -> float:
    found: float = connection.scalars(
        select(exports.c.read_at).where(exports.c.id == export_id)
    ).one()
    return found


def load_lists(connection: Connection, export_id: int) -> list[PublicationList]:
    """Return all of an export's papers, in one list for each source."""
    stored = by_id(connection, export_id)
    heads = stored.lists if stored else ()
    listings: dict[str, list[Listing]] = {each.source: [] for each in heads}
    authors = SharedAuthors()
    query = select(export_parts.c.data).where(export_parts.c.export_id == export_id)
    for data in connection.scalars(query.order_by(export_parts.c.position)):
        source, some = unpack(data, tuple[str, list[Listing]])
        listings[source] += map(authors.shared_by, some)
    return [replace(each, listings=tuple(listings[each.source])) for each in heads]


def store_leftovers(connection: Connection, attribution_id: int, leftovers: Leftovers) -> None:
    upsert(connection, attributions, [{"id": attribution_id, "data": pack(leftovers)}])


def is_attributed(connection: Connection, attribution_id: int) -> bool:
    query = select(attributions.c.id).where(attributions.c.id == attribution_id)
    return connection.scalar(query) is not None


def leftovers(connection: Connection, attribution_id: int) -> Leftovers:
    """Return what was left over, which is nothing until the export has been shared out."""
    data = connection.scalar(select(attributions.c.data).where(attributions.c.id == attribution_id))
    return Leftovers() if data is None else unpack(data, Leftovers)


def any_stored(connection: Connection) -> bool:
    return connection.scalar(select(exports.c.id).limit(1)) is not None


def drop_others(
    connection: Connection, export_ids: Collection[int], attribution_ids: Collection[int]
) -> None:
    """Delete every export and attribution but these."""
    connection.execute(delete(export_parts).where(~among(export_parts.c.export_id, export_ids)))
    connection.execute(delete(exports).where(~among(exports.c.id, export_ids)))
    connection.execute(delete(attributions).where(~among(attributions.c.id, attribution_ids)))
