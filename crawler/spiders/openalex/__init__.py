"""OpenAlex: https://docs.openalex.org.

A list gives at most 100 authors of a work; the work's own record has them all. Without a key the
daily budget, about 1,000 pages, is shared by an IP address. A search costs ten pages, and a single
record nothing. 10 requests a second are allowed, or 30 with a key. A slow query is answered with
part of its results, status 200 and a count to match, so the count alone proves nothing.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.http import Response

from byline.errors import BylineError
from byline.records import Candidate, Listing, PublicationList, Totals
from byline.sources.apis import openalex, openalex_baselines, openalex_profiles
from byline.sources.apis import openalex_limits as limits
from byline.sources.replies import BadReply, NotFound, Reply
from crawler.errors import Refused
from crawler.middlewares.throttle import retry_after
from crawler.scheduling.host_throttle import LONGEST_WAIT_S, Pace
from crawler.scheduling.task_store import Finished
from crawler.spiders.openalex.names import NameFinder
from crawler.spiders.openalex.paging import checked_page, count
from crawler.spiders.openalex.profiles import fetch_profiles, profiles_by_identifier
from crawler.spiders.openalex.works import WorksReader, filtered_works, single_work, with_owner_ids
from crawler.spiders.saved import SavedReplies
from crawler.spiders.service import Parameters, Rejected, attempt
from crawler.spiders.source import FoundProfile, SourceSpider
from crawler.spiders.whole_lists import Expected
from models.db.dialects import chunks
from models.papers.baselines import BaselineReplies, BaselineReply, BaselineRequest
from models.papers.queries import PEOPLE, Query, QueryKind
from models.queue.hosts import Block
from models.queue.tasks import Stage, Task

_CITING_FIELDS = "id,title,publication_year,authorships,referenced_works"
_GROUPS_IN_A_PAGE = 200
_MOST_HISTOGRAM_PAGES = 50
_HISTOGRAM_OFF_BY = 0.001
"""Works are added and cited while a histogram's pages are read."""
_GET_A_KEY = (
    "A free key gives ten times the budget: get one at https://openalex.org/settings/api "
    "and set BYLINE_OPENALEX_KEY."
)


