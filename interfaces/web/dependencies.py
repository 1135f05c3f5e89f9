"""The values that a route can ask for as parameters. The middleware has checked the visitor."""

import hmac
from typing import Annotated, Literal

from fastapi import Depends, Form, HTTPException, Path, Query, Request

from application.dossiers import Dossier, open_dossier
from application.jobs import FrozenUpload, kept_upload
from application.result_tables import TableQuery, table_query
from application.results import export_of
from application.rosters.overview import get_roster
from application.runs import get_run
from byline.errors import NotFoundError
from byline.results.exports import Export
from interfaces.web.access import READING, Audience, Visitor, audience_of
from interfaces.web.errors import FROM_ELSEWHERE, NUL
from interfaces.web.permissions import context_of
from interfaces.web.site import Site
from models.results.results_table import ResultFilter
from models.rosters.rosters import StoredRoster
from models.rosters.runs import Run
from workers.context import Context

MOST_FILES = 5000


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


SiteDep = Annotated[Site, Depends(_site)]


async def _context(request: Request) -> Context:
    return context_of(request)


async def _staff(request: Request) -> str:
    visitor: Visitor = request.state.visitor
    if visitor.credential is None:
        raise HTTPException(403, "This is for the office's staff.")
    return visitor.credential.holder


ContextDep = Annotated[Context, Depends(_context)]
Staff = Annotated[str, Depends(_staff)]
"""The name of the account that is signed in."""
Number = Annotated[int, Path(ge=1, le=10**15)]
PageNumber = Annotated[int, Query(alias="page", ge=1, le=10**6)]
Back = Annotated[str, Form(max_length=2000)]
"""Where to go after a form."""


def _run(context: ContextDep, run_id: Number) -> Run:
    return get_run(context, run_id)


RunDep = Annotated[Run, Depends(_run)]
"""The run that {run_id} in the address names."""


def _roster(context: ContextDep, roster_id: Number) -> StoredRoster:
    return get_roster(context, roster_id)


RosterDep = Annotated[StoredRoster, Depends(_roster)]
"""The roster that {roster_id} in the address names."""


async def check_form(request: Request) -> None:
    """Check the CSRF token and refuse null characters. Every route depends on this."""
    if request.method in READING:
        return
    form = await request.form()
    if audience_of(request.scope["path"]) is not Audience.PROGRAM:
        visitor, sent = request.state.visitor, str(form.get("csrf")).encode(errors="replace")
        if not visitor.secret or not hmac.compare_digest(sent, visitor.csrf.encode()):
            raise HTTPException(403, FROM_ELSEWHERE)
    for _, value in form.multi_items():
        if "\0" in (value if isinstance(value, str) else value.filename or ""):
            raise HTTPException(400, NUL)
    if audience_of(request.scope["path"]) is not Audience.PROGRAM:
        request.state.form = form


Words = Annotated[str, Query(max_length=1000)]
Status = Literal[
    "", "ok", "partial", "stale", "ambiguous", "failed", "unscored", "contested", "changed"
]


def _table_query(
    context: ContextDep,
    run: RunDep,
    search: Annotated[Words, Query(description="Words of a name, or an identifier.")] = "",
    institution: Words = "",
    department: Words = "",
    field: Words = "",
    status: Status = "",
    verdict: Literal["", "pass", "fail", "undecided"] = "",
    sort: Annotated[Words, Query(description="`name` or an index. Else the roster's order.")] = "",
    reverse: bool = False,
) -> TableQuery:
    filters = ResultFilter(search, institution, department, field, status, verdict)
    return table_query(context, run, filters, sort, reverse=reverse)


TableQueryDep = Annotated[TableQuery, Depends(_table_query)]


def _dossier(context: ContextDep, run: RunDep, researcher_id: Number) -> Dossier:
    return open_dossier(context, run, researcher_id)


DossierDep = Annotated[Dossier, Depends(_dossier)]
"""The dossier that {run_id} and {researcher_id} in the address name."""


def _export(context: ContextDep, run: RunDep) -> Export:
    if (export := export_of(context, run)) is None:
        raise NotFoundError(f"Run {run.id} was given no export of the institution's papers.")
    return export


ExportDep = Annotated[Export, Depends(_export)]


def _upload(
    context: ContextDep, upload: Annotated[int | None, Query(ge=0, lt=2**63)] = None
) -> FrozenUpload | None:
    return None if upload is None else kept_upload(context, upload)


FrozenUploadDep = Annotated[FrozenUpload | None, Depends(_upload)]
"""The frozen file that `upload` in the query names."""
