"""Freeze a result, recompute a frozen file, and compare a run with a file or an earlier run."""

import os
from itertools import groupby
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response, UploadFile

from application.decisions.review import count_questions
from application.frozen import freeze_report, frozen_report, open_uploaded_frozen, verify
from application.results import check_size, report_of, report_to_freeze
from application.runs import get_run, roster_runs
from byline.errors import BylineError
from byline.results.comparison import Comparison
from byline.results.report import Report
from interfaces.reports.terminal.comparison import comparison_lines
from interfaces.web.dependencies import ContextDep, RunDep, Words
from interfaces.web.method_form import read_upload
from interfaces.web.rendering import download, fields_of, page
from models.rosters.runs import Run
from workers.context import Context

router = APIRouter()
compare_router = APIRouter(prefix="/runs/{run_id}/compare")

_MAX_RUNS_OFFERED = 100


@router.get("/runs/{run_id}/freeze")
def show_checksum(request: Request, context: ContextDep, run: RunDep) -> Response:
    """The file is made again for the download, so that no copy outlives a person's erasure."""
    with Path(os.devnull).open("wb") as nowhere:
        summary = freeze_report(report_to_freeze(context, run), nowhere)
    questions = sum(count_questions(context, run).values())
    return page(request, "web/freeze.html", run=run, questions=questions, **fields_of(summary))


@router.get("/runs/{run_id}/frozen.byline")
def download_frozen(context: ContextDep, run: RunDep, checksum: Words) -> Response:
    report = report_to_freeze(context, run)

    def write(path: Path) -> None:
        with path.open("wb") as file:
            if freeze_report(report, file).checksum != checksum:
                raise BylineError(
                    "The result has changed since its checksum was shown. Freeze it again."
                )

    return download(f"{report.title} run {run.id}", "byline", write)


@router.get("/recompute")
def recompute_form(request: Request) -> Response:
    return page(request, "web/recompute.html", found=None)


@router.post("/recompute")
def recompute(
    request: Request, file: UploadFile, checksum: Annotated[str, Form(max_length=200)] = ""
) -> Response:
    frozen = open_uploaded_frozen(read_upload(file))
    report = check_size(frozen.report(), "run `byline recompute FILE`.")
    found = verify(frozen, checksum.strip() or None)
    return page(request, "web/recompute.html", found=found, report=report)


def _compare_page(
    request: Request, context: Context, run: Run, old: Report | None, chosen: int | None = None
) -> Response:
    paragraphs = []
    if old:
        sides = (check_size(r, "run `byline compare`.") for r in (old, report_of(context, run)))
        lines = comparison_lines(Comparison(*sides))
        paragraphs = [list(group) for has_text, group in groupby(lines, bool) if has_text]
    earlier = [each for each in roster_runs(context, run, _MAX_RUNS_OFFERED) if each.id < run.id]
    values = {"paragraphs": paragraphs, "earlier": earlier, "chosen": chosen}
    return page(request, "web/compare.html", run=run, **values)


@compare_router.get("")
def compare_with_run(
    request: Request,
    context: ContextDep,
    run: RunDep,
    old: Annotated[int | None, Query(ge=1, le=10**15)] = None,
) -> Response:
    report = report_of(context, get_run(context, old)) if old else None
    return _compare_page(request, context, run, report, old)


@compare_router.post("")
def compare_with_file(
    request: Request, context: ContextDep, run: RunDep, file: UploadFile
) -> Response:
    report = frozen_report(open_uploaded_frozen(read_upload(file)), file.filename or "")
    return _compare_page(request, context, run, report)
