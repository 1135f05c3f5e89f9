"""The list of rosters, and one roster's page: its versions, runs, schedule and settings."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response

from application.rosters import deletion, overview
from application.run_control import set_schedule
from interfaces.reports.terminal.text import counted
from interfaces.web.dependencies import ContextDep, PageNumber, RosterDep, RunDep
from interfaces.web.method_form import ScheduleForm
from interfaces.web.rendering import done, page
from models.rosters.rosters import StoredRoster
from models.rosters.runs import Run
from workers.context import Context

router = APIRouter()

_MOST_DAYS = 36_500


@router.get("/")
def list_rosters(
    request: Request, context: ContextDep, number: PageNumber = 1, archived: bool = False
) -> Response:
    summaries, paging = overview.page_of_rosters(context, number, archived=archived)
    others = len(overview.list_rosters(context, archived=not archived))
    values = {"summaries": summaries, "paging": paging, "archived": archived, "others": others}
    return page(request, "web/rosters/list.html", **values)


@router.get("/rosters/{roster_id}")
def show_roster(request: Request, context: ContextDep, roster: RosterDep) -> Response:
    summary = overview.summarise(context, roster)
    history = overview.roster_history(context, roster)
    return page(request, "web/rosters/roster.html", roster=roster, summary=summary, history=history)


@router.post("/rosters/{roster_id}/schedule")
def schedule(
    request: Request, context: ContextDep, roster: RosterDep, form: Annotated[ScheduleForm, Form()]
) -> Response:
    set_schedule(context, roster.id, form.times or None, form.timezone.strip())
    notice = "The schedule is set." if form.times else "This roster has no schedule now."
    return done(request, f"/rosters/{roster.id}", notice)


@router.post("/rosters/{roster_id}/rename")
def rename(
    request: Request, context: ContextDep, roster: RosterDep, name: Annotated[str, Form()] = ""
) -> Response:
    overview.rename_roster(context, roster, name)
    return done(request, f"/rosters/{roster.id}", "The roster is renamed.")


@router.post("/rosters/{roster_id}/archive")
def archive(
    request: Request, context: ContextDep, roster: RosterDep, archived: Annotated[bool, Form()]
) -> Response:
    overview.set_archived(context, roster, archived=archived)
    notice = "The roster is archived." if archived else "The roster is restored."
    return done(request, f"/rosters/{roster.id}", notice)


@router.get("/rosters/{roster_id}/delete")
def confirm_roster_deletion(request: Request, context: ContextDep, roster: RosterDep) -> Response:
    return _confirmation(request, context, roster, None)


@router.post("/rosters/{roster_id}/delete")
def delete_roster(request: Request, context: ContextDep, roster: RosterDep) -> Response:
    deletion.delete_roster(context, roster.id)
    return done(request, "/", f"{roster.title} is deleted.")


@router.get("/rosters/{roster_id}/prune")
def confirm_pruning(
    request: Request,
    context: ContextDep,
    roster: RosterDep,
    days: Annotated[int, Query(ge=0, le=_MOST_DAYS)] = 365,
) -> Response:
    doomed = deletion.old_runs(context, days, roster.id)
    return _confirmation(request, context, roster, doomed, days=days)


@router.post("/rosters/{roster_id}/prune")
def prune(
    request: Request,
    context: ContextDep,
    roster: RosterDep,
    days: Annotated[int, Form(ge=0, le=_MOST_DAYS)],
) -> Response:
    gone = deletion.prune_runs(context, days, roster.id)
    return done(request, f"/rosters/{roster.id}", f"Deleted {counted(len(gone), 'run')}.")


@router.get("/runs/{run_id}/delete")
def confirm_run_deletion(request: Request, context: ContextDep, run: RunDep) -> Response:
    return _confirmation(request, context, overview.get_roster(context, run.roster_id), [run])


@router.post("/runs/{run_id}/delete")
def delete_run(request: Request, context: ContextDep, run: RunDep) -> Response:
    if (current := deletion.delete_run(context, run)) is None:
        return done(request, "/", f"Run {run.id} is deleted, and its roster with it.")
    notice = f"Run {run.id} is deleted. Run {current.id} is the current one."
    return done(request, f"/rosters/{run.roster_id}", notice)


def _confirmation(
    request: Request,
    context: Context,
    roster: StoredRoster,
    doomed: list[Run] | None,
    days: int | None = None,
) -> Response:
    """Ask before deleting the runs in `doomed` or, without any, the whole roster."""
    every = [run for each in overview.roster_history(context, roster) for run in each.runs]
    left = [] if doomed is None else [run for run in every if run not in doomed]
    values = {"roster": roster, "doomed": every if doomed is None else doomed, "days": days}
    values |= {"left": left, "summary": overview.summarise(context, roster)}
    return page(request, "web/rosters/delete.html", **values)
