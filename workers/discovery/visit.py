"""Visit: read the pages and PDFs that a focused crawl fetched, and choose its next ones."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from sqlalchemy import Connection

from byline.documents.homepages import (
    HomepageModel,
    LinkTarget,
    PageVisit,
    ScoredLink,
    canonical,
    shipped_model,
    visit,
)
from byline.documents.homepages.classify import Views
from byline.documents.own_papers import MOST_LIST_PAGES, SOURCE
from byline.documents.pdf import read_document
from byline.documents.profiles import read_profile
from byline.documents.publication_lists import read_publication_list
from byline.errors import BylineError
from byline.records import Author, AuthorList
from models.db.serialization import decompress, digest, pack
from models.discovery import crawls, findings, frontier
from models.discovery.crawls import CrawlOptions, site_of, within
from models.discovery.findings import Finding, Homepage, ParsedReference, Pdf
from models.discovery.frontier import FetchResult, FrontierUrl, UrlPurpose, UrlState
from models.rosters.runs import Run
from workers.batch import TaskBatch
from workers.discovery.scheduler import queue_next_fetches, url_id
from workers.runtime.supervisor import PAGE_TIME_LIMIT_S, PDF_TIME_LIMIT_S, within_time_limit


def features_of(views: Views) -> bytes:
    """The two views of a page, as hashed features. None of its text is among them."""
    return pack(replace(views, owner=None))


def homepage_model(connection: Connection, run: Run) -> HomepageModel:
    own = crawls.model_of(connection, run.id)
    return HomepageModel.from_bytes(own) if own else shipped_model()


MOST_LINKS = 5000
"""Of one page's links, the best so many are kept."""

_OTHER_FOLDER_WEIGHT = 0.25
_PROMISING_PRIORITY = 0.45


@dataclass(frozen=True, slots=True)
class PageFindings:
    finding: Finding | None = None
    onward: Sequence[FrontierUrl] = ()
    references: Sequence[ParsedReference] = ()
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
                nearness = _OTHER_FOLDER_WEIGHT if away and not within(link.url, home) else 1.0
                lead = self._lead(parent, UrlPurpose.SEARCH, link, position)
                found.append(replace(lead, priority=link.priority * nearness))
        return found

    def _out_of_reach(self, parent: FrontierUrl, seen: PageVisit) -> list[FrontierUrl]:
        """A list of staff can keep all its profiles on a site that the user did not think of."""
        return [
            replace(self._lead(parent, UrlPurpose.SEARCH, link, 0), note=site_of(link.url))
            for link in seen.links[:MOST_LINKS]
            if link.priority >= _PROMISING_PRIORITY and not within(link.url, self.brief.sites)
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
        ParsedReference(
            each.reference.text, each.reference.as_listing(SOURCE), each.label, each.contexts
        )
        for each in document.references
    ]
    # Whether the header names everyone is for the extract stage to promise, under its own checks.
    authors = AuthorList(tuple(map(Author, document.authors)), document.byline.groups)
    pdf = Pdf(lead.id, url, True, document.title, authors, document.abstract, len(references))
    pdf = replace(pdf, problem=document.references_problem)
    return PageFindings(Finding(url, pdf=pdf), references=references)


_MISSING_RESULT = FetchResult("", failure="the reply could not be read", lasting=False)


def read_pages(batch: TaskBatch) -> None:
    database, run = batch.context.database, batch.run
    with database.reading() as connection:
        visitor = PageReader(
            run, crawls.load(connection, run.id).brief, homepage_model(connection, run)
        )
        ours = frontier.by_id(connection, (task.read(int) for task in batch.tasks))
        arrivals = {
            number: frontier.fetch_result_of(connection, number) or _MISSING_RESULT
            for number in ours
        }
    harvests = {number: _read(visitor, lead, arrivals[number]) for number, lead in ours.items()}
    with batch.finishing() as connection:
        for number, harvest in harvests.items():
            if isinstance(harvest, PageFindings):
                _store(connection, run, ours[number], arrivals[number], harvest)
            else:
                fate = UrlState.DEAD if harvest.lasting else UrlState.FAILED
                frontier.set_state(connection, number, fate, note=harvest.failure)
        queue_next_fetches(connection, run)


def _read(
    visitor: PageReader, lead: FrontierUrl, arrival: FetchResult
) -> PageFindings | FetchResult:
    """The arrival itself, with its failure, where it gives nothing."""
    if arrival.body is None:
        return arrival
    try:
        with within_time_limit(
            PDF_TIME_LIMIT_S if lead.aim is UrlPurpose.PDF else PAGE_TIME_LIMIT_S
        ):
            return visitor.read(lead, arrival.final_url, decompress(arrival.body), arrival.charset)
    except BylineError as error:
        return replace(arrival, failure=str(error).rstrip("."))


def _store(
    connection: Connection, run: Run, lead: FrontierUrl, arrival: FetchResult, harvest: PageFindings
) -> None:
    finding = harvest.finding
    packed = finding and pack(finding)
    frontier.set_state(
        connection, lead.id, UrlState.READ, finding=packed, features=harvest.features
    )
    if finding and finding.homepage:
        frontier.mark_fruitful(connection, [lead.id, lead.parent_id or lead.id])
    findings.store_citations(connection, run.id, lead.id, harvest.references)
    frontier.add(connection, run.id, harvest.onward)
    frontier.add(connection, run.id, harvest.outside, UrlState.OUTSIDE)
    elsewhere = [each.url for each in harvest.onward if each.aim is not UrlPurpose.SEARCH]
    covered = [canonical(arrival.final_url) or lead.url, *elsewhere]
    unwanted = (
        FrontierUrl(url_id(run, UrlPurpose.SEARCH, url), UrlPurpose.SEARCH, url) for url in covered
    )
    frontier.add(connection, run.id, unwanted, UrlState.COVERED)
