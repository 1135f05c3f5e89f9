"""What moved each figure since another run, or since a frozen result."""

from itertools import groupby
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response, UploadFile

from application.results import report_of
from byline.errors import BylineError
from byline.results.comparison import Comparison
from byline.results.report import Report
from interfaces.reports.terminal import comparison
from interfaces.web.dependencies import ContextDep, RunDep, run_numbered
from interfaces.web.limits import frozen_in, within_limit
from interfaces.web.method_form import content_of
from interfaces.web.rendering import page
from models.rosters import runs as run_history
from models.rosters.runs import Run
from workers.context import Context

router = APIRouter(prefix="/runs/{run_id}/compare")

_RUNS_OFFERED = 100


def _page(
    request: Request, context: Context, run: Run, old: Report | None, chosen: int | None = None
) -> Response:
    paragraphs = []
    if old:
        sides = (within_limit(r, "Run `byline compare`.") for r in (old, report_of(context, run)))
        lines = comparison.comparison_lines(Comparison(*sides))
        paragraphs = [list(some) for written, some in groupby(lines, bool) if written]
    with context.database.reading() as connection:
        runs = run_history.of_roster(connection, run.roster_id, limit=_RUNS_OFFERED)
    values = {"earlier": [each for each in runs if each.id < run.id], "chosen": chosen}
    return page(request, "web/compare.html", run=run, paragraphs=paragraphs, **values)


@router.get("")
def with_a_run(
    request: Request,
    context: ContextDep,
    run: RunDep,
    old: Annotated[int | None, Query(ge=1, le=10**15)] = None,
) -> Response:
    report = report_of(context, run_numbered(context, old)) if old else None
    return _page(request, context, run, report, old)


@router.post("")
def with_a_file(request: Request, context: ContextDep, run: RunDep, file: UploadFile) -> Response:
    frozen = frozen_in(content_of(file))
    if not frozen.intact:
        raise BylineError(f"{file.filename} was changed after it was frozen. Get another copy.")
    return _page(request, context, run, frozen.report())
