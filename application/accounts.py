"""Staff accounts: their roles and passwords, signing in and out, and their API tokens."""

import getpass
import hashlib
import hmac
import secrets
import threading
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from sqlalchemy import Connection

from byline.errors import BylineError, NotFoundError
from byline.results.keys import unit_key
from byline.sources.costs import DAY_S
from models import accounts
from models.access import EVERYTHING, Access, Role, rosters_in_scope, unit_names
from models.accounts import TOKENS, Account, Credential, CredentialKind
from models.rosters import links, rosters
from workers.context import Context

SHORTEST_PASSWORD, LONGEST_PASSWORD = 12, 1000
SESSION_S = 12 * 3600
ATTEMPTS_WINDOW_S = 15 * 60
MOST_ATTEMPTS_ON_ONE_NAME_FROM_ONE_ADDRESS = 5
MOST_ATTEMPTS_ON_ONE_NAME = 30
MOST_ATTEMPTS_FROM_ONE_ADDRESS = 60

_LOCK = "accounts"
_TICKET_S = 3600
_LONGEST_NAME = 100
_SCRYPT_COST = (2**15, 8, 3)
_SCRYPT_MEMORY = 2**27
# A hash takes 32 MB, so only two are computed at a time.
_HASHING_SLOTS = threading.Semaphore(2)
# Each sign-in that waits for a hash holds a thread, and other pages need threads too.
_SIGN_IN_SLOTS = threading.BoundedSemaphore(8)


class TooManyAttempts(BylineError):
    """Signing in is refused for now, whether or not the password is right."""


class WrongPassword(BylineError):
    pass


def login_name() -> str:
    """Return the name of the user who runs this process. In a container there may be none."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "owner"


def list_accounts(context: Context) -> dict[str, Account]:
    with context.database.reading() as connection:
        return {each.name: each for each in accounts.listed(connection)}


def add_account(
    context: Context, name: str, password: str | None, access: Access = EVERYTHING
) -> str:
    """Add an account and return its name. With no password, only a one-time link opens it."""
    name = _normalized(name)
    if not name or len(name) > _LONGEST_NAME or not name.isprintable():
        message = f"An account's name is plain text of 1 to {_LONGEST_NAME} characters."
        raise BylineError(message, field="name")
    stored = None if password is None else _hash_password(password)
    with context.database.writing(_LOCK) as connection:
        if name in accounts.passwords(connection):
            message = f"There is an account {name!r} already. Choose another name."
            raise BylineError(message, field="name")
        accounts.add(connection, name, stored, access, context.database.now())
    return name


@dataclass(frozen=True)
class ScopeChoices:
    """What an account can be limited to."""

    context: Context
    rosters: dict[int, str]

    @cached_property
    def units(self) -> list[str]:
        """These are read only when asked for, since that takes every roster's members."""
        with self.context.database.reading() as connection:
            return unit_names(connection)

    def describe(self, access: Access) -> str:
        if access.is_administrator:
            return "everything"
        names = [self.rosters.get(number, "a deleted roster") for number in access.roster_ids]
        within = f" in {', '.join(names) or 'every roster'}"
        return ", ".join(access.units) + within if access.units else ", ".join(names)


def scope_choices(context: Context) -> ScopeChoices:
    with context.database.reading() as connection:
        found = sorted(
            rosters.find(connection, rosters.IS_EVALUATED), key=lambda r: r.title.lower()
        )
        return ScopeChoices(context, {each.id: each.title for each in found})


def build_access(
    context: Context, role: Role | None, roster_ids: Sequence[int], units: Sequence[str]
) -> Access:
    """Check a role and its scope. A misspelt unit is refused, as it would silently show nobody.

    With no role it is a viewer's, except for the first account, which has to manage the others.
    """
    if role is None and not (roster_ids or units):
        if list_accounts(context):
            advice = "Name its --roster or --unit, or give --role administrator."
            raise BylineError(f"A new account is a viewer of what you name. {advice}")
        return EVERYTHING
    role = role or Role.VIEWER
    if role is Role.ADMINISTRATOR:
        if roster_ids or units:
            advice = "Choose another role, or name no roster and no unit."
            raise BylineError(f"An administrator sees everything. {advice}", field="role")
        return EVERYTHING
    if not (roster_ids or units):
        raise BylineError(f"Name the rosters or units that this {role} may see.", field="role")
    choices = scope_choices(context)
    known = {unit_key(name): name for name in choices.units}
    if unknown := [name for name in units if unit_key(name) not in known]:
        raise BylineError(f"No roster has a unit called {unknown[0]!r}.")
    if not choices.rosters.keys() >= set(roster_ids):
        raise BylineError("One of these rosters was deleted. Choose again.", field="rosters")
    named = dict.fromkeys(known[unit_key(name)] for name in units)
    return Access(role, tuple(sorted(set(roster_ids))), tuple(named))


