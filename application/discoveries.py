"""Start a discovery, or carry on with one."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date

from sqlalchemy import Connection

from application.runs import find_any_run
from byline.documents.homepages import HomepageModel, canonical
from byline.documents.homepages.classify import Views
from byline.documents.homepages.co_training import MOST_PAGES, co_train_views
from byline.errors import BylineError, Extra
from byline.indices.rules import Rules
from byline.records import Member
from byline.results.keys import find_member_row
from byline.results.method import Method
from models.db.serialization import digest, unpack
from models.db.tables import runs as runs_table
from models.discovery import crawls, findings, frontier, proposals
from models.discovery.crawls import DEFAULT_BUDGET, MAX_BUDGET, CrawlOptions, site_of, within
from models.discovery.findings import PageSummary, StoredCitation
from models.discovery.frontier import BUDGETED_STATES, UrlPurpose, UrlState
from models.discovery.proposals import Proposal, Review, Reviewed
from models.queue import progress
from models.rosters import runs
from models.rosters.runs import UNFINISHED, Phase, Run, RunState
from workers.context import Context
from workers.discovery.scheduler import url_id
from workers.discovery.visit import homepage_model
from workers.pipeline.run_lifecycle import ROSTERS_LOCK, close, restart

PREFIX = "discovery:"
"""Opens the name of the roster under which an address's discoveries run."""
MOST_SITES = 200

_LONGEST_URL = 2000


def crawl_options(
    url: str, allow: Sequence[str] = (), budget: int = DEFAULT_BUDGET, *, contact: bool = False
) -> CrawlOptions:
    """The address's own site is allowed, unless `allow` already takes the address in."""
    start = _address(url)
    typed = [site for each in allow for site in each.replace(",", " ").split()]
    sites = {
        site_of(_address(site.removeprefix("*.").lstrip(".")), with_folder=True) for site in typed
    }
    if len(sites) > MOST_SITES:
        raise BylineError(f"At most {MOST_SITES} sites can be allowed. Name a domain above them.")
    if bare := sorted(site for site in sites if not {".", ":"} & set(site.partition("/")[0])):
        raise BylineError(f"{bare[0]!r} is too wide to allow. Name a site, such as example.edu.")
    if not 1 <= budget <= MAX_BUDGET:
        raise BylineError(f"The budget must be from 1 to {MAX_BUDGET:,} pages.")
    if not within(start, sites):
        sites.add(site_of(start))
    return CrawlOptions(start, tuple(sorted(sites)), budget, contact)


def _address(typed: str) -> str:
    typed = typed.strip()
    url = canonical(typed if "://" in typed else f"https://{typed}")
    if url is None or len(url) > _LONGEST_URL:
        example = "https://physics.example.edu/people"
        raise BylineError(f"{typed[:200]!r} is not a web address. Write it like {example}.")
    return url


def start_discovery(
    context: Context, brief: CrawlOptions, model: bytes | None = None, *, refresh: bool = False
) -> Run:
    """Queue the crawl and return. The same brief carries on, also under another budget."""
    Extra.DISCOVERY.require("Discovery")
    if model is not None:
        HomepageModel.from_bytes(model)
        brief = replace(brief, model_digest=digest(model))
    with context.database.writing(ROSTERS_LOCK) as connection:
        now = context.database.now()
        roster_id = runs.roster_id(connection, PREFIX + brief.url)
        latest = next(
            iter(runs.find(connection, runs_table.c.roster_id == roster_id, limit=1)), None
        )
        if latest and latest.phase is not Phase.DISCOVER:
            raise BylineError(
                f"A roster is already called {latest.roster!r}. Give it another name."
            )
        earlier = latest and crawls.load(connection, latest.id)
        same = earlier and replace(earlier.brief, budget=brief.budget) == brief
        if latest and earlier and same and not refresh:
            run, now = latest, earlier.created_at
            progress.resume_tasks(connection, run.id)
        else:
            if latest and latest.state in UNFINISHED:
                close(connection, latest, RunState.CANCELLED, now)
            run = _new_run(connection, roster_id, brief, now)
        crawls.store(connection, run.id, brief, model, now)
        return restart(context, connection, run)


def _new_run(connection: Connection, roster_id: int, brief: CrawlOptions, now: float) -> Run:
    method = Method(Rules(date.today().year))
    run = runs.start(connection, roster_id, method, brief.budget, now, refresh=False)
    runs.change(connection, run.id, phase=Phase.DISCOVER.value)
    return run


