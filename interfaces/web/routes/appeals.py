"""Staff read appeals and rule on them."""

from dataclasses import replace
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response

from application.appeals import accept, reject
from application.paging import Paging
from interfaces.web.decision_form import Reason, notice_of
from interfaces.web.dependencies import Back, ContextDep, Number, PageNumber, Staff
from interfaces.web.rendering import done, page
from models.rosters import appeals, researchers
from models.rosters import runs as runs
from models.rosters.appeals import AppealState
from models.rosters.decisions import Signature

router = APIRouter(prefix="/appeals")


@router.get("")
def listed(
    request: Request,
    context: ContextDep,
    state: AppealState = AppealState.OPEN,
    number: PageNumber = 1,
) -> Response:
    with context.database.snapshot() as connection:
        counts = appeals.counts(connection)
        paging = Paging(number, counts[state], 20)
        found = appeals.in_state(connection, state, paging.size, paging.offset)
        names = researchers.names(connection, (each.researcher_id for each in found))
        runs = {
            a.id: runs.runs_that_scored(connection, a.roster_id, a.researcher_id) for a in found
        }
    values = {"appeals": found, "names": names, "runs": runs, "counts": counts, "state": state}
    return page(request, "web/appeals.html", paging=paging, **values)


@router.post("/{appeal_id}")
def rule(
    request: Request,
    context: ContextDep,
    appeal_id: Number,
    who: Staff,
    ruling: Annotated[Literal["accept", "reject"], Form()],
    why: Reason = "",
    back: Back = "/appeals",
) -> Response:
    signed = Signature(who, why.strip())
    if ruling == "reject":
        reject(context, appeal_id, signed)
        return done(request, back, f"Appeal {appeal_id} is rejected.")
    notice = notice_of(accept(context, appeal_id, signed))
    said = f"Appeal {appeal_id} is accepted. {notice.text}"
    return done(request, back, replace(notice, text=said))
