"""OpenAlex: https://docs.openalex.org.

A list gives at most 100 authors of a work; the work's own record has them all. Without a key the
daily budget, about 1,000 pages, is shared by an IP address. A search costs ten pages, and a single
record nothing. 10 requests a second are allowed, or 30 with a key. A slow query is answered with
part of its results, status 200 and a count to match, so the count alone proves nothing.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from scrapy import Request
from scrapy.http import Response

from byline.errors import BylineError
from byline.identity.candidates import choose
from byline.names.comparing import blocking_keys
from byline.names.parsing import parse_name
from byline.records import Candidate, Listing, Member, PublicationList, Totals
from byline.sources.apis import openalex, openalex_baselines
from byline.sources.replies import BadReply, NotFound, Reply
from crawler.errors import Refused
from crawler.middlewares.throttle import retry_after
from crawler.scheduling.host_throttle import LONGEST_WAIT_S, Pace
from crawler.scheduling.task_store import Finished
from crawler.spiders.service import Expected, ListPage, Parameters, Rejected, whole_list
from crawler.spiders.source import Ambiguous, SourceSpider
from models.db.serialization import hashed
from models.papers.baselines import BaselineReplies, BaselineReply, BaselineRequest
from models.papers.lists import Query, QueryKind
from models.queue.hosts import Block
from models.queue.tasks import Stage, Task

_CITING_FIELDS = "id,title,publication_year,authorships,referenced_works"
_PROFILE_FIELDS = (
    "id,orcid,display_name,display_name_alternatives,works_count,cited_by_count,summary_stats,"
    "affiliations,last_known_institutions,topics"
)
_PAGE_SIZE = 100
_GROUPS_IN_A_PAGE = 200
_MOST_HISTOGRAM_PAGES = 50
_HISTOGRAM_OFF_BY = 0.001
"""Works are added and cited while a histogram's pages are read."""
_PROFILE_OFF_BY = 2
"""A profile's count of works lags, and is often one or two away from a whole list."""
_GAP_WITH_KEY_S = 0.04
_GET_A_KEY = (
    "A free key gives ten times the budget: get one at https://openalex.org/settings/api "
    "and set BYLINE_OPENALEX_KEY."
)


