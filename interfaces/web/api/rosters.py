"""The routes of the JSON API that list, rename, archive, prune and delete rosters."""

from typing import Annotated

from fastapi import Query
from pydantic import BaseModel, Field

from application.rosters import deletion, overview
from interfaces.reports.terminal.rosters import roster_fields
from interfaces.web.api.routes import Limit, Offset, api_router
from interfaces.web.api.schemas import ApiDeleted, ApiPage, ApiRoster, Json
from interfaces.web.dependencies import ContextDep, RosterDep
from models.rosters.rosters import StoredRoster
from workers.context import Context

router = api_router("/api/rosters")


class ApiRosterChanges(BaseModel):
    """What is left out stays as it is."""

    name: str | None = None
    archived: bool | None = Field(default=None, description="If true, it gets no new runs.")


def _fields(context: Context, roster: StoredRoster) -> Json:
    summary = overview.summarise(context, roster)
    whole = context.access.covers(roster.id)
    fields = roster_fields(summary, overview.roster_history(context, roster) if whole else [])
    # A roster's path on the server is never shown.
    return fields | {"name": roster.title}


@router.get("", response_model=ApiPage[ApiRoster])
def list_rosters(
    context: ContextDep, archived: bool | None = None, limit: Limit = 20, offset: Offset = 0
) -> Json:
    """List the rosters by name."""
    found = overview.list_rosters(context, archived=archived)
    items = [_fields(context, each) for each in found[offset : offset + limit]]
    return {"total": len(found), "items": items}


@router.get("/{roster_id}", response_model=ApiRoster)
def read_roster(context: ContextDep, roster: RosterDep) -> Json:
    """Read a roster's schedule, versions and runs, and what is waiting."""
    return _fields(context, roster)


@router.patch("/{roster_id}", response_model=ApiRoster)
def change_roster(context: ContextDep, roster: RosterDep, changes: ApiRosterChanges) -> Json:
    """Rename, archive or restore a roster."""
    if changes.name is not None:
        overview.rename_roster(context, roster, changes.name)
    if changes.archived is not None:
        overview.set_archived(context, roster, archived=changes.archived)
    return _fields(context, overview.get_roster(context, roster.id))


@router.post("/{roster_id}/prune", response_model=ApiDeleted)
def prune_roster(
    context: ContextDep, roster: RosterDep, days: Annotated[int, Query(ge=0, le=10**6)]
) -> Json:
    """Delete the runs that ended more than `days` ago, except for those that are still needed."""
    return {"deleted": [run.id for run in deletion.prune_runs(context, days, roster.id)]}


@router.delete("/{roster_id}", status_code=204)
def delete_roster(context: ContextDep, roster: RosterDep) -> None:
    """Delete a roster with its runs, links and appeals. People in no other roster are erased."""
    deletion.delete_roster(context, roster.id)
