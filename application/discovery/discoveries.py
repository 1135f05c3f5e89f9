"""Start a crawl of a site for its people, review what it proposes, and evaluate those accepted."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

from sqlalchemy import Connection

from application.methods import MethodChoices, build_method
from application.rosters.start import RosterSubmission, people_of, roster_names, start_run
from application.run_control import Action, control_run
from application.runs import find_any_run
from byline.documents.homepages import HomepageModel, canonical
from byline.documents.homepages.classify import Views
from byline.documents.homepages.co_training import MOST_PAGES, co_train_views
from byline.documents.profiles.site import SiteName
from byline.errors import BylineError, Extra, NotFoundError
from byline.indices.rules import Rules
from byline.records import Member
from byline.results.keys import find_member_row, is_key, number_of
from byline.results.method import FILES, Method
from byline.sources.roster import read_roster
from models.db.serialization import digest, hashed, unpack
from models.discovery import crawls, findings, frontier, proposals
from models.discovery.crawls import DEFAULT_BUDGET, MAX_BUDGET, CrawlOptions, site_of, within
from models.discovery.findings import PageSummary, StoredCitation
from models.discovery.frontier import BUDGETED_STATES, UrlPurpose, UrlState
from models.discovery.proposals import Proposal, ProposalSummary, ProposedPerson, Review, Reviewed
from models.queue import progress
from models.rosters import rosters, runs, versions
from models.rosters.runs import UNFINISHED, Phase, Run, RunState
from models.rosters.versions import VersionOrigin
from workers.context import Context
from workers.discovery.scheduler import url_id
from workers.discovery.visit import homepage_model
from workers.pipeline.run_lifecycle import ROSTERS_LOCK, close, restart

PREFIX = "discovery:"
"""The prefix of the roster name under which the discoveries of an address are stored."""
ROSTER_FILE = "roster.csv"
MAX_SITES = 200
MIN_TRAINING_PAGES = 20

_LONGEST_URL = 2000


def crawl_options(
    url: str, allow: Sequence[str] = (), budget: int = DEFAULT_BUDGET, *, contact: bool = False
) -> CrawlOptions:
    """Check what the user typed. The address's own site is added unless `allow` covers it."""
    start = web_address(url)
    typed = [site for each in allow for site in each.replace(",", " ").split()]
    sites = {
        site_of(web_address(site.removeprefix("*.").lstrip(".")), with_folder=True)
        for site in typed
    }
    if len(sites) > MAX_SITES:
        raise BylineError(f"At most {MAX_SITES} sites can be allowed. Name a domain above them.")
    if bare := sorted(site for site in sites if not {".", ":"} & set(site.partition("/")[0])):
        raise BylineError(f"{bare[0]!r} is too wide to allow. Name a site, such as example.edu.")
    if not 1 <= budget <= MAX_BUDGET:
        raise BylineError(f"The budget must be from 1 to {MAX_BUDGET:,} pages.")
    if not within(start, sites):
        sites.add(site_of(start))
    return CrawlOptions(start, tuple(sorted(sites)), budget, contact)


def web_address(typed: str) -> str:
    typed = typed.strip()
    url = canonical(typed if "://" in typed else f"https://{typed}")
    if url is None or len(url) > _LONGEST_URL:
        example = "https://physics.example.edu/people"
        raise BylineError(f"{typed[:200]!r} is not a web address. Write it like {example}.")
    return url


def start_discovery(
    context: Context, options: CrawlOptions, model: bytes | None = None, *, refresh: bool = False
) -> Run:
    """Queue a crawl. The latest one continues if it had the same options, apart from the budget."""
    Extra.DISCOVERY.require("Discovery")
    if model is not None:
        HomepageModel.from_bytes(model)
        options = replace(options, model_digest=digest(model))
    with context.database.writing(ROSTERS_LOCK) as connection:
        now = context.database.now()
        roster_id = rosters.find_or_add(connection, PREFIX + options.url)
        latest = next(iter(runs.of_roster(connection, roster_id, limit=1)), None)
        if latest and latest.phase is not Phase.DISCOVER:
            raise BylineError(
                f"A roster is already called {latest.roster!r}. Give it another name."
            )
        earlier = latest and crawls.load(connection, latest.id)
        same = earlier and replace(earlier.options, budget=options.budget) == options
        if latest and earlier and same and not refresh:
            run, now = latest, earlier.created_at
            progress.resume_tasks(connection, run.id)
        else:
            if latest and latest.state in UNFINISHED:
                close(connection, latest, RunState.CANCELLED, now)
            run = _new_run(connection, roster_id, options, now)
        crawls.store(connection, run.id, options, model, now)
        return restart(context, connection, run)


