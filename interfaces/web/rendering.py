"""Pages and redirects, and the notice that one page leaves for the next."""

import re
import shutil
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from urllib.parse import urlencode

from jinja2 import ChoiceLoader, Environment, PackageLoader, PrefixLoader
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response, StreamingResponse

from byline.names.folding import fold
from byline.records import Kind
from interfaces.reports.html import jinja as rendering
from interfaces.reports.html.jinja import stylesheet
from interfaces.reports.terminal import run_progress
from models.accounts import credentials
from models.db.serialization import digest, pack, unpack
from models.rosters import links
from models.rosters.runs import moment, title_of

TYPES = {"web.css": "text/css", "web.js": "text/javascript", "icon.svg": "image/svg+xml"}


@cache
def content_of(name: str) -> bytes:
    own = files("interfaces.web").joinpath("static", name).read_bytes()
    return stylesheet().encode() + own if name == "web.css" else own


@cache
def address_of(name: str) -> str:
    return f"/static/{name}?{digest(content_of(name)):x}"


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


_TYPES = {"csv": "text/csv", "zip": "application/zip", "html": "text/html"}
_CHUNK = 2**18


def download(title: str, suffix: str, write: Callable[[Path], object]) -> Response:
    """`write` is given the path of the file to make."""
    # A file without a name leaves no personal data behind, however the transfer ends.
    kept = TemporaryFile()  # noqa: SIM115
    with TemporaryDirectory(prefix="byline-") as folder:
        write(path := Path(folder, f"download.{suffix}"))
        with path.open("rb") as made:
            shutil.copyfileobj(made, kept)
    name = re.sub(r"\W+", "-", fold(title))[:80] or "byline"
    headers = {"Content-Disposition": f'attachment; filename="{name}.{suffix}"'}
    headers["Content-Length"] = str(kept.tell())

    def chunks() -> Iterator[bytes]:
        with kept:
            kept.seek(0)
            while chunk := kept.read(_CHUNK):
                yield chunk

    kind = _TYPES.get(suffix, "application/octet-stream")
    return StreamingResponse(chunks(), headers=headers, media_type=kind)
