"""The locate stage: search for a work's whole author list, one source or page at a time."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from urllib.parse import urldefrag, urlsplit

from sqlalchemy import Connection

from byline.authors.extraction import VERSION
from byline.errors import Extra
from byline.identity.works.venues import is_preprint, is_preprint_link
from byline.names.folding import fold
from byline.records import AuthorList, Listing
from byline.results.work import listings_by_trust, needs_more_sources, rests_on_one_site
from byline.sources.apis.openalex_limits import AUTHORS_IN_A_LIST
from byline.sources.costs import AUTHORS_IN_A_SCOPUS_SEARCH
from byline.sources.identifiers import doi_url
from models.db.dialects import chunks
from models.db.serialization import hashed
from models.papers import lists, pages, works
from models.papers.pages import RECHECK_S, PageRequest, PageState, StoredExtraction, page_id
from models.papers.queries import Query, QueryKind
from models.queue.hosts import host_of
from models.queue.tasks import NewTask, Stage
from models.rosters.runs import Run
from models.settings import Settings
from workers.batch import TaskBatch
from workers.pipeline.match import match_beside_others
from workers.pipeline.source_queries import query_task

MOST_PAGES = 4
MOST_PDFS = 2
MOST_SEEDS = 10

_AT_ONCE = 100
_LONGEST_URL = 2000
_RESOLVERS = frozenset({"doi.org", "dx.doi.org", "www.doi.org"})
_FILES = (".ps", ".gz", ".zip", ".doc", ".docx")
_MOST_READS = 2
"""How often one run reads a page that breaks off. The next run asks for it again."""


def lookup_targets(
    listings: Sequence[Listing], settings: Settings, *, services: bool
) -> list[Query | str]:
    """Return where to look, cheapest first: services, linked pages, a title search, then PDFs."""
    ranked = listings_by_trust(listings)
    doi = next((listing.doi for listing in ranked if listing.doi), None)
    links = _page_urls([*(url for each in ranked for url in each.urls), doi_url(doi)], settings)
    if any((each.venue or each.doi) and not is_preprint(each) for each in ranked):
        # A published paper's record often links to its preprint, whose authors can differ.
        links = [url for url in links if not is_preprint_link(url)]
    urls = [url for url in links if not _names_a_pdf(url)][:MOST_PAGES]
    pdfs = [url for url in links if _names_a_pdf(url) and reads_pdfs()][:MOST_PDFS]
    if not services:
        return [*urls, *pdfs]
    records = [*_whole_scopus_records(ranked, settings), *_batch_queries(ranked, doi)]
    return [*records, *urls, *([] if doi else _title_search(ranked)), *pdfs]


@cache
def reads_pdfs() -> bool:
    return Extra.DISCOVERY.installed


def _names_a_pdf(url: str) -> bool:
    return urlsplit(url).path.lower().endswith(".pdf")


def _whole_scopus_records(ranked: Sequence[Listing], settings: Settings) -> Iterator[Query]:
    for listing in ranked if settings.scopus_key else ():
        cut = listing.authors.cut or len(listing.authors.people) == AUTHORS_IN_A_SCOPUS_SEARCH
        if listing.source == "scopus" and listing.native_id and cut:
            yield Query("scopus", QueryKind.WORK, listing.native_id)


def _batch_queries(ranked: Sequence[Listing], doi: str | None) -> Iterator[Query]:
    for listing in ranked:
        cut = len(listing.authors.people) + len(listing.authors.groups) >= AUTHORS_IN_A_LIST // 2
        if listing.source == "openalex" and listing.native_id and cut:
            yield Query("openalex", QueryKind.WORK, listing.native_id)
    # Both services take a batch as values joined by these characters.
    if doi and not {",", "|"} & set(doi):
        asked = {listing.source for listing in ranked}
        yield from (
            Query(s, QueryKind.DOI, doi) for s in ("openalex", "crossref") if s not in asked
        )


def _title_search(ranked: Sequence[Listing]) -> list[Query]:
    best = best_seed_listing(dict(enumerate(ranked)))[1]
    paper = Listing(best.source, best.title, _seeds_only(best.authors), year=best.year)
    paper = replace(paper, venue=best.venue, kind=best.kind, volume=best.volume, pages=best.pages)
    words = fold(f"{best.title} {best.year or ''} {' '.join(seeds(best)[:2])}")
    return [Query("crossref", QueryKind.TITLE, words, paper=paper)] if fold(best.title) else []


def _page_urls(urls: Sequence[str | None], settings: Settings) -> list[str]:
    usable = filter(None, (page_url(url, settings) for url in urls if url))
    return list(dict.fromkeys(usable))


def page_url(url: str, settings: Settings) -> str | None:
    try:
        parts, host = urlsplit(url), host_of(url)
    except ValueError:
        return None
    if host in _RESOLVERS:
        return settings.origin("doi") + parts.path
    usable = host and parts.scheme in {"http", "https"} and len(url) <= _LONGEST_URL
    return urldefrag(url).url if usable and not parts.path.lower().endswith(_FILES) else None


def best_seed_listing(listings: Mapping[int, Listing]) -> tuple[int, Listing]:
    """Return the listing whose title and names make the best seeds, with its id."""
    ranked = listings_by_trust(list(listings.values()))
    best = max(
        ranked, key=lambda each: (each.authors.from_start, len(each.authors.people[:MOST_SEEDS]))
    )
    return next((number, each) for number, each in listings.items() if each is best)


def seeds(listing: Listing) -> list[str]:
    return [str(author) for author in listing.authors.people[:MOST_SEEDS]]


def seeds_and_cut(listing: Listing) -> list[str]:
    """Return the seeds. If the list is cut, add "...", so that they are not taken as all of it."""
    byline = listing.authors
    return [*seeds(listing), "..."] if byline.cut and byline.from_start else seeds(listing)


def _seeds_only(byline: AuthorList) -> AuthorList:
    longer = len(byline.people) > MOST_SEEDS
    return replace(byline, people=byline.people[:MOST_SEEDS], cut=byline.cut or longer)


@dataclass(frozen=True, slots=True)
class AuthorLookup:
    """The payload of a locate or extract task: the search for one work's authors."""

    listing_id: int
    """A listing identifies the work, because the work's own id can change during the search."""
    urgency: int
    tried: tuple[int, ...] = ()
    """The ids of the lists and pages tried in this run. The current one is last."""


