"""One's own password, and the API tokens."""

from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response

from interfaces.web.dependencies import ContextDep, Number, SiteDep, Staff
from interfaces.web.rendering import done, page
from interfaces.web.routes.sign_in import Typed, address_of, enter
from models.accounts import credentials, staff
from models.accounts.credentials import CredentialKind
from workers.context import Context

router = APIRouter(prefix="/account")


def _page(request: Request, context: Context, name: str, **said: object) -> Response:
    with context.database.reading() as connection:
        tokens = credentials.tokens(connection, context.database.now())
    has_password = staff.everyone(context.database)[name]
    facts = {"tokens": tokens, "has_password": has_password, "shortest": staff.SHORTEST}
    return page(request, "web/account.html", **facts, **said)


@router.get("")
def account(request: Request, context: ContextDep, name: Staff, changed: bool = False) -> Response:
    return _page(request, context, name, changed=changed, secret=None)


@router.post("/password")
def change_password(
    request: Request, site: SiteDep, name: Staff, password: Typed, current: Typed = ""
) -> Response:
    database = site.context.database
    if staff.everyone(database)[name] and not staff.check_password(
        database, name, current, address_of(request)
    ):
        raise HTTPException(403, "The current password is wrong.")
    staff.set_password(database, name, password)
    session = staff.grant(database, name, CredentialKind.SESSION, staff.SESSION_S)
    return enter(site, session, "/account?changed=1")


@router.post("/tokens")
def add_token(
    request: Request,
    context: ContextDep,
    name: Staff,
    label: Annotated[str, Form(max_length=100)],
    days: Annotated[int, Form(ge=1, le=3650)] = 365,
    can_queue: Annotated[bool, Form()] = False,
) -> Response:
    kind = CredentialKind.TOKEN if can_queue else CredentialKind.READING_TOKEN
    secret = staff.grant(context.database, name, kind, days * 86400, label)
    return _page(request, context, name, changed=False, secret=secret)


@router.post("/tokens/{token_id}/revoke")
def revoke_token(request: Request, context: ContextDep, token_id: Number) -> Response:
    with context.database.writing() as connection:
        credentials.revoke(connection, token_id, *credentials.TOKENS)
    return done(request, "/account", "The token no longer works.")
