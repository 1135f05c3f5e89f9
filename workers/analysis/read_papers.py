"""The first two stages of an analysis: collect each person's papers, and find their keyphrases."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice

from sqlalchemy import Connection

from byline import __version__, topics
from byline.indices.selection import admits
from byline.records import Listing
from byline.results.keys import key_of, number_of
from byline.results.work import Work, listings_by_trust
from models.analysis import contexts, full_text, papers, people
from models.analysis.contexts import (
    MAX_CONTEXTS,
    ContextRequest,
    Contexts,
    PdfContexts,
    from_pdfs,
    pdfs_by_title,
)
from models.analysis.papers import AnalysedPaper
from models.analysis.people import PaperAuthor
from models.analysis.values import PaperContent, PaperSummary
from models.db.database import Database
from models.db.serialization import hashed
from models.papers import works
from models.queue.hosts import host_of
from models.queue.tasks import NewTask, Stage
from models.results import person_results
from models.results.person_results import StoredResult
from models.rosters import runs
from models.rosters.runs import Run
from workers.analysis.steps import batch_inputs
from workers.batch import LeaseLost, TaskBatch

_SERVICE = "semanticscholar"
_PREFIXES = {"doi": "DOI:", _SERVICE: "", "arxiv": "ARXIV:", "pmid": "PMID:"}
"""The prefixes of the identifiers that Semantic Scholar takes, the most reliable first."""


def collect_papers(batch: TaskBatch) -> None:
    """Record which papers count for each person, and queue any requests for citation contexts."""
    with batch.context.database.snapshot() as connection:
        analysis, ids = batch_inputs(connection, batch)
        if (source := runs.by_id(connection, analysis.options.source_run)) is None:
            raise LeaseLost
        result_ids = people.result_ids(connection, source.id, ids)
        authors = [
            _author(connection, source, stored, result_ids)
            for stored in person_results.of_run(
                connection, source.id, with_items=True, researcher_ids=ids
            )
        ]
        wanted = set().union(*(author.work_ids for author in authors))
        requests = (
            list(_context_requests(connection, source, wanted)) if analysis.options.contexts else []
        )
    host = host_of(batch.context.settings.origin(_SERVICE))
    tasks = [
        NewTask(hashed(Stage.CONTEXTS, one), Stage.CONTEXTS, one, host, _SERVICE)
        for one in requests
    ]
    with batch.finishing(changes_works=False) as connection:
        people.store(connection, analysis.roster_id, authors)
        batch.run.enqueue(connection, tasks)


def _author(
    connection: Connection, source: Run, stored: StoredResult, result_ids: Mapping[int, int | None]
) -> PaperAuthor:
    assessment, number = stored.assessment, stored.researcher_id
    record = assessment.record if assessment else None
    counted = {
        number_of(item.work_key)
        for paper, item in zip(record.papers if record else (), stored.items, strict=True)
        if admits(source.method.rules, paper) is not False
    }
    present = frozenset(works.of_listings(connection, counted).values())
    return PaperAuthor(number, result_ids[number], people.member_of(stored), present)


def _context_requests(
    connection: Connection, source: Run, work_ids: set[int]
) -> Iterator[ContextRequest]:
    """Yield a request for each paper whose contexts were not fetched since the run's refresh."""
    listings_of = papers.listing_digests(connection, work_ids)
    fetched = contexts.fetched(connection, (n for own in listings_of.values() for n in own))
    fresh = {number for number, at in fetched.items() if at >= source.fresh_since}
    due = [work for work, own in listings_of.items() if fresh.isdisjoint(own)]
    for work_id, evidence in works.evidence(connection, due).items():
        known = {f"doi:{each.doi}" for each in evidence.listings.values() if each.doi}
        known.update(*(each.ids for each in evidence.listings.values()))
        ids = dict(one.split(":", 1) for one in sorted(known))
        if scheme := next((scheme for scheme in _PREFIXES if scheme in ids), None):
            yield ContextRequest(work_id, _PREFIXES[scheme] + ids[scheme])


def extract_keyphrases(batch: TaskBatch) -> None:
    """Find the keyphrases of each paper whose text or citation contexts have changed."""
    parsed = _parsed_pdfs(batch.context.database, batch.run.started_at)
    with batch.context.database.snapshot() as connection:
        analysis, ids = batch_inputs(connection, batch)
        described = works.load(connection, ids)
        listed = papers.listing_digests(connection, described)
        fetched = contexts.fetched(connection, (n for own in listed.values() for n in own))
        pdfs = from_pdfs(connection, parsed, {n: w.title for n, w in described.items()}, listed)
        stored = papers.digests(connection, analysis.roster_id, ids)
        digests = {
            n: hashed(__version__, work, listed[n], list(map(fetched.get, listed[n])), pdfs[n])
            for n, work in described.items()
        }
        changed = [n for n in described if n not in stored or stored[n][0] != digests[n]]
        evidence = works.evidence(connection, changed)
        given = contexts.load(connection, (number for n in changed for number in listed[n]))
    found, texts = [], {}
    for n in changed:
        work, listings = described[n], list(evidence[n].listings.values())
        content = _content(work, listings, listed[n], pdfs[n])
        sentences: list[Contexts | PdfContexts] = [
            pdfs[n],
            *filter(None, map(given.get, listed[n])),
        ]
        found.append(AnalysedPaper(n, digests[n], _summary(n, work, content, sentences), content))
        body = (work.doi, work.venue, *work.first_names, content.abstract)
        texts[n] = full_text.searchable(work.title, " ".join(filter(None, body)))
    with batch.finishing(changes_works=False) as connection:
        papers.store(connection, analysis.roster_id, found)
        full_text.store(connection, analysis.roster_id, full_text.SearchKind.PAPER, texts)


@lru_cache(maxsize=1)
def _parsed_pdfs(database: Database, _started_at: float) -> dict[int, list[int]]:
    """Return `pdfs_by_title`, cached so that it is read once for each analysis, not each task."""
    with database.reading() as connection:
        return pdfs_by_title(connection)


def _content(
    work: Work, listings: Sequence[Listing], listing_ids: Iterable[int], pdfs: PdfContexts
) -> PaperContent:
    # Some sources give only the start of an abstract, and a preprint's is better than none.
    abstract = _longest(listings_by_trust(listings)) or _longest(listings)
    ids = {f"listing:{number}" for number in listing_ids}
    references = {f"listing:{number}" for number in pdfs.cites}
    for listing in listings:
        own = (("doi", listing.doi), (listing.source, listing.native_id))
        ids.update(listing.ids, (f"{scheme}:{value}" for scheme, value in own if value))
        references.update(listing.references)
    return PaperContent(
        abstract, work.authors.low, tuple(sorted(ids)), "\n".join(sorted(references))
    )


def _longest(listings: Sequence[Listing]) -> str | None:
    return max(sorted(each.abstract for each in listings if each.abstract), key=len, default=None)


def _summary(
    number: int, work: Work, content: PaperContent, sentences: Sequence[Contexts | PdfContexts]
) -> PaperSummary:
    cited = _distinct(text for each in sentences for text in each.cited)
    citing = _distinct(text for each in sentences for text in each.citing)
    phrases = tuple(topics.keyphrases(work.title, content.abstract, cited=cited, citing=citing))
    return PaperSummary(
        key_of(number), work.title, work.year, work.doi, phrases, len(cited), len(citing)
    )


def _distinct(texts: Iterable[str]) -> list[str]:
    return list(islice(sorted(set(texts), key=hashed), MAX_CONTEXTS))
