"""A run's points, and the venues that match no journal list."""

from fastapi import APIRouter, Request, Response

from application.jobs import Outputs
from application.runs import count_members
from byline.errors import NotFoundError
from interfaces.web.dependencies import ContextDep, RunDep
from interfaces.web.job_functions import PointsPage
from interfaces.web.rendering import fields_of, page
from interfaces.web.waiting import job_file, job_outputs
from models.queue.jobs import JobKind, JobRequest
from models.rosters.runs import Run
from workers.context import Context

router = APIRouter(prefix="/runs/{run_id}/points")


def _points(request: Request, context: Context, run: Run, *, is_file: bool = False) -> Outputs:
    asked = JobRequest(JobKind.POINTS, context.access, run.id)
    return job_outputs(request, asked, count_members(context, run), run, is_file=is_file)


@router.get("")
def points(request: Request, context: ContextDep, run: RunDep) -> Response:
    found = PointsPage([], [])
    if run.method.journals:
        found = _points(request, context, run).value("page", PointsPage)
    return page(request, "web/points.html", run=run, **fields_of(found))


@router.get("/{name}.csv")
def points_csv(request: Request, context: ContextDep, run: RunDep, name: str) -> Response:
    outputs = _points(request, context, run, is_file=True)
    if all(table.name != name for table, _ in outputs.value("page", PointsPage).tables):
        raise NotFoundError("There is no such table.")
    return job_file(outputs, name, "csv", name)
