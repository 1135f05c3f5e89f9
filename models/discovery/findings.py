"""What was read from the pages and PDFs of a crawl, including the references in the PDFs."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, delete, func, select, update

from byline.documents.profiles import Profile
from byline.documents.profiles.site import SiteName
from byline.records import AuthorList, Listing
from models.db.dialects import among, upsert
from models.db.serialization import pack, unpack, unpack_start
from models.discovery.frontier import UrlPurpose, UrlState, in_states
from models.discovery.tables import citations, leads


@dataclass(frozen=True, slots=True)
class Homepage:
    url: str
    probability: float
    reasons: tuple[str, ...]
    profile: Profile
    found_on: str | None = None


@dataclass(frozen=True, slots=True)
class Pdf:
    """A PDF that was fetched. If it has a `problem`, the other fields can be empty."""

    id: int
    url: str
    is_article: bool = False
    title: str | None = None
    authors: AuthorList = AuthorList()
    abstract: str | None = None
    references: int = 0
    problem: str | None = None


@dataclass(frozen=True, slots=True)
class PageSummary:
    """The first fields of a `Finding`, which can be decoded without its many papers."""

    url: str
    homepage: Homepage | None = None

    @staticmethod
    def unpacked(data: bytes) -> "PageSummary":
        return unpack_start(data, PageSummary, before="pdf")


@dataclass(frozen=True, slots=True)
class Finding(PageSummary):
    """A homepage, a page of publications or a PDF. Its links are ids of `FrontierUrl`s."""

    pdf: Pdf | None = None
    listings: tuple[Listing, ...] = ()
    list_links: tuple[int, ...] = ()
    pdf_links: tuple[int, ...] = ()
    page_links: tuple[int, ...] = ()
    digest: int | None = None
    site: SiteName | None = None
    """What the start page calls the site. That page has a finding even if it is no homepage."""


@dataclass(frozen=True, slots=True)
class ParsedReference:
    """One entry of a reference list."""

    text: str
    listing: Listing
    label: str | None = None
    contexts: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class CitedPaper:
    """The paper that a reference cites. It is known by a listing, since a work's id can change."""

    listing_id: int
    title: str


@dataclass(frozen=True, slots=True)
class StoredCitation:
    cited: ParsedReference
    target: CitedPaper | None


def store_citations(
    connection: Connection, run_id: int, document_id: int, entries: Sequence[ParsedReference]
) -> None:
    rows = [
        {"document_id": document_id, "position": position, "run_id": run_id, "data": pack(cited)}
        for position, cited in enumerate(entries)
    ]
    upsert(connection, citations, rows)


def drop_citations(connection: Connection, document_ids: Collection[int]) -> None:
    connection.execute(delete(citations).where(among(citations.c.document_id, document_ids)))


def citations_of(connection: Connection, document_id: int) -> list[StoredCitation]:
    query = select(*citations.c["data", "cited_listing_id", "cited_title"])
    query = query.where(citations.c.document_id == document_id).order_by(citations.c.position)
    return [
        StoredCitation(
            unpack(data, ParsedReference), None if number is None else CitedPaper(number, title)
        )
        for data, number, title in connection.execute(query)
    ]


def link_citations(
    connection: Connection, run_id: int, targets: Mapping[tuple[int, int], CitedPaper]
) -> None:
    """Replace a run's links. `targets` is keyed by document and position."""
    unlinked = {"cited_listing_id": None, "cited_title": None}
    connection.execute(update(citations).where(citations.c.run_id == run_id).values(unlinked))
    same = (citations.c.document_id == bindparam("d"), citations.c.position == bindparam("p"))
    rows = [
        {"d": document, "p": position, "cited_listing_id": to.listing_id, "cited_title": to.title}
        for (document, position), to in targets.items()
    ]
    if rows:
        connection.execute(update(citations).where(*same), rows)


def finding_of(connection: Connection, entry_id: int) -> Finding | None:
    data = connection.scalar(select(leads.c.finding).where(leads.c.id == entry_id))
    return unpack(data, Finding) if data else None


def homepage_count(connection: Connection, run_id: int) -> int:
    found = (
        in_states(run_id, UrlState.READ),
        leads.c.aim == UrlPurpose.SEARCH.value,
        leads.c.finding.is_not(None),
    )
    others = select(func.count()).select_from(leads).where(*found, leads.c.parent_id.is_not(None))
    starts = connection.scalars(select(leads.c.finding).where(*found, leads.c.parent_id.is_(None)))
    at_start = sum(PageSummary.unpacked(data).homepage is not None for data in starts)
    return at_start + (connection.scalar(others) or 0)
