"""Files that were uploaded, kept between the preview of a roster and its start."""

import secrets
from collections.abc import Iterable
from itertools import chain, count

from sqlalchemy import Connection, delete, insert, select

from models.db.serialization import compress, decompress
from models.db.tables import uploads

KEPT_S = 6 * 3600


def keep(
    connection: Connection,
    holder: str,
    files: Iterable[tuple[str, bytes]],
    now: float,
    papers: Iterable[tuple[str, bytes]] = (),
) -> int:
    """Store the files as a new draft, and return its number.

    `papers` are the files of the institution's export. They take the positions below zero.
    """
    drop_stale(connection, now)
    draft = 1 + secrets.randbelow(10**15)
    for position, (name, data) in chain(enumerate(files), zip(count(-1, -1), papers)):
        row = {"draft_id": draft, "position": position, "holder": holder, "name": name}
        connection.execute(insert(uploads), row | {"created_at": now, "data": compress(data)})
    return draft


def names(connection: Connection, draft: int, holder: str, now: float) -> list[str]:
    """Return the names of a draft's files, in order."""
    good = (uploads.c.holder == holder, uploads.c.created_at > now - KEPT_S)
    query = select(uploads.c.name).where(uploads.c.draft_id == draft, *good)
    query = query.where(uploads.c.position >= 0)
    return list(connection.scalars(query.order_by(uploads.c.position)))


def export_names(connection: Connection, draft: int) -> dict[int, str]:
    """Return the names of the files of a draft's export, by their positions."""
    query = select(uploads.c.position, uploads.c.name).where(uploads.c.draft_id == draft)
    return dict(connection.execute(query.where(uploads.c.position < 0)).all())


def rosters(connection: Connection) -> list[tuple[int, str]]:
    """Each draft's number and the name of its roster's file, which is at position 0."""
    query = select(uploads.c.draft_id, uploads.c.name).where(uploads.c.position == 0)
    return [(draft, name) for draft, name in connection.execute(query)]


def content(connection: Connection, draft: int, position: int) -> bytes | None:
    which = (uploads.c.draft_id == draft, uploads.c.position == position)
    data = connection.scalar(select(uploads.c.data).where(*which))
    return None if data is None else decompress(data)


def drop(connection: Connection, draft: int) -> None:
    connection.execute(delete(uploads).where(uploads.c.draft_id == draft))


def drop_stale(connection: Connection, now: float) -> None:
    connection.execute(delete(uploads).where(uploads.c.created_at <= now - KEPT_S))