def continue_discovery(context: Context, run: Run, more: int) -> Run:
    """Raise a crawl's budget by `more` addresses, and go on from where it stopped."""
    with context.database.writing(ROSTERS_LOCK) as connection:
        (latest,) = runs.of_roster(connection, run.roster_id, limit=1)
        if latest.id != run.id:
            raise BylineError(f"This address was crawled again in run {latest.id}. Go on there.")
        earlier = crawls.load(connection, run.id)
        if not 1 <= more <= MAX_BUDGET - earlier.options.budget:
            raise BylineError(f"The budget must rise, to at most {MAX_BUDGET:,} pages in all.")
        options = replace(earlier.options, budget=earlier.options.budget + more)
        model = crawls.model_of(connection, run.id)
        crawls.store(connection, run.id, options, model, earlier.created_at)
        progress.resume_tasks(connection, run.id)
        return restart(context, connection, latest)


def _new_run(connection: Connection, roster_id: int, options: CrawlOptions, now: float) -> Run:
    method = Method(Rules(date.today().year))
    run = runs.start(connection, roster_id, method, options.budget, now, refresh=False)
    runs.change(connection, run.id, phase=Phase.DISCOVER.value)
    return run


@dataclass(frozen=True, slots=True)
class CrawlStatus:
    """How far a crawl has got."""

    options: CrawlOptions
    title: str
    """What the start page calls the department, or else the site's host."""
    began_at: float
    fetched: int
    unvisited: int
    homepages: int
    failures: dict[str, int]
    can_retry: bool
    traps: dict[str, int]
    other_sites: dict[str, int]
    """The sites that are not allowed, each with its number of promising links."""
    problem: str | None
    """The reason why the start page could not be read, if it could not."""


def crawl_status(context: Context, run: Run) -> CrawlStatus:
    with context.database.snapshot() as connection:
        discovery, counts = crawls.load(connection, run.id), frontier.count_urls(connection, run.id)
        url = discovery.options.url
        start = findings.finding_of(connection, url_id(run, UrlPurpose.SEARCH, url))
        site = (start and start.site) or SiteName()
        failure = frontier.start_failure(connection, run.id)
        return CrawlStatus(
            discovery.options,
            ", ".join(filter(None, (site.unit, site.institution))) or site_of(url),
            discovery.created_at,
            sum(counts[aim, state] for aim in UrlPurpose for state in BUDGETED_STATES),
            sum(counts[aim, UrlState.WAITING] for aim in UrlPurpose),
            findings.homepage_count(connection, run.id),
            frontier.count_notes(connection, run.id, UrlState.DEAD, UrlState.FAILED),
            any(counts[aim, UrlState.FAILED] for aim in UrlPurpose),
            frontier.count_notes(connection, run.id, UrlState.TRAP),
            frontier.count_notes(connection, run.id, UrlState.OUTSIDE),
            failure and f"The crawl failed, because {url} could not be read: {failure}.",
        )


def list_discoveries(context: Context) -> list[Run]:
    with context.database.reading() as connection:
        return runs.find(connection, runs.IS_DISCOVERY)


def find_discovery(context: Context, text: str | None) -> Run:
    """Find a discovery by its number or its address. The default is the latest."""
    if text is None and not list_discoveries(context):
        raise BylineError("Nothing has been discovered yet. Start with `byline discover URL`.")
    run = find_any_run(context, text, runs.IS_DISCOVERY)
    if run.phase is not Phase.DISCOVER:
        raise BylineError(f"Run {run.id} is no discovery. `byline status --all` lists the runs.")
    return run


def get_discovery(context: Context, run_id: int) -> Run:
    with context.database.reading() as connection:
        run = runs.by_id(connection, run_id)
    if run is None or run.phase is not Phase.DISCOVER:
        raise NotFoundError(f"There is no discovery {run_id}.")
    return run


def control_discovery(context: Context, run: Run, action: Action) -> Run:
    if action is Action.REFRESH:
        raise BylineError("To crawl anew, start a discovery of the same address.")
    return control_run(context, run, action)


def get_proposal(context: Context, run: Run, key: str) -> Reviewed:
    if is_key(key) and (found := list_proposals(context, run, [number_of(key)])):
        return found[0]
    raise NotFoundError("This discovery has no such proposal.")


def list_proposals(
    context: Context, run: Run, ids: Collection[int] | None = None
) -> list[Reviewed]:
    with context.database.reading() as connection:
        return proposals.load(connection, run, ids)


def proposal_overview(context: Context, run: Run) -> list[ProposalSummary]:
    """Return each proposal's name and review, in order."""
    with context.database.reading() as connection:
        return proposals.overview(connection, run)


def nameless_homepages(context: Context, run: Run) -> list[str]:
    """Return the pages that look like homepages, but whose owner's name was not found."""
    with context.database.reading() as connection:
        found = frontier.findings(connection, run.id, PageSummary.unpacked).values()
        return [each.url for each in found if each.homepage and not each.homepage.profile.name]


