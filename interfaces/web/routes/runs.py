"""The list of runs, and one run's progress and controls."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from application import runs as application_runs
from application.paging import Paging
from application.runs import Action, control_run, run_status
from interfaces.web.dependencies import ContextDep, PageNumber, RunDep
from interfaces.web.queueing import Recrawls
from interfaces.web.rendering import done, page, render
from models.rosters import appeals
from models.rosters import runs as run_history

router = APIRouter()

_SAID = {
    Action.PAUSE: "Paused. Work that is under way finishes.",
    Action.RESUME: "Resumed.",
    Action.CANCEL: "Cancelled. What was gathered is kept.",
    Action.RETRY: "Asking again for what failed.",
    Action.REFRESH: "Asking every source anew.",
}


@router.get("/")
def runs(request: Request, context: ContextDep, number: PageNumber = 1) -> Response:
    with context.database.reading() as connection:
        paging = Paging(number, run_history.count_runs(connection), 20)
        found = run_history.latest(connection, paging.size, paging.offset)
        sizes = run_history.member_counts(connection, (run.id for run in found))
        waiting = appeals.counts(connection)[appeals.AppealState.OPEN]
    return page(request, "web/runs.html", runs=found, sizes=sizes, paging=paging, waiting=waiting)


@router.get("/runs/{run_id}/progress")
def progress(request: Request, context: ContextDep, run: RunDep, part: bool = False) -> Response:
    """With `part`, just the piece that the page's script keeps fresh."""
    with context.database.reading() as connection:
        latest = run_history.of_roster(connection, run.roster_id, limit=1)[0]
    facts = {"run": run, "latest": latest, "cluster": context.has_cluster}
    facts |= {"progress": run_status(context, run).progress}
    if part:
        return render(request, "web/progress_part.html", **facts)
    schedule = next(
        (s for s in application_runs.list_schedules(context) if s.roster == run.roster), None
    )
    return page(request, "web/progress.html", schedule=schedule, **facts)


@router.post("/runs/{run_id}/schedule")
def schedule(
    request: Request, context: ContextDep, run: RunDep, chosen: Annotated[Recrawls, Form()]
) -> Response:
    application_runs.set_schedule(
        context, run.roster_id, chosen.times or None, chosen.timezone.strip()
    )
    said = "The schedule is set." if chosen.times else "This roster has no schedule now."
    return done(request, f"/runs/{run.id}/progress", said)


@router.post("/runs/{run_id}/control")
def control(
    request: Request, context: ContextDep, run: RunDep, action: Annotated[Action, Form()]
) -> Response:
    return done(request, f"/runs/{control_run(context, run, action).id}/progress", _SAID[action])
