"""Scopus: https://dev.elsevier.com.

A key is entitled to author lists only from a subscriber's network, or with an institution token.
Search, Author Search and Abstract Retrieval each have a weekly quota of their own. A search names
at most 100 authors of a paper; Abstract Retrieval names them all.
"""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from scrapy import Request
from scrapy.http import Response

from byline.records import Candidate, Listing, PublicationList
from byline.sources.apis import scopus
from byline.sources.costs import DAY_S, LIMITS
from byline.sources.replies import BadReply, NotFound, Reply
from crawler.scheduling.host_throttle import Pace
from crawler.spiders.licensed import LicensedSpider, header_number
from crawler.spiders.service import Parameters, without_secret
from crawler.spiders.whole_lists import ListPage, whole_list
from models.papers.queries import Query
from models.queue.hosts import Block

_PAGE_SIZE = LIMITS["scopus"].page_size
_PAPERS = "/content/search/scopus"
_AUTHORS = "/content/search/author"
_CEILING = 5_000
"""A search that is paged by offset ends here."""
_AUTHOR_SEARCH_GAP_S = 0.6
_WEEK_S = 7 * DAY_S


class ScopusSpider(LicensedSpider):
    name = "scopus"
    label = "Scopus"
    concurrency = 3
    key_header = ("X-ELS-APIKey", "{}")
    key_portal = "https://dev.elsevier.com"

    def read(self, body: bytes) -> Reply:
        return scopus.read_works(body)

    def pace(self, request: Request) -> Pace:
        pace = super().pace(request)
        return replace(pace, gap=_AUTHOR_SEARCH_GAP_S) if _AUTHORS in request.url else pace

    async def download(
        self,
        url: str,
        *,
        headers: Mapping[str, str] | None = None,
        meta: dict[str, Any] | None = None,
    ) -> Response:
        """Add the institution token, and remove it from an error that repeats it."""
        if not (token := self.feeder.settings.scopus_token):
            return await super().download(url, headers=headers, meta=meta)
        headers = {**(headers or {}), "X-ELS-Insttoken": token}
        return without_secret(await super().download(url, headers=headers, meta=meta), token)

    def block_for(self, response: Response, now: float) -> Block | None:
        said = (response.headers.get("X-ELS-Status") or b"") + response.body[:1000]
        if response.status == 429:
            spent = header_number(response, "X-RateLimit-Remaining") == 0
            if spent or b"QUOTA_EXCEEDED" in said:
                return self.quota_spent(_reset(response, now), "the weekly quota is spent")
        elif response.status in self.key_refusals and not self.is_bot_check(response):
            return self.key_refused(now, *_reason_for_refusal(said.lower()))
        return super().block_for(response, now)

    async def by_orcid(self, orcid: str) -> Candidate:
        """Scopus can split a person into several profiles. The id that is returned joins them."""
        response = await self.fetch(_AUTHORS, {"query": f"ORCID({orcid})"})
        profiles = [each for each in scopus.read_authors(response.body) if each.orcid == orcid]
        if not profiles:
            raise NotFound(f"Scopus links no author to the ORCID {orcid}. Give their Scopus id.")
        return self.joined_profile(profiles, orcid)

    async def papers_of(self, profile: Candidate) -> PublicationList:
        ids = profile.id.split("|")
        found = await self.papers_matching(" OR ".join(f"AU-ID({each})" for each in ids))
        return replace(found, owner_ids=tuple(f"scopus:{each}" for each in ids))

    async def papers_matching(self, query: str) -> PublicationList:
        def parameters(page: ListPage) -> Parameters:
            return {"query": query, "view": "COMPLETE", "count": page.size, "start": page.offset}

        return await whole_list(self, _PAPERS, parameters, _PAGE_SIZE, ceiling=_CEILING)

    async def institution_page(self, identifier: str, cursor: str | None, total: int) -> Reply:
        wanted = {"query": f"AF-ID({identifier})", "view": "COMPLETE"}
        response = await self.fetch(
            _PAPERS, {**wanted, "count": _PAGE_SIZE, "cursor": cursor or "*"}
        )
        page = self.read(response.body)
        return replace(page, listings=tuple([await self._uncut(each) for each in page.listings]))

    async def _uncut(self, listing: Listing) -> Listing:
        """Add the authors whom a search leaves out, since they may be members of staff."""
        if listing.authors.cut and listing.native_id:
            with suppress(NotFound, BadReply):
                if (authors := (await self._record(listing.native_id)).authors).people:
                    return replace(listing, authors=authors)
        return listing

    async def look_up(self, query: Query) -> PublicationList:
        return PublicationList(self.name, (await self._record(query.value),))

    async def _record(self, eid: str) -> Listing:
        response = await self.fetch(f"/content/abstract/eid/{eid}", {"view": "FULL"})
        # Thousands of authors take a while to read, and leases must be renewed meanwhile.
        return await asyncio.to_thread(scopus.read_work, response.body)


def _reset(response: Response, now: float) -> float:
    """Return when the quota is renewed. Where the reply does not say, try again in a day."""
    stated = float(header_number(response, "X-RateLimit-Reset") or 0)
    # It has been seen both in seconds and in milliseconds.
    return next((at for at in (stated, stated / 1000) if 0 < at - now <= _WEEK_S), now + DAY_S)


def _reason_for_refusal(said: bytes) -> tuple[str, str]:
    """Return the cause and the advice. Scopus tells its refusals apart only by their text."""
    if b"token" in said:
        advice = "Check BYLINE_SCOPUS_TOKEN: Elsevier issues a token for one key only."
        return "it refused the institution token", advice
    if b"invalid api" in said or b"apikey_invalid" in said:
        return "it refused the key", "Check BYLINE_SCOPUS_KEY."
    advice = (
        "Run Byline on the network of a subscribing institution, or ask Elsevier for an "
        "institution token and set BYLINE_SCOPUS_TOKEN."
    )
    return "the key is not entitled to a subscriber's data", advice
