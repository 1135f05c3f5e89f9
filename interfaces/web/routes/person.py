"""One person's result as staff see it, and decisions on it."""

from typing import Annotated

from fastapi import Form, Request, Response

from application.decisions.decide import carry_out
from interfaces.web.decision_form import DecisionForm, notice_of
from interfaces.web.dependencies import ContextDep, DossierDep, Number, RunDep, Staff
from interfaces.web.rendering import done
from interfaces.web.routes.dossier_pages import dossier_router
from models.rosters.decisions import Signature

router = dossier_router("/runs/{run_id}/people/{researcher_id}", DossierDep)


@router.post("/corrections")
def decide(
    request: Request,
    context: ContextDep,
    run: RunDep,
    researcher_id: Number,
    who: Staff,
    form: Annotated[DecisionForm, Form()],
) -> Response:
    signed = Signature(who, form.why.strip())
    effect = carry_out(context, run, researcher_id, form.correction(), signed)
    return done(request, form.back or f"/runs/{run.id}/people/{researcher_id}", notice_of(effect))
