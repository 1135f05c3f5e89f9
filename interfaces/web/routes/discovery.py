"""Start a focused crawl, watch it, review its proposals, and queue those accepted."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, HTTPException, Request, Response
from pydantic import BaseModel, Field

from application import discoveries as reviewing
from application import discoveries as starting
from application.methods import MethodChoices, build_method
from application.paging import Paging
from application.rosters import RosterSubmission, start_run
from application.runs import Action, control_run
from byline.errors import BylineError
from byline.results.keys import is_key, number_of
from byline.sources.roster import read_roster
from interfaces.reports.files.discovered_roster import ROSTER, roster_files
from interfaces.reports.terminal import discovery as discovered
from interfaces.reports.terminal import homepage
from interfaces.web.dependencies import Back, ContextDep, Number, PageNumber, Staff
from interfaces.web.rendering import done, page, render
from models.discovery.crawls import DEFAULT_BUDGET, MAX_BUDGET
from models.discovery.proposals import Review, Reviewed
from models.rosters import runs
from models.rosters.runs import Phase, Run
from workers.context import Context

router = APIRouter(prefix="/discoveries")


class StartDiscoveryForm(BaseModel):
    url: Annotated[str, Field(max_length=2000)] = ""
    allow: Annotated[str, Field(max_length=10_000)] = ""
    budget: int = DEFAULT_BUDGET
    contact: bool = False
    refresh: bool = False


def _discovery(context: ContextDep, run_id: Number) -> Run:
    with context.database.reading() as connection:
        run = runs.by_id(connection, run_id)
    if run is None or run.phase is not Phase.DISCOVER:
        raise HTTPException(404, f"There is no discovery {run_id}.")
    return run


DiscoveryDep = Annotated[Run, Depends(_discovery)]


def _proposal(context: ContextDep, run: DiscoveryDep, key: str) -> Reviewed:
    if is_key(key) and (found := reviewing.list_proposals(context, run, [number_of(key)])):
        return found[0]
    raise HTTPException(404, "This discovery has no such proposal.")


ProposalDep = Annotated[Reviewed, Depends(_proposal)]


@router.get("")
def discoveries(request: Request, context: ContextDep, number: PageNumber = 1) -> Response:
    return _listed(request, context, StartDiscoveryForm(), number)


def _listed(
    request: Request,
    context: Context,
    form: StartDiscoveryForm,
    number: int = 1,
    error: str | None = None,
) -> Response:
    found = reviewing.list_discoveries(context)
    paging = Paging(number, len(found), 20)
    shown = [(run, reviewing.crawl_status(context, run)) for run in paging.of(found)]
    facts = {"form": form, "error": error, "most": MAX_BUDGET, "shown": shown, "paging": paging}
    return page(request, "web/discoveries.html", 400 if error else 200, **facts)


@router.post("")
def start(
    request: Request, context: ContextDep, form: Annotated[StartDiscoveryForm, Form()]
) -> Response:
    try:
        brief = starting.crawl_options(form.url, [form.allow], form.budget, contact=form.contact)
        run = starting.start_discovery(context, brief, refresh=form.refresh)
    except BylineError as error:
        return _listed(request, context, form, error=str(error))
    return done(request, f"/discoveries/{run.id}", "The crawl is queued.")


@router.get("/{run_id}")
def discovery(
    request: Request,
    context: ContextDep,
    run: DiscoveryDep,
    number: PageNumber = 1,
    review: Review | None = None,
    part: bool = False,
) -> Response:
    """With `part`, just the piece that the page's script keeps fresh."""
    survey, over = reviewing.crawl_status(context, run), run.finished_at is not None
    reviews = reviewing.review_states(context, run) if over else {}
    remarks = (
        discovered.remarks(run, survey, reviewing.nameless_homepages(context, run)) if over else ()
    )
    chosen = [number for number, state in reviews.items() if review in {None, state}]
    paging = Paging(number, len(chosen))
    counts = {state: sum(each is state for each in reviews.values()) for state in Review}
    template = "web/discovery_part.html" if part else "web/discovery.html"
    facts = {"survey": survey, "remarks": list(remarks), "counts": counts, "review": review}
    people = reviewing.list_proposals(context, run, paging.of(chosen))
    facts |= {"people": people, "paging": paging, "found": discovered, "part": part}
    return (render if part else page)(request, template, run=run, **facts)


@router.get("/{run_id}/people/{key}")
def person(request: Request, context: ContextDep, run: DiscoveryDep, one: ProposalDep) -> Response:
    references = reviewing.references_of(context, one.proposal)
    facts = {"run": run, "one": one, "references": references, "found": discovered}
    return page(request, "web/discovery_person.html", read=homepage, **facts)


@router.post("/{run_id}/people/{key}")
def review_one(
    request: Request,
    context: ContextDep,
    run: DiscoveryDep,
    one: ProposalDep,
    who: Staff,
    review: Annotated[Review, Form()],
    back: Back = "",
) -> Response:
    reviewing.review_proposals(context, run, [one], review, who)
    return done(request, back or f"/discoveries/{run.id}", f"{one.proposal.name} is {review}.")


@router.post("/{run_id}/accept-rest")
def accept_rest(request: Request, context: ContextDep, run: DiscoveryDep, who: Staff) -> Response:
    rest = [
        each for each in reviewing.list_proposals(context, run) if each.review is Review.PROPOSED
    ]
    reviewing.review_proposals(context, run, rest, Review.ACCEPTED, who)
    return done(request, f"/discoveries/{run.id}", f"Accepted {len(rest):,} more.")


@router.post("/{run_id}/control")
def control(
    request: Request, context: ContextDep, run: DiscoveryDep, action: Annotated[Action, Form()]
) -> Response:
    if action is Action.REFRESH:
        raise BylineError("To crawl anew, start a discovery of the same address.")
    state = control_run(context, run, action).state
    return done(request, f"/discoveries/{run.id}", f"The crawl is {state}.")


@router.post("/{run_id}/queue")
def queue(
    request: Request,
    context: ContextDep,
    run: DiscoveryDep,
    name: Annotated[str, Form(max_length=200)] = "",
) -> Response:
    """Through the very files that the command line writes, so that both give one result."""
    people = reviewing.list_proposals(context, run)
    if not any(each.review is Review.ACCEPTED for each in people):
        raise BylineError("Nobody has been accepted yet. Accept some people first.")
    with context.database.reading() as connection:
        taken = runs.roster_names(connection)
    if not (name := name.strip()) or name in taken or name.startswith(starting.PREFIX):
        raise BylineError("Give the roster a name that no other has, so that none is replaced.")
    files = roster_files(people, accepted_only=True)
    roster = read_roster(files[ROSTER], ROSTER)
    members = [*((member, None) for member in roster.members), *roster.refused]
    queued = start_run(
        context, RosterSubmission(name, members, files.__getitem__, build_method(MethodChoices()))
    )
    return done(request, f"/runs/{queued.id}/progress", f"Queued {len(members):,} people.")
