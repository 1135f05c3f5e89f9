"""Sign in and out, change one's own password, and manage API tokens."""

import secrets
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response

from application import accounts
from interfaces.web.access import Cookie, Visitor, set_cookie
from interfaces.web.dependencies import Back, ContextDep, Number, SiteDep, Staff
from interfaces.web.rendering import done, done_with_secret, page, see_other
from interfaces.web.site import Site

router = APIRouter()

Typed = Annotated[str, Form(max_length=1000)]


def _address_of(request: Request) -> str:
    return request.client.host if request.client else ""


def _enter(site: Site, session: str, address: str) -> Response:
    return set_cookie(site, see_other(address), Cookie.SESSION, session)


@router.get("/sign-in")
def sign_in_page(request: Request, site: SiteDep, back: str = "/") -> Response:
    secret = request.state.visitor.secret or secrets.token_urlsafe(32)
    request.state.visitor = Visitor(secret)
    response = page(request, "web/sign_in.html", back=back, name="", error=None)
    return set_cookie(site, response, Cookie.VISIT, secret)


@router.post("/sign-in")
def sign_in(
    request: Request, site: SiteDep, name: Typed = "", password: Typed = "", back: Back = "/"
) -> Response:
    if session := accounts.sign_in(site.context, name, password, _address_of(request)):
        return _enter(site, session, back)
    error = "The name or the password is wrong."
    return page(request, "web/sign_in.html", 403, back=back, name=name, error=error)


@router.get("/sign-in/{ticket}")
def sign_in_by_link(site: SiteDep, ticket: str) -> Response:
    if session := accounts.sign_in_by_link(site.context, ticket):
        return _enter(site, session, "/")
    raise HTTPException(403, "This link is used up or too old. Ask an administrator for another.")


@router.post("/sign-out")
def sign_out(request: Request, site: SiteDep) -> Response:
    accounts.sign_out(site.context, request.state.visitor.session)
    return _enter(site, "", "/sign-in")


@router.get("/account")
def account(request: Request, context: ContextDep, name: Staff, changed: bool = False) -> Response:
    return page(
        request,
        "web/account.html",
        tokens=accounts.list_tokens(context, name),
        has_password=accounts.list_accounts(context)[name].has_password,
        scope=accounts.scope_choices(context).describe(context.access),
        shortest=accounts.SHORTEST_PASSWORD,
        changed=changed,
    )


@router.post("/account/password")
def change_password(
    request: Request, site: SiteDep, name: Staff, password: Typed, current: Typed = ""
) -> Response:
    session = accounts.change_password(site.context, name, current, password, _address_of(request))
    return _enter(site, session, "/account?changed=1")


@router.post("/account/tokens")
def add_token(
    request: Request,
    context: ContextDep,
    name: Staff,
    label: Annotated[str, Form(max_length=100)],
    days: Annotated[int, Form(ge=1, le=3650)] = 365,
    can_queue: Annotated[bool, Form()] = False,
    can_decide: Annotated[bool, Form()] = False,
) -> Response:
    secret = accounts.add_token(
        context, name, label, days, can_queue=can_queue, can_decide=can_decide
    )
    notice = "Copy the token now. It is not shown again."
    return done_with_secret(request, "/account", notice, secret)


@router.post("/account/tokens/{token_id}/revoke")
def revoke_token(request: Request, context: ContextDep, name: Staff, token_id: Number) -> Response:
    accounts.revoke_token(context, token_id, name)
    return done(request, "/account", "The token no longer works.")
