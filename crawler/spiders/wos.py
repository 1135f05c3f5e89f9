"""Web of Science's Core Collection: https://developer.clarivate.com.

A key is for one of two APIs, which BYLINE_WOS_API names. Expanded has a yearly quota of records,
and Starter a daily quota of requests. The pace is that of each one's slowest plan. A person is
found by their ResearcherID or their ORCID.
"""

from dataclasses import replace

from scrapy import Request
from scrapy.http import Response

from byline.records import Candidate, PublicationList
from byline.sources.apis import wos
from byline.sources.replies import Reply
from crawler.errors import DAY_S
from crawler.scheduling.host_throttle import Pace
from crawler.spiders.licensed import LicensedSpider, header_number
from crawler.spiders.service import ListPage, Parameters, whole_list
from models.queue.hosts import Block

EXPANDED_PAGE_SIZE = 100
EXPANDED_RECORDS_A_YEAR = 50_000
"""The quota of the smallest plan."""
STARTER_PAGE_SIZE = 50
STARTER_REQUESTS_A_DAY = 5_000
"""The quota of a subscribing institution. The free plan has 50, and gives no citation counts."""

_STARTER_GAP_S = 1.1
_BY_ORCID = "Web of Science lists only the papers that it links to this ORCID."
_CHECK_THE_KEY = (
    "Check BYLINE_WOS_KEY, and that BYLINE_WOS_API names the API that the key is for: "
    "expanded or starter."
)


class WosSpider(LicensedSpider):
    name = "wos"
    label = "Web of Science"
    gap = 0.55
    key_header = ("X-ApiKey", "{}")
    key_portal = "https://developer.clarivate.com"

    @property
    def uses_starter(self) -> bool:
        return self.feeder.settings.wos_api == "starter"

    def read(self, body: bytes) -> Reply:
        return wos.read_works(body)

    def pace(self, request: Request) -> Pace:
        pace = super().pace(request)
        return replace(pace, gap=_STARTER_GAP_S) if self.uses_starter else pace

    def block_for(self, response: Response, now: float) -> Block | None:
        if response.status in self.key_refusals and not self.is_bot_check(response):
            return self.key_refused(now, "it refused the key", _CHECK_THE_KEY)
        if response.status == 429:
            if header_number(response, "X-RateLimit-Remaining-Day") == 0:
                return self.budget_spent(now)
            records = header_number(response, "X-REC-AmtPerYear-Remaining")
            too_fast = header_number(response, "X-REQ-ReqPerSec-Remaining") == 0
            if records is not None and records < (1 if too_fast else EXPANDED_PAGE_SIZE):
                # The reply does not say when the subscription's year ends.
                advice = "Ask Clarivate for more records. Byline tries again each day."
                return self.quota_spent(now + DAY_S, "the yearly quota is spent", advice)
        return super().block_for(response, now)

    async def papers_of(self, profile: Candidate) -> PublicationList:
        found = await self.papers_matching(f'AI=("{profile.id}")')
        if profile.id == profile.orcid:
            return replace(found, notes=(*found.notes, _BY_ORCID))
        return replace(found, owner_ids=(f"researcherid:{profile.id}",))

    async def papers_matching(self, query: str) -> PublicationList:
        def expanded(page: ListPage) -> Parameters:
            # A start after the last record is an error. Repeated records can lead there.
            first = min(page.offset + 1, int(page.cursor or 1))
            paging: Parameters = {"count": page.size, "firstRecord": first}
            return {"databaseId": wos.CORE_COLLECTION, "usrQuery": query, **paging}

        def starter(page: ListPage) -> Parameters:
            paging: Parameters = {"limit": page.size, "page": page.offset // page.size + 1}
            return {"db": wos.CORE_COLLECTION, "q": query, **paging}

        if self.uses_starter:
            path = "/apis/wos-starter/v1/documents"
            return await whole_list(self, path, starter, STARTER_PAGE_SIZE)
        return await whole_list(self, "/api/wos", expanded, EXPANDED_PAGE_SIZE)
