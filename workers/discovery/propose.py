"""The propose stage: group a crawl's homepages by person, and make a proposal for each person.

A department can hold namesakes. So a name alone joins two pages only if the given name is spelled
out and the pages are not two entries of one directory.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from urllib.parse import urlsplit

from sqlalchemy import Connection

from byline.documents.homepages import page_key
from byline.documents.own_papers import PaperIndex, distinct, own_papers
from byline.documents.profiles import Profile
from byline.documents.profiles.site import SiteAffiliations, SiteName
from byline.identity.works.match_record import MatchRecord, match_record
from byline.names.comparing import compatible, family_key
from byline.names.folding import fold, words
from byline.names.parsing import Name, parse_name
from byline.records import HOMEPAGE_SOURCE, Listing
from byline.results.keys import listing_id
from models.db.serialization import unpack
from models.discovery import findings, frontier, proposals
from models.discovery.edits import homepage_id
from models.discovery.findings import CitedPaper, Finding, Homepage, Pdf
from models.discovery.frontier import FrontierUrl, UrlPurpose
from models.discovery.proposals import NAMESAKE_NOTE, FoundPaper, Proposal, first_details
from models.papers import matching, works
from models.rosters.runs import Run
from workers.batch import TaskBatch
from workers.discovery.scheduler import url_id

SCHEMES = ("orcid", "scholar", "dblp")


@dataclass(frozen=True, slots=True)
class NamedHomepage:
    """A homepage whose owner is known."""

    url_ids: frozenset[int]
    """The ids of the address that was requested and of the one that it redirected to."""
    name: Name
    homepage: Homepage
    finding: Finding


def identifiers(profile: Profile) -> dict[str, str]:
    return {scheme: found.value for scheme in SCHEMES if (found := getattr(profile, scheme))}


def group_by_person(pages: Sequence[NamedHomepage]) -> list[list[NamedHomepage]]:
    """Group homepages by owner. No group holds two pages that contradict each other."""
    groups = {at: [at] for at in range(len(pages))}
    for _, a, b in sorted(_candidate_pairs(pages)):
        ours, theirs = groups[a], groups[b]
        if ours is not theirs and all(_agree(pages[x], pages[y]) for x in ours for y in theirs):
            ours += theirs
            groups.update(dict.fromkeys(theirs, ours))
    return [[pages[at] for at in group] for first, group in groups.items() if group[0] == first]


def _candidate_pairs(pages: Sequence[NamedHomepage]) -> Iterator[tuple[int, int, int]]:
    """Yield (rank, page, page) for pages that may be one person's. Rank 0 is the surest."""
    families: dict[str, list[int]] = {}
    for at, page in enumerate(pages):
        families.setdefault(family_key(page.name), []).append(at)
    for family in families.values():
        for a, b in combinations(family, 2):
            tests = (_same_page, _share_an_identifier, _linked, _one_site, _same_full_name)
            holding = (rank for rank, test in enumerate(tests) if test(pages[a], pages[b]))
            if (rank := next(holding, None)) is not None:
                yield rank, a, b


def _agree(a: NamedHomepage, b: NamedHomepage) -> bool:
    ours, theirs = identifiers(a.homepage.profile), identifiers(b.homepage.profile)
    same_ids = all(theirs.get(scheme, value) == value for scheme, value in ours.items())
    return compatible(a.name, b.name) and same_ids and not _two_entries(a, b)


def _same_page(a: NamedHomepage, b: NamedHomepage) -> bool:
    return a.finding.digest == b.finding.digest or not a.url_ids.isdisjoint(b.url_ids)


def _share_an_identifier(a: NamedHomepage, b: NamedHomepage) -> bool:
    return bool(identifiers(a.homepage.profile).items() & identifiers(b.homepage.profile).items())


def _linked(a: NamedHomepage, b: NamedHomepage) -> bool:
    return any(not y.url_ids.isdisjoint(x.finding.page_links) for x, y in ((a, b), (b, a)))


def _one_site(a: NamedHomepage, b: NamedHomepage) -> bool:
    """Return whether one page lies under the other, or both lie under one "~user"."""
    ours, theirs = sorted(f"{page_key(each.homepage.url)}/" for each in (a, b))
    before, tilde, rest = ours.partition("/~")
    return theirs.startswith(f"{before}/~{rest.partition('/')[0]}/" if tilde else ours)


