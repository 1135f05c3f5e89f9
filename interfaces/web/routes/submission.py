"""Select a run's submission to a national exercise, read it, and download its workbook."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response, UploadFile

from application.paging import Paging
from application.submissions.actions import select_submission, selection_of, selection_request
from byline.errors import BylineError
from byline.submissions.rules import load_rules, shipped_submissions
from interfaces.reports.files.selection_files import write_selection_workbook
from interfaces.reports.selection_tables import plain, selection_tables, summary
from interfaces.web.dependencies import ContextDep, PageNumber, RunDep
from interfaces.web.method_form import read_upload
from interfaces.web.rendering import done, download, page

router = APIRouter(prefix="/runs/{run_id}")


@router.get("/submission")
def show_submission(
    request: Request, context: ContextDep, run: RunDep, number: PageNumber = 1
) -> Response:
    last = selection_request(context, run)
    exercises = [(name, load_rules(name).title) for name in shipped_submissions()]
    values: dict[str, object] = {"last": last, "exercises": exercises, "selection": None}
    values["problem"] = None
    try:
        made = selection_of(context, run) if last else None
    except BylineError as error:
        # A decision can leave the last request with no answer, and the form must stay in reach.
        made, values["problem"] = None, str(error)
    if made:
        values |= {"selection": made, "summary": list(summary(made)), "plain": plain}
        values |= {"tables": selection_tables(made), "paging": Paging(number, len(made.people))}
    return page(request, "web/submission.html", run=run, **values)


@router.post("/submission")
def select(
    request: Request,
    context: ContextDep,
    run: RunDep,
    exercise: Annotated[str, Form(max_length=100)],
    scores: UploadFile | None = None,
    journals: list[UploadFile] | None = None,
    settings: Annotated[str, Form(max_length=2000)] = "",
    keep_files: Annotated[bool, Form()] = False,
) -> Response:
    # A visitor must not be able to name a file on the server.
    if exercise not in shipped_submissions():
        raise BylineError("Choose one of the exercises.", field="exercise")
    typed = [line for line in settings.splitlines() if line.strip()]
    rules, file = load_rules(exercise), read_upload(scores)
    lists = list(filter(None, map(read_upload, journals or ())))
    select_submission(context, run, rules, file, lists, typed, keep_files=keep_files)
    return done(request, f"/runs/{run.id}/submission", "The submission is selected.")


@router.get("/submission.xlsx")
def download_submission(context: ContextDep, run: RunDep) -> Response:
    made = selection_of(context, run)
    return download(f"{made.title} run {run.id}", "xlsx", partial(write_selection_workbook, made))
