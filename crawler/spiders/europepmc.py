"""Europe PMC, which holds PubMed: https://europepmc.org/RestfulWebService.

It has no profiles, only papers linked to an ORCID. Only the "core" form has authors' full names.
The last page repeats the cursor that asked for it. Now and then a reply has status 200 and only
the service's version, and is asked for again.
"""

import re

from scrapy.http import Response

from byline.records import Candidate, PublicationList
from byline.sources.apis import europepmc
from byline.sources.costs import LIMITS
from byline.sources.replies import Reply
from crawler.spiders.service import Parameters
from crawler.spiders.source import SourceSpider
from crawler.spiders.whole_lists import ListPage, whole_list

_PAGE_SIZE = LIMITS["europepmc"].page_size
_EMPTY = re.compile(rb'\s*(?:\{\s*(?:"version"\s*:[^,{}]*)?\}\s*)?')


class EuropePmcSpider(SourceSpider):
    name = "europepmc"
    label = "Europe PMC"
    caveat = "Europe PMC lists only the papers that are linked to this ORCID."

    def read(self, body: bytes) -> Reply:
        return europepmc.read_works(body)

    def is_busy(self, response: Response) -> bool:
        return response.status == 200 and _EMPTY.fullmatch(response.body) is not None

    async def papers_of(self, profile: Candidate) -> PublicationList:
        return await self.papers_matching(f'AUTHORID:"{profile.id}"')

    async def papers_matching(self, query: str) -> PublicationList:
        def parameters(page: ListPage) -> Parameters:
            paging: Parameters = {"pageSize": page.size, "cursorMark": page.cursor or "*"}
            return {"query": query, "format": "json", "resultType": "core", **paging}

        return await whole_list(self, "/europepmc/webservices/rest/search", parameters, _PAGE_SIZE)
