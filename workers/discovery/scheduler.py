"""Choose a crawl's next fetches.

They go in waves, each chosen when the last has been read, so the crawl takes the same path
whatever the number of workers.
"""

from collections import Counter
from collections.abc import Iterator, Mapping

from sqlalchemy import Connection

from byline.documents.homepages import Traps, page_key
from models.db.serialization import hashed
from models.discovery import crawls, frontier
from models.discovery.crawls import CrawlOptions
from models.discovery.frontier import BUDGETED_STATES, FrontierUrl, UrlPurpose, UrlState
from models.papers.pages import PageRequest
from models.queue.hosts import host_of
from models.queue.tasks import NewTask, Stage
from models.rosters.runs import Run

PDF_SHARE = 0.25
"""Of the budget, the most that is kept back from the search for PDFs."""

_SMALLEST_WAVE, _LARGEST_WAVE = 4, 32
_WAVE_SHARE = 0.08
_HISTORY_LENGTH = 3000
_MAX_CANDIDATES = 500
_CREDIT_PER_HOMEPAGE = 2
_UNREADABLE = "an internal error, which the log describes"


def url_id(run: Run, aim: UrlPurpose, url: str) -> int:
    return hashed("lead", run.id, aim, page_key(url))


def begin(connection: Connection, run: Run) -> None:
    """Start a crawl, or take it up again with another try at what failed."""
    url = crawls.load(connection, run.id).brief.url
    frontier.add(
        connection,
        run.id,
        [FrontierUrl(url_id(run, UrlPurpose.SEARCH, url), UrlPurpose.SEARCH, url)],
    )
    frontier.change_states(connection, run.id, UrlState.FAILED, UrlState.WAITING)
    crawls.set_crawled(connection, run.id, False)
    queue_next_fetches(connection, run)


def advance(connection: Connection, run: Run) -> bool:
    """Give work to a discovery that has none pending. False if it is over."""
    if crawls.load(connection, run.id).crawled:
        return False
    # What is still out was lost with a task that failed. The fault may be ours, and pass.
    frontier.change_states(connection, run.id, UrlState.ORDERED, UrlState.FAILED, _UNREADABLE)
    if not queue_next_fetches(connection, run):
        crawls.set_crawled(connection, run.id, True)
        run.enqueue(connection, [NewTask(hashed(run.id, Stage.PROPOSE), Stage.PROPOSE, None)])
    return True


def queue_next_fetches(connection: Connection, run: Run) -> bool:
    """Order the next wave, unless one is still out. False if nothing is left to fetch."""
    if frontier.any_queued(connection, run.id):
        return True
    brief = crawls.load(connection, run.id).brief
    past = frontier.history(connection, run.id, _HISTORY_LENGTH)
    traps, turn = _traps_after(past), (past[-1].turn or 0) if past else 0
    yields = _folder_weights(past)
    for aim, most in _wave_sizes(brief.budget, frontier.count_urls(connection, run.id)):
        if wave := _choose(connection, run, aim, most, traps, yields):
            for number, lead in enumerate(wave, turn + 1):
                frontier.set_state(connection, lead.id, UrlState.ORDERED, turn=number)
            run.enqueue(connection, _tasks(brief, wave))
            return True
    return False


def _wave_sizes(
    budget: int, census: Counter[tuple[UrlPurpose, UrlState]]
) -> Iterator[tuple[UrlPurpose, int]]:
    """The search comes first, but leaves room for the lists and PDFs of those whom it found."""
    spent = {aim: sum(census[aim, fate] for fate in BUDGETED_STATES) for aim in UrlPurpose}
    left = budget - sum(spent.values())
    lists, pdfs = (
        census[UrlPurpose.PUBLICATIONS, UrlState.WAITING],
        census[UrlPurpose.PDF, UrlState.WAITING],
    )
    share = max(0, int(PDF_SHARE * budget) - spent[UrlPurpose.PDF])
    # A list that has not been read can link to any number of PDFs.
    kept_back = lists + share if lists else min(pdfs, share)
    # Early on, one page can change which links are best.
    wave = min(max(int(_WAVE_SHARE * spent[UrlPurpose.SEARCH]), _SMALLEST_WAVE), _LARGEST_WAVE)
    yield UrlPurpose.SEARCH, min(wave, left - kept_back)
    yield UrlPurpose.PUBLICATIONS, min(_LARGEST_WAVE, left)
    yield UrlPurpose.PDF, min(_LARGEST_WAVE, left)
    yield UrlPurpose.SEARCH, min(wave, left)


def _traps_after(past: list[FrontierUrl]) -> Traps:
    traps = Traps()
    for lead in (each for each in past if each.aim is UrlPurpose.SEARCH):
        traps.judge(lead.url)
        if lead.fruitful:
            traps.reward(lead.url)
    return traps


def _folder_weights(past: list[FrontierUrl]) -> dict[str, float]:
    """For each folder, from 0 to 1: one that has given only dead or barren pages can wait."""
    fetched = Counter(
        (_folder(lead), lead.fruitful) for lead in past if lead.aim is UrlPurpose.SEARCH
    )
    credit = {folder: _CREDIT_PER_HOMEPAGE * (1 + fetched[folder, True]) for folder, _ in fetched}
    return {folder: own / (own + fetched[folder, False]) for folder, own in credit.items()}


def _folder(lead: FrontierUrl) -> str:
    return page_key(lead.url).rpartition("/")[0]


def _choose(
    connection: Connection,
    run: Run,
    aim: UrlPurpose,
    most: int,
    traps: Traps,
    yields: Mapping[str, float],
) -> list[FrontierUrl]:
    """The best leads that are no traps. The start, and a person's own links, are never traps."""
    while most > 0:
        best = frontier.best_waiting(connection, run.id, aim, _MAX_CANDIDATES)
        if aim is UrlPurpose.SEARCH:
            best.sort(key=lambda lead: -lead.priority * yields.get(_folder(lead), 1.0))
        wave = best[:most]
        judged = (lead for lead in wave if aim is UrlPurpose.SEARCH and lead.parent_id)
        caught = {lead.id: trap for lead in judged if (trap := traps.judge(lead.url))}
        if not caught:
            return wave
        for number, trap in caught.items():
            frontier.set_state(connection, number, UrlState.TRAP, note=trap.value)
    return []


def _tasks(brief: CrawlOptions, wave: list[FrontierUrl]) -> Iterator[NewTask]:
    for urgency, lead in enumerate(wave):
        request = PageRequest(lead.url, sites=brief.sites, pdf=lead.aim is UrlPurpose.PDF)
        yield NewTask(lead.id, Stage.CRAWL, request, host_of(lead.url), "focused", urgency)
        yield NewTask(hashed(Stage.VISIT, lead.id), Stage.VISIT, lead.id, waits_for=lead.id)
