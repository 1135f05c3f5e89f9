"""Compare a run with an earlier run or a frozen file, as a page or as a table to download."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, Query, Request, Response, UploadFile

from application.frozen import frozen_report, open_uploaded_frozen
from application.paging import Paging
from application.results import compare_with, earlier_result
from application.runs import roster_runs
from byline.errors import BylineError
from byline.indices.catalogue import index_for
from byline.results.comparison import Comparison
from interfaces.reports.files.comparison_table import comparison_csv
from interfaces.reports.terminal import comparison as wording
from interfaces.web.dependencies import ContextDep, PageNumber, RunDep
from interfaces.web.method_form import read_upload
from interfaces.web.rendering import download, page
from models.rosters.runs import Run
from workers.context import Context

router = APIRouter(prefix="/runs/{run_id}")

_MAX_RUNS_OFFERED = 100
_PEOPLE_PER_PAGE = 25


def _old_run(
    context: ContextDep, run: RunDep, old: Annotated[int | None, Query(ge=1, le=10**15)] = None
) -> Run | None:
    return earlier_result(context, run, old)


OldRun = Annotated[Run | None, Depends(_old_run)]


@router.get("/compare")
def compare_with_run(
    request: Request, context: ContextDep, run: RunDep, old: OldRun, number: PageNumber = 1
) -> Response:
    comparison = compare_with(context, run, old) if old else None
    return _page(request, context, run, comparison, old, number)


@router.get("/compare.csv")
def download_comparison(context: ContextDep, run: RunDep, old: OldRun) -> Response:
    if old is None:
        raise BylineError("This roster has no earlier result to compare with.")
    return _download(compare_with(context, run, old))


@router.post("/compare")
def compare_with_file(
    request: Request,
    context: ContextDep,
    run: RunDep,
    file: UploadFile,
    as_file: Annotated[bool, Form(alias="download")] = False,
) -> Response:
    frozen = frozen_report(open_uploaded_frozen(read_upload(file)), file.filename or "")
    comparison = compare_with(context, run, frozen)
    return _download(comparison) if as_file else _page(request, context, run, comparison, None, 1)


def _download(comparison: Comparison) -> Response:
    data = comparison_csv(comparison)
    return download(f"{comparison.new.title} changes", "csv", lambda path: path.write_bytes(data))


def _page(
    request: Request,
    context: Context,
    run: Run,
    comparison: Comparison | None,
    old: Run | None,
    number: int,
) -> Response:
    earlier = [each for each in roster_runs(context, run, _MAX_RUNS_OFFERED) if each.id < run.id]
    values: dict[str, object] = {"earlier": earlier, "old": old, "comparison": comparison}
    if comparison:
        changes = list(comparison.changes())
        # A frozen file is not kept for a second request, so its comparison is one page.
        paging = Paging(number, len(changes), _PEOPLE_PER_PAGE if old else max(1, len(changes)))
        verdicts = sum(bool(each.verdicts) for each in changes)
        values |= {"changes": paging.of(changes), "paging": paging, "wording": wording}
        values["summary"] = wording.comparison_summary(comparison, len(changes), verdicts)
        values["indices"] = {key: index_for(key, run.method.rules) for key in comparison.keys}
    return page(request, "web/compare.html", run=run, **values)
