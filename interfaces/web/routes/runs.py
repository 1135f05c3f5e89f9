"""One run's progress, controls and change of method."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from application.run_control import Action, control_run, rerun
from application.runs import latest_run, roster_runs, run_status
from interfaces.web.dependencies import ContextDep, RunDep
from interfaces.web.method_form import MethodForm, form_choices
from interfaces.web.rendering import done, page, render, see_other

router = APIRouter()

_NOTICES = {
    Action.PAUSE: "Paused. Work that is under way finishes.",
    Action.RESUME: "Resumed.",
    Action.CANCEL: "Cancelled. What was gathered is kept, and the roster is as it was before.",
    Action.RETRY: "Asking again for what failed.",
    Action.REFRESH: "Asking every source again.",
}


@router.get("/runs/{run_id}/progress")
def progress(request: Request, context: ContextDep, run: RunDep, part: bool = False) -> Response:
    """With `part`, return only the piece that the page's script reloads."""
    values = {"run": run, "newest": roster_runs(context, run, 1)[0], "cluster": context.has_cluster}
    status = run_status(context, run)
    values |= {"progress": status.progress, "expected_end": status.expected_end}
    if part:
        return render(request, "web/progress_part.html", **values)
    return page(request, "web/progress.html", **values)


@router.post("/runs/{run_id}/control")
def control(
    request: Request, context: ContextDep, run: RunDep, action: Annotated[Action, Form()]
) -> Response:
    return done(request, f"/runs/{control_run(context, run, action).id}/progress", _NOTICES[action])


@router.get("/runs/{run_id}/again")
def rerun_form(request: Request, context: ContextDep, run: RunDep) -> Response:
    latest = latest_run(context, run)
    if latest.id != run.id:
        return see_other(f"/runs/{latest.id}/again")
    values = {"chosen": MethodForm.of(run.method), "error": None, **form_choices(run.method)}
    return page(request, "web/rerun.html", run=run, **values)


@router.post("/runs/{run_id}/again")
def start_rerun(
    request: Request, context: ContextDep, run: RunDep, form: Annotated[MethodForm, Form()]
) -> Response:
    new_run = rerun(context, run, form.method(run.method), refresh=form.refresh)
    return done(request, f"/runs/{new_run.id}/progress", "Queued. You can leave this page.")
