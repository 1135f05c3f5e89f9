"""ORCID's public API: https://info.orcid.org/documentation/api-tutorials.

Free for non-commercial use only. One reply holds all of a person's works, without citation counts
or co-authors. Past 12 requests a second it answers 503; past the daily quota of an IP address,
429, until its server's date changes. A search gives at most 200 people.
"""

from collections.abc import Sequence

from scrapy.http import Response

from byline.records import Candidate, PublicationList
from byline.sources.apis import orcid
from byline.sources.replies import Reply
from crawler.spiders.source import SourceSpider
from crawler.spiders.whole_lists import in_one_reply
from models.queue.hosts import Block


class OrcidSpider(SourceSpider):
    name = "orcid"
    label = "ORCID"
    concurrency = 4
    search_size = 200

    def read(self, body: bytes) -> Reply:
        return orcid.read_works(body)

    def block_for(self, response: Response, now: float) -> Block | None:
        spent = response.status == 429 and b"daily" in response.body
        return self.budget_spent(now) if spent else super().block_for(response, now)

    async def search(self, terms: Sequence[str]) -> tuple[Candidate, ...]:
        # The one field that matches with and without accents.
        query = " AND ".join(f'given-and-family-names:"{term}"' for term in terms)
        found = await self.fetch("/v3.0/expanded-search/", {"q": query, "rows": self.search_size})
        return orcid.read_authors(found.body)

    async def papers_of(self, profile: Candidate) -> PublicationList:
        return await in_one_reply(self, f"/v3.0/{profile.id}/works")
