"""Europe PMC, which holds PubMed: https://europepmc.org/RestfulWebService.

It has no profiles, only papers linked to an ORCID. Only the "core" form has authors' full names.
The last page repeats the cursor that asked for it.
"""

from byline.records import Candidate, PublicationList
from byline.sources.apis import europepmc
from byline.sources.replies import Reply
from crawler.spiders.service import ListPage, Parameters, whole_list
from crawler.spiders.source import SourceSpider

_PAGE_SIZE = 100


class EuropePmcSpider(SourceSpider):
    name = "europepmc"
    label = "Europe PMC"
    gap = 0.25
    caveat = "Europe PMC lists only the papers that are linked to this ORCID."

    def read(self, body: bytes) -> Reply:
        return europepmc.read_works(body)

    async def papers_of(self, profile: Candidate) -> PublicationList:
        def parameters(page: ListPage) -> Parameters:
            paging: Parameters = {"pageSize": page.size, "cursorMark": page.cursor or "*"}
            query = f'AUTHORID:"{profile.id}"'
            return {"query": query, "format": "json", "resultType": "core", **paging}

        return await whole_list(self, "/europepmc/webservices/rest/search", parameters, _PAGE_SIZE)