def _by_work(connection: Connection, lookups: Sequence[AuthorLookup]) -> dict[int, AuthorLookup]:
    """Return each work's most urgent lookup, and lock those works."""
    work_of = works.lock(connection, [lookup.listing_id for lookup in lookups])
    ordered = sorted(lookups, key=lambda lookup: -lookup.urgency)
    return {
        work_of[lookup.listing_id]: lookup for lookup in ordered if lookup.listing_id in work_of
    }


def works_to_look_up(connection: Connection, run: Run, work_ids: Collection[int]) -> set[int]:
    """Return the works whose author count is open, or that have a page to read again."""
    outdated = pages.works_to_reread(connection, work_ids, every=run.rereads_pages)
    return works.unsettled(connection, work_ids) | outdated


def queue_next_lookup(
    connection: Connection,
    batch: TaskBatch,
    asked: Sequence[AuthorLookup],
    others: Sequence[NewTask] = (),
    *,
    rebuild: bool = False,
) -> None:
    """Queue the next step for each work that needs one. With `rebuild`, store them anew first.

    `others` are queued with them, since a transaction must add all its tasks at once.
    """
    new_tasks = list(others)
    if lookups := _by_work(connection, asked):
        if rebuild:
            works.rebuild(connection, lookups)
        for some in chunks(sorted(works_to_look_up(connection, batch.run, lookups)), _AT_ONCE):
            new_tasks += _next_steps(connection, batch, {n: lookups[n] for n in some})
    batch.run.enqueue(connection, new_tasks)


def _next_steps(
    connection: Connection, batch: TaskBatch, lookups: Mapping[int, AuthorLookup]
) -> Iterator[NewTask]:
    settings, services = batch.context.settings, batch.run.method.asks_services
    evidence = works.evidence(connection, lookups)
    targets = {
        work_id: lookup_targets(list(found.listings.values()), settings, services=services)
        for work_id, found in evidence.items()
        if needs_more_sources(found.described[0].claims)
    }
    all_targets = [target for some in targets.values() for target in some]
    page_ids = {page_id(target) for target in all_targets if isinstance(target, str)}
    page_ids |= {
        stored.page_id
        for found in evidence.values()
        for stored in found.extractions
        if stored.version != VERSION or batch.run.rereads_pages
    }
    steps = _Steps(
        batch,
        lists.states(
            connection, (target.id for target in all_targets if isinstance(target, Query))
        ),
        pages.states(connection, page_ids),
    )
    for work_id, found in evidence.items():
        lookup = replace(lookups[work_id], listing_id=best_seed_listing(found.listings)[0])
        yield from next(steps.for_work(lookup, found, targets.get(work_id, [])), [])