def _same_full_name(a: NamedHomepage, b: NamedHomepage) -> bool:
    ours, theirs = words(a.name.given)[:1], words(b.name.given)[:1]
    return ours == theirs and bool(ours) and len(ours[0]) > 1


def _two_entries(a: NamedHomepage, b: NamedHomepage) -> bool:
    """Return whether the pages share only a folder, as "people/li-1" and "people/li-2" do."""
    folders = {_folder(each.homepage.url) for each in (a, b)}
    ties = (_same_page, _share_an_identifier, _linked, _one_site)
    return len(folders) == 1 and not any(tie(a, b) for tie in ties)


def _folder(url: str) -> tuple[str, str]:
    parts = urlsplit(f"//{page_key(url)}")
    return parts.netloc, parts.path if parts.query else parts.path.rpartition("/")[0]


@dataclass(frozen=True, slots=True)
class CrawlFindings:
    """The addresses that a crawl fetched, and what was found at them, both keyed by address id."""

    run: Run
    urls: Mapping[int, FrontierUrl]
    findings: Mapping[int, Finding]

    @classmethod
    def of(cls, connection: Connection, run: Run) -> "CrawlFindings":
        fetched = {entry.id: entry for entry in frontier.history(connection, run.id)}
        found = frontier.findings(connection, run.id, lambda data: unpack(data, Finding))
        return cls(run, fetched, found)

    def people(self) -> list[list[NamedHomepage]]:
        """Return each person's homepages."""
        return group_by_person(list(self._named()))

    def proposals(self, people: Sequence[list[NamedHomepage]]) -> list[Proposal]:
        readers = Counter(number for pages in people for number in _list_links(pages))
        site = self._site()
        found = [_on_site(self._proposal(pages, readers), site) for pages in people]
        return sorted(_flag_namesakes(found), key=_alphabetical)

    def _site(self) -> SiteAffiliations:
        start = next(iter(self.findings.values()), Finding(""))
        profiles = [page.homepage.profile for page in self._named()]
        return SiteAffiliations(start.url, start.site or SiteName(), profiles)

    def _named(self) -> Iterator[NamedHomepage]:
        for number, finding in self.findings.items():
            if (homepage := finding.homepage) and (name := homepage.profile.name):
                parent = self.urls.get(self.urls[number].parent_id or 0)
                ids = frozenset({number, url_id(self.run, UrlPurpose.SEARCH, finding.url)})
                homepage = replace(homepage, found_on=parent.url if parent else None)
                yield NamedHomepage(ids, parse_name(name.value), homepage, finding)

    def _proposal(self, pages: list[NamedHomepage], readers: Counter[int]) -> Proposal:
        pages.sort(key=_main_page_first)
        homepages = {homepage_id(page.homepage.url): page.homepage for page in pages}
        likeliest = sorted(homepages.values(), key=lambda page: -page.probability)
        profile = _merged_profile([page.profile for page in likeliest])
        assert profile.name
        name, links = profile.name.value, _list_links(pages)
        # A page of publications says more of each paper than a homepage's selection does.
        read = [(self.findings[n], readers[n] > 1) for n in links if n in self.findings]
        read += [(page.finding, False) for page in pages]
        found_at: dict[Listing, str] = {}
        causes = dict.fromkeys(filter(None, map(self._why_unread, links)))
        notes = [f"A page of their publications was not read: {why}." for why in causes]
        others = 0
        for finding, shared in read:
            own = own_papers(finding.listings, name, shared=shared)
            found_at |= {paper: finding.url for paper in own if paper not in found_at}
            others += len(finding.listings) - len(own)
        if others:
            notes.append(f"Papers on their pages that do not name them, left out: {others}.")
        pdfs = list(self._pdfs([finding for finding, shared in read if not shared]))
        unlisted = {paper: pdf.url for pdf in pdfs if (paper := _as_paper(pdf, name, found_at))}
        found_at |= unlisted
        return Proposal(
            name,
            tuple(homepages),
            tuple(homepages.values()),
            profile,
            tuple(FoundPaper(paper, found_at[paper]) for paper in distinct(found_at)),
            tuple(pdfs),
            tuple(notes),
        )

    def _why_unread(self, number: int) -> str | None:
        return self.urls[number].note if number in self.urls else "the budget ran out"

    def _pdfs(self, pages: Sequence[Finding]) -> Iterator[Pdf]:
        for number in dict.fromkeys(number for page in pages for number in page.pdf_links):
            if (finding := self.findings.get(number)) and finding.pdf:
                yield finding.pdf
            elif entry := self.urls.get(number):
                yield Pdf(number, entry.url, problem=f"The PDF was not read: {entry.note}.")


