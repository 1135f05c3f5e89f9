"""Who may reach which address. Whatever is not named here is for signed-in staff."""

import hmac
from dataclasses import dataclass
from enum import Enum, auto
from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.responses import Response

from interfaces.web.site import Site
from models.accounts import credentials
from models.accounts.credentials import Credential, CredentialKind
from models.rosters import links
from models.rosters.links import PrivateLink

READING = frozenset({"GET", "HEAD"})


class Cookie(Enum):
    SESSION = "byline_session"
    LINK = "byline_link"
    VISIT = "byline_visit"
    """Ties the sign-in form to the browser that asked for it."""

    def name_at(self, site: Site) -> str:
        """A browser shares cookies among a host's ports, and lets its sibling hosts set them."""
        port = urlsplit(site.url).port
        return f"{'__Host-' * site.secure}{self.value}{port or ''}"


class Audience(Enum):
    ANYONE = auto()
    RESEARCHER = auto()
    PROGRAM = auto()
    STAFF = auto()


_BY_FIRST_SEGMENT = {
    "sign-in": Audience.ANYONE,
    "link": Audience.ANYONE,
    "static": Audience.ANYONE,
    "health": Audience.ANYONE,
    "my": Audience.RESEARCHER,
    "api": Audience.PROGRAM,
}


def audience_of(path: str) -> Audience:
    return _BY_FIRST_SEGMENT.get(path.removeprefix("/").partition("/")[0], Audience.STAFF)


@dataclass(frozen=True, slots=True)
class Visitor:
    secret: str = ""
    """The cookie that they came with."""
    credential: Credential | None = None
    link: PrivateLink | None = None

    @property
    def session(self) -> Credential | None:
        return (
            self.credential
            if self.credential and self.credential.kind is CredentialKind.SESSION
            else None
        )

    @property
    def csrf(self) -> str:
        """Another site can make a browser send the cookie, but cannot read it to derive this."""
        return hmac.new(self.secret.encode(errors="replace"), b"csrf", "sha256").hexdigest()


def admit(site: Site, request: Request, audience: Audience) -> Visitor | None:
    """The visitor, if they are of this audience."""
    if audience is Audience.ANYONE:
        return Visitor(request.cookies.get(Cookie.VISIT.name_at(site), ""))
    database = site.context.database
    now = database.now()
    with database.reading() as connection:
        if audience is Audience.RESEARCHER:
            secret = request.cookies.get(Cookie.LINK.name_at(site), "")
            link = links.by_secret(connection, secret, now)
            return Visitor(secret, link=link) if link else None
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if audience is Audience.PROGRAM and scheme.lower() == "bearer":
            found = credentials.by_secret(connection, token.strip(), now, *credentials.TOKENS)
            return Visitor(credential=found) if found else None
        if audience is Audience.PROGRAM and request.method not in READING:
            return None
        secret = request.cookies.get(Cookie.SESSION.name_at(site), "")
        found = credentials.by_secret(connection, secret, now, CredentialKind.SESSION)
        return Visitor(secret, found) if found else None


def set_cookie(site: Site, response: Response, cookie: Cookie, secret: str) -> Response:
    """It lasts until the browser closes; the database knows when it expires. "" drops it."""
    name, age = cookie.name_at(site), None if secret else 0
    response.set_cookie(name, secret, age, httponly=True, samesite="lax", secure=site.secure)
    return response
