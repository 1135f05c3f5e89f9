"""Find, and erase, what the crawls hold on one person."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from urllib.parse import unquote

from sqlalchemy import Connection

from byline.documents.homepages import canonical, page_key
from byline.errors import BylineError
from byline.names.comparing import compatible
from byline.names.folding import words
from byline.names.parsing import parse_name
from byline.records import Member
from models.discovery import crawls, findings, frontier, proposals
from models.discovery.findings import Finding
from models.discovery.frontier import FrontierUrl
from models.discovery.proposals import Proposal, Review, Reviewed
from models.rosters import runs
from models.rosters.runs import UNFINISHED
from workers.context import Context
from workers.discovery.propose import CrawlFindings, NamedHomepage, identifiers
from workers.pipeline.run_lifecycle import ROSTERS_LOCK


@dataclass(frozen=True, slots=True)
class _PersonInCrawl:
    """One person in one crawl. They are sought in its findings: it may have no proposals yet."""

    crawled: CrawlFindings
    people: list[list[NamedHomepage]]
    bystanders: list[list[NamedHomepage]]

    def proposals(self) -> list[Proposal]:
        return self.crawled.proposals(self.people)


def proposals_about(connection: Connection, known_as: Sequence[Member]) -> list[Reviewed]:
    """`known_as` is the person as each roster gave them."""
    return [
        each
        for traces in _find_in_crawls(connection, known_as)
        for each in proposals.with_reviews(connection, traces.crawled.run, traces.proposals())
    ]


def erase_from_crawls(connection: Connection, known_as: Sequence[Member], now: float) -> None:
    """A later crawl that meets their homepages again shows them as rejected."""
    for traces in list(_find_in_crawls(connection, known_as)):
        run = traces.crawled.run
        doomed, shared = _urls_of(traces, known_as, frontier.of_run(connection, run.id))
        if not doomed:
            continue
        if run.state in UNFINISHED:
            raise BylineError(f"Run {run.id} is not over. Let it finish, or cancel it, first.")
        if not traces.bystanders and any(_is_start(lead, traces) for lead in doomed):
            # The crawl began at their page, and so its very name is theirs.
            crawls.delete_all(connection, run.roster_id)
            continue
        theirs, urls = traces.proposals(), {lead.url for lead in doomed}
        proposals.set_review(connection, run, theirs, Review.REJECTED, "erasure", now)
        gone = {number for each in theirs for number in each.homepage_ids}
        stored = (each.proposal for each in proposals.load(connection, run))
        kept = [_unlinked(each, urls) for each in stored if each.id not in gone]
        proposals.store(connection, run.id, kept)
        findings.drop_citations(connection, [lead.id for lead in doomed])
        frontier.erase(connection, [lead.id for lead in doomed])
        frontier.clear_owner(connection, shared)


def erase_proposed(context: Context, proposal: Proposal) -> None:
    """For someone who is on no roster, such as a student whom a crawl came across."""
    known_as = [Member(proposal.name, homepage=page.url) for page in proposal.homepages]
    with context.database.writing(ROSTERS_LOCK) as connection:
        erase_from_crawls(connection, known_as, context.database.now())
    context.database.flush()


def _find_in_crawls(connection: Connection, known_as: Sequence[Member]) -> Iterator[_PersonInCrawl]:
    """A name alone counts only in a crawl where no homepage or identifier points the person out."""
    for run in runs.find(connection, runs.IS_DISCOVERY):
        crawled = CrawlFindings.of(connection, run)
        everyone = crawled.people()
        theirs = [pages for pages in everyone if _fit(pages, known_as, by_name=False)]
        theirs = theirs or [pages for pages in everyone if _fit(pages, known_as, by_name=True)]
        yield _PersonInCrawl(crawled, theirs, [pages for pages in everyone if pages not in theirs])


def _fit(pages: Iterable[NamedHomepage], known_as: Sequence[Member], *, by_name: bool) -> bool:
    test = _has_their_name if by_name else _is_surely_theirs
    return any(test(page, member) for page in pages for member in known_as)


def _is_surely_theirs(page: NamedHomepage, member: Member) -> bool:
    ids = identifiers(page.homepage.profile)
    if any(member.identifier(scheme) == value for scheme, value in ids.items()):
        return True
    # Colleagues can give one page, such as their professor's.
    same_page = page_key(canonical(member.homepage or "") or "") == page_key(page.homepage.url)
    return same_page and _has_their_name(page, member)


def _has_their_name(page: NamedHomepage, member: Member) -> bool:
    ids = identifiers(page.homepage.profile)
    if any(member.identifier(scheme) not in {None, value} for scheme, value in ids.items()):
        return False
    names = (member.parsed_name or parse_name(member.name), *map(parse_name, member.other_names))
    return any(compatible(name, page.name) for name in names)


def _is_start(lead: FrontierUrl, traces: _PersonInCrawl) -> bool:
    return bool(traces.people) and lead.parent_id is None and lead.turn is not None


def _urls_of(
    traces: _PersonInCrawl, known_as: Sequence[Member], every: Sequence[FrontierUrl]
) -> tuple[list[FrontierUrl], set[int]]:
    """Their pages, lists and PDFs, fetched or not; and those that a colleague has a part in."""
    findings = traces.crawled.findings
    own, others = (_linked_urls(people, findings) for people in (traces.people, traces.bystanders))
    folders = tuple(f"{page_key(page.homepage.url)}/" for each in traces.people for page in each)
    names = [set(said) for member in known_as if len(said := words(member.name)) > 1]

    def is_theirs(lead: FrontierUrl) -> bool:
        spelled = set(words(unquote(page_key(lead.url).partition("/")[2])))
        under = f"{page_key(lead.url)}/".startswith(folders)
        return lead.id in own or under or any(name <= spelled for name in names)

    return [lead for lead in every if lead.id not in others and is_theirs(lead)], own & others


def _linked_urls(
    people: Iterable[Sequence[NamedHomepage]], findings: Mapping[int, Finding]
) -> set[int]:
    pages = [page for person in people for page in person]
    lists = {number for page in pages for number in page.finding.list_links}
    read = [*(page.finding for page in pages), *(findings[n] for n in lists & findings.keys())]
    return lists.union(*(page.lead_ids for page in pages), *(each.pdf_links for each in read))


def _unlinked(proposal: Proposal, urls: Collection[str]) -> Proposal:
    """A colleague may have been found on the erased person's page."""
    pages = (replace(p, found_on=None) if p.found_on in urls else p for p in proposal.homepages)
    return replace(proposal, homepages=tuple(pages))
