"""Upload a roster, preview how it was read, choose the method, and start the run."""

from datetime import date
from pathlib import PurePosixPath
from typing import Annotated

from fastapi import APIRouter, File, Form, Request, Response, UploadFile

from application.rosters import new_doubts, roster_names
from application.uploads import Upload, open_draft, save_draft, start_draft
from byline.errors import BylineError
from byline.indices.catalogue import DEFAULT_KEYS
from interfaces.reports.terminal.decisions import doubt_sentence
from interfaces.web.dependencies import MOST_FILES, ContextDep, Number, Staff
from interfaces.web.method_form import RunForm, form_choices, read_upload
from interfaces.web.middleware import LARGEST_UPLOAD
from interfaces.web.rendering import Notice, done, page, see_other
from workers.context import Context

router = APIRouter(prefix="/queue")

_MAX_DOUBTS_SHOWN = 12


class StartRunForm(RunForm):
    update: bool = False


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
    papers: Annotated[list[UploadFile] | None, File()] = None,
) -> Response:
    if (roster_file := read_upload(roster)) is None:
        return _upload_page(request, "Choose the roster's file.")
    others = filter(None, map(read_upload, files or ()))
    export = filter(None, map(read_upload, papers or ()))
    try:
        draft = save_draft(context, holder, roster_file, others, export)
    except BylineError as error:
        return _upload_page(request, str(error))
    return see_other(f"/queue/{draft}")


def _preview_page(
    request: Request, context: Context, upload: Upload, form: StartRunForm, error: str | None = None
) -> Response:
    values = {"upload": upload, "chosen": form, "error": error, "rosters": roster_names(context)}
    return page(request, "web/preview.html", 400 if error else 200, **values, **form_choices())


@router.get("/{draft}")
def preview(request: Request, context: ContextDep, holder: Staff, draft: Number) -> Response:
    upload = open_draft(context, holder, draft)
    name = PurePosixPath(upload.filename).stem[:200]
    form = StartRunForm(name=name, year=date.today().year, index=list(DEFAULT_KEYS))
    return _preview_page(request, context, upload, form)


@router.post("/{draft}")
def start(
    request: Request,
    context: ContextDep,
    holder: Staff,
    draft: Number,
    form: Annotated[StartRunForm, Form()],
) -> Response:
    upload = open_draft(context, holder, draft)
    try:
        run = start_draft(context, draft, upload, form.options(), update=form.update)
    except BylineError as error:
        return _preview_page(request, context, upload, form, str(error))
    doubts = new_doubts(context, run)
    details = [doubt_sentence(each) for each in doubts[:_MAX_DOUBTS_SHOWN]]
    if doubts:
        details.append(f"See “People in doubt” for all {len(doubts):,}, and to say who is who.")
    notice = Notice("Queued. You can leave this page.", tuple(details))
    return done(request, f"/runs/{run.id}/progress", notice)
