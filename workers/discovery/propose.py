"""Put a crawl's findings together, person by person."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace

from sqlalchemy import Connection

from byline.documents.homepages import page_key
from byline.documents.own_papers import SOURCE, PaperIndex, distinct, own_papers
from byline.documents.profiles import Profile
from byline.identity.works.match_record import MatchRecord, match_record
from byline.names.comparing import compatible, family_key
from byline.names.folding import fold
from byline.names.parsing import Name, parse_name
from byline.records import Listing
from byline.results.keys import listing_id
from models.db.serialization import hashed
from models.discovery import citations, frontier, proposals
from models.discovery.citations import Target
from models.discovery.findings import Finding, Pdf
from models.discovery.frontier import FrontierUrl, UrlPurpose
from models.discovery.proposals import FoundPaper, Proposal
from models.papers import matching, works
from models.rosters.runs import Run
from workers.batch import TaskBatch
from workers.discovery.people import Named, identifiers, people_among
from workers.discovery.scheduler import url_id


@dataclass(frozen=True, slots=True)
class Crawled:
    """A crawl's fetches, and the findings of those that had any, by the ids of their leads."""

    run: Run
    leads: Mapping[int, FrontierUrl]
    findings: Mapping[int, Finding]

    @classmethod
    def of(cls, connection: Connection, run: Run) -> "Crawled":
        fetched = {lead.id: lead for lead in frontier.history(connection, run.id)}
        return cls(run, fetched, frontier.findings(connection, run.id, Finding))

    def people(self) -> list[list[Named]]:
        """Each person's homepages."""
        return people_among(list(self._named()))

    def proposals(self, people: Sequence[list[Named]]) -> list[Proposal]:
        readers = Counter(number for pages in people for number in _list_links(pages))
        found = [self._proposal(pages, readers) for pages in people]
        return sorted(_told_apart(found), key=_alphabetical)

    def _named(self) -> Iterator[Named]:
        for number, finding in self.findings.items():
            if (homepage := finding.homepage) and (name := homepage.profile.name):
                parent = self.leads.get(self.leads[number].parent_id or 0)
                ids = frozenset({number, url_id(self.run, UrlPurpose.SEARCH, finding.url)})
                homepage = replace(homepage, found_on=parent.url if parent else None)
                yield Named(ids, parse_name(name.value), homepage, finding)

    def _proposal(self, pages: list[Named], readers: Counter[int]) -> Proposal:
        pages.sort(key=_main_page_first)
        homepages = {hashed(page_key(page.homepage.url)): page.homepage for page in pages}
        likeliest = sorted(homepages.values(), key=lambda page: -page.probability)
        profile = _joined([page.profile for page in likeliest])
        assert profile.name
        name, links = profile.name.value, _list_links(pages)
        # A page of publications says more of each paper than a homepage's selection does.
        read = [(self.findings[n], readers[n] > 1) for n in links if n in self.findings]
        read += [(page.finding, False) for page in pages]
        found_at: dict[Listing, str] = {}
        notes = [f"{url} was not read: {why}." for url, why in map(self._unread, links) if why]
        for finding, shared in read:
            own = own_papers(finding.listings, name, shared=shared)
            found_at |= {paper: finding.url for paper in own if paper not in found_at}
            if others := len(finding.listings) - len(own):
                notes.append(f"Papers at {finding.url} that do not name them, left out: {others}.")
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

    def _unread(self, number: int) -> tuple[str, str | None]:
        lead = self.leads.get(number)
        return (lead.url, lead.note) if lead else ("A page of publications", "the budget ran out")

    def _pdfs(self, pages: Sequence[Finding]) -> Iterator[Pdf]:
        for number in dict.fromkeys(number for page in pages for number in page.pdf_links):
            if (finding := self.findings.get(number)) and finding.pdf:
                yield finding.pdf
            elif lead := self.leads.get(number):
                yield Pdf(number, lead.url, problem=f"The PDF was not read: {lead.note}.")