def _on_site(proposal: Proposal, site: SiteAffiliations) -> Proposal:
    """Give a proposal the site's institution and department, or note that the person has left."""
    profile, notes = site.applied_to(proposal.profile), proposal.notes
    if profile.university and site.is_elsewhere(proposal.profile):
        notes += (f"Their page says that they work at {profile.university.value}.",)
    return replace(proposal, profile=profile, notes=notes)


def _main_page_first(page: NamedHomepage) -> tuple[bool, float, str]:
    """Sort the page that leads to the papers first, since a roster has room for one homepage."""
    has_papers = page.finding.listings or page.finding.list_links
    return not has_papers, -page.homepage.probability, page.homepage.url


def _list_links(pages: Sequence[NamedHomepage]) -> list[int]:
    return list(dict.fromkeys(number for page in pages for number in page.finding.list_links))


def _merged_profile(profiles: Sequence[Profile]) -> Profile:
    """Take each detail from the first profile that gives it, and take the longest name."""
    names = [each.name for each in profiles if each.name]
    return replace(first_details(profiles), name=max(names, key=lambda name: len(name.value)))


def _as_paper(pdf: Pdf, owner: str, listed: Mapping[Listing, str]) -> Listing | None:
    """Return the PDF as a paper, if it names the owner and no entry of their list links to it."""
    theirs = any(compatible(author.name, parse_name(owner)) for author in pdf.authors.people)
    if not (pdf.title and theirs) or any(pdf.url in each.urls for each in listed):
        return None
    return Listing(HOMEPAGE_SOURCE, pdf.title, pdf.authors, urls=(pdf.url,), abstract=pdf.abstract)


def _flag_namesakes(found: Sequence[Proposal]) -> Iterator[Proposal]:
    """Add a note for namesakes, and remove an identifier that several people's pages give."""
    families: dict[str, list[Name]] = {}
    for name in (parse_name(each.name) for each in found):
        families.setdefault(family_key(name), []).append(name)
    ids = Counter(pair for each in found for pair in identifiers(each.profile).items())
    for each in found:
        shared = [pair[0] for pair in identifiers(each.profile).items() if ids[pair] > 1]
        notes = [f"Their {scheme} id is on another person's page too." for scheme in shared]
        name = parse_name(each.name)
        if sum(compatible(name, other) for other in families[family_key(name)]) > 1:
            notes.append(NAMESAKE_NOTE)
        profile = replace(each.profile, **dict.fromkeys(shared))
        yield replace(each, profile=profile, notes=(*each.notes, *notes))


def _alphabetical(proposal: Proposal) -> tuple[str, str, str]:
    return fold(parse_name(proposal.name).family), fold(proposal.name), proposal.homepages[0].url


def propose_people(batch: TaskBatch) -> None:
    run = batch.run
    with batch.context.database.reading() as connection:
        crawled = CrawlFindings.of(connection, run)
        found = crawled.proposals(crawled.people())
        documents = (number for number, finding in crawled.findings.items() if finding.pdf)
        targets = dict(_cited_papers(connection, documents, found))
    with batch.finishing(changes_works=False) as connection:
        proposals.store(connection, run.id, found)
        findings.link_citations(connection, run.id, targets)


def _cited_papers(
    connection: Connection, documents: Iterable[int], found: Sequence[Proposal]
) -> Iterator[tuple[tuple[int, int], CitedPaper]]:
    """Match each reference to a stored work, or else to a paper that this crawl proposes."""
    proposed: PaperIndex[CitedPaper] = PaperIndex()
    for listing in (paper.listing for proposal in found for paper in proposal.papers):
        proposed.add(match_record(listing), CitedPaper(listing_id(listing), listing.title))
    for document in documents:
        for position, citation in enumerate(findings.citations_of(connection, document)):
            record = match_record(citation.cited.listing)
            if target := _stored_work(connection, record) or proposed.find(record):
                yield (document, position), target


def _stored_work(connection: Connection, record: MatchRecord) -> CitedPaper | None:
    """Return the stored work that matches, or None if there is not exactly one."""
    fitting = works.load(connection, matching.works_like(connection, record))
    targets = [CitedPaper(number, work.title) for number, work in fitting.items()]
    return targets[0] if len(targets) == 1 else None
