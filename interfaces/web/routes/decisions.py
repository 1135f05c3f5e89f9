"""The log of decisions, and undoing one."""

from fastapi import APIRouter, Request, Response

from application.decisions import effects
from application.paging import Paging
from interfaces.web.decision_form import Reason, notice_of
from interfaces.web.dependencies import Back, ContextDep, Number, PageNumber, Staff
from interfaces.web.rendering import done, page
from models.rosters import decisions, researchers
from models.rosters.decisions import Signature

router = APIRouter(prefix="/decisions")


@router.get("")
def log(request: Request, context: ContextDep, number: PageNumber = 1) -> Response:
    with context.database.snapshot() as connection:
        paging = Paging(number, decisions.count(connection), 30)
        made = decisions.latest(connection, paging.size, paging.offset)
        names = researchers.names(connection, filter(None, (each.researcher_id for each in made)))
    return page(request, "web/decisions.html", decisions=made, names=names, paging=paging)


@router.post("/{decision_id}/undo")
def undo(
    request: Request,
    context: ContextDep,
    decision_id: Number,
    who: Staff,
    why: Reason = "",
    back: Back = "/decisions",
) -> Response:
    effect = effects.undo(context, decision_id, Signature(who, why.strip()))
    return done(request, back, notice_of(effect))
