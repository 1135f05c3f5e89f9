"""Private links, each of which opens one researcher's dossier in one roster."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, insert, select, update

from models.accounts import hash_of, new_secret
from models.db.dialects import among
from models.db.tables import links
from models.rosters.decisions import all_ids_of


@dataclass(frozen=True, slots=True)
class PrivateLink:
    id: int
    researcher_id: int
    roster_id: int
    made_by: str
    created_at: float
    expires_at: float


def issue(
    connection: Connection, roster_id: int, ids: Iterable[int], who: str, now: float, until: float
) -> dict[int, str]:
    """Store a link for each researcher, and return the secrets. Only their hashes are kept."""
    secrets = {number: new_secret() for number in ids}
    shared = {"roster_id": roster_id, "made_by": who, "created_at": now, "expires_at": until}
    if rows := [shared | {"researcher_id": n, "hash": hash_of(s)} for n, s in secrets.items()]:
        connection.execute(insert(links), rows)
    return secrets


def _valid(connection: Connection, now: float, *which: ColumnElement[bool]) -> list[PrivateLink]:
    columns = links.c["id", "researcher_id", "roster_id", "made_by", "created_at", "expires_at"]
    query = select(*columns).where(links.c.revoked_at.is_(None), links.c.expires_at > now, *which)
    return [PrivateLink(*row) for row in connection.execute(query.order_by(links.c.id))]


def by_secret(connection: Connection, secret: str, now: float) -> PrivateLink | None:
    return next(iter(_valid(connection, now, links.c.hash == hash_of(secret))), None)


def _belonging_to(
    connection: Connection, roster_id: int, researcher_id: int | None
) -> ColumnElement[bool]:
    ours = links.c.roster_id == roster_id
    if researcher_id is None:
        return ours
    return ours & among(links.c.researcher_id, all_ids_of(connection, researcher_id))


def of_researcher(
    connection: Connection, roster_id: int, number: int, now: float
) -> list[PrivateLink]:
    return _valid(connection, now, _belonging_to(connection, roster_id, number))


def made_by(connection: Connection, who: str, now: float) -> list[PrivateLink]:
    return _valid(connection, now, links.c.made_by == who)


def revoke_these(connection: Connection, ids: Iterable[int], now: float) -> None:
    connection.execute(update(links).where(among(links.c.id, ids)).values(revoked_at=now))


def rosters_with_links(connection: Connection, ids: Iterable[int], now: float) -> set[int]:
    theirs = among(links.c.researcher_id, all_ids_of(connection, *ids))
    return {link.roster_id for link in _valid(connection, now, theirs)}


def revoke(connection: Connection, roster_id: int, researcher_id: int | None, now: float) -> int:
    """Revoke one researcher's links, or with None all of the roster's, and count them."""
    valid = (links.c.revoked_at.is_(None), links.c.expires_at > now)
    revoking = update(links).where(_belonging_to(connection, roster_id, researcher_id), *valid)
    return connection.execute(revoking.values(revoked_at=now)).rowcount
