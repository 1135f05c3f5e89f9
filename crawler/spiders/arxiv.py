"""arXiv: https://info.arxiv.org/help/author_identifiers.html and .../help/api.

A person's feed, by their arXiv id or a linked ORCID, says which papers are theirs; the API gives
the records. Its search by name cannot tell namesakes apart, and is not used. There are no citation
counts. One request is allowed in 3 seconds. A page is sometimes wrongly empty, and is asked again.
When it is busy, which can last for minutes, it answers 406.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from scrapy.http import Response

from byline.records import Candidate, Listing, PublicationList
from byline.sources.apis import arxiv
from byline.sources.costs import LIMITS
from byline.sources.replies import BadReply, Reply
from crawler.spiders.service import Parameters
from crawler.spiders.source import SourceSpider
from crawler.spiders.whole_lists import in_one_reply
from models.db.dialects import chunks

_PAGE_SIZE = LIMITS["arxiv"].page_size
_TRIES = 4


class ArxivSpider(SourceSpider):
    name = "arxiv"
    label = "arXiv"
    accepts = "application/atom+xml"
    bans = frozenset({403})
    caveat = "arXiv lists only the papers that are registered to this person's account."

    def read(self, body: bytes) -> Reply:
        return arxiv.read_works(body)

    def is_busy(self, response: Response) -> bool:
        return response.status == 406

    async def papers_of(self, profile: Candidate) -> PublicationList:
        feed = await in_one_reply(self, f"/a/{profile.id}.atom")
        found = {each.native_id: each for each in feed.listings if each.native_id}
        for ids in chunks(list(found), _PAGE_SIZE):
            # A paper that the API leaves out keeps the feed's entry.
            records = {each.native_id: each for each in await self.records(ids)}
            found |= {number: records[number] for number in ids if number in records}
        return replace(feed, listings=tuple(found.values()))

    async def records(self, ids: Sequence[str]) -> tuple[Listing, ...]:
        parameters: Parameters = {"id_list": ",".join(ids), "max_results": len(ids)}
        for _ in range(_TRIES):
            response = await self.fetch("/api/query", parameters)
            with suppress(BadReply):
                if listings := self.read(response.body).listings:
                    return listings
        raise BadReply("arXiv keeps sending no records for this person's papers. Try again later.")
