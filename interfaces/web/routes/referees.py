"""The pages that suggest referees for a file of submissions, and keep the list."""

from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response, UploadFile

from application.analysis.finished import NotAnalysed, open_analysis
from application.analysis.referee_lists import (
    delete_referee_list,
    open_referee_list,
    save_referee_list,
    saved_referee_lists,
)
from application.analysis.referees import RECENT_YEARS, suggest_referees
from interfaces.reports.files.analysis_files import as_csv
from interfaces.reports.terminal.analysis import no_referee_message
from interfaces.web.dependencies import ContextDep, Number, RunDep
from interfaces.web.rendering import done, download, see_other
from interfaces.web.routes.analysis import AnalysisDep, analysis_page, home_of

router = APIRouter(prefix="/runs/{run_id}/analysis/referees")

MAX_SUBMISSIONS = 500


@router.get("")
def referees_form(
    request: Request, context: ContextDep, run: RunDep, analysis: AnalysisDep
) -> Response:
    saved = saved_referee_lists(context, run)
    return analysis_page(request, "referees", run, analysis, saved=saved, years=RECENT_YEARS)


@router.post("")
def suggest(
    context: ContextDep,
    run: RunDep,
    analysis: AnalysisDep,
    submissions: UploadFile,
    top: Annotated[int, Form(ge=1, le=20)] = 5,
    years: Annotated[int, Form(ge=0, le=100)] = RECENT_YEARS,
    most_each: Annotated[int | None, Form(ge=1)] = None,
) -> Response:
    data, filename = submissions.file.read(), submissions.filename or "The file"
    found = suggest_referees(
        analysis, data, filename, top, years, most_each=most_each, most_submissions=MAX_SUBMISSIONS
    )
    return see_other(f"{home_of(run)}/referees/{save_referee_list(context, run, filename, found)}")


@router.get("/{list_id}")
def show_list(request: Request, context: ContextDep, run: RunDep, list_id: Number) -> Response:
    saved, found = open_referee_list(context, run, list_id)
    analysis = None
    with suppress(NotAnalysed):
        analysis = open_analysis(context, run)
    shown = {"saved": saved, "found": found, "nobody": no_referee_message}
    return analysis_page(request, "referee_list", run, analysis, **shown)


@router.get("/{list_id}/referees.csv")
def download_list(context: ContextDep, run: RunDep, list_id: Number) -> Response:
    saved, found = open_referee_list(context, run, list_id)
    title = f"referees for {saved.filename.rpartition('.')[0]}"
    return download(title, "csv", lambda path: path.write_bytes(as_csv(found)))


@router.post("/{list_id}/delete")
def delete_list(request: Request, context: ContextDep, run: RunDep, list_id: Number) -> Response:
    delete_referee_list(context, run, list_id)
    return done(request, f"{home_of(run)}/referees", "The list of referees is deleted.")
