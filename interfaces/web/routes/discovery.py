"""Start a focused crawl, watch it, review its proposals, and queue those accepted."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response
from pydantic import BaseModel, Field

from application.discovery import discoveries, proposal_edits
from application.paging import Paging
from application.run_control import Action
from byline.results.method import SERVICES
from interfaces.reports.files.discovered_roster import roster_files, write_archive
from interfaces.reports.terminal import discovery as terminal
from interfaces.reports.terminal import homepage
from interfaces.reports.terminal.text import counted
from interfaces.web.dependencies import Back, ContextDep, Number, PageNumber, Staff
from interfaces.web.rendering import done, download, page, render
from models.discovery.crawls import DEFAULT_BUDGET, MAX_BUDGET
from models.discovery.edits import EDITABLE
from models.discovery.proposals import TYPED_BY_STAFF, Review, Reviewed
from models.rosters.runs import Run

router = APIRouter(prefix="/discoveries")


class StartDiscoveryForm(BaseModel):
    url: Annotated[str, Field(max_length=2000)] = ""
    allow: Annotated[str, Field(max_length=10_000)] = ""
    budget: int = DEFAULT_BUDGET
    contact: bool = False
    refresh: bool = False


class EditForm(BaseModel):
    """A detail that is not sent stays as it is."""

    name: str | None = None
    institution: str | None = None
    department: str | None = None
    homepage: str | None = None
    orcid: str | None = None
    openalex: str | None = None
    scholar: str | None = None
    scopus: str | None = None
    dblp: str | None = None
    listed: str = ""
    """The keys of the papers that the form showed, since the crawl may have found more since."""
    ticked: list[str] = []


def _discovery(context: ContextDep, run_id: Number) -> Run:
    return discoveries.get_discovery(context, run_id)


DiscoveryDep = Annotated[Run, Depends(_discovery)]


def _proposal(context: ContextDep, run: DiscoveryDep, key: str) -> Reviewed:
    return discoveries.get_proposal(context, run, key)


ProposalDep = Annotated[Reviewed, Depends(_proposal)]


@router.get("")
def list_discoveries(request: Request, context: ContextDep, number: PageNumber = 1) -> Response:
    found = discoveries.list_discoveries(context)
    paging = Paging(number, len(found), 20)
    shown = [(run, discoveries.crawl_status(context, run)) for run in paging.of(found)]
    facts = {"form": StartDiscoveryForm(), "most": MAX_BUDGET, "shown": shown, "paging": paging}
    return page(request, "web/discoveries.html", **facts)


@router.post("")
def start(
    request: Request, context: ContextDep, form: Annotated[StartDiscoveryForm, Form()]
) -> Response:
    options = discoveries.crawl_options(form.url, [form.allow], form.budget, contact=form.contact)
    run = discoveries.start_discovery(context, options, refresh=form.refresh)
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
    """Show a discovery. With `part`, return only the piece that the page's script refreshes."""
    crawl, over = discoveries.crawl_status(context, run), run.finished_at is not None
    overview = discoveries.proposal_overview(context, run) if over else []
    reviews = {each.id: each.review for each in overview}
    nameless = discoveries.nameless_homepages(context, run) if over else []
    remarks = terminal.remarks(run, crawl) if over else ()
    chosen = [number for number, state in reviews.items() if review in {None, state}]
    paging = Paging(number, len(chosen))
    counts = {state: sum(each is state for each in reviews.values()) for state in Review}
    template = "web/discovery_part.html" if part else "web/discovery.html"
    facts = {"crawl": crawl, "remarks": list(remarks), "counts": counts, "review": review}
    people = discoveries.list_proposals(context, run, paging.of(chosen))
    facts |= {"people": people, "paging": paging, "part": part, "nameless": nameless}
    earlier = next(iter(discoveries.evaluations_of(context, run)), None) if reviews else None
    facts |= {"earlier": earlier, "services": SERVICES, "most": MAX_BUDGET - crawl.options.budget}
    return (render if part else page)(request, template, run=run, **facts)


