"""DBLP: https://dblp.org/faq/1474706.html.

It documents an XML API, but asks its clients to respect robots.txt, which may forbid that API and
sets a delay of 4 seconds. It answers 429 with Retry-After, and may send a bot check with status
200. One reply holds all of a person's records, without citation counts. A disambiguation page
pools the papers of namesakes, and is nobody's list.
"""

from collections.abc import Sequence

from byline.identity.candidates import choose
from byline.records import Candidate, Member, PublicationList
from byline.sources.apis import dblp
from byline.sources.replies import Reply
from crawler.spiders.source import NameSearch, SourceSpider, clear_match, search_for
from crawler.spiders.whole_lists import in_one_reply


class DblpSpider(SourceSpider):
    name = "dblp"
    label = "DBLP"
    accepts = "application/xml"
    obeys_robots = True
    search_size = 1000
    advice_when_blocked = (
        "Or save the person's XML from dblp.org in a browser, and name the file in the roster's "
        "`publications` column."
    )

    def read(self, body: bytes) -> Reply:
        return dblp.read_works(body)

    async def search(self, terms: Sequence[str]) -> tuple[Candidate, ...]:
        found = await self.fetch(
            "/search/author/api", {"q": " ".join(terms), "h": self.search_size, "c": 0}
        )
        return dblp.read_authors(found.body)

    async def by_name(self, person: Member) -> tuple[Candidate, str | None]:
        """Also read the best hit's page: a search shows no ORCIDs or disambiguation pages."""
        found = await search_for(person, self.search, self.search_size)
        if ranked := choose(person, found.candidates).ranked:
            best = ranked[0].candidate
            namesakes = dblp.read_authors((await self.fetch(_path(best))).body)
            shown = {each.id for each in namesakes}
            others = (c for c in found.candidates if c.name != best.name and c.id not in shown)
            found = NameSearch((*namesakes, *others), found.cut)
        return clear_match(self.label, person, found)

    async def papers_of(self, profile: Candidate) -> PublicationList:
        return await in_one_reply(self, _path(profile))


def _path(profile: Candidate) -> str:
    return f"/pid/{profile.id}.xml"
