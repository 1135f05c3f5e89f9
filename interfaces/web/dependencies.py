"""What a route can ask for in its parameters. The gate has already checked the visitor."""

import hmac
from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import Depends, Form, HTTPException, Path, Query, Request
from sqlalchemy import Connection

from application.dossiers import Dossier, open_dossier
from byline.errors import BylineError
from interfaces.web.access import READING, Audience, Visitor, audience_of
from interfaces.web.errors import FROM_ELSEWHERE, NUL
from interfaces.web.site import Site
from models.results import results_table
from models.results.results_table import BY_NAME, BY_ROSTER, ResultFilter
from models.rosters import runs
from models.rosters.runs import Run
from workers.context import Context

MOST_FILES = 5000


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


SiteDep = Annotated[Site, Depends(_site)]


async def _context(site: SiteDep) -> Context:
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


Words = Annotated[str, Query(max_length=1000)]
Status = Literal[
    "", "ok", "partial", "stale", "ambiguous", "failed", "unscored", "contested", "changed"
]


@dataclass(frozen=True, slots=True)
class FilterQuery:
    run: Run
    sieve: ResultFilter
    sort: str
    reverse: bool

    def ids(self, connection: Connection, limit: int | None = None, offset: int = 0) -> list[int]:
        run, sieve, sort = self.run, self.sieve, self.sort
        return results_table.researcher_ids(
            connection, run, sieve, sort, reverse=self.reverse, limit=limit, offset=offset
        )


async def _sifting(
    run: RunDep,
    search: Annotated[Words, Query(description="Words of a name, or an identifier.")] = "",
    institution: Words = "",
    department: Words = "",
    field: Words = "",
    status: Status = "",
    verdict: Literal["", "pass", "fail", "undecided"] = "",
    sort: Annotated[Words, Query(description="`name` or an index. Else the roster's order.")] = "",
    reverse: bool = False,
) -> FilterQuery:
    if sort not in {BY_ROSTER, BY_NAME, *run.method.keys}:
        raise BylineError(f"Sort by name, or by one of {', '.join(run.method.keys)}.")
    sieve = ResultFilter(search, institution, department, field, status, verdict)
    return FilterQuery(run, sieve, sort, reverse)


TableQueryDep = Annotated[FilterQuery, Depends(_sifting)]


def _by_address(context: ContextDep, run: RunDep, researcher_id: Number) -> Dossier:
    return open_dossier(context, run, researcher_id)


DossierDep = Annotated[Dossier, Depends(_by_address)]
"""That of an address with {run_id} and {researcher_id}."""
