"""Crossref: https://api.crossref.org.

It has no people, only works deposited with an ORCID. Lists are allowed once a second, or three
times a second with a contact address. The cursor can be the same on successive pages, and comes
with the last one too. A `select` that it does not know fails the whole request.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from scrapy import Request

from byline.identity.works.match_record import match_record
from byline.identity.works.pairs import linked
from byline.records import Candidate, Listing, PublicationList
from byline.sources.apis import crossref
from byline.sources.costs import CROSSREF_GAP_WITH_CONTACT_S, LIMITS
from byline.sources.replies import Reply
from crawler.scheduling.host_throttle import Pace
from crawler.spiders.service import Parameters
from crawler.spiders.source import SourceSpider
from crawler.spiders.whole_lists import ListPage, whole_list
from models.papers.queries import Query

_FIELDS = (
    "DOI,type,title,subtitle,author,editor,container-title,issued,published,approved,"
    "is-referenced-by-count,volume,page,article-number,ISSN,abstract,resource,reference,relation,"
    "update-to,updated-by"
)
_PAGE_SIZE = LIMITS["crossref"].page_size
_SEARCH_RESULTS = 5
_LONGEST_TITLE = 300


class CrossrefSpider(SourceSpider):
    name = "crossref"
    label = "Crossref"
    caveat = "Crossref lists only the works that were deposited with this ORCID."
    advice_when_busy = "Crossref allows more requests to those who set BYLINE_CONTACT."

    def read(self, body: bytes) -> Reply:
        return crossref.read_works(body)

    def pace(self, request: Request) -> Pace:
        # The contact address travels in the User-Agent, which is all that Crossref asks.
        pace = super().pace(request)
        return (
            replace(pace, gap=CROSSREF_GAP_WITH_CONTACT_S, concurrency=3)
            if self.feeder.settings.contact
            else pace
        )

    async def papers_of(self, profile: Candidate) -> PublicationList:
        def parameters(page: ListPage) -> Parameters:
            paging: Parameters = {"rows": page.size, "cursor": page.cursor or "*"}
            return {"filter": f"orcid:{profile.id}", "select": _FIELDS, **paging}

        return await whole_list(self, "/works", parameters, _PAGE_SIZE)

    async def look_up(self, query: Query) -> PublicationList:
        """Search by title. A search always finds something, so each result is checked."""
        paper = query.paper or Listing(self.name, query.value)
        first_authors = (author.name.family for author in paper.authors.people[:2])
        words = " ".join([paper.title[:_LONGEST_TITLE], *first_authors, str(paper.year or "")])
        results = await self._works({"query.bibliographic": words.strip(), "rows": _SEARCH_RESULTS})
        wanted = match_record(paper)
        return PublicationList(
            self.name, tuple(r for r in results if linked(wanted, match_record(r)))
        )

    async def look_up_batch(self, queries: Sequence[Query]) -> Mapping[str, PublicationList]:
        condition = ",".join(f"doi:{query.value}" for query in queries)
        results = await self._works({"filter": condition, "rows": len(queries)})
        return {each.doi: PublicationList(self.name, (each,)) for each in results if each.doi}

    async def _works(self, parameters: Parameters) -> tuple[Listing, ...]:
        return self.read(
            (await self.fetch("/works", {**parameters, "select": _FIELDS})).body
        ).listings
