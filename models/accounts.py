"""Store staff accounts, attempts to sign in, and credentials: sessions, links and API tokens."""

import hashlib
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from models.access import Access
from models.db.serialization import hashed, pack, unpack
from models.db.tables import credentials, staff
from models.db.tables import sign_in_attempts as attempts


class CredentialKind(StrEnum):
    SESSION = "session"
    TICKET = "ticket"
    """The secret of a one-time link, which opens one session."""
    TOKEN = "token"
    """An API token that reads results, and starts and controls runs."""
    READING_TOKEN = "read-only token"
    DECIDING_TOKEN = "token for runs and decisions"


TOKENS = (CredentialKind.TOKEN, CredentialKind.READING_TOKEN, CredentialKind.DECIDING_TOKEN)


@dataclass(frozen=True, slots=True)
class Credential:
    id: int
    kind: CredentialKind
    holder: str
    label: str
    expires_at: float
    notice: bytes | None
    """The message that a session's next page will show."""
    access: Access
    """Its account's role and scope as they are now, so a token never does more than its account."""


@dataclass(frozen=True, slots=True)
class Account:
    name: str
    has_password: bool
    access: Access


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def hash_of(secret: str) -> str:
    """Hash a secret. A fast hash is safe here, because a secret has 256 random bits."""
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
    query = select(credentials, staff.c.access).join(staff, staff.c.name == credentials.c.holder)
    query = query.where(credentials.c.expires_at > now, *which)
    return [
        Credential(
            row.id,
            CredentialKind(row.kind),
            row.holder,
            row.label,
            row.expires_at,
            row.notice,
            unpack(row.access, Access),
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


def passwords(connection: Connection) -> dict[str, str | None]:
    """Return each account's name, in order, with the hash of its password if it has one."""
    query = select(staff.c.name, staff.c.password_hash).order_by(staff.c.name)
    return dict(connection.execute(query).all())


def listed(connection: Connection) -> list[Account]:
    rows = connection.execute(select(staff).order_by(staff.c.name))
    return [Account(r.name, bool(r.password_hash), unpack(r.access, Access)) for r in rows]


def add(
    connection: Connection, name: str, password_hash: str | None, access: Access, now: float
) -> None:
    row = {"name": name, "password_hash": password_hash, "access": pack(access)}
    connection.execute(insert(staff).values(created_at=now, **row))


def set_access(connection: Connection, name: str, access: Access) -> None:
    connection.execute(update(staff).where(staff.c.name == name).values(access=pack(access)))


def set_password(connection: Connection, name: str, password_hash: str) -> None:
    connection.execute(
        update(staff).where(staff.c.name == name).values(password_hash=password_hash)
    )


def remove(connection: Connection, name: str) -> None:
    connection.execute(delete(staff).where(staff.c.name == name))


def _attempts_by(name: str | None, address: str | None) -> Iterator[ColumnElement[bool]]:
    """Only hashes are stored, because people sometimes type a password in place of a name."""
    if name is not None:
        yield attempts.c.name_hash == hashed(name)
    if address is not None:
        yield attempts.c.address_hash == hashed(address)


def count_attempts(connection: Connection, name: str | None, address: str | None) -> int:
    """Count the attempts to sign in with a name from an address. None stands for any."""
    query = select(func.count()).select_from(attempts).where(*_attempts_by(name, address))
    return connection.scalars(query).one()


def add_attempt(connection: Connection, name: str, address: str, now: float) -> None:
    row = {"name_hash": hashed(name), "address_hash": hashed(address), "made_at": now}
    connection.execute(insert(attempts).values(row))


def forget_attempts(connection: Connection, name: str, address: str | None = None) -> None:
    connection.execute(delete(attempts).where(*_attempts_by(name, address)))


def forget_attempts_before(connection: Connection, time: float) -> None:
    connection.execute(delete(attempts).where(attempts.c.made_at < time))
