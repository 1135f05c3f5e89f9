"""A researcher's own dossier. Whose it is comes from their link, and never from the address."""

from typing import Annotated

from fastapi import Depends, Form, HTTPException, Request, Response

from application.appeals import lodge, withdraw
from application.decisions.decide import current_record
from application.dossiers import Dossier, open_dossier
from interfaces.web.access import Cookie, Visitor, set_cookie
from interfaces.web.decision_form import DecisionForm
from interfaces.web.dependencies import ContextDep, Number, SiteDep
from interfaces.web.rendering import render, see_other
from interfaces.web.routes.dossier_pages import dossier_router
from models.rosters import appeals
from models.rosters.links import PrivateLink


def _by_link(request: Request, context: ContextDep) -> Dossier:
    link: PrivateLink = request.state.visitor.link
    if (record := current_record(context, link.roster_id, link.researcher_id)) is None:
        raise HTTPException(404, "Your record is not ready yet. Open your link again later.")
    return open_dossier(context, *record, own=True)


OwnDossier = Annotated[Dossier, Depends(_by_link)]

router = dossier_router("/my", OwnDossier)


@router.post("/corrections")
def appeal(
    request: Request, dossier: OwnDossier, form: Annotated[DecisionForm, Form()]
) -> Response:
    by = request.state.visitor.link.researcher_id
    lodge(dossier.context, dossier.run, dossier.person, form.correction(), form.why, by)
    return see_other("/my#appeals")


@router.post("/appeals/{appeal_id}/withdraw")
def take_back(request: Request, context: ContextDep, appeal_id: Number) -> Response:
    link: PrivateLink = request.state.visitor.link
    with context.database.reading() as connection:
        theirs = appeals.of_researcher(connection, link.roster_id, link.researcher_id)
    if appeal_id not in {each.id for each in theirs}:
        raise HTTPException(404, "You made no such appeal.")
    withdraw(context, appeal_id)
    return see_other("/my#appeals")


@router.post("/leave")
def leave(request: Request, site: SiteDep) -> Response:
    request.state.visitor = Visitor()
    return set_cookie(site, render(request, "web/left.html"), Cookie.LINK, "")
