"""The results table: what a page gave when it was read for a listing, and by which pattern."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection, or_, select

from byline.authors.extraction import VERSION, VERSIONS_BLIND_TO_BREAKS, Evidence
from byline.records import AuthorList
from byline.results.author_counts import Claim
from byline.results.work import PageClaim
from models.db.dialects import among, upsert
from models.db.serialization import pack, unpack
from models.db.tables import extractions, listings, pages


@dataclass(frozen=True, slots=True)
class StoredExtraction:
    listing_id: int
    """The listing that gave the seeds and the title."""
    title: str
    page_id: int
    page_digest: int | None
    version: int
    reading: PageClaim
    broke_off: bool = False
    """Whether the page broke off and gave no whole list."""

    @property
    def may_hide_break(self) -> bool:
        """Whether the list was taken for whole by an extractor that could miss a break."""
        return self.reading.claim.complete and self.version in VERSIONS_BLIND_TO_BREAKS


class _Packed(NamedTuple):
    title: str
    byline: AuthorList
    broke_off: bool = False


def store(connection: Connection, results: Sequence[StoredExtraction], now: float) -> None:
    rows = []
    for stored in results:
        claim, evidence = stored.reading.claim, stored.reading.claim.evidence
        rows.append(
            {
                "listing_id": stored.listing_id,
                "page_id": stored.page_id,
                "url": claim.origin,
                "page_digest": stored.page_digest,
                "version": stored.version,
                "extracted_at": now,
                "method": claim.method,
                "complete": claim.complete,
                "author_count": claim.named,
                "xpath": _storable(evidence.xpath),
                "ereg": _storable(evidence.ereg),
                "greg": _storable(evidence.greg),
                "byline": _storable(evidence.text),
                "note": _storable(evidence.note),
                "authors": pack(_Packed(stored.title, stored.reading.byline, stored.broke_off)),
            }
        )
    upsert(connection, extractions, rows)


def _storable(text: str | None) -> str | None:
    """Postgres refuses NUL in text."""
    return text and text.replace("\0", "")


def of_listings(connection: Connection, listing_ids: Iterable[int]) -> list[StoredExtraction]:
    query = select(extractions).where(among(extractions.c.listing_id, listing_ids))
    found = []
    for row in connection.execute(query.order_by(extractions.c.page_id, extractions.c.listing_id)):
        title, byline, broke_off = unpack(row.authors, _Packed)
        evidence = Evidence(row.xpath, row.ereg, row.greg, row.byline, row.note)
        reading = PageClaim(Claim.of(byline, row.url, row.method, evidence), byline)
        found.append(
            StoredExtraction(
                row.listing_id, title, row.page_id, row.page_digest, row.version, reading, broke_off
            )
        )
    return found


def outdated_works(connection: Connection, work_ids: Iterable[int]) -> set[int]:
    """Works with a page that another version of the extractor read, and that can be read again."""
    unchecked = extractions.c.complete & extractions.c.version.in_(VERSIONS_BLIND_TO_BREAKS)
    query = (
        select(listings.c.work_id)
        .join(extractions, extractions.c.listing_id == listings.c.id)
        .join(pages, pages.c.id == extractions.c.page_id)
        .where(among(listings.c.work_id, work_ids))
        .where(extractions.c.version != VERSION, or_(pages.c.body.is_not(None), unchecked))
    )
    return set(connection.scalars(query))
