"""Evaluate a roster again by another method, such as an exercise, without uploading it."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from byline.errors import BylineError
from interfaces.web.dependencies import ContextDep, RunDep
from interfaces.web.method_form import MethodForm, on_offer
from interfaces.web.queueing import queue_again
from interfaces.web.rendering import done, page, see_other
from models.rosters import runs
from models.rosters.runs import Run

router = APIRouter(prefix="/runs/{run_id}/again")


def _page(request: Request, run: Run, chosen: MethodForm, error: str | None = None) -> Response:
    values = {"run": run, "chosen": chosen, "error": error, **on_offer(run.method)}
    return page(request, "web/again.html", 400 if error else 200, **values)


@router.get("")
def form(request: Request, context: ContextDep, run: RunDep) -> Response:
    with context.database.reading() as connection:
        (latest,) = runs.of_roster(connection, run.roster_id, limit=1)
    if latest.id != run.id:
        return see_other(f"/runs/{latest.id}/again")
    return _page(request, run, MethodForm.of(run.method))


@router.post("")
def start(
    request: Request, context: ContextDep, run: RunDep, chosen: Annotated[MethodForm, Form()]
) -> Response:
    try:
        again = queue_again(context, run, chosen)
    except BylineError as error:
        return _page(request, run, chosen, str(error))
    return done(request, f"/runs/{again.id}/progress", "Queued. You can leave this page.")
