"""Select a run's submission to a national exercise, read it, and download its workbook."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response, UploadFile

from application.paging import Paging
from application.runs import count_members
from application.submissions.actions import (
    last_selecting_job,
    new_selection_request,
    renewal_of_selection,
    selection_of,
    selection_request,
    start_selecting,
)
from byline.errors import BylineError
from byline.submissions.rules import load_rules, shipped_submissions
from byline.submissions.values import OutputSelection
from interfaces.reports.files.selection_files import write_selection_workbook
from interfaces.reports.selection_tables import by_name, plain, selection_tables, summary
from interfaces.web.dependencies import ContextDep, PageNumber, RunDep
from interfaces.web.method_form import read_upload
from interfaces.web.rendering import done, download, page, see_other
from interfaces.web.waiting import finished, job_for, job_outputs
from models.queue.jobs import JobState
from models.rosters.runs import Run
from workers.context import Context

router = APIRouter(prefix="/runs/{run_id}")


def wait_for_selection(request: Request, context: Context, run: Run) -> None:
    """End the request with a page of progress, while a decision has the selection made again."""
    if asked := renewal_of_selection(context, run):
        # A researcher can get here too, and must not be shown the run's tabs.
        job_outputs(request, asked, count_members(context, run), None)


def _selection_or_problem(
    request: Request, context: Context, run: Run, *, has_last: bool
) -> tuple[OutputSelection | None, str | None]:
    """A request may have no answer, as after a decision, and the form must then stay in reach."""
    problem = None
    if (job := last_selecting_job(context, run)) and job.state is JobState.PENDING:
        finished(request, job, run)
    elif job and job.error:
        problem = f"The last request changed nothing. {job.error}"
    try:
        if asked := renewal_of_selection(context, run):
            if (job := job_for(request, asked, count_members(context, run))).error:
                return None, problem or job.error
            finished(request, job, run)
        return selection_of(context, run) if has_last else None, problem
    except BylineError as error:
        return None, problem or str(error)


@router.get("/submission")
def show_submission(
    request: Request, context: ContextDep, run: RunDep, number: PageNumber = 1
) -> Response:
    last = selection_request(context, run)
    exercises = [(name, load_rules(name).title) for name in shipped_submissions()]
    values: dict[str, object] = {"last": last, "exercises": exercises, "selection": None}
    made, values["problem"] = _selection_or_problem(request, context, run, has_last=bool(last))
    if made:
        values |= {"selection": made, "summary": list(summary(made)), "plain": plain}
        values["people"] = by_name(made)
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
    asked = new_selection_request(context, run, rules, file, lists, typed, keep_files=keep_files)
    if start_selecting(context, run, asked).state is JobState.PENDING:
        return see_other(f"/runs/{run.id}/submission")
    return done(request, f"/runs/{run.id}/submission", "The submission is selected.")


@router.get("/submission.xlsx")
def download_submission(request: Request, context: ContextDep, run: RunDep) -> Response:
    wait_for_selection(request, context, run)
    made = selection_of(context, run)
    return download(f"{made.title} run {run.id}", "xlsx", partial(write_selection_workbook, made))
