"""Compare a run with an earlier run or a frozen file, as a page or as a table to download."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response, UploadFile

from application.jobs import FrozenUpload, keep_upload
from application.paging import Paging
from application.results import earlier_result, report_of
from application.runs import roster_runs
from byline.errors import BylineError
from interfaces.web.comparison_pages import PEOPLE_PER_PAGE, ComparisonHead
from interfaces.web.dependencies import ContextDep, FrozenUploadDep, PageNumber, RunDep
from interfaces.web.method_form import read_upload
from interfaces.web.rendering import page, see_other
from interfaces.web.waiting import job_file, job_for, job_outputs
from models.queue.jobs import JobKind, JobRequest
from models.rosters.runs import Run, title_of
from workers.context import Context

router = APIRouter(prefix="/runs/{run_id}")

_MAX_RUNS_OFFERED = 100


def _old_run(
    context: ContextDep, run: RunDep, old: Annotated[int | None, Query(ge=1, le=10**15)] = None
) -> Run | None:
    return earlier_result(context, run, old)


OldRun = Annotated[Run | None, Depends(_old_run)]


def _comparing(
    context: Context, run: Run, old: Run | None, upload: FrozenUpload | None
) -> tuple[JobRequest, int] | None:
    """Return the request for a comparison and its number of people, if it has an old side."""
    asked, size = JobRequest(JobKind.COMPARE, context.access, run.id), report_of(context, run).size
    if upload:
        return replace(asked, upload_id=upload.id), max(size, upload.people)
    if old:
        return replace(asked, other_run_id=old.id), max(size, report_of(context, old).size)
    return None


@router.get("/compare")
def show_comparison(
    request: Request,
    context: ContextDep,
    run: RunDep,
    old: OldRun,
    upload: FrozenUploadDep,
    number: PageNumber = 1,
) -> Response:
    earlier = [each for each in roster_runs(context, run, _MAX_RUNS_OFFERED) if each.id < run.id]
    values: dict[str, object] = {"earlier": earlier, "old": None if upload else old, "head": None}
    if asked := _comparing(context, run, old, upload):
        outputs = job_outputs(request, *asked, run)
        head = outputs.value("head", ComparisonHead)
        paging = Paging(number, head.changed, PEOPLE_PER_PAGE)
        people = outputs.value(f"page {paging.number}", str)
        values |= {"head": head, "paging": paging, "people": people}
    return page(request, "web/compare.html", run=run, **values)


@router.get("/compare.csv")
def download_comparison(
    request: Request, context: ContextDep, run: RunDep, old: OldRun, upload: FrozenUploadDep
) -> Response:
    if (asked := _comparing(context, run, old, upload)) is None:
        raise BylineError("This roster has no earlier result to compare with.")
    outputs = job_outputs(request, *asked, run, is_file=True)
    return job_file(outputs, f"{title_of(run)} changes", "csv")


@router.post("/compare")
def compare_with_file(
    request: Request, context: ContextDep, run: RunDep, file: UploadFile
) -> Response:
    upload = keep_upload(context, read_upload(file))
    # A small file is compared now, so that an error shows on the form.
    if asked := _comparing(context, run, None, upload):
        job_for(request, *asked)
    return see_other(f"/runs/{run.id}/compare?upload={upload.id}")
