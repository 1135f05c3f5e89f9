"""The responses that routes return: pages, redirects with a notice, and downloads."""

import re
import shutil
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cache, partial
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING
from urllib.parse import urlencode
from zlib import crc32

from jinja2 import ChoiceLoader, Environment, PackageLoader, PrefixLoader
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response, StreamingResponse

from application.accounts import set_notice
from application.appeals import LONGEST_LINK_DAYS
from application.decisions.wording import describe_member, latest_year
from application.runs import latest_run
from byline.names.folding import fold
from byline.records import Kind
from byline.spooling import temporary_folder
from interfaces.reports.html import jinja
from interfaces.reports.html.jinja import stylesheet
from interfaces.reports.terminal import run_progress
from interfaces.reports.terminal.rosters import waiting
from interfaces.web.access import Cookie, set_cookie
from interfaces.web.failed_forms import without_commands
from interfaces.web.permissions import without_refused
from interfaces.web.wording import USUAL_SCHEDULES, age, method_facts, time_element
from models.db.serialization import pack, unpack
from models.results.results_table import STATUS_LABELS
from models.rosters.runs import moment, title_of

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

ASSET_TYPES = {
    "web.css": "text/css",
    "web.js": "text/javascript",
    "network.js": "text/javascript",
    "icon.svg": "image/svg+xml",
}


@cache
def asset_content(name: str) -> bytes:
    own = files("interfaces.web").joinpath("static", name).read_bytes()
    return stylesheet().encode() + own if name == "web.css" else own


@cache
def asset_url(name: str) -> str:
    """The address changes with the file's content, so that a browser can cache the file."""
    return f"/static/{name}?{crc32(asset_content(name)):x}"


@dataclass(frozen=True, slots=True)
class Notice:
    """A message that the next page shows once."""

    text: str
    details: tuple[str, ...] = ()
    undo: int | None = None
    """The id of the decision that the notice offers to undo."""


@cache
def environment() -> Environment:
    """Return the reports' Jinja environment, with this package's templates under "web/"."""
    own = PrefixLoader({"web": PackageLoader("interfaces.web")})
    reports = jinja.environment()
    web = reports.overlay(loader=ChoiceLoader([own, PackageLoader("interfaces.reports")]))
    web.filters = reports.filters | {
        "when": time_element,
        "age": age,
        "describe_member": describe_member,
        "waiting": waiting,
        "method_facts": method_facts,
        "duration": run_progress.duration_in_words,
        "moment": moment,
        "without_commands": without_commands,
        "roster_title": title_of,
    }
    known = {
        "STAGES": run_progress.STAGE_LABELS,
        "SCHEDULES": USUAL_SCHEDULES,
        "STATUS_LABELS": STATUS_LABELS,
        "TYPES": list(Kind),
        "latest_year": latest_year,
        "LONGEST_LINK": LONGEST_LINK_DAYS,
    }
    web.globals = {**reports.globals, "asset": asset_url, **known}
    return web


def render(request: Request, template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    """Render a template, and leave any pending notice for a later page."""

    def varied(**changes: object) -> str:
        return query_with(request, changes)

    visitor = request.state.visitor
    frame = {"site": request.app.state.site, "visitor": visitor, "csrf": visitor.csrf}
    frame |= {"path": request.scope["path"], "varied": varied, "notice": None}
    frame["current_run"] = partial(latest_run, request.app.state.site.context)
    text = environment().get_template(template).render(frame | values)
    text = text.encode(errors="replace").decode()
    return HTMLResponse(without_refused(request, text), status)


def page(request: Request, template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    """Render a template, with the notice that the previous request left."""
    session = request.state.visitor.session
    if session and session.notice:
        values["notice"] = unpack(session.notice, Notice)
        _set_notice(request, None)
        site = request.app.state.site
        if secret := request.cookies.get(Cookie.SECRET.name_at(site)):
            response = render(request, template, status, secret=secret, **values)
            set_cookie(site, response, Cookie.SECRET, "")
            return response
    return render(request, template, status, **values)


def fields_of(value: "DataclassInstance") -> dict[str, object]:
    """Return a dataclass's fields by name, to pass them to a template."""
    return {field.name: getattr(value, field.name) for field in fields(value)}


def see_other(address: str) -> Response:
    """Redirect, but only within this site, since a form or a query can supply the address."""
    local = address.startswith("/") and address[1:2] not in {"/", "\\"} and address.isprintable()
    return RedirectResponse(address if local else "/", 303)


def done(request: Request, address: str, notice: Notice | str) -> Response:
    """Redirect after a staff member's form, to a page that shows what happened."""
    _set_notice(request, pack(Notice(notice) if isinstance(notice, str) else notice))
    return see_other(address)


def done_with_secret(request: Request, address: str, notice: Notice | str, secret: str) -> Response:
    """Redirect to a page that shows a new token or link once. Reloading it makes no other."""
    return set_cookie(request.app.state.site, done(request, address, notice), Cookie.SECRET, secret)


def _set_notice(request: Request, notice: bytes | None) -> None:
    set_notice(request.app.state.site.context, request.state.visitor.session, notice)


def query_with(request: Request, changes: Mapping[str, object]) -> str:
    """Return this page's query string with some values changed. None removes a value."""
    values = {**request.query_params, **changes}
    return "?" + urlencode({name: value for name, value in values.items() if value})


_DOWNLOAD_TYPES = {"csv": "text/csv", "zip": "application/zip", "html": "text/html"}
_CHUNK = 2**18


def download(title: str, suffix: str, write: Callable[[Path], object]) -> Response:
    """Send a file for the browser to save. `write` makes it at the path that it is given."""
    # A file without a name leaves no personal data behind, however the transfer ends.
    kept = TemporaryFile()  # noqa: SIM115
    with temporary_folder() as folder:
        write(path := folder / f"download.{suffix}")
        with path.open("rb") as made:
            shutil.copyfileobj(made, kept)

    def chunks() -> Iterator[bytes]:
        with kept:
            kept.seek(0)
            while chunk := kept.read(_CHUNK):
                yield chunk

    return attachment(title, suffix, kept.tell(), chunks())


def attachment(title: str, suffix: str, size: int, chunks: Iterator[bytes]) -> Response:
    name = re.sub(r"\W+", "-", fold(title)).strip("-")[:80] or "byline"
    headers = {"Content-Disposition": f'attachment; filename="{name}.{suffix}"'}
    headers["Content-Length"] = str(size)
    kind = _DOWNLOAD_TYPES.get(suffix, "application/octet-stream")
    return StreamingResponse(chunks, headers=headers, media_type=kind)
