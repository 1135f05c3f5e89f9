"""Papers' description pages, which are fetched once for everyone, and what was read from them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple
from urllib.parse import urldefrag

from sqlalchemy import Connection, bindparam, select, update

from byline.authors.extraction import VERSION, Evidence
from byline.records import AuthorList
from byline.results.work import Claim, PageClaim
from byline.sources.costs import DAY_S
from models.db.dialects import among, prepared_among, upsert
from models.db.serialization import compress, decompress, digest, hashed, pack, unpack
from models.db.tables import extractions, listings, pages

RECHECK_S = 30 * DAY_S
"""The time before a page or a lookup that gave no whole author list is tried again."""
_COPY = (
    select(*pages.c["final_url", "final_id", "charset", "etag", "last_modified", "digest", "body"])
    .where(pages.c.final_id == bindparam("final_id"), pages.c.url != bindparam("url"))
    .where(pages.c.fetched_at > bindparam("since"), pages.c.body.is_not(None))
    .limit(1)
)
_versions_read = prepared_among(
    select(listings.c.work_id, extractions.c.version).join_from(
        listings, extractions, extractions.c.listing_id == listings.c.id
    ),
    listings.c.work_id,
)
_extractions = prepared_among(
    select(extractions).order_by(extractions.c.page_id, extractions.c.listing_id),
    extractions.c.listing_id,
)


def page_id(url: str) -> int:
    return hashed("page", urldefrag(url).url)


@dataclass(frozen=True, slots=True)
class PageRequest:
    """The payload of a fetch task. `etag` and `last_modified` are those of the stored copy."""

    url: str
    etag: str | None = None
    last_modified: str | None = None
    via: str | None = None
    """The hop at which a redirect stopped, because that host was busy."""
    pdf: bool = False
    """Whether a PDF is wanted too."""
    sites: tuple[str, ...] = ()
    """If any are given, no hop may leave them."""
    anew: bool = False
    """Whether to ignore stored copies, because the last one may have been cut short."""


@dataclass(frozen=True, slots=True)
class Fetched:
    url: str
    final_url: str
    final_id: int
    charset: str | None
    etag: str | None
    last_modified: str | None
    digest: int
    body: bytes
    """The body, compressed."""

    @classmethod
    def of(cls, url: str, final_url: str, body: bytes, headers: Sequence[str | None]) -> "Fetched":
        charset, etag, last_modified = headers
        packed = compress(body)
        # Hashing the compressed bytes tells a change as well, in a fifth of the time.
        content = digest(packed)
        return cls(
            url, final_url, page_id(final_url), charset, etag, last_modified, content, packed
        )


@dataclass(frozen=True, slots=True)
class Unchanged:
    url: str


@dataclass(frozen=True, slots=True)
class Unfetched:
    url: str
    failure: str
    lasting: bool
    """Whether trying again soon would fail in the same way, as with a 404 or robots.txt."""


Outcome = Fetched | Unchanged | Unfetched


@dataclass(frozen=True, slots=True)
class PageState:
    fetched_at: float
    digest: int | None
    failure: str | None
    lasting: bool
    has_body: bool
    etag: str | None
    last_modified: str | None
    url: str


@dataclass(frozen=True, slots=True)
class StoredPage:
    url: str
    digest: int | None
    failure: str | None
    charset: str | None
    packed: bytes | None

    @property
    def body(self) -> bytes | None:
        return None if self.packed is None else decompress(self.packed)


def store(connection: Connection, outcomes: Sequence[Outcome], now: float) -> None:
    """Store the outcomes of fetches. A failure leaves an earlier copy of the page in place."""
    for kind in (Fetched, Unchanged, Unfetched):
        names = [field.name for field in fields(kind)]
        rows = [
            {"id": page_id(each.url), "fetched_at": now, "failure": None, "lasting": False}
            | {name: getattr(each, name) for name in names}
            for each in outcomes
            if isinstance(each, kind)
        ]
        upsert(connection, pages, rows)


def states(connection: Connection, ids: Iterable[int]) -> dict[int, PageState]:
    query = select(
        *pages.c["id", "fetched_at", "digest", "failure", "lasting"],
        pages.c.body.is_not(None),
        *pages.c["etag", "last_modified", "url"],
    )
    rows = connection.execute(query.where(among(pages.c.id, ids)))
    return {row[0]: PageState(*tuple(row)[1:]) for row in rows}


def load(connection: Connection, ids: Iterable[int]) -> dict[int, StoredPage]:
    query = select(*pages.c["id", "url", "final_url", "digest", "failure", "charset", "body"])
    rows = connection.execute(query.where(among(pages.c.id, ids)))
    return {row[0]: StoredPage(row.final_url or row.url, *row[3:]) for row in rows}


def copy_of(connection: Connection, final_url: str, url: str, since: float) -> Fetched | None:
    """Return the page at `final_url`, if another link fetched it lately, as if `url` had."""
    values = {"final_id": page_id(final_url), "url": url, "since": since}
    row = connection.execute(_COPY, values).first()
    return None if row is None else Fetched(url, *row)


def drop_bodies(connection: Connection, before: float, limit: int) -> int:
    """Free the bodies of pages fetched before then. What was extracted from them stays."""
    old = select(pages.c.id).where(pages.c.fetched_at < before, pages.c.body.is_not(None))
    ids = connection.scalars(old.limit(limit)).all()
    connection.execute(update(pages).where(among(pages.c.id, ids)).values(body=None))
    return len(ids)


@dataclass(frozen=True, slots=True)
class StoredExtraction:
    """The author list that a page gave when it was read for a listing."""

    listing_id: int
    """The listing that gave the seeds and the title."""
    title: str
    page_id: int
    page_digest: int | None
    version: int
    reading: PageClaim
    broke_off: bool = False
    """Whether the page broke off and gave no whole list."""


class _Packed(NamedTuple):
    title: str
    byline: AuthorList
    broke_off: bool = False
    confidence: float | None = None


def store_extractions(
    connection: Connection, results: Sequence[StoredExtraction], now: float
) -> None:
    rows = []
    for stored in results:
        claim, evidence = stored.reading.claim, stored.reading.claim.evidence
        packed = _Packed(stored.title, stored.reading.byline, stored.broke_off, claim.confidence)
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
                "authors": pack(packed),
            }
        )
    upsert(connection, extractions, rows)


def _storable(text: str | None) -> str | None:
    """Postgres refuses NUL in text."""
    return text and text.replace("\0", "")


def extractions_of(connection: Connection, listing_ids: Iterable[int]) -> list[StoredExtraction]:
    found = []
    for row in _extractions(connection, listing_ids):
        title, byline, broke_off, confidence = unpack(row.authors, _Packed)
        evidence = Evidence(row.xpath, row.ereg, row.greg, row.byline, row.note)
        reading = PageClaim(Claim.of(byline, row.url, row.method, evidence, confidence), byline)
        found.append(
            StoredExtraction(
                row.listing_id, title, row.page_id, row.page_digest, row.version, reading, broke_off
            )
        )
    return found


def works_to_reread(connection: Connection, work_ids: Iterable[int], *, every: bool) -> set[int]:
    """Return the works with a page that an older extractor read or, with `every`, with any page."""
    rows = _versions_read(connection, work_ids)
    return {work_id for work_id, version in rows if every or version != VERSION}
