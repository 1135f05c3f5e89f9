"""Upload a roster, see how it was read, choose the method, and start."""

from collections.abc import Iterator
from datetime import date
from pathlib import PurePosixPath
from typing import Annotated

from fastapi import APIRouter, File, Form, HTTPException, Request, Response, UploadFile

from byline.errors import BylineError
from byline.indices.catalogue import DEFAULT_KEYS
from byline.sources.roster import read_roster
from interfaces.reports.terminal.decisions import doubt_sentence
from interfaces.web.dependencies import MOST_FILES, ContextDep, Number, Staff
from interfaces.web.method_form import content_of, on_offer
from interfaces.web.middleware import LARGEST_UPLOAD
from interfaces.web.queueing import Options, Upload, queue
from interfaces.web.rendering import Notice, done, page, see_other
from models.rosters import researchers, runs, uploads
from workers.context import Context

router = APIRouter(prefix="/queue")

_MOST_DOUBTS_NAMED = 12
_GONE = "These files are no longer kept, or their run has started. Upload them again."


class StartRunForm(Options):
    update: bool = False
    """Two offices' files are often both called roster.csv, so a name alone replaces nothing."""


def _upload_page(request: Request, error: str | None = None) -> Response:
    limits = {"megabytes": LARGEST_UPLOAD // 2**20, "most_files": MOST_FILES}
    return page(request, "web/upload.html", 400 if error else 200, error=error, **limits)


@router.get("")
def form(request: Request) -> Response:
    return _upload_page(request)


@router.post("")
def upload(
    request: Request,
    context: ContextDep,
    holder: Staff,
    roster: UploadFile,
    files: Annotated[list[UploadFile] | None, File()] = None,
) -> Response:
    if (first := content_of(roster)) is None:
        return _upload_page(request, "Choose the roster's file.")
    try:
        read_roster(first[1], first[0])
    except BylineError as error:
        return _upload_page(request, str(error))

    def everything() -> Iterator[tuple[str, bytes]]:
        yield first
        yield from filter(None, map(content_of, files or ()))

    with context.database.writing() as connection:
        draft = uploads.keep(connection, holder, everything(), context.database.now())
    return see_other(f"/queue/{draft}")


def _kept(context: Context, holder: str, draft: int) -> tuple[str, Upload]:
    """The roster's file name, and the upload."""

    def read(position: int) -> bytes:
        with context.database.reading() as connection:
            if (data := uploads.content(connection, draft, position)) is None:
                raise HTTPException(404, _GONE)
        return data

    with context.database.reading() as connection:
        names = uploads.names(connection, draft, holder, context.database.now())
    if not names:
        raise HTTPException(404, _GONE)
    return names[0], Upload(read_roster(read(0), names[0]), names[1:], lambda at: read(at + 1))


def _preview(
    request: Request, context: Context, kept: Upload, chosen: StartRunForm, error: str | None = None
) -> Response:
    with context.database.reading() as connection:
        rosters = runs.roster_names(connection)
    values = {"upload": kept, "chosen": chosen, "error": error, "rosters": rosters, **on_offer()}
    return page(request, "web/preview.html", 400 if error else 200, **values)


@router.get("/{draft}")
def preview(request: Request, context: ContextDep, holder: Staff, draft: Number) -> Response:
    filename, kept = _kept(context, holder, draft)
    name = PurePosixPath(filename).stem[:200]
    chosen = StartRunForm(name=name, year=date.today().year, index=list(DEFAULT_KEYS))
    return _preview(request, context, kept, chosen)


@router.post("/{draft}")
def start(
    request: Request,
    context: ContextDep,
    holder: Staff,
    draft: Number,
    chosen: Annotated[StartRunForm, Form()],
) -> Response:
    _, kept = _kept(context, holder, draft)
    with context.database.reading() as connection:
        taken = chosen.name.strip() in runs.roster_names(connection)
    if taken and not chosen.update:
        clash = (
            "A roster has this name already. Choose another, or tick that this is a new version."
        )
        return _preview(request, context, kept, chosen, clash)
    try:
        run = queue(context, kept, chosen)
    except BylineError as error:
        return _preview(request, context, kept, chosen, str(error))
    with context.database.writing() as connection:
        uploads.drop(connection, draft)
        doubts = researchers.open_doubts(connection, run.roster_id, only_new=True)
    named = [doubt_sentence(each) for each in doubts[:_MOST_DOUBTS_NAMED]]
    if doubts:
        named.append(f"See “People in doubt” for all {len(doubts):,}, and to say who is who.")
    notice = Notice("Queued. You can leave this page.", tuple(named))
    return done(request, f"/runs/{run.id}/progress", notice)
