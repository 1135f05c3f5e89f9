"""The extract stage: read a work's whole author list from a stored page."""

from byline.authors import extract_authors
from byline.authors.extraction import VERSION, Evidence, Extraction
from byline.records import AuthorList, Listing
from byline.results.work import UNREAD, Claim, PageClaim
from models.papers import pages, works
from models.papers.pages import StoredExtraction, StoredPage
from workers.batch import TaskBatch
from workers.pipeline.author_lookup import (
    AuthorLookup,
    queue_next_lookup,
    reads_pdfs,
    seeds,
    seeds_and_cut,
)
from workers.runtime.supervisor import PAGE_TIME_LIMIT_S, PDF_TIME_LIMIT_S, within_time_limit


def extract(batch: TaskBatch) -> None:
    lookups = [task.read(AuthorLookup) for task in batch.tasks]
    database = batch.context.database
    with database.reading() as connection:
        stored = pages.load(connection, (lookup.tried[-1] for lookup in lookups))
        listings = works.listings_by_id(connection, (lookup.listing_id for lookup in lookups))
    results = []
    for lookup in lookups:
        number, listing = lookup.tried[-1], listings.get(lookup.listing_id)
        page = stored.get(number)
        # A page whose body was dropped after it was read keeps the result that it gave.
        if listing and page and (page.packed or page.digest is None):
            claim, broke_off = _read(page, listing)
            source = lookup.listing_id, listing.title, number, page.digest
            results.append(StoredExtraction(*source, VERSION, claim, broke_off))
    with batch.finishing() as connection:
        pages.store_extractions(connection, results, database.now())
        queue_next_lookup(connection, batch, lookups, rebuild=True)


def _read(page: StoredPage, listing: Listing) -> tuple[PageClaim, bool]:
    """Return the author list that the page gives, and whether the page was cut short."""
    if (body := page.body) is None:
        evidence = Evidence(note=f"The page was not read: {page.failure}.")
        return PageClaim(Claim.of(AuthorList(), page.url, UNREAD, evidence)), False
    if body.lstrip().startswith(b"%PDF"):
        found, confidence = _read_pdf(body, listing), None
    else:
        with within_time_limit(PAGE_TIME_LIMIT_S):
            found = extract_authors(
                body, seeds_and_cut(listing), title=listing.title, charset=page.charset
            )
        confidence = None if found.broke_off or not found.authors else found.confidence
    byline = found.as_author_list()
    claim = Claim.of(byline, page.url, found.method.value, found.evidence, confidence)
    return PageClaim(claim, byline), found.broke_off


def _read_pdf(body: bytes, listing: Listing) -> Extraction:
    if not reads_pdfs():
        note = "The link leads to a PDF, which is read only with Byline's discovery extra."
        return Extraction(evidence=Evidence(note=note))
    from byline.documents.pdf import extract_authors_from_pdf

    with within_time_limit(PDF_TIME_LIMIT_S):
        return extract_authors_from_pdf(body, seeds(listing), title=listing.title)
