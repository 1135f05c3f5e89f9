"""Staff sign in by password or by a one-time link, and researchers by their private link."""

from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response

from interfaces.web.access import Cookie, Visitor, set_cookie
from interfaces.web.dependencies import Back, SiteDep
from interfaces.web.errors import LINK_GONE
from interfaces.web.rendering import page, see_other
from interfaces.web.site import Site
from models.accounts import credentials, staff
from models.accounts.credentials import CredentialKind
from models.rosters import links

router = APIRouter()

Typed = Annotated[str, Form(max_length=1000)]


def address_of(request: Request) -> str:
    return request.client.host if request.client else ""


def enter(site: Site, session: str, address: str) -> Response:
    return set_cookie(site, see_other(address), Cookie.SESSION, session)


@router.get("/sign-in")
def form(request: Request, site: SiteDep, back: str = "/") -> Response:
    secret = request.state.visitor.secret or credentials.new_secret()
    request.state.visitor = Visitor(secret)
    response = page(request, "web/sign_in.html", back=back, name="", error=None)
    return set_cookie(site, response, Cookie.VISIT, secret)


@router.post("/sign-in")
def by_password(
    request: Request, site: SiteDep, name: Typed = "", password: Typed = "", back: Back = "/"
) -> Response:
    if session := staff.sign_in(site.context.database, name, password, address_of(request)):
        return enter(site, session, back)
    error = "The name or the password is wrong."
    return page(request, "web/sign_in.html", 403, back=back, name=name, error=error)


@router.get("/sign-in/{ticket}")
def by_link(site: SiteDep, ticket: str) -> Response:
    if session := staff.redeem(site.context.database, ticket):
        return enter(site, session, "/")
    raise HTTPException(403, "This link is used up or too old. `byline staff link` makes another.")


@router.post("/sign-out")
def sign_out(request: Request, site: SiteDep) -> Response:
    with site.context.database.writing() as connection:
        credentials.revoke(connection, request.state.visitor.session.id, CredentialKind.SESSION)
    return enter(site, "", "/sign-in")


@router.get("/link/{secret}")
def by_private_link(site: SiteDep, secret: str) -> Response:
    """The secret moves to a cookie, so that no page that they share or print has it."""
    database = site.context.database
    with database.reading() as connection:
        if links.by_secret(connection, secret, database.now()) is None:
            raise HTTPException(403, LINK_GONE)
    return set_cookie(site, see_other("/my"), Cookie.LINK, secret)
