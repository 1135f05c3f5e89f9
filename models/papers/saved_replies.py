"""Replies that cost money or quota, kept until a roster's run is done.

A run that stops for a spent budget, or that is replaced, therefore pays for nothing twice.
"""

from collections.abc import Iterable, Mapping

from sqlalchemy import Connection, delete, select

from byline.sources.costs import DAY_S
from models.db.dialects import among, upsert
from models.db.tables import runs, saved_replies

KEPT_S = 60 * DAY_S


def load(connection: Connection, run_id: int, keys: Iterable[int]) -> dict[int, bytes]:
    """Return those of these replies that the run's roster has, unless they are too old for it."""
    saved = saved_replies.c
    usable = (runs.c.roster_id == saved.roster_id) & (runs.c.fresh_since <= saved.fetched_at)
    query = select(saved.id, saved.data).join(runs, usable).where(runs.c.id == run_id)
    return dict(connection.execute(query.where(among(saved.id, keys))).all())


def store(connection: Connection, run_id: int, replies: Mapping[int, bytes], now: float) -> None:
    if roster_id := connection.scalar(select(runs.c.roster_id).where(runs.c.id == run_id)):
        common = {"roster_id": roster_id, "fetched_at": now}
        rows = [{"id": key, "data": data, **common} for key, data in sorted(replies.items())]
        upsert(connection, saved_replies, rows)


def drop_of_roster(connection: Connection, roster_id: int) -> None:
    connection.execute(delete(saved_replies).where(saved_replies.c.roster_id == roster_id))


def drop_old(connection: Connection, now: float) -> None:
    connection.execute(delete(saved_replies).where(saved_replies.c.fetched_at < now - KEPT_S))
