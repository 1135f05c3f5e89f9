"""Staff review what is in doubt, make decisions on a person's page, and undo them in the log."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response

from application import runs
from application.decisions import review
from application.decisions.decide import decide, undo
from application.decisions.log import decision_log
from application.decisions.wording import NeedsConfirmation
from application.paging import Paging
from byline.results.review import QuestionKind
from byline.sources.identifiers import doi_url
from interfaces.reports.terminal.decisions import doubt_sentence
from interfaces.web.decision_form import DecisionForm, Reason, ask_if_sure, notice_of
from interfaces.web.dependencies import (
    Back,
    ContextDep,
    DossierDep,
    Number,
    PageNumber,
    RunDep,
    Staff,
    Words,
)
from interfaces.web.rendering import done, page
from interfaces.web.routes.dossier_pages import dossier_router
from models.rosters.appeals import DecisionRequest
from models.rosters.decisions import DecisionKind, Signature

# Each router has its own place in the menu or among a run's tabs.
review_router, identity_router, log_router = APIRouter(), APIRouter(), APIRouter()
person_router = dossier_router("/runs/{run_id}/people/{researcher_id}", DossierDep)

_QUESTIONS_A_PAGE = 20
_DECISIONS_A_PAGE = 30


@review_router.get("/runs/{run_id}/review")
def review_queue(
    request: Request,
    context: ContextDep,
    run: RunDep,
    topic: QuestionKind | None = None,
    at: Annotated[int, Query(ge=0, le=_QUESTIONS_A_PAGE)] = 0,
    number: PageNumber = 1,
) -> Response:
    """Show a run's questions. `at` says which one on the page has the keyboard's focus."""
    counts = review.count_questions(context, run)
    paging = Paging(number, counts[topic] if topic else sum(counts.values()), _QUESTIONS_A_PAGE)
    queue = review.review_queue(context, run, paging.size, paging.offset, topic)
    values: dict[str, object]
    values = {"questions": queue.questions, "profiles": queue.profiles, "counts": counts}
    values |= {
        "works": queue.works,
        "held": queue.held,
        "topic": topic,
        "at": at,
        "doi_url": doi_url,
    }
    latest = runs.latest_run(context, run)
    return page(request, "web/review.html", run=run, latest=latest, paging=paging, **values)


@identity_router.get("/runs/{run_id}/identity")
def identity_doubts(
    request: Request, context: ContextDep, run: RunDep, number: PageNumber = 1
) -> Response:
    found = review.identity_doubts(context, run)
    values = {"doubts": found, "sentence": doubt_sentence, "paging": Paging(number, len(found), 30)}
    return page(request, "web/identity.html", run=runs.latest_run(context, run), **values)


@person_router.post("/corrections")
def make_decision(
    request: Request,
    context: ContextDep,
    run: RunDep,
    researcher_id: Number,
    who: Staff,
    form: Annotated[DecisionForm, Form()],
) -> Response:
    try:
        effect = decide(context, run, researcher_id, form.request(), Signature(who, form.why))
    except NeedsConfirmation as doubt:
        return ask_if_sure(request, form, doubt)
    return done(request, form.back or f"/runs/{run.id}/people/{researcher_id}", notice_of(effect))


@person_router.post("/same")
def declare_same_person(
    request: Request,
    context: ContextDep,
    run: RunDep,
    researcher_id: Number,
    who: Staff,
    why: Reason = "",
    former: Annotated[str, Form(max_length=1000)] = "",
    former_id: Annotated[int | None, Form(ge=1, le=10**15)] = None,
) -> Response:
    """The list of doubts sends `former_id`. On a person's page, staff type `former`."""
    same = DecisionRequest(DecisionKind.SAME, former=former, former_id=former_id)
    effect = decide(context, run, researcher_id, same, Signature(who, why))
    back = "identity" if former_id else f"people/{researcher_id}"
    return done(request, f"/runs/{run.id}/{back}", notice_of(effect))


@log_router.get("/decisions")
def list_decisions(
    request: Request, context: ContextDep, search: Words = "", number: PageNumber = 1
) -> Response:
    log = decision_log(context, search, number, _DECISIONS_A_PAGE)
    return page(request, "web/decisions.html", log=log, search=search)


@log_router.post("/decisions/{decision_id}/undo")
def undo_decision(
    request: Request,
    context: ContextDep,
    decision_id: Number,
    who: Staff,
    why: Reason = "",
    back: Back = "/decisions",
) -> Response:
    return done(request, back, notice_of(undo(context, decision_id, Signature(who, why))))
