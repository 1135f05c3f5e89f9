"""The pages that suggest referees for a file of submissions."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response, UploadFile

from application.analysis.referees import RECENT_YEARS, suggest_referees
from interfaces.reports.files import analysis_files
from interfaces.reports.terminal.analysis import no_referee_message
from interfaces.web.dependencies import RunDep
from interfaces.web.rendering import download
from interfaces.web.routes.analysis import AnalysisDep, analysis_page

router = APIRouter(prefix="/runs/{run_id}/analysis")

MAX_SUBMISSIONS = 500


@router.get("/referees")
def referees_form(request: Request, run: RunDep, analysis: AnalysisDep) -> Response:
    blank = {"top": 5, "years": RECENT_YEARS, "most_each": None, "found": None}
    return analysis_page(request, "referees", run, analysis, **blank)


@router.post("/referees")
def referees(
    request: Request,
    run: RunDep,
    analysis: AnalysisDep,
    submissions: UploadFile,
    top: Annotated[int, Form(ge=1, le=20)] = 5,
    years: Annotated[int, Form(ge=0, le=100)] = RECENT_YEARS,
    most_each: Annotated[int | None, Form(ge=1)] = None,
    as_file: Annotated[bool, Form(alias="download")] = False,
) -> Response:
    """Suggest referees. The submissions are confidential, so nothing from them is stored."""
    file = submissions.file.read(), submissions.filename or "The file"
    found = suggest_referees(
        analysis, *file, top, years, most_each=most_each, most_submissions=MAX_SUBMISSIONS
    )
    if as_file:
        content = analysis_files.as_csv(found, analysis.notices)
        return download("referees", "csv", lambda path: path.write_bytes(content))
    asked = {"top": top, "years": years, "most_each": most_each}
    shown = {"found": found, "nobody": no_referee_message}
    return analysis_page(request, "referees", run, analysis, **asked, **shown)
