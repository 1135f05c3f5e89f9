"""Staff make and revoke researchers' private links."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from application.appeals import invite, revoke_links
from interfaces.reports.terminal.decisions import mail_merge
from interfaces.web.dependencies import ContextDep, DossierDep, Number, RunDep, SiteDep, Staff
from interfaces.web.rendering import done, download, page
from models.rosters.runs import title_of

router = APIRouter(prefix="/runs/{run_id}")

Days = Annotated[int, Form()]


@router.post("/people/{researcher_id}/links")
def for_one(
    request: Request, site: SiteDep, dossier: DossierDep, who: Staff, days: Days
) -> Response:
    (made,) = invite(site.context, dossier.run, dossier.person.researcher_id, site.url, who, days)
    return page(request, "web/link.html", dossier=dossier, invitation=made)


@router.post("/people/{researcher_id}/links/revoke")
def revoke_one(
    request: Request, context: ContextDep, run: RunDep, researcher_id: Number
) -> Response:
    said = revoke_links(context, run, researcher_id)
    return done(request, f"/runs/{run.id}/people/{researcher_id}", said)


@router.post("/links")
def for_everyone(site: SiteDep, run: RunDep, who: Staff, days: Days) -> Response:
    table = mail_merge(invite(site.context, run, None, site.url, who, days))
    return download(f"{title_of(run)} links", "csv", lambda path: path.write_bytes(table))


@router.post("/links/revoke")
def revoke_all(request: Request, context: ContextDep, run: RunDep) -> Response:
    said = revoke_links(context, run, None)
    return done(request, f"/runs/{run.id}", said)
