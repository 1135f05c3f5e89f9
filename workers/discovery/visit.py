"""The visit stage: read the pages and PDFs that a crawl fetched, and add their links to it."""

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
from byline.documents.own_papers import MOST_LIST_PAGES
from byline.documents.pdf import read_document
from byline.documents.profiles import read_profile
from byline.documents.profiles.site import read_site_name
from byline.documents.publication_lists import read_publication_list
from byline.errors import BylineError
from byline.records import HOMEPAGE_SOURCE, Author, AuthorList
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
    """Pack the two views of a page as hashed features, which hold none of its text."""
    return pack(replace(views, owner=None))


def homepage_model(connection: Connection, run: Run) -> HomepageModel:
    own = crawls.model_of(connection, run.id)
    return HomepageModel.from_bytes(own) if own else shipped_model()


MAX_LINKS = 5000
"""The most links to keep from one page. The best ones are kept."""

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
    options: CrawlOptions
    model: HomepageModel

    def read(
        self, entry: FrontierUrl, final_url: str, body: bytes, charset: str | None
    ) -> PageFindings:
        """Raises `BylineError` for a page that is too large to read."""
        url = canonical(final_url) or entry.url
        if entry.aim is UrlPurpose.PDF:
            return _read_pdf(entry, url, body)
        seen = visit(url, body, self.model, charset=charset)
        links = [link for link in seen.links if within(link.url, self.options.sites)][:MAX_LINKS]
        features = features_of(seen.views)
        if entry.aim is UrlPurpose.SEARCH and not seen.is_homepage:
            onward = self._search_urls(entry, url, links)
            is_start = entry.parent_id is None
            start = Finding(url, site=read_site_name(body, url, charset)) if is_start else None
            return PageFindings(start, onward, (), features, self._outside_urls(entry, seen))
        homepage = (
            self._homepage(url, body, charset, seen) if entry.aim is UrlPurpose.SEARCH else None
        )
        name = homepage and homepage.profile.name
        owner = name.value if name else entry.owner
        lists = [link for link in links if name and link.leads is LinkTarget.PUBLICATIONS]
        pdfs = [link for link in links if owner and link.leads is LinkTarget.PDF]
        pages = self._search_urls(entry, url, links)
        own_lists = self._owned_urls(entry, UrlPurpose.PUBLICATIONS, lists[:MOST_LIST_PAGES], owner)
        own_pdfs = self._owned_urls(entry, UrlPurpose.PDF, pdfs, owner)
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
        profile = read_profile(body, url, contact=self.options.contact, charset=charset)
        return Homepage(url, seen.probability, seen.evidence, profile)

    def _search_urls(
        self, parent: FrontierUrl, url: str, links: Sequence[ScoredLink]
    ) -> list[FrontierUrl]:
        home = [site_of(self.options.url, with_folder=True)]
        away = "/" in home[0] and not within(url, home)
        found = []
        for position, link in enumerate(links):
            if link.leads is not LinkTarget.PDF:
                # If the department is one folder of a larger site, other folders come later.
                nearness = _OTHER_FOLDER_WEIGHT if away and not within(link.url, home) else 1.0
                entry = self._frontier_url(parent, UrlPurpose.SEARCH, link, position)
                found.append(replace(entry, priority=link.priority * nearness))
        return found

    def _outside_urls(self, parent: FrontierUrl, seen: PageVisit) -> list[FrontierUrl]:
        """Return the likely links to sites that are not allowed, so that the user can be told."""
        return [
            replace(self._frontier_url(parent, UrlPurpose.SEARCH, link, 0), note=site_of(link.url))
            for link in seen.links[:MAX_LINKS]
            if link.priority >= _PROMISING_PRIORITY and not within(link.url, self.options.sites)
        ]

    def _owned_urls(
        self, parent: FrontierUrl, aim: UrlPurpose, links: Sequence[ScoredLink], owner: str | None
    ) -> list[FrontierUrl]:
        """Return a person's lists or PDFs. Everyone's first link comes before anyone's second."""
        return [
            replace(self._frontier_url(parent, aim, link, at), priority=1 / (1 + at), owner=owner)
            for at, link in enumerate(links)
        ]

    def _frontier_url(
        self, parent: FrontierUrl, aim: UrlPurpose, link: ScoredLink, position: int
    ) -> FrontierUrl:
        place = (parent.turn or 0) * MAX_LINKS + position
        return FrontierUrl(url_id(self.run, aim, link.url), aim, link.url, 0.0, place, parent.id)


