"""What a route can ask for in its parameters. The gate has already checked the visitor."""

import hmac
from typing import Annotated

from fastapi import Depends, Form, HTTPException, Path, Query, Request

from interfaces.web.access import READING, Audience, Visitor, audience_of
from interfaces.web.errors import FROM_ELSEWHERE, NUL
from interfaces.web.site import Site
from models.rosters import runs
from models.rosters.runs import Run
from workers.context import Context

MOST_FILES = 5000


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


TheSite = Annotated[Site, Depends(_site)]


async def _context(site: TheSite) -> Context:
    return site.context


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


def run_numbered(context: ContextDep, run_id: Number) -> Run:
    with context.database.reading() as connection:
        if (run := runs.by_id(connection, run_id)) and run.phase in runs.EVALUATING:
            return run
    raise HTTPException(404, f"There is no run {run_id}.")


RunDep = Annotated[Run, Depends(run_numbered)]
"""The run of an address with {run_id}."""


async def check_form(request: Request) -> None:
    """Every route depends on this, so none can forget the CSRF token."""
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