def _main_page_first(page: Named) -> tuple[bool, float, str]:
    """A roster has room for one homepage, which must be the one that leads to the papers."""
    has_papers = page.finding.listings or page.finding.list_links
    return not has_papers, -page.homepage.probability, page.homepage.url


def _list_links(pages: Sequence[Named]) -> list[int]:
    return list(dict.fromkeys(number for page in pages for number in page.finding.list_links))


def _joined(profiles: Sequence[Profile]) -> Profile:
    """Each detail from the first page that gives it, and the fullest name."""
    details = {
        field.name: next(filter(None, (getattr(each, field.name) for each in profiles)), None)
        for field in fields(Profile)
    }
    names = [each.name for each in profiles if each.name]
    return replace(Profile(**details), name=max(names, key=lambda name: len(name.value)))


def _as_paper(pdf: Pdf, owner: str, listed: Mapping[Listing, str]) -> Listing | None:
    """An article that names the owner, and to which no entry of their list links."""
    theirs = any(compatible(author.name, parse_name(owner)) for author in pdf.authors.people)
    if not (pdf.title and theirs) or any(pdf.url in each.urls for each in listed):
        return None
    return Listing(SOURCE, pdf.title, pdf.authors, urls=(pdf.url,), abstract=pdf.abstract)


def _told_apart(found: Sequence[Proposal]) -> Iterator[Proposal]:
    """Point out namesakes, and withhold an identifier that several people's pages give."""
    families: dict[str, list[Name]] = {}
    for name in (parse_name(each.name) for each in found):
        families.setdefault(family_key(name), []).append(name)
    ids = Counter(pair for each in found for pair in identifiers(each.profile).items())
    for each in found:
        shared = [pair[0] for pair in identifiers(each.profile).items() if ids[pair] > 1]
        notes = [f"Their {scheme} id is on another person's page too." for scheme in shared]
        name = parse_name(each.name)
        if sum(compatible(name, other) for other in families[family_key(name)]) > 1:
            notes.append("Another proposal fits this name. If it is the same person, reject one.")
        profile = replace(each.profile, **dict.fromkeys(shared))
        yield replace(each, profile=profile, notes=(*each.notes, *notes))


def _alphabetical(proposal: Proposal) -> tuple[str, str, str]:
    return fold(parse_name(proposal.name).family), fold(proposal.name), proposal.homepages[0].url


def propose(batch: TaskBatch) -> None:
    run = batch.run
    with batch.context.database.reading() as connection:
        crawled = Crawled.of(connection, run)
        found = crawled.proposals(crawled.people())
        documents = (number for number, finding in crawled.findings.items() if finding.pdf)
        targets = dict(_targets(connection, documents, found))
    with batch.finishing(changes_works=False) as connection:
        proposals.store(connection, run.id, found)
        citations.link(connection, run.id, targets)


def _targets(
    connection: Connection, documents: Iterable[int], found: Sequence[Proposal]
) -> Iterator[tuple[tuple[int, int], Target]]:
    """A work in the database, or else a paper that this crawl proposes."""
    proposed: PaperIndex[Target] = PaperIndex()
    for listing in (paper.listing for proposal in found for paper in proposal.papers):
        proposed.add(match_record(listing), Target(listing_id(listing), listing.title))
    for document in documents:
        for position, citation in enumerate(citations.of_document(connection, document)):
            drawn = match_record(citation.cited.listing)
            if target := _stored_work(connection, drawn) or proposed.find(drawn):
                yield (document, position), target


def _stored_work(connection: Connection, drawn: MatchRecord) -> Target | None:
    """A reference that fits two works is linked to neither."""
    fitting = works.load(connection, matching.works_like(connection, drawn))
    targets = [Target(number, work.title) for number, work in fitting.items()]
    return targets[0] if len(targets) == 1 else None