def _read_pdf(entry: FrontierUrl, url: str, body: bytes) -> PageFindings:
    document = read_document(body)
    if not document.is_article:
        return PageFindings(Finding(url, pdf=Pdf(entry.id, url, problem=document.problem)))
    references = [
        ParsedReference(
            each.reference.text,
            each.reference.as_listing(HOMEPAGE_SOURCE),
            each.label,
            each.contexts,
        )
        for each in document.references
    ]
    # The list is not marked complete: only the extract stage has the checks to decide that.
    authors = AuthorList(tuple(map(Author, document.authors)), document.byline.groups)
    pdf = Pdf(entry.id, url, True, document.title, authors, document.abstract, len(references))
    pdf = replace(pdf, problem=document.references_problem)
    return PageFindings(Finding(url, pdf=pdf), references=references)


_MISSING_RESULT = FetchResult("", failure="the reply could not be read", lasting=False)


def read_pages(batch: TaskBatch) -> None:
    database, run = batch.context.database, batch.run
    with database.reading() as connection:
        reader = PageReader(
            run, crawls.load(connection, run.id).options, homepage_model(connection, run)
        )
        ours = frontier.by_id(connection, (task.read(int) for task in batch.tasks))
        results = {
            number: frontier.fetch_result_of(connection, number) or _MISSING_RESULT
            for number in ours
        }
    outcomes = {number: _read(reader, entry, results[number]) for number, entry in ours.items()}
    with batch.finishing(changes_works=False, lock=f"frontier {run.id}") as connection:
        for number, outcome in outcomes.items():
            if isinstance(outcome, PageFindings):
                _store(connection, run, ours[number], results[number], outcome)
            else:
                state = UrlState.DEAD if outcome.lasting else UrlState.FAILED
                frontier.set_state(connection, number, state, note=outcome.failure)
        queue_next_fetches(connection, run)


def _read(
    reader: PageReader, entry: FrontierUrl, result: FetchResult
) -> PageFindings | FetchResult:
    """Read one fetched page. If that fails, return the fetch result with the failure."""
    if result.body is None:
        return result
    try:
        with within_time_limit(
            PDF_TIME_LIMIT_S if entry.aim is UrlPurpose.PDF else PAGE_TIME_LIMIT_S
        ):
            return reader.read(entry, result.final_url, decompress(result.body), result.charset)
    except BylineError as error:
        return replace(result, failure=str(error).rstrip("."))


def _store(
    connection: Connection, run: Run, entry: FrontierUrl, result: FetchResult, outcome: PageFindings
) -> None:
    finding = outcome.finding
    packed = finding and pack(finding)
    frontier.set_state(
        connection, entry.id, UrlState.READ, finding=packed, features=outcome.features
    )
    if finding and finding.homepage:
        frontier.mark_fruitful(connection, [entry.id, entry.parent_id or entry.id])
    findings.store_citations(connection, run.id, entry.id, outcome.references)
    frontier.add(connection, run.id, outcome.onward)
    frontier.add(connection, run.id, outcome.outside, UrlState.OUTSIDE)
    elsewhere = [each.url for each in outcome.onward if each.aim is not UrlPurpose.SEARCH]
    covered = [canonical(result.final_url) or entry.url, *elsewhere]
    unwanted = (
        FrontierUrl(url_id(run, UrlPurpose.SEARCH, url), UrlPurpose.SEARCH, url) for url in covered
    )
    frontier.add(connection, run.id, unwanted, UrlState.COVERED)
