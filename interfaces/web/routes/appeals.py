"""Staff make private links and rule on appeals. Researchers read their own record and appeal."""

from dataclasses import replace
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, HTTPException, Request, Response

from application import appeals
from application.decisions.decide import latest_result
from application.decisions.wording import NeedsConfirmation
from application.dossiers import Dossier, open_dossier
from application.paging import Paging
from interfaces.reports.terminal.decisions import mail_merge
from interfaces.reports.terminal.run_progress import time_in_words
from interfaces.web.access import Cookie, Visitor, set_cookie
from interfaces.web.decision_form import DecisionForm, Reason, ask_if_sure, notice_of
from interfaces.web.dependencies import (
    Back,
    ContextDep,
    DossierDep,
    Number,
    PageNumber,
    RunDep,
    SiteDep,
    Staff,
)
from interfaces.web.errors import LINK_GONE
from interfaces.web.rendering import (
    Notice,
    done,
    done_with_secret,
    download,
    page,
    render,
    see_other,
)
from interfaces.web.routes.dossier_pages import dossier_router
from models.rosters.appeals import AppealState
from models.rosters.decisions import Signature
from models.rosters.links import PrivateLink
from models.rosters.runs import title_of

router = APIRouter()

Days = Annotated[int, Form()]


@router.get("/appeals")
def list_appeals(
    request: Request,
    context: ContextDep,
    state: AppealState = AppealState.OPEN,
    number: PageNumber = 1,
) -> Response:
    counts = appeals.count_appeals(context)
    paging = Paging(number, counts[state], 20)
    found = appeals.list_appeals(context, state, paging.size, paging.offset)
    return page(
        request, "web/appeals.html", listed=found, counts=counts, state=state, paging=paging
    )


@router.post("/appeals/{appeal_id}")
def rule_on_appeal(
    request: Request,
    context: ContextDep,
    appeal_id: Number,
    who: Staff,
    ruling: Annotated[Literal["accept", "reject"], Form()],
    why: Reason = "",
    back: Back = "/appeals",
) -> Response:
    if ruling == "reject":
        appeals.reject_appeal(context, appeal_id, Signature(who, why))
        return done(request, back, f"Appeal {appeal_id} is rejected.")
    notice = notice_of(appeals.accept_appeal(context, appeal_id, Signature(who, why)))
    text = f"Appeal {appeal_id} is accepted. {notice.text}"
    return done(request, back, replace(notice, text=text))


@router.post("/runs/{run_id}/people/{researcher_id}/links")
def make_link(
    request: Request, site: SiteDep, dossier: DossierDep, who: Staff, days: Days
) -> Response:
    researcher_id = dossier.person.researcher_id
    (made,) = appeals.make_links(site.context, dossier.run, researcher_id, site.url, who, days)
    name, until = made.member.name or "the researcher", time_in_words(made.expires_at)
    warning = (
        f"Anyone who has it can read this dossier and appeal against it, until {until} or until "
        f"you revoke it. Send it to {name} alone."
    )
    local = ["It works only on this machine, as Byline has no public address."] * site.local
    notice = Notice("Copy the link now. It is not shown again.", (warning, *local))
    return done_with_secret(request, dossier.address, notice, made.link)


@router.post("/runs/{run_id}/people/{researcher_id}/links/revoke")
def revoke_links(
    request: Request, context: ContextDep, run: RunDep, researcher_id: Number
) -> Response:
    notice = appeals.revoke_links(context, run, researcher_id)
    return done(request, f"/runs/{run.id}/people/{researcher_id}", notice)


@router.post("/runs/{run_id}/links")
def make_all_links(site: SiteDep, run: RunDep, who: Staff, days: Days) -> Response:
    table = mail_merge(appeals.make_links(site.context, run, None, site.url, who, days))
    return download(f"{title_of(run)} links", "csv", lambda path: path.write_bytes(table))


@router.get("/runs/{run_id}/links/revoke")
def confirm_revoking_all_links(request: Request, run: RunDep) -> Response:
    return page(request, "web/revoke_links.html", run=run)


@router.post("/runs/{run_id}/links/revoke")
def revoke_all_links(request: Request, context: ContextDep, run: RunDep) -> Response:
    return done(request, f"/runs/{run.id}", appeals.revoke_links(context, run, None))


@router.get("/link/{secret}")
def open_private_link(site: SiteDep, secret: str) -> Response:
    """Move the secret into a cookie, so that no page that is shared or printed contains it."""
    if appeals.find_link(site.context, secret) is None:
        raise HTTPException(403, LINK_GONE)
    return set_cookie(site, see_other("/my"), Cookie.LINK, secret)


def _own_dossier(request: Request, context: ContextDep) -> Dossier:
    """Open the researcher's record. Only their link says whose it is, and never the address."""
    link: PrivateLink = request.state.visitor.link
    if (latest := latest_result(context, link.roster_id, link.researcher_id)) is None:
        raise HTTPException(404, "Your record is not ready yet. Open your link again later.")
    return open_dossier(context, *latest, own=True)


OwnDossier = Annotated[Dossier, Depends(_own_dossier)]

own_record_router = dossier_router("/my", OwnDossier)


@own_record_router.post("/corrections")
def lodge_appeal(
    request: Request,
    context: ContextDep,
    dossier: OwnDossier,
    form: Annotated[DecisionForm, Form()],
) -> Response:
    link = request.state.visitor.link
    try:
        appeals.lodge_appeal(context, link, dossier.run, dossier.person, form.request(), form.why)
    except NeedsConfirmation as doubt:
        return ask_if_sure(request, form, doubt)
    return see_other("/my#appeals")


@own_record_router.post("/appeals/{appeal_id}/withdraw")
def withdraw_appeal(request: Request, context: ContextDep, appeal_id: Number) -> Response:
    appeals.withdraw_appeal(context, request.state.visitor.link, appeal_id)
    return see_other("/my#appeals")


@own_record_router.post("/leave")
def leave(request: Request, site: SiteDep) -> Response:
    request.state.visitor = Visitor()
    return set_cookie(site, render(request, "web/left.html"), Cookie.LINK, "")
