"""Find and erase the personal data that crawls hold on one person."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from urllib.parse import unquote

from sqlalchemy import Connection

from byline.documents.homepages import canonical, page_key
from byline.errors import BylineError
from byline.names.comparing import compatible
from byline.names.folding import words
from byline.names.parsing import parse_name
from byline.records import Member
from models.discovery import crawls, edits, findings, frontier, proposals
from models.discovery.edits import ID_SCHEMES, ProposalEdit, homepage_id
from models.discovery.findings import Finding
from models.discovery.frontier import FrontierUrl
from models.discovery.proposals import Proposal, Review, Reviewed
from models.rosters import runs
from models.rosters.runs import UNFINISHED
from workers.context import Context
from workers.discovery.propose import CrawlFindings, NamedHomepage, identifiers
from workers.pipeline.run_lifecycle import ROSTERS_LOCK

_EditedPages = tuple[list[NamedHomepage], ProposalEdit]
"""One person's homepages, and what staff have changed in their proposal."""


@dataclass(frozen=True, slots=True)
class _PersonInCrawl:
    """One person's pages in one crawl, found in its findings since it may have no proposals yet."""

    crawled: CrawlFindings
    people: list[list[NamedHomepage]]
    others: list[list[NamedHomepage]]

    def proposals(self) -> list[Proposal]:
        return self.crawled.proposals(self.people)


def proposals_about(connection: Connection, known_as: Sequence[Member]) -> list[Reviewed]:
    """Return what every crawl proposes about a person. `known_as` has their roster entries."""
    return [
        each
        for found_in in _find_in_crawls(connection, known_as)
        for each in proposals.as_reviewed(connection, found_in.crawled.run, found_in.proposals())
    ]


def erase_from_crawls(connection: Connection, known_as: Sequence[Member], now: float) -> None:
    """Erase a person. A later crawl that finds their homepages again shows them as rejected."""
    for found_in in list(_find_in_crawls(connection, known_as)):
        run = found_in.crawled.run
        to_erase, shared = _urls_of(found_in, known_as, frontier.of_run(connection, run.id))
        if not to_erase:
            continue
        if run.state in UNFINISHED:
            raise BylineError(f"Run {run.id} is not over. Let it finish, or cancel it, first.")
        if not found_in.others and any(_is_start(entry, found_in) for entry in to_erase):
            # The crawl began at their page, so even the run's name is personal data.
            crawls.delete_all(connection, run.roster_id)
            continue
        theirs, urls = found_in.proposals(), {entry.url for entry in to_erase}
        proposals.set_review(connection, run, theirs, Review.REJECTED, "erasure", now)
        gone = {number for each in theirs for number in each.homepage_ids}
        edits.drop(connection, run.roster_id, gone)
        stored = proposals.as_found(connection, run)
        kept = [_unlinked(each, urls) for each in stored if each.id not in gone]
        proposals.store(connection, run.id, kept)
        findings.drop_citations(connection, [entry.id for entry in to_erase])
        frontier.erase(connection, [entry.id for entry in to_erase])
        frontier.clear_owner(connection, shared)


def erase_proposed(context: Context, proposal: Proposal) -> None:
    """Erase someone who is on no roster, such as a student whom a crawl found."""
    known_as = [Member(proposal.name, homepage=page.url) for page in proposal.homepages]
    with context.database.writing(ROSTERS_LOCK) as connection:
        erase_from_crawls(connection, known_as, context.database.now())
    context.database.flush()


