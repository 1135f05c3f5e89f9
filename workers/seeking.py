"""Take each open work one step on: to the next place that it has not been to."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from byline.authors.extraction import VERSION
from byline.results.author_counts import worth_seeking
from models.db.serialization import hashed
from models.papers import lists, pages, works
from models.papers.extractions import StoredExtraction
from models.papers.pages import RECHECK_S, PageRequest, PageState, page_id
from models.papers.queries import Query
from models.queue.hosts import host_of
from models.queue.tasks import NewTask, Stage
from workers.batch import Batch
from workers.places import anchor, places, reads_pdfs
from workers.sourcing import asking

_MOST_READINGS = 2
"""How often one run reads a page that breaks off. The next run asks for it again."""


@dataclass(frozen=True, slots=True)
class Quest:
    """A locate or extract task: one work's search for its authors."""

    listing_id: int
    """A listing stands for the work, whose own id can change meanwhile."""
    urgency: int
    tried: tuple[int, ...] = ()
    """The lists and pages looked at so far in this run, the one at hand last."""


def _by_work(connection: Connection, quests: Sequence[Quest]) -> dict[int, Quest]:
    """Each work's most urgent quest."""
    work_of = works.of_listings(connection, (quest.listing_id for quest in quests))
    ordered = sorted(quests, key=lambda quest: -quest.urgency)
    return {work_of[quest.listing_id]: quest for quest in ordered if quest.listing_id in work_of}


def seek(
    connection: Connection, batch: Batch, asked: Sequence[Quest]
) -> dict[int, works.WorkEvidence]:
    """Order the next step for each work whose byline is worth one. Gives what is known of each."""
    if not (quests := _by_work(connection, asked)):
        return {}
    settings, services = batch.context.settings, batch.run.method.asks_services
    evidence = works.evidence(connection, quests)
    where = {
        work_id: places(list(found.listings.values()), settings, services=services)
        for work_id, found in evidence.items()
        if worth_seeking(found.described[0].claims)
    }
    everywhere = [place for some in where.values() for place in some]
    page_ids = {page_id(place) for place in everywhere if isinstance(place, str)}
    page_ids |= {
        stored.page_id
        for found in evidence.values()
        for stored in found.extractions
        if stored.version != VERSION
    }
    steps = _Steps(
        batch,
        lists.states(connection, (place.id for place in everywhere if isinstance(place, Query))),
        pages.states(connection, page_ids),
    )
    orders = []
    for work_id, found in evidence.items():
        quest = replace(quests[work_id], listing_id=anchor(found.listings)[0])
        orders += next(steps.for_work(quest, found, where.get(work_id, [])), [])
    batch.run.enqueue(connection, orders)
    return evidence


@dataclass(frozen=True, slots=True)
class _Steps:
    batch: Batch
    lists: Mapping[int, lists.ListState]
    pages: Mapping[int, PageState]

    def for_work(
        self, quest: Quest, found: works.WorkEvidence, where: list[Query | str]
    ) -> Iterator[list[NewTask]]:
        """The orders for each step that remains, in turn."""
        read = {stored.page_id: stored for stored in found.extractions}
        for stored in found.extractions:
            state = self.pages.get(stored.page_id)
            if stored.version == VERSION or not state or stored.page_id in quest.tried:
                continue
            same_seeds = replace(quest, listing_id=stored.listing_id)
            if state.has_body:
                yield [self._then(Stage.EXTRACT, same_seeds, stored.page_id, None)]
            elif stored.may_hide_break and self._must_fetch(state, was_read=False):
                yield self._fetch(same_seeds, PageRequest(state.url, pdf=reads_pdfs(), anew=True))
        for place in where:
            if isinstance(place, Query):
                orders = [] if place.id in quest.tried else self._look_up(quest, place)
            else:
                orders = self._read(quest, place, read.get(page_id(place)))
            if orders:
                yield orders

    def _look_up(self, quest: Quest, query: Query) -> list[NewTask]:
        state = self.lists.get(query.id, lists.UNASKED)
        if state.due(self._stale_before):
            ask = asking(query, self.batch.context.settings, quest.urgency)
            return [ask, self._then(Stage.LOCATE, quest, query.id, ask)]
        return [self._then(Stage.LOCATE, quest, query.id, None)] if state.unmatched else []

    def _read(self, quest: Quest, url: str, stored: StoredExtraction | None) -> list[NewTask]:
        number = page_id(url)
        state = self.pages.get(number)
        was_read = bool(state and stored and stored.page_digest == state.digest)
        request = PageRequest(url, pdf=reads_pdfs())
        if stored:
            quest = replace(quest, listing_id=stored.listing_id)
        if was_read and stored and stored.broke_off and quest.tried.count(number) < _MOST_READINGS:
            return self._fetch(quest, replace(request, anew=True))
        if number in quest.tried:
            return []
        if state and not self._must_fetch(state, was_read=was_read):
            return [] if was_read else [self._then(Stage.EXTRACT, quest, number, None)]
        if state and (state.has_body or (was_read and stored and stored.version == VERSION)):
            request = replace(request, etag=state.etag, last_modified=state.last_modified)
        return self._fetch(quest, request)

    def _fetch(self, quest: Quest, request: PageRequest) -> list[NewTask]:
        number = page_id(request.url)
        # A task that has ended in this run is not opened again, so a repeat needs its own id.
        task_id = hashed(number, "again") if number in quest.tried else number
        fetch = NewTask(task_id, Stage.FETCH, request, host_of(request.url), "pages", quest.urgency)
        return [fetch, self._then(Stage.EXTRACT, quest, number, fetch)]

    def _must_fetch(self, state: PageState, *, was_read: bool) -> bool:
        if state.failure and not state.lasting and not state.has_body:
            return state.fetched_at < self.batch.run.started_at
        stale = state.fetched_at < self._stale_before
        return stale or not (state.has_body or state.failure or was_read)

    @property
    def _stale_before(self) -> float:
        return self.batch.run.started_at - RECHECK_S

    def _then(self, stage: Stage, quest: Quest, place: int, crawl: NewTask | None) -> NewTask:
        """The worker's task that takes up what the crawler brings."""
        number = hashed(self.batch.run.id, stage, quest.listing_id, place)
        if place in quest.tried:
            number = hashed(number, "again")
        onward = replace(quest, tried=(*quest.tried, place))
        return NewTask(number, stage, onward, waits_for=crawl.id if crawl else None)
