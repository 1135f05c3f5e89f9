"""Citation contexts: the sentences around citations, from Semantic Scholar and crawled PDFs."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from sqlalchemy import Connection, delete, or_, select

from byline.names.folding import words
from models.analysis.tables import citation_contexts as table
from models.db.dialects import among, upsert
from models.db.serialization import hashed, pack, unpack
from models.db.tables import listings
from models.discovery import findings
from models.discovery.findings import Finding, ParsedReference
from models.discovery.tables import citations as references
from models.discovery.tables import leads

MAX_CONTEXTS = 1000
"""The most contexts of each kind to keep for one paper."""


@dataclass(frozen=True, slots=True)
class ContextRequest:
    """A paper whose contexts are wanted. It is known by a listing, since a work's id can change."""

    listing_id: int
    paper_id: str
    """The id in Semantic Scholar's form, such as "DOI:10.1000/xyz"."""


@dataclass(frozen=True, slots=True)
class Contexts:
    listing_id: int
    cited: tuple[str, ...] = ()
    """The sentences in which other papers cite this one."""
    citing: tuple[str, ...] = ()


def store(connection: Connection, found: Contexts, now: float) -> None:
    row = {"listing_id": found.listing_id, "fetched_at": now, "data": pack(found)}
    upsert(connection, table, [row])


def fetched(connection: Connection, listing_ids: Iterable[int]) -> dict[int, float]:
    query = select(table.c.listing_id, table.c.fetched_at)
    return dict(connection.execute(query.where(among(table.c.listing_id, listing_ids))).all())


def load(connection: Connection, listing_ids: Iterable[int]) -> dict[int, Contexts]:
    query = select(table.c.listing_id, table.c.data).where(among(table.c.listing_id, listing_ids))
    return {number: unpack(data, Contexts) for number, data in connection.execute(query)}


def drop_orphans(connection: Connection) -> None:
    known = select(1).where(listings.c.id == table.c.listing_id).exists()
    connection.execute(delete(table).where(~known))


# A shorter title does not identify a paper: many are called "Editorial" or "Concluding remarks".
_MIN_TITLE_WORDS = 4


@dataclass(slots=True)
class PdfContexts:
    cited: list[str] = field(default_factory=list)
    citing: list[str] = field(default_factory=list)
    cites: list[int] = field(default_factory=list)
    """The ids of the listings that the references in the paper's own PDF cite."""


def pdfs_by_title(connection: Connection) -> dict[int, list[int]]:
    """Return the ids of the PDFs that have references, keyed by a hash of their title's words."""
    found: dict[int, list[int]] = {}
    query = select(leads.c.finding).where(leads.c.id.in_(select(references.c.document_id)))
    for data in filter(None, connection.scalars(query.order_by(leads.c.id))):
        if pdf := unpack(data, Finding).pdf:
            found.setdefault(hashed(words(pdf.title or "")), []).append(pdf.id)
    return found


def from_pdfs(
    connection: Connection,
    pdfs: Mapping[int, Collection[int]],
    titles: Mapping[int, str],
    listings_of: Mapping[int, Collection[int]],
) -> dict[int, PdfContexts]:
    """Return the contexts that crawled PDFs give for each work. A PDF is matched by its title."""
    found = {work: PdfContexts() for work in titles}
    distinctive = {w: t for w, t in titles.items() if len(words(t)) >= _MIN_TITLE_WORDS}
    by_title = {tuple(words(title)): work for work, title in distinctive.items()}
    by_listing = {number: work for work in titles for number in listings_of[work]}
    to_ours = or_(
        among(references.c.cited_listing_id, by_listing),
        references.c.cited_title.in_(list(distinctive.values())),
    )
    query = select(*references.c["cited_listing_id", "cited_title", "data"]).where(to_ours)
    for number, title, data in connection.execute(query):
        work = by_listing.get(number) or by_title[tuple(words(title))]
        found[work].cited += unpack(data, ParsedReference).contexts
    for title_words, work in by_title.items():
        for document in pdfs.get(hashed(title_words), ()):
            for citation in findings.citations_of(connection, document):
                found[work].citing += citation.cited.contexts
                found[work].cites += [citation.target.listing_id] if citation.target else []
    return found
