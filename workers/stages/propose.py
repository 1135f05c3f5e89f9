"""Propose: make a finished crawl's proposals, and link its PDFs' references to known papers."""

from collections.abc import Iterable, Iterator, Sequence

from sqlalchemy import Connection

from byline.documents.own_papers import PaperIndex
from byline.identity.works.match_record import MatchRecord, match_record
from byline.results.keys import listing_id
from models.discovery import citations, proposals
from models.discovery.citations import Target
from models.discovery.proposals import Proposal
from models.papers import matching, works
from workers.batch import Batch
from workers.discovery.proposing import Crawled


def propose(batch: Batch) -> None:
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