@dataclass(frozen=True, slots=True)
class _Steps:
    """Chooses the next step of a lookup from the lists and pages that are already stored."""

    batch: TaskBatch
    lists: Mapping[int, lists.ListState]
    pages: Mapping[int, PageState]

    def for_work(
        self, lookup: AuthorLookup, found: works.WorkEvidence, targets: list[Query | str]
    ) -> Iterator[list[NewTask]]:
        """Yield the tasks of each remaining step, in order."""
        yield from self._read_again(lookup, found)
        read = {stored.page_id: stored for stored in found.extractions}
        for target in targets:
            if isinstance(target, Query):
                new_tasks = [] if target.id in lookup.tried else self._look_up(lookup, target)
            else:
                new_tasks = self._read(lookup, target, read.get(page_id(target)))
            if new_tasks:
                yield new_tasks

    def _read_again(
        self, lookup: AuthorLookup, found: works.WorkEvidence
    ) -> Iterator[list[NewTask]]:
        """Read a page again with a newer extractor, or fetch it again if the count rests on it."""
        run = self.batch.run
        for stored in found.extractions:
            state = self.pages.get(stored.page_id)
            if not state or stored.page_id in lookup.tried:
                continue
            outdated = stored.version != VERSION
            sole = stored.reading.claim.closed and rests_on_one_site(found.described[0].claims)
            request = PageRequest(state.url, pdf=reads_pdfs(), anew=True)
            same_seeds = replace(lookup, listing_id=stored.listing_id)
            if sole and run.rereads_pages and state.fetched_at < run.fresh_since:
                if state.has_body or not outdated:
                    request = replace(request, etag=state.etag, last_modified=state.last_modified)
                yield self._fetch(same_seeds, request)
            elif outdated and state.has_body:
                yield [self._follow_up(Stage.EXTRACT, same_seeds, stored.page_id, None)]
            elif outdated and sole and self._must_fetch(state, was_read=False):
                yield self._fetch(same_seeds, request)

    def _look_up(self, lookup: AuthorLookup, query: Query) -> list[NewTask]:
        state = self.lists.get(query.id, lists.NOT_STORED)
        if state.due(self._stale_before):
            task = query_task(query, self.batch.context.settings, lookup.urgency)
            return [task, self._follow_up(Stage.LOCATE, lookup, query.id, task)]
        return [self._follow_up(Stage.LOCATE, lookup, query.id, None)] if state.unmatched else []

    def _read(
        self, lookup: AuthorLookup, url: str, stored: StoredExtraction | None
    ) -> list[NewTask]:
        number = page_id(url)
        state = self.pages.get(number)
        was_read = bool(state and stored and stored.page_digest == state.digest)
        request = PageRequest(url, pdf=reads_pdfs())
        if stored:
            lookup = replace(lookup, listing_id=stored.listing_id)
        if was_read and stored and stored.broke_off and lookup.tried.count(number) < _MOST_READS:
            return self._fetch(lookup, replace(request, anew=True))
        if number in lookup.tried:
            return []
        if state and not self._must_fetch(state, was_read=was_read):
            return [] if was_read else [self._follow_up(Stage.EXTRACT, lookup, number, None)]
        if state and (state.has_body or (was_read and stored and stored.version == VERSION)):
            request = replace(request, etag=state.etag, last_modified=state.last_modified)
        return self._fetch(lookup, request)

    def _fetch(self, lookup: AuthorLookup, request: PageRequest) -> list[NewTask]:
        number = page_id(request.url)
        # A task that has ended in this run is not opened again, so a repeat needs its own id.
        task_id = hashed(number, "again") if number in lookup.tried else number
        fetch = NewTask(
            task_id, Stage.FETCH, request, host_of(request.url), "pages", lookup.urgency
        )
        return [fetch, self._follow_up(Stage.EXTRACT, lookup, number, fetch)]

    def _must_fetch(self, state: PageState, *, was_read: bool) -> bool:
        if state.failure and not state.lasting and not state.has_body:
            return state.fetched_at < self.batch.run.started_at
        stale = state.fetched_at < self._stale_before
        return stale or not (state.has_body or state.failure or was_read)

    @property
    def _stale_before(self) -> float:
        return self.batch.run.started_at - RECHECK_S

    def _follow_up(
        self, stage: Stage, lookup: AuthorLookup, target: int, crawl: NewTask | None
    ) -> NewTask:
        """Return the worker's task that handles what the crawler fetches."""
        number = hashed(self.batch.run.id, stage, lookup.listing_id, target)
        if target in lookup.tried:
            number = hashed(number, "again")
        following = replace(lookup, tried=(*lookup.tried, target))
        return NewTask(number, stage, following, waits_for=crawl.id if crawl else None)


def locate(batch: TaskBatch) -> None:
    lookups = [task.read(AuthorLookup) for task in batch.tasks]
    answered = [lookup.tried[-1] for lookup in lookups if lookup.tried]
    match_beside_others(batch.context.database, answered)
    with batch.finishing() as connection:
        queue_next_lookup(connection, batch, lookups)
