"""Semantic Scholar's Graph API: https://api.semanticscholar.org/api-docs/graph.

A key allows one request a second. Callers without one share a single pool, and may get nothing
but 429. A reply may hold 10 MB at most. Pages of papers state no total, so the profile's count is
the check on them. Nobody can be looked up by ORCID.
"""

from collections.abc import Iterable, Sequence

from byline.errors import BylineError
from byline.records import Candidate, PublicationList
from byline.sources.apis import semanticscholar
from byline.sources.costs import LIMITS
from byline.sources.replies import NotFound, Reply
from crawler.errors import Refused
from crawler.scheduling.task_store import Finished
from crawler.spiders.service import Parameters
from crawler.spiders.source import SourceSpider
from crawler.spiders.whole_lists import Expected, ListPage, whole_list
from models.analysis.contexts import MAX_CONTEXTS, ContextRequest, Contexts
from models.queue.tasks import Stage, Task

_AUTHORS = "/graph/v1/author"
_PROFILE_FIELDS = "name,externalIds,affiliations,paperCount,citationCount,hIndex"
_PAGE_SIZE = LIMITS["semanticscholar"].page_size
# A page must end before the 10,000th paper.
_CEILING = 10_000 - _PAGE_SIZE


class SemanticScholarSpider(SourceSpider):
    name = "semanticscholar"
    label = "Semantic Scholar"
    key_header = ("x-api-key", "{}")
    search_size = 1000
    advice_when_busy = (
        "Without a key all callers share one allowance: ask for a key at "
        "https://www.semanticscholar.org/product/api and set BYLINE_SEMANTICSCHOLAR_KEY."
    )
    # These retries outlast a busy period, or else fail often enough for the work to be parked.
    custom_settings = SourceSpider.custom_settings | {"RETRY_TIMES": 8}

    def read(self, body: bytes) -> Reply:
        return semanticscholar.read_works(body)

    async def by_id(self, identifier: str) -> Candidate:
        for profile in await self._profiles(identifier, {}):
            return profile
        raise NotFound(f"Semantic Scholar has no author {identifier}. Check the identifier.")

    async def search(self, terms: Sequence[str]) -> tuple[Candidate, ...]:
        return await self._profiles("search", {"query": " ".join(terms), "limit": self.search_size})

    async def _profiles(self, path: str, parameters: Parameters) -> tuple[Candidate, ...]:
        response = await self.fetch(f"{_AUTHORS}/{path}", {**parameters, "fields": _PROFILE_FIELDS})
        return semanticscholar.read_authors(response.body)

    async def papers_of(self, profile: Candidate) -> PublicationList:
        def parameters(page: ListPage) -> Parameters:
            return {
                "fields": semanticscholar.PAPER_FIELDS,
                "offset": page.cursor or 0,
                "limit": page.size,
            }

        path = f"{_AUTHORS}/{profile.id}/papers"
        # A profile's count lags, and is often one above a list that reproduces its h.
        expected = Expected(profile.stated, max(1, (profile.stated.papers or 0) // 100))
        return await whole_list(
            self, path, parameters, _PAGE_SIZE, ceiling=_CEILING, expected=expected
        )

    async def work(self, tasks: Sequence[Task]) -> Iterable[Finished]:
        if (task := tasks[0]).stage is not Stage.CONTEXTS:
            return await super().work(tasks)
        sought = task.read(ContextRequest)
        try:
            cited = await self._contexts(sought, "citations")
            citing = await self._contexts(sought, "references")
        except NotFound:
            cited = citing = ()
        except (Refused, BylineError) as error:
            return [Finished(task, None, self.explain(error)[1])]
        return [Finished(task, Contexts(sought.listing_id, cited, citing))]

    async def _contexts(self, sought: ContextRequest, side: str) -> tuple[str, ...]:
        """Read only one page, so that a much cited paper does not use up all the requests."""
        parameters: Parameters = {"fields": "contexts", "limit": _PAGE_SIZE}
        response = await self.fetch(f"/graph/v1/paper/{sought.paper_id}/{side}", parameters)
        return semanticscholar.read_contexts(response.body)[:MAX_CONTEXTS]
