"""Web of Science's Core Collection: https://developer.clarivate.com.

A key is for one of two APIs, which BYLINE_WOS_API names. Expanded has a yearly quota of records,
and Starter a daily quota of requests. The pace is that of each one's slowest plan. A person is
found by their ResearcherID or their ORCID, and an institution by its name in the Affiliation index.
"""

import asyncio
import re
from contextlib import suppress
from dataclasses import replace
from functools import partial

from scrapy import Request
from scrapy.http import Response

from byline.records import Candidate, PublicationList
from byline.sources.apis import wos
from byline.sources.costs import DAY_S, LIMITS, WOS_STARTER
from byline.sources.replies import Reply
from crawler.scheduling.host_throttle import Pace
from crawler.spiders.licensed import LicensedSpider, header_number
from crawler.spiders.service import Parameters, Rejected
from crawler.spiders.whole_lists import ListPage, whole_list
from models.queue.hosts import Block
from models.rosters.runs import moment

_PAGE_SIZE = LIMITS["wos"].page_size
_SMALL_PAGE = 10
_CEILING = 50_000
"""How far to page through one search. This is well within Expanded's limit of 100,000."""
_FIRST_YEAR = 1900
_QUERY_MARKS = re.compile(r'["“”*?$\\]')
"""Quotation marks and wildcards, which have a meaning even inside a quoted name."""
_BY_ORCID = "Web of Science lists only the papers that it links to this ORCID."
_CHECK_THE_KEY = (
    "Check BYLINE_WOS_KEY, and that BYLINE_WOS_API names the API that the key is for: "
    "expanded or starter."
)


class WosSpider(LicensedSpider):
    name = "wos"
    label = "Web of Science"
    key_header = ("X-ApiKey", "{}")
    key_portal = "https://developer.clarivate.com"

    @property
    def uses_starter(self) -> bool:
        return self.feeder.settings.wos_api == "starter"

    def read(self, body: bytes) -> Reply:
        return wos.read_works(body)

    def pace(self, request: Request) -> Pace:
        pace = super().pace(request)
        return replace(pace, gap=WOS_STARTER.gap) if self.uses_starter else pace

    def block_for(self, response: Response, now: float) -> Block | None:
        if response.status in self.key_refusals and not self.is_bot_check(response):
            return self.key_refused(now, "it refused the key", _CHECK_THE_KEY)
        if response.status == 429:
            if header_number(response, "X-RateLimit-Remaining-Day") == 0:
                return self.budget_spent(now)
            records = header_number(response, "X-REC-AmtPerYear-Remaining")
            too_fast = header_number(response, "X-REQ-ReqPerSec-Remaining") == 0
            if records is not None and records < (1 if too_fast else _PAGE_SIZE):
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
        return await whole_list(self, self._path, partial(self._parameters, query), self._page_size)

    async def institution_name(self, identifier: str) -> str:
        return identifier

    async def institution_page(self, identifier: str, cursor: str | None, total: int) -> Reply:
        """Read a large institution year by year, because one search serves only so many records.

        The cursor is a year, if any, and an offset: "2020:300".
        """
        year, _, start = (cursor or ":0").partition(":")
        query = f'OG=("{_QUERY_MARKS.sub(" ", identifier)}")' + (f" AND PY={year}" if year else "")
        page, end = await self._page_at(query, int(start))
        found, following = page.total or 0, None
        if not year and found > _CEILING:
            following = f"{moment(self.feeder.database.now()).year + 1}:0"
        elif end < min(found, _CEILING):
            following = f"{year}:{end}"
        elif year and int(year) > _FIRST_YEAR:
            following = f"{int(year) - 1}:0"
        return replace(page, next=following)

    async def _page_at(self, query: str, offset: int) -> tuple[Reply, int]:
        """Return a page and the offset of its end. It is a small one if a full one is too heavy."""

        async def read(size: int) -> tuple[Reply, int]:
            parameters = self._parameters(query, ListPage(size, offset))
            response = await self.fetch(self._path, parameters, may_shrink=size > _SMALL_PAGE)
            return await asyncio.to_thread(self.read, response.body), offset + size

        if offset % self._page_size == 0:
            with suppress(Rejected):
                return await read(self._page_size)
        return await read(_SMALL_PAGE)

    @property
    def _path(self) -> str:
        return "/apis/wos-starter/v1/documents" if self.uses_starter else "/api/wos"

    @property
    def _page_size(self) -> int:
        return WOS_STARTER.page_size if self.uses_starter else _PAGE_SIZE

    def _parameters(self, query: str, page: ListPage) -> Parameters:
        # In the order of loading, a record that is added meanwhile does not shift the pages.
        order = {"sortField": "LD+A"}
        if self.uses_starter:
            paging: Parameters = {"limit": page.size, "page": page.offset // page.size + 1}
            return {"db": wos.CORE_COLLECTION, "q": query, **order, **paging}
        # A start after the last record is an error. Repeated records can lead there.
        first = min(page.offset + 1, int(page.cursor or page.offset + 1))
        paging = {"count": page.size, "firstRecord": first}
        return {"databaseId": wos.CORE_COLLECTION, "usrQuery": query, **order, **paging}
