"""Keyphrases: read each paper whose text or citation contexts changed."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import islice

from byline import __version__, topics
from byline.records import Listing
from byline.results.keys import key_of
from byline.results.work import Work, listings_by_trust
from models.analysis import contexts, full_text, papers
from models.analysis.contexts import MOST_CONTEXTS, Contexts, FromPdfs, from_pdfs, pdfs_by_title
from models.analysis.papers import Analysed
from models.analysis.values import PaperContent, PaperSummary
from models.db.database import Database
from models.db.serialization import hashed
from models.papers import works
from workers.analysis.steps import assignment
from workers.batch import TaskBatch


def keyphrases(batch: TaskBatch) -> None:
    parsed = _parsed_pdfs(batch.context.database, batch.run.started_at)
    with batch.context.database.snapshot() as connection:
        analysis, ids = assignment(connection, batch)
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
        around: list[Contexts | FromPdfs] = [pdfs[n], *filter(None, map(given.get, listed[n]))]
        found.append(Analysed(n, digests[n], _card(n, work, content, around), content))
        body = (work.doi, work.venue, *work.first_names, content.abstract)
        texts[n] = full_text.searchable(work.title, " ".join(filter(None, body)))
    with batch.finishing(changes_works=False) as connection:
        papers.store(connection, analysis.roster_id, found)
        full_text.store(connection, analysis.roster_id, full_text.SearchKind.PAPER, texts)


@lru_cache(maxsize=1)
def _parsed_pdfs(database: Database, _started_at: float) -> dict[int, list[int]]:
    """Read once in an analysis, and not for each of its thousands of tasks."""
    with database.reading() as connection:
        return pdfs_by_title(connection)


def _content(
    work: Work, listings: Sequence[Listing], listing_ids: Iterable[int], pdfs: FromPdfs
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


def _card(
    number: int, work: Work, content: PaperContent, around: Sequence[Contexts | FromPdfs]
) -> PaperSummary:
    cited = _distinct(text for each in around for text in each.cited)
    citing = _distinct(text for each in around for text in each.citing)
    phrases = tuple(topics.keyphrases(work.title, content.abstract, cited=cited, citing=citing))
    return PaperSummary(
        key_of(number), work.title, work.year, work.doi, phrases, len(cited), len(citing)
    )


def _distinct(texts: Iterable[str]) -> list[str]:
    return list(islice(sorted(set(texts), key=hashed), MOST_CONTEXTS))
