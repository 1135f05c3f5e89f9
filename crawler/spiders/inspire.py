"""INSPIRE-HEP: https://github.com/inspirehep/rest-api-doc.

15 requests are allowed in 5 seconds. Rejected ones count too, so a 429 calls for 5 seconds of
silence. A query serves 10,000 records at most. A person has a number and, mostly, a name such as
A.Bruni.1. Collecting e-mail addresses is forbidden, and no search asks for them.
"""

import re
from collections.abc import Sequence

from byline.records import Candidate, PublicationList
from byline.sources.apis import inspire
from byline.sources.costs import LIMITS
from byline.sources.replies import NotFound, Reply
from crawler.spiders.service import Parameters
from crawler.spiders.source import SourceSpider
from crawler.spiders.whole_lists import ListPage, whole_list

_FIELDS = (
    "control_number,titles,authors.full_name,authors.recid,authors.ids,authors.inspire_roles,"
    "authors.affiliations.value,collaborations,corporate_author,dois,arxiv_eprints,abstracts,"
    "publication_info,earliest_date,document_type,citation_count,references.record,withdrawn"
)
_PROFILE_FIELDS = "control_number,name,ids,positions,arxiv_categories"
# A page of a large collaboration's papers holds some 300,000 names.
_PAGE_SIZE = LIMITS["inspire"].page_size
_CEILING = 10_000
_AUTHOR_NAME = re.compile(r"(?:[\w'-]+\.)+\d+")


class InspireSpider(SourceSpider):
    name = "inspire"
    label = "INSPIRE"
    pause_when_refused = 5.5

    def read(self, body: bytes) -> Reply:
        return inspire.read_works(body)

    async def by_id(self, identifier: str) -> Candidate:
        if identifier.isdecimal():
            return await self._profile("authors", identifier)
        return await super().by_id(identifier)

    async def by_orcid(self, orcid: str) -> Candidate:
        return await self._profile("orcid", orcid)

    async def _profile(self, kind: str, identifier: str) -> Candidate:
        for profile in inspire.read_authors((await self.fetch(f"/api/{kind}/{identifier}")).body):
            return profile
        raise NotFound(f"INSPIRE has no author {identifier}. Check the identifier.")

    async def search(self, terms: Sequence[str]) -> tuple[Candidate, ...]:
        parameters: Parameters = {"q": " ".join(terms), "size": self.search_size}
        found = await self.fetch("/api/authors", {**parameters, "fields": _PROFILE_FIELDS})
        return inspire.read_authors(found.body)

    async def papers_of(self, profile: Candidate) -> PublicationList:
        return await self.papers_matching(_papers_query(profile.id))

    async def papers_matching(self, query: str) -> PublicationList:
        def parameters(page: ListPage) -> Parameters:
            paging: Parameters = {"size": page.size, "page": page.offset // page.size + 1}
            return {"q": query, "sort": "mostrecent", "fields": _FIELDS, **paging}

        return await whole_list(self, "/api/literature", parameters, _PAGE_SIZE, ceiling=_CEILING)


def _papers_query(identifier: str) -> str:
    if identifier.isdecimal():
        return f"authors.recid:{identifier}"
    # Anything else after "a" is read as a surname, or as more of the query.
    if not _AUTHOR_NAME.fullmatch(identifier):
        raise NotFound(f"{identifier[:80]!r} is no INSPIRE author id. Give the profile's number.")
    return f"a {identifier}"
