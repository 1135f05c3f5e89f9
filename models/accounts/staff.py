"""Staff accounts, and signing in to them."""

import getpass
import hashlib
import hmac
import secrets
import threading
import unicodedata

from sqlalchemy import Connection, Row, delete, func, insert, select, update

from byline.errors import BylineError
from models.accounts import credentials
from models.accounts.credentials import CredentialKind
from models.db.database import Database
from models.db.serialization import hashed
from models.db.tables import sign_in_attempts as attempts
from models.db.tables import staff

SESSION_S = 12 * 3600
ATTEMPTS_WINDOW_S = 15 * 60
MOST_ATTEMPTS_ON_ONE_NAME_FROM_ONE_ADDRESS = 5
MOST_ATTEMPTS_ON_ONE_NAME = 30
MOST_ATTEMPTS_FROM_ONE_ADDRESS = 60

_LOCK = "accounts"
_TICKET_S = 3600
_LONGEST_NAME = 100
# Waiting for a hash holds a thread, and the pages of those who are signed in need threads too.
_WAITING_ROOM = threading.BoundedSemaphore(8)


class TooManyAttempts(BylineError):
    pass


def login_name() -> str:
    """That of whoever runs this process. In a container it can have none."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "owner"


def _spelled(name: str) -> str:
    return " ".join(name.lower().split())


def _account(connection: Connection, name: str) -> Row[str, str | None] | None:
    query = select(staff.c.name, staff.c.password_hash).where(staff.c.name == _spelled(name))
    return connection.execute(query).first()


def _known(connection: Connection, name: str) -> str:
    if _account(connection, name) is None:
        raise BylineError(f"There is no account {name!r}. `byline staff list` shows them.")
    return _spelled(name)


def everyone(database: Database) -> dict[str, bool]:
    """Each account's name, and whether it has a password."""
    query = select(staff.c.name, staff.c.password_hash.is_not(None)).order_by(staff.c.name)
    with database.reading() as connection:
        return {name: bool(has) for name, has in connection.execute(query)}


def add(database: Database, name: str, password: str | None) -> str:
    """Without a password, the account opens only by a one-time link."""
    name = _spelled(name)
    if not name or len(name) > _LONGEST_NAME or not name.isprintable():
        raise BylineError(f"An account's name is plain text of 1 to {_LONGEST_NAME} characters.")
    stored = None if password is None else hash_password(password)
    with database.writing(_LOCK) as connection:
        if _account(connection, name):
            raise BylineError(f"There is an account {name!r} already. Choose another name.")
        row = {"name": name, "password_hash": stored, "created_at": database.now()}
        connection.execute(insert(staff).values(row))
    return name


def set_password(database: Database, name: str, password: str) -> None:
    """Ends the account's sessions, and lifts any bar on signing in."""
    stored = hash_password(password)
    with database.writing(_LOCK) as connection:
        name = _known(connection, name)
        connection.execute(update(staff).where(staff.c.name == name).values(password_hash=stored))
        credentials.revoke_all(connection, name, CredentialKind.SESSION, CredentialKind.TICKET)
        connection.execute(delete(attempts).where(attempts.c.name_hash == hashed(name)))


def remove(database: Database, name: str) -> None:
    with database.writing(_LOCK) as connection:
        name = _known(connection, name)
        connection.execute(delete(staff).where(staff.c.name == name))
        credentials.revoke_all(connection, name, *CredentialKind)


def grant(
    database: Database, name: str, kind: CredentialKind, seconds: float, label: str = ""
) -> str:
    """A new secret for the account. It cannot be read again."""
    with database.writing(_LOCK) as connection:
        holder = _known(connection, name)
        return credentials.issue(connection, kind, holder, database.now(), seconds, label)


def sign_in_link(database: Database, name: str, url: str) -> str:
    return f"{url}/sign-in/{grant(database, name, CredentialKind.TICKET, _TICKET_S)}"


def check_password(database: Database, name: str, password: str, address: str) -> bool:
    if not _WAITING_ROOM.acquire(blocking=False):
        raise TooManyAttempts("Many people are signing in at once. Try again in a moment.")
    try:
        return _attempt(database, name, password, address)
    finally:
        _WAITING_ROOM.release()


def _attempt(database: Database, name: str, password: str, address: str) -> bool:
    """An attempt is counted before it is checked, so guessing in parallel gains nothing."""
    now, who, where = database.now(), hashed(_spelled(name)), hashed(address)
    theirs, from_there = attempts.c.name_hash == who, attempts.c.address_hash == where
    limits = (
        (theirs & from_there, MOST_ATTEMPTS_ON_ONE_NAME_FROM_ONE_ADDRESS),
        (theirs, MOST_ATTEMPTS_ON_ONE_NAME),
        (from_there, MOST_ATTEMPTS_FROM_ONE_ADDRESS),
    )
    with database.writing(_LOCK) as connection:
        connection.execute(delete(attempts).where(attempts.c.made_at < now - ATTEMPTS_WINDOW_S))
        counted = select(func.count()).select_from(attempts)
        if any(connection.scalars(counted.where(these)).one() >= most for these, most in limits):
            minutes = ATTEMPTS_WINDOW_S // 60
            raise TooManyAttempts(f"Too many wrong passwords. Try again in {minutes} minutes.")
        connection.execute(insert(attempts).values(name_hash=who, address_hash=where, made_at=now))
        account = _account(connection, name)
    if not matches(password, account.password_hash if account else None):
        return False
    with database.writing(_LOCK) as connection:
        connection.execute(delete(attempts).where(theirs, from_there))
    return True


def sign_in(database: Database, name: str, password: str, address: str) -> str | None:
    """The secret of a new session, if the password is right."""
    right = check_password(database, name, password, address)
    return grant(database, name, CredentialKind.SESSION, SESSION_S) if right else None


def redeem(database: Database, ticket: str) -> str | None:
    """The secret of a new session, if the one-time link is still good."""
    now = database.now()
    with database.writing(_LOCK) as connection:
        found = credentials.by_secret(connection, ticket, now, CredentialKind.TICKET)
        if found is None:
            return None
        credentials.revoke(connection, found.id, CredentialKind.TICKET)
        return credentials.issue(connection, CredentialKind.SESSION, found.holder, now, SESSION_S)


SHORTEST, LONGEST = 12, 1000

_COST = (2**15, 8, 3)
_MEMORY = 2**27
# A hash takes 32 MB, so a crowd at the sign-in page waits its turn.
_TURNS = threading.Semaphore(2)


def hash_password(password: str) -> str:
    if not SHORTEST <= len(password) <= LONGEST:
        raise BylineError(f"A password has from {SHORTEST} to {LONGEST:,} characters.")
    salt = secrets.token_hex(16)
    return "$".join(["scrypt", *map(str, _COST), salt, _scrypt(password, salt, *_COST)])


def matches(password: str, stored: str | None) -> bool:
    """Takes as long where there is no password, so that timing does not tell who has an account."""
    if stored is None:
        _scrypt(password, "", *_COST)
        return False
    _, *cost, salt, expected = stored.split("$")
    return hmac.compare_digest(_scrypt(password, salt, *map(int, cost)), expected)


def _scrypt(password: str, salt: str, n: int, r: int, p: int) -> str:
    # Keyboards differ in whether they type an accented letter as one character or as two.
    typed = unicodedata.normalize("NFKC", password).encode(errors="replace")
    with _TURNS:
        return hashlib.scrypt(typed, salt=salt.encode(), n=n, r=r, p=p, maxmem=_MEMORY).hex()
