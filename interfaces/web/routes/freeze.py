"""Freeze a result, and recompute a frozen file."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Request, Response, UploadFile

from application.decisions.review import count_questions
from application.frozen import FreezeSummary
from application.jobs import FrozenUpload, Outputs, keep_upload
from application.results import check_can_freeze
from application.runs import count_members
from byline.errors import BylineError
from interfaces.web.dependencies import ContextDep, FrozenUploadDep, RunDep, Words
from interfaces.web.job_functions import Recomputed
from interfaces.web.method_form import read_upload
from interfaces.web.rendering import fields_of, page, see_other
from interfaces.web.waiting import job_file, job_for, job_outputs
from models.queue.jobs import JobKind, JobRequest
from models.rosters.runs import Run, title_of
from workers.context import Context

router = APIRouter()


def _frozen(request: Request, context: Context, run: Run, *, is_file: bool = False) -> Outputs:
    check_can_freeze(run)
    asked = JobRequest(JobKind.FREEZE, context.access, run.id)
    return job_outputs(request, asked, count_members(context, run), run, is_file=is_file)


@router.get("/runs/{run_id}/freeze")
def show_checksum(request: Request, context: ContextDep, run: RunDep) -> Response:
    summary = _frozen(request, context, run).value("summary", FreezeSummary)
    questions = sum(count_questions(context, run).values())
    return page(request, "web/freeze.html", run=run, questions=questions, **fields_of(summary))


@router.get("/runs/{run_id}/frozen.byline")
def download_frozen(
    request: Request, context: ContextDep, run: RunDep, checksum: Words
) -> Response:
    outputs = _frozen(request, context, run, is_file=True)
    if outputs.value("summary", FreezeSummary).checksum != checksum:
        raise BylineError("The result has changed since its checksum was shown. Freeze it again.")
    return job_file(outputs, f"{title_of(run)} run {run.id}", "byline")


def _recomputing(context: Context, upload: FrozenUpload, checksum: str) -> JobRequest:
    return JobRequest(JobKind.RECOMPUTE, context.access, upload_id=upload.id, text=checksum.strip())


@router.get("/recompute")
def show_recomputed(
    request: Request, context: ContextDep, upload: FrozenUploadDep, checksum: Words = ""
) -> Response:
    if upload is None:
        return page(request, "web/recompute.html", found=None)
    outputs = job_outputs(request, _recomputing(context, upload, checksum), upload.people, None)
    return page(request, "web/recompute.html", **fields_of(outputs.value("found", Recomputed)))


@router.post("/recompute")
def recompute(
    request: Request,
    context: ContextDep,
    file: UploadFile,
    checksum: Annotated[str, Form(max_length=200)] = "",
) -> Response:
    upload = keep_upload(context, read_upload(file))
    # A small file is checked now, so that an error shows on the form.
    job_for(request, _recomputing(context, upload, checksum), upload.people)
    return see_other(f"/recompute?{urlencode({'upload': upload.id, 'checksum': checksum})}")
