"""Pages and redirects, and the notice that one page leaves for the next."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from urllib.parse import urlencode

from jinja2 import ChoiceLoader, Environment, PackageLoader, PrefixLoader
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from byline.records import Kind
from interfaces.reports.html import jinja as rendering
from interfaces.reports.terminal import run_progress
from interfaces.web.assets import address_of
from models.accounts import credentials
from models.db.serialization import pack, unpack
from models.rosters import links
from models.rosters.runs import moment, title_of


@dataclass(frozen=True, slots=True)
class Notice:
    text: str
    details: tuple[str, ...] = ()
    undo: int | None = None
    """The decision that it tells of."""


@cache
def environment() -> Environment:
    """The reports' macros and filters, with this package's templates under "web/"."""
    own = PrefixLoader({"web": PackageLoader("interfaces.web")})
    reports = rendering.environment()
    jinja = reports.overlay(loader=ChoiceLoader([own, PackageLoader("interfaces.reports")]))
    jinja.filters = reports.filters | {
        "when": run_progress.time_in_words,
        "duration": run_progress.duration_in_words,
        "moment": moment,
        "roster_title": title_of,
    }
    known = {
        "STAGES": run_progress.STAGE_LABELS,
        "TYPES": list(Kind),
        "LONGEST_LINK": links.LONGEST_DAYS,
    }
    jinja.globals = {**reports.globals, "asset": address_of, **known}
    return jinja


def render(request: Request, template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    """As `page`, but any notice is left for a later one."""

    def varied(**changes: object) -> str:
        return _varied(request, changes)

    visitor = request.state.visitor
    frame = {"site": request.app.state.site, "visitor": visitor, "csrf": visitor.csrf}
    frame |= {"path": request.scope["path"], "varied": varied, "notice": None}
    text = environment().get_template(template).render(frame | values)
    return HTMLResponse(text.encode(errors="replace"), status)


def page(request: Request, template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    session = request.state.visitor.session
    if session and session.notice:
        values["notice"] = unpack(session.notice, Notice)
        _leave(request, None)
    return render(request, template, status, **values)


def see_other(address: str) -> Response:
    """Only to an address on this site, since a form or a query can supply it."""
    local = address.startswith("/") and address[1:2] not in {"/", "\\"} and address.isprintable()
    return RedirectResponse(address if local else "/", 303)


def done(request: Request, address: str, notice: Notice | str) -> Response:
    """After a form of the staff's: go to a page, which says what happened."""
    _leave(request, pack(Notice(notice) if isinstance(notice, str) else notice))
    return see_other(address)


def _leave(request: Request, notice: bytes | None) -> None:
    with request.app.state.site.context.database.writing() as connection:
        credentials.leave_notice(connection, request.state.visitor.session.id, notice)


def _varied(request: Request, changes: Mapping[str, object]) -> str:
    """This page's query string with some values changed. None drops one."""
    values = {**request.query_params, **changes}
    return "?" + urlencode({name: value for name, value in values.items() if value})
