"""Look at what a discovery found, rule on it, or delete it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from application.runs import find_any_run
from byline.errors import BylineError
from byline.records import Member
from byline.results.keys import find_member_row
from models.db.tables import runs as runs_table
from models.discovery import citations, crawls, frontier, proposals
from models.discovery.citations import StoredCitation
from models.discovery.crawls import CrawlOptions
from models.discovery.findings import PageSummary
from models.discovery.frontier import SPENT, UrlPurpose, UrlState
from models.discovery.proposals import Proposal, Review, Reviewed
from models.rosters import runs
from models.rosters.runs import UNFINISHED, Phase, Run
from workers.context import Context
from workers.discovery.scheduler import url_id
from workers.pipeline.run_lifecycle import ROSTERS_LOCK


@dataclass(frozen=True, slots=True)
class Survey:
    """How far a crawl has got."""

    brief: CrawlOptions
    began_at: float
    fetched: int
    unvisited: int
    homepages: int
    failures: dict[str, int]
    worth_retrying: bool
    traps: dict[str, int]
    other_sites: dict[str, int]
    """Those that are not allowed, each with its number of promising links."""
    problem: str | None
    """Why the first page gave nothing."""


def survey(context: Context, run: Run) -> Survey:
    with context.database.snapshot() as connection:
        discovery, census = crawls.load(connection, run.id), frontier.count_urls(connection, run.id)
        url = discovery.brief.url
        (start,) = frontier.by_id(connection, [url_id(run, UrlPurpose.SEARCH, url)]).values()
        return Survey(
            discovery.brief,
            discovery.created_at,
            sum(census[aim, fate] for aim in UrlPurpose for fate in SPENT),
            sum(census[aim, UrlState.WAITING] for aim in UrlPurpose),
            frontier.homepage_count(connection, run.id),
            frontier.causes(connection, run.id, UrlState.DEAD, UrlState.FAILED),
            any(census[aim, UrlState.FAILED] for aim in UrlPurpose),
            frontier.causes(connection, run.id, UrlState.TRAP),
            frontier.causes(connection, run.id, UrlState.OUTSIDE),
            start.note and f"{url} was not read: {start.note}.",
        )


def discoveries(context: Context) -> list[Run]:
    with context.database.reading() as connection:
        return runs.find(connection, runs.IS_DISCOVERY)


def find_discovery(context: Context, text: str | None) -> Run:
    """By its number or its address; by default the latest."""
    if text is None and not discoveries(context):
        raise BylineError("Nothing has been discovered yet. Start with `byline discover URL`.")
    run = find_any_run(context, text, runs.IS_DISCOVERY)
    if run.phase is not Phase.DISCOVER:
        raise BylineError(f"Run {run.id} is no discovery. `byline status --all` lists the runs.")
    return run


def proposed(context: Context, run: Run, ids: Collection[int] | None = None) -> list[Reviewed]:
    with context.database.reading() as connection:
        return proposals.load(connection, run, ids)


def standing(context: Context, run: Run) -> dict[int, Review]:
    with context.database.reading() as connection:
        return proposals.standing(connection, run)


def nameless(context: Context, run: Run) -> list[str]:
    """Pages that look like homepages, but whose owner's name was not found."""
    with context.database.reading() as connection:
        found = frontier.findings(connection, run.id, PageSummary).values()
        return [each.url for each in found if each.homepage and not each.homepage.profile.name]


def references_of(context: Context, proposal: Proposal) -> dict[int, list[StoredCitation]]:
    """By the id of the PDF."""
    with context.database.reading() as connection:
        return {pdf.id: citations.of_document(connection, pdf.id) for pdf in proposal.pdfs}


def pick(people: Sequence[Reviewed], text: str) -> Reviewed:
    """By key, "row 12", or any words of a name that fit one person."""
    if not people:
        raise BylineError("This discovery has proposed nobody. `byline discovery show` says why.")
    members = {
        at: Member(each.proposal.name, each.proposal.key, row=at + 1)
        for at, each in enumerate(people)
    }
    return people[find_member_row(members, text)]


def rule(context: Context, run: Run, people: Sequence[Reviewed], review: Review, who: str) -> None:
    with context.database.writing() as connection:
        some = (each.proposal for each in people)
        proposals.set_review(connection, run, some, review, who, context.database.now())


def forget(context: Context, run: Run) -> None:
    """Delete all discoveries of this run's address. Rosters that were made from them stay."""
    with context.database.writing(ROSTERS_LOCK) as connection:
        ours = runs_table.c.roster_id == run.roster_id
        if busy := runs.find(connection, ours, runs.in_state(*UNFINISHED)):
            raise BylineError(f"Run {busy[0].id} is not over. Let it finish, or cancel it, first.")
        crawls.forget(connection, run.roster_id)
    context.database.flush()
