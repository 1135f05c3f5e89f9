"""Who may reach which address. Whatever is not named here is for signed-in staff."""

import hmac
from dataclasses import dataclass
from enum import Enum, auto
from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.responses import Response

from application.accounts import find_credential
from application.appeals import find_link
from interfaces.web.site import Site
from models.accounts import TOKENS, Credential, CredentialKind
from models.rosters.links import PrivateLink

READING = frozenset({"GET", "HEAD"})


class Cookie(Enum):
    SESSION = "byline_session"
    LINK = "byline_link"
    VISIT = "byline_visit"
    """Ties the sign-in form to the browser that asked for it."""
    SECRET = "byline_secret"
    """Carries a new token or link to the page that shows it, so that it is never stored."""

    def name_at(self, site: Site) -> str:
        """Return a name that other ports do not share, and that sibling hosts cannot set."""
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
    """The value of the cookie that the visitor sent."""
    credential: Credential | None = None
    link: PrivateLink | None = None

    @property
    def session(self) -> Credential | None:
        found = self.credential
        return found if found and found.kind is CredentialKind.SESSION else None

    @property
    def csrf(self) -> str:
        """The token for forms. It is derived from the cookie, which other sites cannot read."""
        return hmac.new(self.secret.encode(errors="replace"), b"csrf", "sha256").hexdigest()


def admit(site: Site, request: Request, audience: Audience) -> Visitor | None:
    """Return the visitor, or None if they do not belong to this audience."""
    if audience is Audience.ANYONE:
        return Visitor(request.cookies.get(Cookie.VISIT.name_at(site), ""))
    if audience is Audience.RESEARCHER:
        secret = request.cookies.get(Cookie.LINK.name_at(site), "")
        link = find_link(site.context, secret)
        return Visitor(secret, link=link) if link else None
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if audience is Audience.PROGRAM and scheme.lower() == "bearer":
        found = find_credential(site.context, token.strip(), *TOKENS)
        return Visitor(credential=found) if found else None
    if audience is Audience.PROGRAM and request.method not in READING:
        # The API has no CSRF token, so a browser's session may only read it.
        return None
    secret = request.cookies.get(Cookie.SESSION.name_at(site), "")
    found = find_credential(site.context, secret, CredentialKind.SESSION)
    return Visitor(secret, found) if found else None


def set_cookie(site: Site, response: Response, cookie: Cookie, secret: str) -> Response:
    """Set a cookie that lasts until the browser closes. An empty secret deletes it."""
    name, age = cookie.name_at(site), None if secret else 0
    response.set_cookie(name, secret, age, httponly=True, samesite="lax", secure=site.secure)
    return response
