"""Freeze a result, and recompute a frozen file."""

import os
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response, UploadFile

from application.frozen import verify
from application.results import report_of
from byline.errors import BylineError
from byline.results.frozen import freeze
from byline.results.report import Report
from interfaces.reports.opening import write_frozen
from interfaces.web.dependencies import ContextDep, RunDep, Words
from interfaces.web.limits import frozen_in, within_limit
from interfaces.web.method_form import content_of
from interfaces.web.rendering import download, page
from models.results import review
from models.rosters import appeals

router = APIRouter()


def _ended(context: ContextDep, run: RunDep) -> Report:
    if not run.finished_at:
        raise BylineError(f"Run {run.id} is {run.state}. Freeze it when it is over.")
    return within_limit(report_of(context, run), f"Run `byline freeze FILE --run {run.id}`.")


Ended = Annotated[Report, Depends(_ended)]


@router.get("/runs/{run_id}/freeze")
def checksum_first(request: Request, context: ContextDep, run: RunDep, report: Ended) -> Response:
    """The file is made twice and never kept, so that erasing a person leaves no copy of them."""
    with Path(os.devnull).open("wb") as nowhere:
        checksum = freeze(report, nowhere)
    with context.database.reading() as connection:
        contested, questions = appeals.contested(connection, run), review.length(connection, run.id)
    values = {"checksum": checksum, "contested": len(contested), "questions": questions}
    return page(request, "web/freeze.html", run=run, **values)


@router.get("/runs/{run_id}/frozen.byline")
def frozen(run: RunDep, report: Ended, checksum: Words) -> Response:
    def write(path: Path) -> None:
        if write_frozen(report, path) != checksum:
            raise BylineError(
                "The result has changed since its checksum was shown. Freeze it anew."
            )

    return download(f"{report.title} run {run.id}", "byline", write)


@router.get("/recompute")
def form(request: Request) -> Response:
    return page(request, "web/recompute.html", found=None)


@router.post("/recompute")
def recompute(
    request: Request, file: UploadFile, checksum: Annotated[str, Form(max_length=200)] = ""
) -> Response:
    opened = frozen_in(content_of(file))
    report = within_limit(opened.report(), "Run `byline recompute FILE`.")
    found = verify(opened, checksum.strip() or None)
    return page(request, "web/recompute.html", found=found, report=report)
