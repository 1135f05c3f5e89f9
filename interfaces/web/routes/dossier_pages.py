"""One person's pages. Staff and the researcher see the same ones, under different addresses."""

from dataclasses import replace
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response

from application.decisions.wording import listings_of
from application.dossiers import Dossier
from application.paging import Paging
from byline.indices.catalogue import index_for
from byline.results.explanation import explain, explain_indicators
from byline.results.keys import number_of
from byline.sources.identifiers import doi_url
from interfaces.reports.html.pages import frame_of
from interfaces.reports.html.person_view import ClaimView, claim_views, person_view
from interfaces.web import trends
from interfaces.web.dependencies import Number, PageNumber
from interfaces.web.rendering import page
from models.rosters import appeals, decisions, links


def dossier_router(prefix: str, opened: Any) -> APIRouter:
    """`opened` is `Dossier`, annotated with the dependency that says whose it is."""
    router = APIRouter(prefix=prefix)

    @router.get("")
    def overview(request: Request, dossier: opened, number: PageNumber = 1) -> Response:
        return _overview(request, dossier, number)

    @router.get("/figures/{key}")
    def figure(request: Request, dossier: opened, key: str, number: PageNumber = 1) -> Response:
        if key not in dossier.run.method.keys:
            raise HTTPException(404, "This result has no such figure.")
        found, label = explain(dossier.person, key), index_for(key, dossier.run.method.rules).label
        values = {"found": found, "indicator": None, "paging": Paging(number, len(found.parts))}
        return _show(request, dossier, "figure", label=label, **values)

    @router.get("/indicators/{place}")
    def indicator(
        request: Request, dossier: opened, place: Number, number: PageNumber = 1
    ) -> Response:
        """One of the figures that the verdict rests on, counted from 1."""
        indicators = explain_indicators(dossier.person.with_corrections())
        if place > len(indicators):
            raise HTTPException(404, "This verdict has no such indicator.")
        result, found = indicators[place - 1]
        values = {"found": found, "indicator": result, "paging": Paging(number, len(found.parts))}
        return _show(request, dossier, "figure", label=result.label, **values)

    @router.get("/papers/{key}")
    def paper(request: Request, dossier: opened, key: str) -> Response:
        return _paper(request, dossier, key)

    return router


def _show(request: Request, dossier: Dossier, name: str, **values: object) -> Response:
    about = {"dossier": dossier, "run": dossier.run, "person": dossier.person}
    return page(request, f"web/{name}.html", **about | values)


def _overview(request: Request, dossier: Dossier, number: int) -> Response:
    run, person, database = dossier.run, dossier.person.with_corrections(), dossier.context.database
    view, who = person_view(1, person), person.researcher_id
    values: dict[str, object] = {"view": view, "verdict_view": replace(view, deciding=())}
    with database.reading() as connection:
        so_far = [each for each in dossier.scored_in if each.id <= run.id]
        values["history"] = trends.history(connection, so_far, who)
        values["appeals"] = appeals.of_researcher(connection, run.roster_id, who)
        if not dossier.own:
            listed = [number_of(key) for item in person.items for key in item.listings]
            made = decisions.of_researchers(connection, [who])
            made += decisions.on_works(connection, listed)
            values["decisions"] = sorted(made, key=lambda each: -each.id)
            values["links"] = links.of_researcher(connection, run.roster_id, who, database.now())
    values |= {"person": person, "trends": trends, "frame": frame_of(dossier.report)}
    return _show(request, dossier, "person", paging=Paging(number, len(view.papers)), **values)


def _paper(request: Request, dossier: Dossier, key: str) -> Response:
    counted, item, byline = dossier.paper(key)
    with dossier.context.database.reading() as connection:
        listings = listings_of(connection, item.work_key)
    others = {each.work_key: each.title for each in dossier.person.items}
    del others[item.work_key]
    values = {"paper": counted, "item": item, "byline": byline, "listings": listings}
    values |= {"claims": list(map(_words_first, claim_views(item.work.claims))), "others": others}
    return _show(request, dossier, "paper", link=doi_url(item.work.doi), **values)


def _words_first(claim: ClaimView) -> ClaimView:
    """Most readers want the byline; a pattern can fill a phone's screen."""
    ordered = sorted(claim.evidence, key=lambda pair: pair[0] not in {"Text", "Note"})
    return replace(claim, evidence=ordered)
