"""Start a discovery, or carry on with one."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from sqlalchemy import Connection

from byline.documents.homepages import HomepageModel, canonical
from byline.errors import BylineError, Extra
from byline.indices.rules import Rules
from byline.results.method import Method
from models.db.serialization import digest
from models.db.tables import runs as runs_table
from models.discovery import crawls
from models.discovery.crawls import DEFAULT_BUDGET, MOST_BUDGET, CrawlOptions, site_of, within
from models.queue import progress
from models.rosters import runs
from models.rosters.runs import UNFINISHED, Phase, Run, RunState
from workers.context import Context
from workers.pipeline.run_lifecycle import ROSTERS_LOCK, close, restart

PREFIX = "discovery:"
"""Opens the name of the roster under which an address's discoveries run."""
MOST_SITES = 200

_LONGEST_URL = 2000


def brief_of(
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
    if not 1 <= budget <= MOST_BUDGET:
        raise BylineError(f"The budget must be from 1 to {MOST_BUDGET:,} pages.")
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


def discover(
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
