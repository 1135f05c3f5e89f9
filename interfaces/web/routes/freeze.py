"""Freeze a result, and recompute a frozen file."""

import os
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response, UploadFile

from application.decisions.review import count_questions
from application.frozen import freeze_report, open_uploaded_frozen, verify
from application.results import check_size, report_to_freeze
from byline.errors import BylineError
from interfaces.web.dependencies import ContextDep, RunDep, Words
from interfaces.web.method_form import read_upload
from interfaces.web.rendering import download, fields_of, page

router = APIRouter()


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
