"""Chooses which addresses a crawl fetches next.

Addresses are fetched in waves. A wave is chosen only when the previous one has been read, so the
crawl takes the same path with any number of workers.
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
"""The largest share of the budget that is reserved for PDFs."""

_SMALLEST_WAVE, _LARGEST_WAVE = 4, 32
_WAVE_SHARE = 0.08
_HISTORY_LENGTH = 3000
_MAX_CANDIDATES = 500
_CREDIT_PER_HOMEPAGE = 2
_UNREADABLE = "an internal error, which the log describes"


def url_id(run: Run, aim: UrlPurpose, url: str) -> int:
    return hashed("lead", run.id, aim, page_key(url))


def begin(connection: Connection, run: Run) -> None:
    """Start or resume a crawl. Addresses that failed are tried again."""
    url = crawls.load(connection, run.id).options.url
    start = FrontierUrl(url_id(run, UrlPurpose.SEARCH, url), UrlPurpose.SEARCH, url)
    frontier.add(connection, run.id, [start])
    if frontier.start_failure(connection, run.id):
        frontier.set_state(connection, start.id, UrlState.WAITING, note=None, turn=None)
    frontier.change_states(connection, run.id, UrlState.FAILED, UrlState.WAITING)
    crawls.set_crawled(connection, run.id, False)
    queue_next_fetches(connection, run)


def advance(connection: Connection, run: Run) -> bool:
    """Queue more work for a discovery that has no tasks left. Return False if it is finished."""
    if crawls.load(connection, run.id).crawled:
        return False
    # An address that is still queued belongs to a task that failed. It can be tried again.
    frontier.change_states(connection, run.id, UrlState.ORDERED, UrlState.FAILED, _UNREADABLE)
    if not queue_next_fetches(connection, run):
        crawls.set_crawled(connection, run.id, True)
        run.enqueue(connection, [NewTask(hashed(run.id, Stage.PROPOSE), Stage.PROPOSE, None)])
    return True


def queue_next_fetches(connection: Connection, run: Run) -> bool:
    """Queue the next wave, unless one is in progress. Return False if nothing is left to fetch."""
    if frontier.any_queued(connection, run.id):
        return True
    options = crawls.load(connection, run.id).options
    past = frontier.history(connection, run.id, _HISTORY_LENGTH)
    traps, turn = _traps_after(past), (past[-1].turn or 0) if past else 0
    weights = _folder_weights(past)
    for aim, most in _wave_sizes(options.budget, frontier.count_urls(connection, run.id)):
        if wave := _choose(connection, run, aim, most, traps, weights):
            for number, entry in enumerate(wave, turn + 1):
                frontier.set_state(connection, entry.id, UrlState.ORDERED, turn=number)
            run.enqueue(connection, _tasks(options, wave))
            return True
    return False


def _wave_sizes(
    budget: int, counts: Counter[tuple[UrlPurpose, UrlState]]
) -> Iterator[tuple[UrlPurpose, int]]:
    """Yield each purpose with the most addresses to fetch for it, in order of preference.

    The search for homepages comes first, but leaves enough of the budget for the publication lists
    and PDFs of the people already found.
    """
    spent = {aim: sum(counts[aim, state] for state in BUDGETED_STATES) for aim in UrlPurpose}
    left = budget - sum(spent.values())
    lists, pdfs = (
        counts[UrlPurpose.PUBLICATIONS, UrlState.WAITING],
        counts[UrlPurpose.PDF, UrlState.WAITING],
    )
    share = max(0, int(PDF_SHARE * budget) - spent[UrlPurpose.PDF])
    # A list that has not been read can link to any number of PDFs.
    kept_back = lists + share if lists else min(pdfs, share)
    # The first waves are small, since one early page can change which links are best.
    wave = min(max(int(_WAVE_SHARE * spent[UrlPurpose.SEARCH]), _SMALLEST_WAVE), _LARGEST_WAVE)
    yield UrlPurpose.SEARCH, min(wave, left - kept_back)
    yield UrlPurpose.PUBLICATIONS, min(_LARGEST_WAVE, left)
    yield UrlPurpose.PDF, min(_LARGEST_WAVE, left)
    yield UrlPurpose.SEARCH, min(wave, left)


def _traps_after(past: list[FrontierUrl]) -> Traps:
    traps = Traps()
    for entry in (each for each in past if each.aim is UrlPurpose.SEARCH):
        traps.judge(entry.url)
        if entry.fruitful:
            traps.reward(entry.url)
    return traps


def _folder_weights(past: list[FrontierUrl]) -> dict[str, float]:
    """Weight each folder from 0 to 1, so that folders that gave no homepages come later."""
    fetched = Counter(
        (_folder(entry), entry.fruitful) for entry in past if entry.aim is UrlPurpose.SEARCH
    )
    credit = {folder: _CREDIT_PER_HOMEPAGE * (1 + fetched[folder, True]) for folder, _ in fetched}
    return {folder: own / (own + fetched[folder, False]) for folder, own in credit.items()}


def _folder(entry: FrontierUrl) -> str:
    return page_key(entry.url).rpartition("/")[0]


def _choose(
    connection: Connection,
    run: Run,
    aim: UrlPurpose,
    most: int,
    traps: Traps,
    weights: Mapping[str, float],
) -> list[FrontierUrl]:
    """Return the best addresses that are not crawler traps.

    The start page and the lists and PDFs that a homepage links to never count as traps.
    """
    while most > 0:
        best = frontier.best_waiting(connection, run.id, aim, _MAX_CANDIDATES)
        if aim is UrlPurpose.SEARCH:
            best.sort(key=lambda entry: -entry.priority * weights.get(_folder(entry), 1.0))
        wave = best[:most]
        judged = (entry for entry in wave if aim is UrlPurpose.SEARCH and entry.parent_id)
        caught = {entry.id: trap for entry in judged if (trap := traps.judge(entry.url))}
        if not caught:
            return wave
        for number, trap in caught.items():
            frontier.set_state(connection, number, UrlState.TRAP, note=trap.value)
    return []


def _tasks(options: CrawlOptions, wave: list[FrontierUrl]) -> Iterator[NewTask]:
    for urgency, entry in enumerate(wave):
        request = PageRequest(entry.url, sites=options.sites, pdf=entry.aim is UrlPurpose.PDF)
        yield NewTask(entry.id, Stage.CRAWL, request, host_of(entry.url), "focused", urgency)
        yield NewTask(hashed(Stage.VISIT, entry.id), Stage.VISIT, entry.id, waits_for=entry.id)