def set_access(context: Context, name: str, access: Access, *, by: str | None = None) -> str:
    """Change an account's role and scope. This holds at once, for its sessions and tokens too.

    Returns a message that says what was done.
    """
    with context.database.writing(_LOCK) as connection:
        name = _another(connection, name, by)
        accounts.set_access(connection, name, access)
        revoked = _revoke_links(connection, name, access, context.database.now())
    return f"The role of {name} is set.{revoked}"


def remove_account(context: Context, name: str, *, by: str | None = None) -> str:
    """Remove an account with all that gives it access, and return a message that says so."""
    with context.database.writing(_LOCK) as connection:
        name = _another(connection, name, by)
        accounts.remove(connection, name)
        accounts.revoke_all(connection, name, *CredentialKind)
        revoked = _revoke_links(connection, name, Access(Role.VIEWER), context.database.now())
    return f"Removed {name}.{revoked}"


def _revoke_links(connection: Connection, name: str, access: Access, now: float) -> str:
    """Revoke the private links that an account made and may no longer make, and say how many.

    Whoever made a link may have kept it, and it opens a dossier with any correction for leave.
    """
    if access.is_administrator or not (made := links.made_by(connection, name, now)):
        return ""
    scope = (access.role is Role.OFFICER and rosters_in_scope(connection, access)) or {}
    lost = [each.id for each in made if each.researcher_id not in scope.get(each.roster_id, ())]
    links.revoke_these(connection, lost, now)
    if not lost:
        return ""
    return f" Private links that they made no longer work ({len(lost):,}). Send new ones."


def set_password(context: Context, name: str, password: str) -> None:
    """Set a password, and revoke the sessions and tokens that the old one may have given."""
    stored = _hash_password(password)
    with context.database.writing(_LOCK) as connection:
        name = _existing(connection, name)
        accounts.set_password(connection, name, stored)
        accounts.revoke_all(connection, name, *CredentialKind)
        accounts.forget_attempts(connection, name)


def change_password(context: Context, name: str, current: str, new: str, address: str) -> str:
    """Change one's own password, and return the secret of a new session."""
    has_password = list_accounts(context)[name].has_password
    if has_password and not _check_password(context, name, current, address):
        raise WrongPassword("The current password is wrong.", field="current")
    set_password(context, name, new)
    return grant(context, name, CredentialKind.SESSION, SESSION_S)


def sign_in(context: Context, name: str, password: str, address: str) -> str | None:
    """Return the secret of a new session, if the password is right."""
    is_right = _check_password(context, name, password, address)
    return grant(context, name, CredentialKind.SESSION, SESSION_S) if is_right else None


def sign_in_link(context: Context, name: str, url: str) -> str:
    """Return a new link that signs in once."""
    return f"{url}/sign-in/{grant(context, name, CredentialKind.TICKET, _TICKET_S)}"


def sign_in_by_link(context: Context, ticket: str) -> str | None:
    """Use up a one-time link and return the secret of a new session, if the link is valid."""
    now = context.database.now()
    with context.database.writing(_LOCK) as connection:
        if (found := accounts.by_secret(connection, ticket, now, CredentialKind.TICKET)) is None:
            return None
        accounts.revoke(connection, found.id, CredentialKind.TICKET)
        return accounts.issue(connection, CredentialKind.SESSION, found.holder, now, SESSION_S)


def sign_out(context: Context, session: Credential) -> None:
    with context.database.writing() as connection:
        accounts.revoke(connection, session.id, CredentialKind.SESSION)


def set_notice(context: Context, session: Credential, notice: bytes | None) -> None:
    """Store the message for a session's next page, or with None clear it."""
    with context.database.writing() as connection:
        accounts.leave_notice(connection, session.id, notice)


def grant(
    context: Context, name: str, kind: CredentialKind, seconds: float, label: str = ""
) -> str:
    """Give an account a new credential, and return its secret, which cannot be read again."""
    with context.database.writing(_LOCK) as connection:
        holder = _existing(connection, name)
        return accounts.issue(connection, kind, holder, context.database.now(), seconds, label)


def find_credential(context: Context, secret: str, *kinds: CredentialKind) -> Credential | None:
    with context.database.reading() as connection:
        return accounts.by_secret(connection, secret, context.database.now(), *kinds)


