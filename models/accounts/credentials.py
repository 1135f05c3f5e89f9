"""The secrets by which staff are known again: sessions, one-time links and API tokens."""

import hashlib
import secrets
from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from models.db.tables import credentials


class CredentialKind(StrEnum):
    SESSION = "session"
    TICKET = "ticket"
    """Opens one session."""
    TOKEN = "token"
    READING_TOKEN = "read-only token"


TOKENS = (CredentialKind.TOKEN, CredentialKind.READING_TOKEN)


@dataclass(frozen=True, slots=True)
class Credential:
    id: int
    kind: CredentialKind
    holder: str
    label: str
    expires_at: float
    notice: bytes | None
    """What the next page of a session is to say."""


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def hash_of(secret: str) -> str:
    """A secret has 256 random bits, so a fast hash gives nothing away."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def issue(
    connection: Connection,
    kind: CredentialKind,
    holder: str,
    now: float,
    seconds: float,
    label: str = "",
) -> str:
    connection.execute(delete(credentials).where(credentials.c.expires_at <= now))
    secret = new_secret()
    row = {"hash": hash_of(secret), "kind": kind.value, "holder": holder, "label": label}
    connection.execute(insert(credentials).values(created_at=now, expires_at=now + seconds, **row))
    return secret


def _find(connection: Connection, now: float, *which: ColumnElement[bool]) -> list[Credential]:
    query = select(credentials).where(credentials.c.expires_at > now, *which)
    return [
        Credential(
            row.id, CredentialKind(row.kind), row.holder, row.label, row.expires_at, row.notice
        )
        for row in connection.execute(query.order_by(credentials.c.id))
    ]


def _of_kind(kinds: tuple[CredentialKind, ...]) -> ColumnElement[bool]:
    return credentials.c.kind.in_([kind.value for kind in kinds])


def by_secret(
    connection: Connection, secret: str, now: float, *kinds: CredentialKind
) -> Credential | None:
    found = _find(connection, now, credentials.c.hash == hash_of(secret), _of_kind(kinds))
    return next(iter(found), None)


def tokens(connection: Connection, now: float) -> list[Credential]:
    return _find(connection, now, _of_kind(TOKENS))


def revoke(connection: Connection, number: int, *kinds: CredentialKind) -> bool:
    which = delete(credentials).where(credentials.c.id == number, _of_kind(kinds))
    return bool(connection.execute(which).rowcount)


def revoke_all(connection: Connection, holder: str, *kinds: CredentialKind) -> None:
    connection.execute(delete(credentials).where(credentials.c.holder == holder, _of_kind(kinds)))


def leave_notice(connection: Connection, number: int, notice: bytes | None) -> None:
    connection.execute(update(credentials).where(credentials.c.id == number).values(notice=notice))
