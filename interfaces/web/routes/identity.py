"""The members who may be someone known before, and the decision that two are one person."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from application.decisions.decide import declare_same, find_former
from application.paging import Paging
from interfaces.reports.terminal.decisions import doubt_sentence
from interfaces.web.decision_form import Reason, notice_of
from interfaces.web.dependencies import ContextDep, Number, PageNumber, RunDep, Staff
from interfaces.web.rendering import done, page
from models.rosters import researchers, runs
from models.rosters.decisions import Signature

router = APIRouter(prefix="/runs/{run_id}")


@router.get("/identity")
def doubts(request: Request, context: ContextDep, run: RunDep, number: PageNumber = 1) -> Response:
    with context.database.snapshot() as connection:
        (latest,) = runs.of_roster(connection, run.roster_id, limit=1)
        found = researchers.open_doubts(connection, run.roster_id)
    values = {"doubts": found, "sentence": doubt_sentence, "paging": Paging(number, len(found), 30)}
    return page(request, "web/identity.html", run=latest, **values)


@router.post("/people/{researcher_id}/same")
def same(
    request: Request,
    context: ContextDep,
    run: RunDep,
    researcher_id: Number,
    who: Staff,
    why: Reason = "",
    former: Annotated[str, Form(max_length=1000)] = "",
    former_id: Annotated[int | None, Form(ge=1, le=10**15)] = None,
) -> Response:
    """The list of doubts gives `former_id`. On a person's page, staff type `former`."""
    other = former_id or find_former(context, run, researcher_id, former.strip())
    effect = declare_same(context, run, researcher_id, other, Signature(who, why.strip()))
    back = "identity" if former_id else f"people/{researcher_id}"
    return done(request, f"/runs/{run.id}/{back}", notice_of(effect))