def _find_in_crawls(connection: Connection, known_as: Sequence[Member]) -> Iterator[_PersonInCrawl]:
    """Find a person in each crawl: by homepage or identifier, and only failing that by name."""
    for run in runs.find(connection, runs.IS_DISCOVERY):
        crawled = CrawlFindings.of(connection, run)
        everyone, edited = crawled.people(), edits.load(connection, run.roster_id)
        people = [(pages, edited.of(map(_id_of, pages))) for pages in everyone]
        fitting = _fitting(people, known_as, _is_surely_theirs)
        fitting = fitting or _fitting(people, known_as, _has_their_name)
        ids = {number for pages, edit in fitting for number in (*map(_id_of, pages), *edit.merged)}
        theirs = [pages for pages in everyone if not ids.isdisjoint(map(_id_of, pages))]
        yield _PersonInCrawl(crawled, theirs, [pages for pages in everyone if pages not in theirs])


def _id_of(page: NamedHomepage) -> int:
    return homepage_id(page.homepage.url)


def _fitting(
    people: Iterable[_EditedPages],
    known_as: Sequence[Member],
    test: Callable[[NamedHomepage, ProposalEdit, Member], bool],
) -> list[_EditedPages]:
    return [
        (pages, edit)
        for pages, edit in people
        if any(test(page, edit, member) for page in pages for member in known_as)
    ]


def _identifiers(page: NamedHomepage, edit: ProposalEdit) -> dict[str, str]:
    given = identifiers(page.homepage.profile) | edit.details
    return {scheme: given[scheme] for scheme in ID_SCHEMES if given.get(scheme)}


def _is_surely_theirs(page: NamedHomepage, edit: ProposalEdit, member: Member) -> bool:
    if any(
        member.identifier(scheme) == value for scheme, value in _identifiers(page, edit).items()
    ):
        return True
    urls = filter(None, (page.homepage.url, edit.details.get("homepage")))
    same_page = page_key(canonical(member.homepage or "") or "") in map(page_key, urls)
    # Colleagues can give one page, such as their professor's.
    return same_page and _has_their_name(page, edit, member)


def _has_their_name(page: NamedHomepage, edit: ProposalEdit, member: Member) -> bool:
    ids = _identifiers(page, edit)
    if any(member.identifier(scheme) not in {None, value} for scheme, value in ids.items()):
        return False
    shown = [page.name, *([parse_name(edit.details["name"])] if "name" in edit.details else [])]
    return any(compatible(name, other) for name in member.names for other in shown)


def _is_start(entry: FrontierUrl, found_in: _PersonInCrawl) -> bool:
    return bool(found_in.people) and entry.parent_id is None and entry.turn is not None


def _urls_of(
    found_in: _PersonInCrawl, known_as: Sequence[Member], every: Sequence[FrontierUrl]
) -> tuple[list[FrontierUrl], set[int]]:
    """Return the person's own addresses, and the ids of those that they share with a colleague."""
    findings = found_in.crawled.findings
    own, others = (_linked_urls(people, findings) for people in (found_in.people, found_in.others))
    folders = tuple(f"{page_key(page.homepage.url)}/" for each in found_in.people for page in each)
    names = [set(said) for member in known_as if len(said := words(member.name)) > 1]

    def is_theirs(entry: FrontierUrl) -> bool:
        spelled = set(words(unquote(page_key(entry.url).partition("/")[2])))
        under = f"{page_key(entry.url)}/".startswith(folders)
        return entry.id in own or under or any(name <= spelled for name in names)

    return [entry for entry in every if entry.id not in others and is_theirs(entry)], own & others


def _linked_urls(
    people: Iterable[Sequence[NamedHomepage]], findings: Mapping[int, Finding]
) -> set[int]:
    pages = [page for person in people for page in person]
    lists = {number for page in pages for number in page.finding.list_links}
    read = [*(page.finding for page in pages), *(findings[n] for n in lists & findings.keys())]
    return lists.union(*(page.url_ids for page in pages), *(each.pdf_links for each in read))


def _unlinked(proposal: Proposal, urls: Collection[str]) -> Proposal:
    """Remove any mention that a colleague's homepage was found on an erased page."""
    pages = (replace(p, found_on=None) if p.found_on in urls else p for p in proposal.homepages)
    return replace(proposal, homepages=tuple(pages))