class OpenAlexSpider(SourceSpider):
    name = "openalex"
    label = "OpenAlex"
    concurrency = 4
    # Its 403 can mean too many requests.
    key_refusals = frozenset({401})
    advice_when_busy = _GET_A_KEY
    _out_of_budget = False

    def read(self, body: bytes) -> Reply:
        return openalex.read_works(body)

    def pace(self, request: Request) -> Pace:
        pace = super().pace(request)
        if self._out_of_budget and urlsplit(request.url).path.count("/") > 1:
            # A single record is free, so the block on a spent budget does not apply to it.
            pace = replace(pace, key_digest=None)
        return replace(pace, gap=limits.GAP_WITH_KEY_S) if self.key else pace

    def block_for(self, response: Response, now: float) -> Block | None:
        self._out_of_budget &= response.status != 401
        if response.status == 401 and not self.key:
            return self.key_refused(now, "it asks for a key", _GET_A_KEY)
        pause = retry_after(response.headers.get("Retry-After"), now)
        if response.status != 429 or not _budget_is_spent(response, pause):
            return super().block_for(response, now)
        self._out_of_budget = True
        reset = response.headers.get("X-RateLimit-Reset") or b""
        wait = float(reset) if reset.isdigit() else pause
        return self.budget_spent(now, wait, "" if self.key else _GET_A_KEY)

    async def search(self, terms: Sequence[str]) -> tuple[Candidate, ...]:
        parameters: Parameters = {"search": " ".join(terms), "per_page": self.search_size}
        return await fetch_profiles(self, "/authors", parameters)

    def groups(self, tasks: Sequence[Task]) -> Iterable[Sequence[Task]]:
        people: dict[int, list[Task]] = {}
        others: list[Task] = []
        for task in tasks:
            is_person = task.stage is Stage.LIST and task.read(Query).ask in PEOPLE
            (people.setdefault(task.run_id, []) if is_person else others).append(task)
        for of_run in people.values():
            yield from chunks(of_run, limits.PEOPLE_IN_A_BATCH)
        yield from super().groups(others)

    async def _people(self, tasks: Sequence[Task]) -> Iterable[Finished]:
        """Find each person's profile, and then read all their works as one list."""
        queries = [task.read(Query) for task in tasks]
        named = [query for query in queries if query.ask is QueryKind.NAME]
        identified = [query for query in queries if query.ask is not QueryKind.NAME]
        saved = SavedReplies(self.feeder, tasks[0].run_id)
        by_identifier = await profiles_by_identifier(self, identified)
        by_name = await self._names.find_all(saved, named)
        found = dict(zip((*identified, *named), (*by_identifier, *by_name), strict=True))
        profiles = [each.profile for each in found.values() if isinstance(each, FoundProfile)]
        lists = await self._works.lists_of(profiles)

        async def list_of(query: Query) -> PublicationList:
            if not isinstance(person := found[query], FoundProfile):
                raise person
            if not isinstance(papers := lists[person.profile.id], PublicationList):
                raise papers
            return self.person_list(person, with_owner_ids(papers, person.profile))

        return [
            self.finished(task, query, await attempt(list_of(query)))
            for task, query in zip(tasks, queries, strict=True)
        ]

    @cached_property
    def _institutions(self) -> dict[str, tuple[str, str]]:
        return {}

    @cached_property
    def _names(self) -> NameFinder:
        return NameFinder(self)

    @cached_property
    def _works(self) -> WorksReader:
        return WorksReader(self)

    async def institution_name(self, identifier: str) -> str:
        return (await self._institution(identifier))[1]

    async def _institution(self, ror: str) -> tuple[str, str]:
        """Return the OpenAlex id and the name of the institution with this ROR id."""
        if ror not in self._institutions:
            try:
                response = await self.fetch(
                    f"/institutions/ror:{ror}", {"select": "id,display_name"}
                )
            except NotFound:
                raise NotFound(f"OpenAlex has no institution with the ROR id {ror}.") from None
            self._institutions[ror] = openalex_profiles.read_institution(response.body)
        return self._institutions[ror]

    async def institution_page(self, identifier: str, cursor: str | None, total: int) -> Reply:
        # The lineage adds the institutes and schools that belong to the institution.
        key, _ = await self._institution(identifier)
        wanted = {"filter": f"authorships.institutions.lineage:{key}"}
        total = total or await count(self, "/works", wanted)
        parameters = {**wanted, "select": openalex.WORK_FIELDS}
        page = await checked_page(self, "/works", parameters, cursor, total, self.read)
        page = page if cursor else replace(page, total=max(total, page.total or 0))
        return replace(page, listings=await self._works.with_whole_bylines(page.listings))

    async def look_up(self, query: Query) -> PublicationList:
        return await single_work(self, query.value)

    async def look_up_batch(self, queries: Sequence[Query]) -> Mapping[str, PublicationList]:
        by_value: dict[str, list[Listing]] = {query.value: [] for query in queries}
        by_doi = queries[0].ask is QueryKind.DOI
        condition, fields = ("doi", openalex.WORK_FIELDS) if by_doi else ("cites", _CITING_FIELDS)
        # A DOI that is left out is only sought elsewhere, but a citing work would go uncounted.
        expected = None if by_doi else Expected()
        found = await filtered_works(self, f"{condition}:{'|'.join(by_value)}", fields, expected)
        for listing in found.listings:
            cited = (each.removeprefix("openalex:") for each in listing.references)
            for value in by_value.keys() & ({listing.doi} if by_doi else set(cited)):
                by_value[value].append(listing)
        return {
            value: replace(found, listings=tuple(listings), stated=Totals())
            for value, listings in by_value.items()
        }

    async def work(self, tasks: Sequence[Task]) -> Iterable[Finished]:
        if (task := tasks[0]).stage is Stage.LIST and task.read(Query).ask in PEOPLE:
            return await self._people(tasks)
        if task.stage is not Stage.BASELINE:
            return await super().work(tasks)
        asked = task.read(BaselineRequest)
        try:
            if asked.reference_set:
                found = [await self._histogram(asked.reference_set)]
            else:
                found = await self._counts(asked.dois)
        except (Refused, BylineError) as error:
            return [Finished(task, None, self.explain(error)[1])]
        return [Finished(task, BaselineReplies(tuple(found)))]

    async def _counts(self, dois: Sequence[str]) -> list[BaselineReply]:
        wanted = {"filter": f"doi:{'|'.join(dois)}", "select": openalex_baselines.COUNT_FIELDS}
        try:
            response = await self.fetch("/works", {**wanted, "per_page": limits.PAGE_SIZE})
        except Rejected:
            # One odd DOI must not fail the rest.
            if not (half := len(dois) // 2):
                raise
            return [*await self._counts(dois[:half]), *await self._counts(dois[half:])]
        counts = openalex_baselines.read_counts(response.body)
        return [BaselineReply(doi, counts.get(doi)) for doi in dois]

    async def _histogram(self, reference_set: str) -> BaselineReply:
        """Read every page, because the few highly cited works have a large part in the mean."""
        histogram: dict[int, int] = {}
        wanted, cursor = {"filter": reference_set, "group_by": "cited_by_count"}, "*"
        for _ in range(_MOST_HISTOGRAM_PAGES):
            paging: Parameters = {"per_page": _GROUPS_IN_A_PAGE, "cursor": cursor}
            response = await self.fetch("/works", {**wanted, **paging})
            page = openalex_baselines.read_histogram(response.body)
            histogram |= page.papers_by_citations
            if not (cursor := page.next or ""):
                break
        if cursor or abs(sum(histogram.values()) - page.total) > _HISTOGRAM_OFF_BY * page.total:
            raise BadReply("OpenAlex sent only a part of a histogram. Evaluate again later.")
        return BaselineReply(reference_set, histogram=histogram)


def _budget_is_spent(response: Response, pause: float | None) -> bool:
    """Tell the two kinds of 429 apart. One for going too fast also says that no credits remain."""
    if b"Insufficient" in response.body:
        return True
    too_fast = b"per second" in response.body or (pause is not None and pause <= LONGEST_WAIT_S)
    return not too_fast and response.headers.get("X-RateLimit-Remaining") == b"0"