def references_of(context: Context, proposal: Proposal) -> dict[int, list[StoredCitation]]:
    """Return the references in each of the person's PDFs, by the id of the PDF."""
    with context.database.reading() as connection:
        return {pdf.id: findings.citations_of(connection, pdf.id) for pdf in proposal.pdfs}


def find_proposal(context: Context, run: Run, text: str) -> Reviewed:
    """Find a proposal by its key, by "row 12", or by words of a name that fit one person."""
    return get_proposal(context, run, _match(proposal_overview(context, run), text).key)


def _match(people: Sequence[ProposalSummary], text: str) -> ProposalSummary:
    if not people:
        raise BylineError("This discovery has proposed nobody. `byline discovery show` says why.")
    members = {at: Member(each.name, each.key, row=at + 1) for at, each in enumerate(people)}
    return people[find_member_row(members, text)]


def select_proposals(
    context: Context, run: Run, names: Sequence[str] = (), *, rest: bool = False
) -> list[ProposalSummary]:
    """Return the named proposals and, with `rest`, all others that have not been reviewed."""
    people = proposal_overview(context, run)
    named = [_match(people, text) for text in names]
    return named + [e for e in people if rest and e.review is Review.PROPOSED and e not in named]


def review_proposals(
    context: Context,
    run: Run,
    people: Sequence[ProposedPerson],
    review: Review,
    who: str,
) -> None:
    with context.database.writing() as connection:
        proposals.set_review(connection, run, people, review, who, context.database.now())


def accepted_proposals(context: Context, run: Run) -> list[Reviewed]:
    accepted = [each for each in list_proposals(context, run) if each.review is Review.ACCEPTED]
    if not accepted:
        raise BylineError("Nobody has been accepted yet. Accept some people first.")
    return accepted


def evaluations_of(context: Context, run: Run) -> list[Run]:
    """Return the latest run of each roster that this address gave, the newest first.

    A roster is no longer among them once a version of it has been uploaded.
    """
    with context.database.reading() as connection:
        own = [
            runs.current(connection, each.id)
            for each in rosters.find(connection, rosters.IS_EVALUATED)
            if (newest := next(iter(versions.of_roster(connection, each.id).values()), None))
            and newest.origin.discovery == hashed(run.roster)
            and not each.archived_at
        ]
    return sorted(own, key=lambda each: -each.id)


def evaluate_accepted(
    context: Context,
    run: Run,
    name: str,
    sources: Sequence[str],
    who: str,
    as_files: Callable[[Sequence[Reviewed]], Mapping[str, bytes]],
) -> tuple[Run, int]:
    """Queue the accepted people as a roster, and return its run and its number of people.

    A roster that this address gave before gets a new version, and keeps its indices and rules.
    The ticked papers count beside any `sources`. `as_files` makes the files that the command line
    writes, so that both ways give one result.
    """
    files, name = as_files(accepted_proposals(context, run)), name.strip()
    earlier = next((each for each in evaluations_of(context, run) if each.roster == name), None)
    if not earlier and (not name or name in roster_names(context) or name.startswith(PREFIX)):
        raise BylineError(
            "Give the roster a name that no other has, so that none is replaced.", field="name"
        )
    method = build_method(MethodChoices(sources=[*sources, FILES] if sources else ()))
    method = replace(earlier.method, sources=method.sources) if earlier else method
    people = people_of(read_roster(files[ROSTER_FILE], ROSTER_FILE))
    origin = VersionOrigin(who=who, discovery=hashed(run.roster))
    submission = RosterSubmission(name, people, files.__getitem__, method, origin=origin)
    return start_run(context, submission), len(people)


def delete_discoveries(context: Context, run: Run) -> None:
    """Delete all discoveries of this run's address. Rosters that were made from them stay."""
    with context.database.writing(ROSTERS_LOCK) as connection:
        unfinished = runs.find(connection, runs.in_state(*UNFINISHED))
        if busy := [each for each in unfinished if each.roster_id == run.roster_id]:
            raise BylineError(f"Run {busy[0].id} is not over. Let it finish, or cancel it, first.")
        crawls.delete_all(connection, run.roster_id)
    context.database.flush()


def train_classifier(context: Context, run: Run) -> tuple[HomepageModel, int]:
    """Co-train the homepage classifier on a crawl's pages. Return it and the number of pages."""
    with context.database.reading() as connection:
        stored = frontier.features(connection, run.id, MOST_PAGES)
        start = homepage_model(connection, run)
    if len(stored) < MIN_TRAINING_PAGES:
        raise BylineError(
            f"Run {run.id} read {len(stored)} pages, and co-training needs {MIN_TRAINING_PAGES}. "
            "Crawl further, with a higher --budget or more sites in --allow."
        )
    return co_train_views([unpack(data, Views) for data in stored], start), len(stored)