@dataclass(frozen=True, slots=True)
class CrawlStatus:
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


def crawl_status(context: Context, run: Run) -> CrawlStatus:
    with context.database.snapshot() as connection:
        discovery, census = crawls.load(connection, run.id), frontier.count_urls(connection, run.id)
        url = discovery.brief.url
        (start,) = frontier.by_id(connection, [url_id(run, UrlPurpose.SEARCH, url)]).values()
        return CrawlStatus(
            discovery.brief,
            discovery.created_at,
            sum(census[aim, fate] for aim in UrlPurpose for fate in BUDGETED_STATES),
            sum(census[aim, UrlState.WAITING] for aim in UrlPurpose),
            frontier.homepage_count(connection, run.id),
            frontier.count_notes(connection, run.id, UrlState.DEAD, UrlState.FAILED),
            any(census[aim, UrlState.FAILED] for aim in UrlPurpose),
            frontier.count_notes(connection, run.id, UrlState.TRAP),
            frontier.count_notes(connection, run.id, UrlState.OUTSIDE),
            start.note and f"{url} was not read: {start.note}.",
        )


def list_discoveries(context: Context) -> list[Run]:
    with context.database.reading() as connection:
        return runs.find(connection, runs.IS_DISCOVERY)


def find_discovery(context: Context, text: str | None) -> Run:
    """By its number or its address; by default the latest."""
    if text is None and not list_discoveries(context):
        raise BylineError("Nothing has been discovered yet. Start with `byline discover URL`.")
    run = find_any_run(context, text, runs.IS_DISCOVERY)
    if run.phase is not Phase.DISCOVER:
        raise BylineError(f"Run {run.id} is no discovery. `byline status --all` lists the runs.")
    return run


def list_proposals(
    context: Context, run: Run, ids: Collection[int] | None = None
) -> list[Reviewed]:
    with context.database.reading() as connection:
        return proposals.load(connection, run, ids)


def review_states(context: Context, run: Run) -> dict[int, Review]:
    with context.database.reading() as connection:
        return proposals.review_states(connection, run)


def nameless_homepages(context: Context, run: Run) -> list[str]:
    """Pages that look like homepages, but whose owner's name was not found."""
    with context.database.reading() as connection:
        found = frontier.findings(connection, run.id, PageSummary).values()
        return [each.url for each in found if each.homepage and not each.homepage.profile.name]


def references_of(context: Context, proposal: Proposal) -> dict[int, list[StoredCitation]]:
    """By the id of the PDF."""
    with context.database.reading() as connection:
        return {pdf.id: findings.citations_of(connection, pdf.id) for pdf in proposal.pdfs}


def find_proposal(people: Sequence[Reviewed], text: str) -> Reviewed:
    """By key, "row 12", or any words of a name that fit one person."""
    if not people:
        raise BylineError("This discovery has proposed nobody. `byline discovery show` says why.")
    members = {
        at: Member(each.proposal.name, each.proposal.key, row=at + 1)
        for at, each in enumerate(people)
    }
    return people[find_member_row(members, text)]


def review_proposals(
    context: Context, run: Run, people: Sequence[Reviewed], review: Review, who: str
) -> None:
    with context.database.writing() as connection:
        some = (each.proposal for each in people)
        proposals.set_review(connection, run, some, review, who, context.database.now())


def delete_discoveries(context: Context, run: Run) -> None:
    """Delete all discoveries of this run's address. Rosters that were made from them stay."""
    with context.database.writing(ROSTERS_LOCK) as connection:
        ours = runs_table.c.roster_id == run.roster_id
        if busy := runs.find(connection, ours, runs.in_state(*UNFINISHED)):
            raise BylineError(f"Run {busy[0].id} is not over. Let it finish, or cancel it, first.")
        crawls.delete_all(connection, run.roster_id)
    context.database.flush()


FEWEST_PAGES = 20


def train_classifier(context: Context, run: Run) -> tuple[HomepageModel, int]:
    """The crawl's model adapted to its pages, and their number."""
    with context.database.reading() as connection:
        stored = frontier.features(connection, run.id, MOST_PAGES)
        start = homepage_model(connection, run)
    if len(stored) < FEWEST_PAGES:
        raise BylineError(
            f"Run {run.id} read {len(stored)} pages, and co-training needs {FEWEST_PAGES}. "
            "Crawl further, with a higher --budget or more sites in --allow."
        )
    return co_train_views([unpack(data, Views) for data in stored], start), len(stored)