@router.get("/{run_id}/people/{key}")
def person(request: Request, context: ContextDep, run: DiscoveryDep, one: ProposalDep) -> Response:
    references = discoveries.references_of(context, one.proposal)
    facts = {"run": run, "one": one, "references": references, "found": terminal}
    facts |= {"typed_by_staff": TYPED_BY_STAFF}
    overview = enumerate(discoveries.proposal_overview(context, run), 1)
    others = [
        (each.key, f"{each.name} (row {row})")
        for row, each in overview
        if each.id != one.proposal.id
    ]
    return page(request, "web/discovery_person.html", read=homepage, others=others, **facts)


@router.post("/{run_id}/people/{key}/edit")
def edit(
    request: Request,
    context: ContextDep,
    run: DiscoveryDep,
    one: ProposalDep,
    form: Annotated[EditForm, Form()],
) -> Response:
    typed = form.model_dump(include=set(EDITABLE), exclude_none=True)
    ticks = {key: key in form.ticked for key in form.listed.split()}
    proposal_edits.edit_proposal(context, run, one.proposal, typed, ticks)
    return done(request, _page_of(run, one), "The changes are saved.")


@router.post("/{run_id}/people/{key}/merge")
def merge(
    request: Request,
    context: ContextDep,
    run: DiscoveryDep,
    one: ProposalDep,
    who: Staff,
    other: Annotated[str, Form()],
) -> Response:
    second = discoveries.get_proposal(context, run, other)
    proposal_edits.merge_proposals(context, run, one, second, who)
    return done(request, _page_of(run, one), "The two proposals are merged.")


@router.post("/{run_id}/people/{key}/separate")
def separate(
    request: Request, context: ContextDep, run: DiscoveryDep, one: ProposalDep
) -> Response:
    proposal_edits.separate_proposal(context, run, one.proposal)
    return done(request, _page_of(run, one), "The proposals are separate again.")


def _page_of(run: Run, one: Reviewed) -> str:
    return f"/discoveries/{run.id}/people/{one.proposal.key}"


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
    discoveries.review_proposals(context, run, [one.proposal], review, who)
    return done(request, back or f"/discoveries/{run.id}", f"{one.proposal.name} is {review}.")


@router.post("/{run_id}/accept-rest")
def accept_rest(request: Request, context: ContextDep, run: DiscoveryDep, who: Staff) -> Response:
    rest = discoveries.select_proposals(context, run, rest=True)
    discoveries.review_proposals(context, run, rest, Review.ACCEPTED, who)
    return done(request, f"/discoveries/{run.id}", f"Accepted {len(rest):,} more.")


@router.post("/{run_id}/control")
def control(
    request: Request, context: ContextDep, run: DiscoveryDep, action: Annotated[Action, Form()]
) -> Response:
    state = discoveries.control_discovery(context, run, action).state
    return done(request, f"/discoveries/{run.id}", f"The crawl is {state}.")


@router.post("/{run_id}/continue")
def go_on(
    request: Request, context: ContextDep, run: DiscoveryDep, more: Annotated[int, Form()]
) -> Response:
    discoveries.continue_discovery(context, run, more)
    return done(request, f"/discoveries/{run.id}", "The crawl goes on.")


@router.get("/{run_id}/roster.zip")
def download_roster(context: ContextDep, run: DiscoveryDep) -> Response:
    files = roster_files(discoveries.accepted_proposals(context, run))
    title = f"roster {discoveries.crawl_status(context, run).title}"
    return download(title, "zip", lambda path: write_archive(path, files))


@router.post("/{run_id}/queue")
def queue(
    request: Request,
    context: ContextDep,
    run: DiscoveryDep,
    who: Staff,
    name: Annotated[str, Form(max_length=200)] = "",
    sources: Annotated[list[str] | None, Form()] = None,
) -> Response:
    queued, count = discoveries.evaluate_accepted(
        context, run, name, sources or (), who, roster_files
    )
    return done(
        request, f"/runs/{queued.id}/progress", f"Queued {counted(count, 'person', 'people')}."
    )