def add_token(
    context: Context, name: str, purpose: str, days: int, *, can_queue: bool, can_decide: bool
) -> str:
    """Return a new API token. One that decides can also queue, as a decision may reopen a run."""
    account = list_accounts(context).get(_normalized(name))
    if (can_queue or can_decide) and account and account.access.role is Role.VIEWER:
        raise BylineError("A viewer's token can only read.")
    kind = CredentialKind.TOKEN if can_queue else CredentialKind.READING_TOKEN
    kind = CredentialKind.DECIDING_TOKEN if can_decide else kind
    return grant(context, name, kind, days * DAY_S, purpose)


def list_tokens(context: Context, asker: str | None = None) -> list[Credential]:
    """List the tokens of the account `asker`. An administrator gets everyone's."""
    with context.database.reading() as connection:
        found = accounts.tokens(connection, context.database.now())
    return [each for each in found if context.access.is_administrator or each.holder == asker]


def revoke_token(context: Context, number: int, asker: str | None = None) -> None:
    if number not in {each.id for each in list_tokens(context, asker)}:
        raise NotFoundError(f"There is no token {number}. `byline token list` shows them.")
    with context.database.writing() as connection:
        accounts.revoke(connection, number, *TOKENS)


def _normalized(name: str) -> str:
    return " ".join(name.lower().split())


def _existing(connection: Connection, name: str) -> str:
    if _normalized(name) not in accounts.passwords(connection):
        raise BylineError(f"There is no account {name!r}. `byline staff list` shows them.")
    return _normalized(name)


def _another(connection: Connection, name: str, by: str | None) -> str:
    """Refuse a change to the administrator's own account, so that one administrator remains."""
    if (name := _existing(connection, name)) == by:
        raise BylineError("This is your own account. Ask another administrator to change it.")
    return name


def _check_password(context: Context, name: str, password: str, address: str) -> bool:
    if not _SIGN_IN_SLOTS.acquire(blocking=False):
        raise TooManyAttempts("Many people are signing in at once. Try again in a moment.")
    try:
        name = _normalized(name)
        # The attempt is counted before it is checked, so that guessing in parallel gains nothing.
        with context.database.writing(_LOCK) as connection:
            _count_attempt(connection, name, address, context.database.now())
            stored = accounts.passwords(connection).get(name)
        if is_right := _matches(password, stored):
            with context.database.writing(_LOCK) as connection:
                accounts.forget_attempts(connection, name, address)
        return is_right
    finally:
        _SIGN_IN_SLOTS.release()


def _count_attempt(connection: Connection, name: str, address: str, now: float) -> None:
    accounts.forget_attempts_before(connection, now - ATTEMPTS_WINDOW_S)
    for who, where, most in (
        (name, address, MOST_ATTEMPTS_ON_ONE_NAME_FROM_ONE_ADDRESS),
        (name, None, MOST_ATTEMPTS_ON_ONE_NAME),
        (None, address, MOST_ATTEMPTS_FROM_ONE_ADDRESS),
    ):
        if accounts.count_attempts(connection, who, where) >= most:
            minutes = ATTEMPTS_WINDOW_S // 60
            raise TooManyAttempts(f"Too many wrong passwords. Try again in {minutes} minutes.")
    accounts.add_attempt(connection, name, address, now)


def _hash_password(password: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise BylineError(
            f"A password has from {SHORTEST_PASSWORD} to {LONGEST_PASSWORD:,} characters.",
            field="password",
        )
    salt = secrets.token_hex(16)
    return "$".join(
        ["scrypt", *map(str, _SCRYPT_COST), salt, _scrypt(password, salt, *_SCRYPT_COST)]
    )


def _matches(password: str, stored: str | None) -> bool:
    if stored is None:
        # Hash all the same, so that the time taken does not reveal who has an account.
        _scrypt(password, "", *_SCRYPT_COST)
        return False
    _, *cost, salt, expected = stored.split("$")
    return hmac.compare_digest(_scrypt(password, salt, *map(int, cost)), expected)


def _scrypt(password: str, salt: str, n: int, r: int, p: int) -> str:
    # Keyboards differ in whether they type an accented letter as one character or as two.
    typed = unicodedata.normalize("NFKC", password).encode(errors="replace")
    with _HASHING_SLOTS:
        key = hashlib.scrypt(typed, salt=salt.encode(), n=n, r=r, p=p, maxmem=_SCRYPT_MEMORY)
    return key.hex()