class OpenAlexSpider(SourceSpider):
    name = "openalex"
    label = "OpenAlex"
    gap = 0.125
    concurrency = 4
    # Its 403 can mean too many requests.
    key_refusals = frozenset({401})
    advice_when_busy = _GET_A_KEY

    def read(self, body: bytes) -> Reply:
        return openalex.read_works(body)

    def pace(self, request: Request) -> Pace:
        pace = super().pace(request)
        return replace(pace, gap=_GAP_WITH_KEY_S) if self.key else pace

    def block_for(self, response: Response, now: float) -> Block | None:
        if response.status == 401 and not self.key:
            return Block(now + 60, "it asks for a key", _GET_A_KEY, False, hashed(self.key))
        pause = retry_after(response.headers.get("Retry-After"), now)
        if response.status != 429 or not _budget_is_spent(response, pause):
            return super().block_for(response, now)
        reset = response.headers.get("X-RateLimit-Reset") or b""
        wait = float(reset) if reset.isdigit() else pause
        return self.budget_spent(now, wait, "" if self.key else _GET_A_KEY)

    async def by_id(self, identifier: str) -> Candidate:
        # The profile costs nothing, gives the name, and follows an id that was merged.
        return self._merge_profiles(await self._profiles(f"/authors/{identifier}", {}), identifier)

    async def by_orcid(self, orcid: str) -> Candidate:
        return self._merge_profiles(
            await self._profiles("/authors", {"filter": f"orcid:{orcid}"}), orcid
        )

    async def search(self, terms: Sequence[str]) -> tuple[Candidate, ...]:
        parameters: Parameters = {"search": " ".join(terms), "per_page": self.search_size}
        return await self._profiles("/authors", parameters)

    async def _profiles(self, path: str, parameters: Parameters) -> tuple[Candidate, ...]:
        response = await self.fetch(path, {**parameters, "select": _PROFILE_FIELDS})
        return openalex.read_authors(response.body)

    def _merge_profiles(self, profiles: Sequence[Candidate], identifier: str) -> Candidate:
        """Join one person's profiles into one, whose id is all their ids as a filter takes them."""
        if not profiles:
            raise NotFound(f"OpenAlex has no author with the id {identifier}. Give another id.")
        main, *others = sorted(profiles, key=lambda each: (-(each.stated.papers or 0), each.id))
        others = [each for each in others if each.stated.papers != 0]
        family = blocking_keys(parse_name(main.name))
        if any(family.isdisjoint(blocking_keys(parse_name(each.name))) for each in others):
            ranked = choose(Member(main.name, ids=(f"orcid:{identifier}",)), profiles).ranked
            raise Ambiguous("OpenAlex gives this ORCID to people of different names.", ranked)
        papers = sum(each.stated.papers or 0 for each in (main, *others))
        stated = replace(main.stated, papers=papers) if others else main.stated
        return replace(main, id="|".join(each.id for each in (main, *others)), stated=stated)

    async def papers_of(self, profile: Candidate) -> PublicationList:
        ids = profile.id.split("|")
        expected = Expected(profile.stated, _PROFILE_OFF_BY * len(ids))
        found = await self._works(
            f"authorships.author.id:{profile.id}", openalex.WORK_FIELDS, expected
        )
        note = f"OpenAlex has several profiles with this ORCID, all counted: {', '.join(ids)}."
        owner_ids = tuple(f"openalex:{each}" for each in ids)
        notes = (*found.notes, note) if len(ids) > 1 else found.notes
        return replace(found, owner_ids=owner_ids, notes=notes)

    async def look_up(self, query: Query) -> PublicationList:
        response = await self.fetch(f"/works/{query.value}", {"select": openalex.WORK_FIELDS})
        return PublicationList(self.name, (openalex.read_work(response.body),))

    async def look_up_batch(self, queries: Sequence[Query]) -> Mapping[str, PublicationList]:
        by_value: dict[str, list[Listing]] = {query.value: [] for query in queries}
        by_doi = queries[0].ask is QueryKind.DOI
        condition, fields = ("doi", openalex.WORK_FIELDS) if by_doi else ("cites", _CITING_FIELDS)
        # A DOI that is left out is only sought elsewhere, but a citing work would go uncounted.
        expected = None if by_doi else Expected()
        found = await self._works(f"{condition}:{'|'.join(by_value)}", fields, expected)
        for listing in found.listings:
            cited = (each.removeprefix("openalex:") for each in listing.references)
            for value in by_value.keys() & ({listing.doi} if by_doi else set(cited)):
                by_value[value].append(listing)
        return {
            value: replace(found, listings=tuple(listings), stated=Totals())
            for value, listings in by_value.items()
        }

    async def work(self, tasks: Sequence[Task]) -> Iterable[Finished]:
        if (task := tasks[0]).stage is not Stage.BASELINE:
            return await super().work(tasks)
        asked = task.read(BaselineRequest)
        try:
            if asked.reference_set:
                found = [await self._histogram(asked.reference_set)]
            else:
                found = await self._counts(asked.dois)
        except (Refused, BylineError) as error:
            return [Finished(task, None, self._explain(error)[1])]
        return [Finished(task, BaselineReplies(tuple(found)))]

    async def _counts(self, dois: Sequence[str]) -> list[BaselineReply]:
        wanted = {"filter": f"doi:{'|'.join(dois)}", "select": openalex_baselines.COUNT_FIELDS}
        try:
            response = await self.fetch("/works", {**wanted, "per_page": _PAGE_SIZE})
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

    async def _works(
        self, condition: str, fields: str, expected: Expected | None
    ) -> PublicationList:
        def parameters(page: ListPage) -> Parameters:
            paging: Parameters = {"per_page": page.size, "cursor": page.cursor or "*"}
            return {"filter": condition, "select": fields, **paging}

        return await whole_list(self, "/works", parameters, _PAGE_SIZE, expected=expected)


def _budget_is_spent(response: Response, pause: float | None) -> bool:
    """Tell the two kinds of 429 apart. One for going too fast also says that no credits remain."""
    if b"Insufficient" in response.body:
        return True
    too_fast = b"per second" in response.body or (pause is not None and pause <= LONGEST_WAIT_S)
    return not too_fast and response.headers.get("X-RateLimit-Remaining") == b"0"
