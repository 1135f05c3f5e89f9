"""Upload a new roster or a roster's new version, check it, choose the method, and start the run."""

import re
from datetime import date
from pathlib import PurePosixPath
from typing import Annotated

from fastapi import APIRouter, Depends, File, Form, Query, Request, Response, UploadFile

from application.rosters.drafts import MOST_QUESTIONS, open_draft, save_draft, start_draft
from application.rosters.overview import roster_named
from application.rosters.recognition import next_name
from application.rosters.start import new_doubts
from application.rosters.upload_check import check_files, preview_changes, resembled_by
from application.rosters.uploads import Upload, forecast_upload, method_to_keep, prepare_upload
from byline.errors import BylineError
from byline.indices.catalogue import DEFAULT_KEYS
from byline.results.method import Method
from byline.sources.encodings import ENCODINGS
from byline.sources.reading import is_legacy_text
from byline.units.options import Baseline
from interfaces.reports.terminal import forecast
from interfaces.reports.terminal.decisions import doubt_sentence
from interfaces.web import wording
from interfaces.web.dependencies import MOST_FILES, ContextDep, Number, RosterDep, Staff
from interfaces.web.failed_forms import without_commands
from interfaces.web.method_form import MethodForm, ReadingForm, RunForm, form_choices, read_upload
from interfaces.web.middleware import LARGEST_UPLOAD
from interfaces.web.rendering import Notice, done, page, render, see_other
from models.rosters.rosters import StoredRoster
from workers.context import Context


def _aim_at(request: Request, roster: RosterDep) -> None:
    if roster.archived_at:
        raise BylineError(f"{roster.title} is archived. Restore it first.")
    request.state.target = roster


router = APIRouter(prefix="/queue")
version_router = APIRouter(prefix="/rosters/{roster_id}/queue", dependencies=[Depends(_aim_at)])

_MAX_DOUBTS_SHOWN = 12


async def _target(request: Request) -> StoredRoster | None:
    return getattr(request.state, "target", None)


TargetDep = Annotated[StoredRoster | None, Depends(_target)]
"""The roster that gets a new version, or None if the upload is a new roster."""


def _upload(
    context: ContextDep,
    holder: Staff,
    draft: Number,
    target: TargetDep,
    reading: Annotated[ReadingForm, Query()],
) -> Upload:
    return prepare_upload(context, open_draft(context, holder, draft), target, reading.choices())


UploadDep = Annotated[Upload, Depends(_upload)]


async def _answers(request: Request) -> dict[int, int | None]:
    """Read the fields person_N, which hold a researcher's id, or 0 for someone new."""
    sent = (f"{name}={value}" for name, value in (await request.form()).items())
    found = filter(
        None, (re.fullmatch(r"person_([0-9]{1,9})=([0-9]{1,15})", each) for each in sent)
    )
    return {int(each[1]): int(each[2]) or None for each in found}


@router.get("")
@version_router.get("")
def form(request: Request, target: TargetDep) -> Response:
    limits = {"megabytes": LARGEST_UPLOAD // 2**20, "most_files": MOST_FILES}
    return page(request, "web/rosters/upload.html", target=target, **limits)


@router.post("")
@version_router.post("")
def upload(
    request: Request,
    context: ContextDep,
    holder: Staff,
    target: TargetDep,
    roster: UploadFile,
    files: Annotated[list[UploadFile] | None, File()] = None,
    papers: Annotated[list[UploadFile] | None, File()] = None,
) -> Response:
    if (roster_file := read_upload(roster)) is None:
        raise BylineError("Choose the roster's file.", field="roster")
    others = filter(None, map(read_upload, files or ()))
    export = filter(None, map(read_upload, papers or ()))
    draft = save_draft(context, holder, roster_file, others, export)
    like = None if target else resembled_by(context, open_draft(context, holder, draft))
    if like and like.is_next_version:
        return see_other(f"/rosters/{like.roster.id}/queue/{draft}?recognised=1")
    return see_other(f"{request.scope['path']}/{draft}")


@router.get("/{draft}")
@version_router.get("/{draft}")
def check(request: Request, context: ContextDep, upload: UploadDep, draft: Number) -> Response:
    values: dict[str, object] = {"upload": upload, "target": upload.target, "draft": draft}
    values |= {"query": request.url.query, "is_legacy": is_legacy_text(upload.content)}
    values |= {"wording": wording, "most_questions": MOST_QUESTIONS, "similar": None}
    values["encodings"] = ENCODINGS
    values["recognised"] = upload.target and "recognised" in request.query_params
    try:
        changes = preview_changes(context, upload)
    except BylineError as error:
        refusal = without_commands(str(error))
        return page(request, "web/rosters/check.html", refusal=refusal, files=None, **values)
    name = PurePosixPath(upload.filename).stem[:200]
    before = method_to_keep(context, upload.target) if upload.target else None
    usual = RunForm(name=name, year=date.today().year, index=list(DEFAULT_KEYS))
    values |= {"chosen": MethodForm.of(before) if before else usual, **form_choices(before)}
    values["name"] = next_name(context, upload.target, name) if upload.target else name
    if not upload.target:
        like = resembled_by(context, upload)
        values["similar"] = like.roster if like else roster_named(context, name)
    values |= {"changes": changes, "files": check_files(context, upload), "error": None}
    values |= _cost(context, upload, before or usual.method(), refresh=False)
    return page(request, "web/rosters/check.html", refusal=None, **values)


@router.get("/{draft}/cost")
@version_router.get("/{draft}/cost")
def cost(
    request: Request,
    context: ContextDep,
    upload: UploadDep,
    sources: Annotated[list[str] | None, Query()] = None,
    institutions: str = "",
    baseline: str = "",
    refresh: bool = False,
) -> Response:
    """Return the piece of the check page that its script reloads when these choices change."""
    # Of the baselines, only OpenAlex's costs requests. A table would need its file.
    baseline = baseline if baseline == Baseline.OPENALEX else ""
    form = MethodForm(sources=sources or [], institutions=institutions, baseline=baseline)
    values = _cost(context, upload, form.method(), refresh=refresh)
    return render(request, "web/rosters/cost.html", 200, **values)


def _cost(context: Context, upload: Upload, method: Method, *, refresh: bool) -> dict[str, object]:
    return {"forecast": forecast_upload(context, upload, method, refresh), "words": forecast}


@router.post("/{draft}")
@version_router.post("/{draft}")
def start(
    request: Request,
    context: ContextDep,
    holder: Staff,
    draft: Number,
    upload: UploadDep,
    form: Annotated[RunForm, Form()],
    answers: Annotated[dict[int, int | None], Depends(_answers)],
) -> Response:
    before = method_to_keep(context, upload.target) if upload.target else None
    run = start_draft(context, draft, upload, form.options(before), holder, answers)
    doubts = new_doubts(context, run)
    details = [doubt_sentence(each) for each in doubts[:_MAX_DOUBTS_SHOWN]]
    if doubts:
        details.append(f"See “People in doubt” for all {len(doubts):,}, and to say who is who.")
    notice = Notice("Queued. You can leave this page.", tuple(details))
    return done(request, f"/runs/{run.id}/progress", notice)
