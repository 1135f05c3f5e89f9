"""Administrators add and remove accounts, and set their roles."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from pydantic import BaseModel

from application import accounts
from interfaces.web.decision_form import Line
from interfaces.web.dependencies import ContextDep, SiteDep, Staff
from interfaces.web.rendering import done, done_with_secret, page
from models.access import Role

router = APIRouter(prefix="/staff")

AccountName = Annotated[str, Form(max_length=1000)]


class AccountForm(BaseModel):
    name: Line
    role: Role
    rosters: list[int] = []
    units: list[Line] = []


@router.get("")
def list_staff(request: Request, context: ContextDep) -> Response:
    listed, choices = accounts.list_accounts(context), accounts.scope_choices(context)
    return page(request, "web/staff.html", accounts=listed.values(), choices=choices)


@router.post("")
def add_account(
    request: Request, site: SiteDep, context: ContextDep, form: Annotated[AccountForm, Form()]
) -> Response:
    access = accounts.build_access(context, form.role, form.rosters, form.units)
    name = accounts.add_account(context, form.name, None, access)
    return make_sign_in_link(request, site, context, name)


@router.post("/link")
def make_sign_in_link(
    request: Request, site: SiteDep, context: ContextDep, name: AccountName
) -> Response:
    notice = (
        f"Send this link to {name} alone. It signs them in once, within an hour. They can then "
        "set a password on their account page."
    )
    link = accounts.sign_in_link(context, name, site.url)
    return done_with_secret(request, "/staff", notice, link)


@router.post("/role")
def set_role(
    request: Request, context: ContextDep, who: Staff, form: Annotated[AccountForm, Form()]
) -> Response:
    access = accounts.build_access(context, form.role, form.rosters, form.units)
    return done(request, "/staff", accounts.set_access(context, form.name, access, by=who))


@router.post("/remove")
def remove_account(
    request: Request, context: ContextDep, who: Staff, name: AccountName
) -> Response:
    return done(request, "/staff", accounts.remove_account(context, name, by=who))
