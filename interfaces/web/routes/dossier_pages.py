"""One person's pages. Staff and the researcher see the same ones, under different addresses."""

from dataclasses import replace
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response

from application.dossiers import Dossier, dossier_history, source_listings
from application.paging import Paging
from application.submissions.actions import selection_of_person
from byline.indices.catalogue import index_for
from byline.results.explanation import explain, explain_indicators
from byline.results.review import repeated_rows
from byline.sources.identifiers import doi_url
from interfaces.reports.html.pages import frame_of
from interfaces.reports.html.person_view import ClaimView, claim_views, person_view
from interfaces.reports.selection_tables import plain, remarks
from interfaces.web import trends
from interfaces.web.dependencies import Number, PageNumber
from interfaces.web.rendering import page, see_other
from interfaces.web.routes.submission import wait_for_selection


def dossier_router(prefix: str, dossier_type: Any) -> APIRouter:
    """Build the routes. `dossier_type` is `Dossier`, annotated with a dependency that opens it."""
    router = APIRouter(prefix=prefix)

    @router.get("")
    def overview(request: Request, dossier: dossier_type, number: PageNumber = 1) -> Response:
        return _overview(request, dossier, number)

    @router.get("/figures/{key}")
    def figure(
        request: Request, dossier: dossier_type, key: str, number: PageNumber = 1
    ) -> Response:
        if key not in dossier.run.method.keys:
            raise HTTPException(404, "This result has no such figure.")
        found, label = explain(dossier.person, key), index_for(key, dossier.run.method.rules).label
        values = {"found": found, "indicator": None, "paging": Paging(number, len(found.parts))}
        return _show(request, dossier, "figure", label=label, **values)

    @router.get("/indicators/{place}")
    def indicator(
        request: Request, dossier: dossier_type, place: Number, number: PageNumber = 1
    ) -> Response:
        """Show one of the indicators that a verdict rests on. The first is number 1."""
        indicators = explain_indicators(dossier.person.with_corrections())
        if place > len(indicators):
            raise HTTPException(404, "This verdict has no such indicator.")
        result, found = indicators[place - 1]
        values = {"found": found, "indicator": result, "paging": Paging(number, len(found.parts))}
        return _show(request, dossier, "figure", label=result.label, **values)

    @router.get("/papers/{key}")
    def paper(request: Request, dossier: dossier_type, key: str) -> Response:
        """An appeal can link to a paper that was rejected, and so has no page of its own."""
        person = dossier.person
        if key in person.assessment.rejected and all(item.key != key for item in person.items):
            return see_other(f"{dossier.address}#rejected")
        return _paper(request, dossier, key)

    @router.get("/submission")
    def submission(request: Request, dossier: dossier_type) -> Response:
        """Researchers see their choices without the scores, which may be a colleague's opinion."""
        wait_for_selection(request, dossier.context, dossier.run)
        values = {"selection": selection_of_person(dossier), "plain": plain, "remarks": remarks}
        values["whole_roster"] = dossier.context.access.covers(dossier.run.roster_id)
        return _show(request, dossier, "person_submission", **values)

    return router


def _show(request: Request, dossier: Dossier, name: str, **values: object) -> Response:
    about = {"dossier": dossier, "run": dossier.run, "person": dossier.person}
    return page(request, f"web/{name}.html", **about | values)


def _overview(request: Request, dossier: Dossier, number: int) -> Response:
    person, history = dossier.person.with_corrections(), dossier_history(dossier.context, dossier)
    view = person_view(1, person)
    paging = Paging(number, len(view.papers))
    byline_of = dossier.bylines(each.item for each in paging.of(view.papers))
    values: dict[str, object] = {"view": view, "verdict_view": replace(view, deciding=())}
    values |= {"history": history.results, "appeals": history.appeals}
    values |= {"decisions": history.decisions, "links": history.links}
    values |= {"rejected": history.rejected, "held": history.held}
    values |= {"person": person, "trends": trends, "frame": frame_of(dossier.report)}
    return _show(request, dossier, "person", paging=paging, byline_of=byline_of, **values)


def _paper(request: Request, dossier: Dossier, key: str) -> Response:
    counted, item, byline = dossier.paper(key)
    listings = source_listings(dossier.context, item)
    others = {each.work_key: each.title for each in dossier.person.items}
    del others[item.work_key]
    values = {"paper": counted, "item": item, "byline": byline, "listings": listings}
    values |= {"claims": list(map(_words_first, claim_views(item.work.claims))), "others": others}
    values["rows"] = repeated_rows(dossier.person, item.work_key)
    return _show(request, dossier, "paper", link=doi_url(item.work.doi), **values)


def _words_first(claim: ClaimView) -> ClaimView:
    """Put the printed text first, since most readers want it and a pattern can fill a screen."""
    ordered = sorted(claim.evidence, key=lambda pair: pair[0] not in {"Text", "Note"})
    return replace(claim, evidence=ordered)
