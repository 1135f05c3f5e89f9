"""Answer a request from a job's outputs, or else show the job's progress at the same address.

A job has no address of its own, so the permissions of the page that asks are checked each time.
"""

from starlette.requests import Request
from starlette.responses import Response

from application.jobs import Outputs, current_job, earlier_download
from interfaces.web.job_functions import compute_job
from interfaces.web.permissions import context_of
from interfaces.web.rendering import attachment, query_with, render, see_other
from models.queue.jobs import Job, JobKind, JobRequest, JobState
from models.rosters.runs import Run

_TITLES = {
    JobKind.TABLE: "The table",
    JobKind.WORKBOOK: "The workbook",
    JobKind.REPORT: "The full report",
    JobKind.WORKS: "The export of works",
    JobKind.FREEZE: "The frozen file",
    JobKind.RECOMPUTE: "The check of the frozen file",
    JobKind.COMPARE: "The comparison",
    JobKind.UNITS: "The comparison of units",
    JobKind.POINTS: "The count of points",
    JobKind.SELECT: "The submission",
    JobKind.SELECT_AGAIN: "The submission",
}
_POLL_HEADER = "x-job-progress"


class EarlyResponse(Exception):
    """Raised to answer with this response, in place of the one that the route would give."""

    def __init__(self, response: Response) -> None:
        self.response = response


def send_early_response(_request: Request, raised: Exception) -> Response:
    assert isinstance(raised, EarlyResponse)
    return raised.response


def job_for(request: Request, asked: JobRequest, size: int) -> Job:
    retry = request.query_params.get("retry", "")
    number = int(retry) if retry.isdecimal() and len(retry) < 20 else 0
    return current_job(context_of(request), asked, size, compute_job, number)


def job_outputs(
    request: Request, asked: JobRequest, size: int, run: Run | None, *, is_file: bool = False
) -> Outputs:
    """Return the outputs of the job that answers `asked`, or end the request with its progress."""
    context = context_of(request)
    if "earlier" in request.query_params and (earlier := earlier_download(context, asked)):
        return Outputs(context, earlier.id)
    return finished(request, job_for(request, asked, size), run, is_file=is_file)


def finished(request: Request, job: Job, run: Run | None, *, is_file: bool = False) -> Outputs:
    """With a `run`, the page that shows the progress has that run's tabs."""
    is_waiting = is_file and "wait" in request.query_params
    if _POLL_HEADER in request.headers and job.state is not JobState.PENDING:
        # The script then reloads the page.
        raise EarlyResponse(Response(status_code=204))
    if job.state is JobState.DONE and not is_waiting:
        return Outputs(context_of(request), job.id)
    if is_file and not is_waiting:
        # A page with an address of its own starts no download when the user comes back to it.
        raise EarlyResponse(see_other(request.scope["path"] + query_with(request, {"wait": 1})))
    status = {JobState.PENDING: 202, JobState.DONE: 200, JobState.FAILED: 400}[job.state]
    values = {"job": job, "run": run, "title": _TITLES[job.request.kind]}
    earlier = (
        None if job.state is JobState.DONE else earlier_download(context_of(request), job.request)
    )
    raise EarlyResponse(render(request, "web/job.html", status, earlier=earlier, **values))


def job_file(outputs: Outputs, title: str, suffix: str, name: str = "file") -> Response:
    return attachment(title, suffix, outputs.file_size(name), outputs.file_pieces(name))
