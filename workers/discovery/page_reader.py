"""Read what the crawler brought for one lead: what it shows, and where it leads."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from byline.documents.homepages import (
    HomepageModel,
    LinkTarget,
    PageVisit,
    ScoredLink,
    canonical,
    visit,
)
from byline.documents.own_papers import MOST_LIST_PAGES, SOURCE
from byline.documents.pdf import read_document
from byline.documents.profiles import read_profile
from byline.documents.publication_lists import read_publication_list
from byline.records import Author, AuthorList
from models.db.serialization import digest
from models.discovery.citations import Cited
from models.discovery.crawls import CrawlOptions, site_of, within
from models.discovery.findings import Finding, Homepage, Pdf
from models.discovery.frontier import FrontierUrl, UrlPurpose
from models.rosters.runs import Run
from workers.discovery.co_training import features_of
from workers.discovery.scheduler import url_id

MOST_LINKS = 5000
"""Of one page's links, the best so many are kept."""

_AWAY_FROM_HOME = 0.25
_PROMISING = 0.45


@dataclass(frozen=True, slots=True)
class PageFindings:
    finding: Finding | None = None
    onward: Sequence[FrontierUrl] = ()
    references: Sequence[Cited] = ()
    features: bytes | None = field(default=None, repr=False)
    outside: Sequence[FrontierUrl] = ()


@dataclass(frozen=True, slots=True)
class PageReader:
    run: Run
    brief: CrawlOptions
    model: HomepageModel

    def read(
        self, lead: FrontierUrl, final_url: str, body: bytes, charset: str | None
    ) -> PageFindings:
        """Raises `BylineError` for a page that is too large to read."""
        url = canonical(final_url) or lead.url
        if lead.aim is UrlPurpose.PDF:
            return _read_pdf(lead, url, body)
        seen = visit(url, body, self.model, charset=charset)
        links = [link for link in seen.links if within(link.url, self.brief.sites)][:MOST_LINKS]
        features = features_of(seen.views)
        if lead.aim is UrlPurpose.SEARCH and not seen.is_homepage:
            onward = self._search_leads(lead, url, links)
            return PageFindings(None, onward, (), features, self._out_of_reach(lead, seen))
        homepage = (
            self._homepage(url, body, charset, seen) if lead.aim is UrlPurpose.SEARCH else None
        )
        name = homepage and homepage.profile.name
        owner = name.value if name else lead.owner
        lists = [link for link in links if name and link.leads is LinkTarget.PUBLICATIONS]
        pdfs = [link for link in links if owner and link.leads is LinkTarget.PDF]
        pages = self._search_leads(lead, url, links)
        own_lists = self._own_leads(lead, UrlPurpose.PUBLICATIONS, lists[:MOST_LIST_PAGES], owner)
        own_pdfs = self._own_leads(lead, UrlPurpose.PDF, pdfs, owner)
        finding = Finding(
            url,
            homepage,
            listings=read_publication_list(body, url, owner=owner, charset=charset).listings,
            list_links=tuple(each.id for each in own_lists),
            pdf_links=tuple(each.id for each in own_pdfs),
            page_links=tuple(each.id for each in pages),
            digest=digest(body),
        )
        return PageFindings(finding, [*pages, *own_lists, *own_pdfs], features=features)

    def _homepage(self, url: str, body: bytes, charset: str | None, seen: PageVisit) -> Homepage:
        profile = read_profile(body, url, contact=self.brief.contact, charset=charset)
        return Homepage(url, seen.probability, seen.evidence, profile)

    def _search_leads(
        self, parent: FrontierUrl, url: str, links: Sequence[ScoredLink]
    ) -> list[FrontierUrl]:
        home = [site_of(self.brief.url, with_folder=True)]
        away = "/" in home[0] and not within(url, home)
        found = []
        for position, link in enumerate(links):
            if link.leads is not LinkTarget.PDF:
                # Where a department is one folder of a university's site, the rest can wait.
                nearness = _AWAY_FROM_HOME if away and not within(link.url, home) else 1.0
                lead = self._lead(parent, UrlPurpose.SEARCH, link, position)
                found.append(replace(lead, priority=link.priority * nearness))
        return found

    def _out_of_reach(self, parent: FrontierUrl, seen: PageVisit) -> list[FrontierUrl]:
        """A list of staff can keep all its profiles on a site that the user did not think of."""
        return [
            replace(self._lead(parent, UrlPurpose.SEARCH, link, 0), note=site_of(link.url))
            for link in seen.links[:MOST_LINKS]
            if link.priority >= _PROMISING and not within(link.url, self.brief.sites)
        ]

    def _own_leads(
        self, parent: FrontierUrl, aim: UrlPurpose, links: Sequence[ScoredLink], owner: str | None
    ) -> list[FrontierUrl]:
        """Everyone's first link comes before anyone's second."""
        return [
            replace(self._lead(parent, aim, link, at), priority=1 / (1 + at), owner=owner)
            for at, link in enumerate(links)
        ]

    def _lead(
        self, parent: FrontierUrl, aim: UrlPurpose, link: ScoredLink, position: int
    ) -> FrontierUrl:
        place = (parent.turn or 0) * MOST_LINKS + position
        return FrontierUrl(url_id(self.run, aim, link.url), aim, link.url, 0.0, place, parent.id)


def _read_pdf(lead: FrontierUrl, url: str, body: bytes) -> PageFindings:
    document = read_document(body)
    if not document.is_article:
        return PageFindings(Finding(url, pdf=Pdf(lead.id, url, problem=document.problem)))
    references = [
        Cited(each.reference.text, each.reference.as_listing(SOURCE), each.label, each.contexts)
        for each in document.references
    ]
    # Whether the header names everyone is for the extract stage to promise, under its own checks.
    authors = AuthorList(tuple(map(Author, document.authors)), document.byline.groups)
    pdf = Pdf(lead.id, url, True, document.title, authors, document.abstract, len(references))
    pdf = replace(pdf, problem=document.references_problem)
    return PageFindings(Finding(url, pdf=pdf), references=references)
