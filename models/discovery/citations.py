"""The references of the PDFs that a crawl read, and the works that they lead to."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, delete, select, update

from byline.records import Listing
from models.db.dialects import among, upsert
from models.db.serialization import pack, unpack
from models.discovery.tables import citations


@dataclass(frozen=True, slots=True)
class Cited:
    """One entry of a reference list."""

    text: str
    listing: Listing
    label: str | None = None
    contexts: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Target:
    """A known paper. A listing stands for its work, whose own id can change."""

    listing_id: int
    title: str


@dataclass(frozen=True, slots=True)
class StoredCitation:
    cited: Cited
    target: Target | None


def store(connection: Connection, run_id: int, document_id: int, entries: Sequence[Cited]) -> None:
    rows = [
        {"document_id": document_id, "position": position, "run_id": run_id, "data": pack(cited)}
        for position, cited in enumerate(entries)
    ]
    upsert(connection, citations, rows)


def drop(connection: Connection, document_ids: Collection[int]) -> None:
    connection.execute(delete(citations).where(among(citations.c.document_id, document_ids)))


def of_document(connection: Connection, document_id: int) -> list[StoredCitation]:
    query = select(*citations.c["data", "cited_listing_id", "cited_title"])
    query = query.where(citations.c.document_id == document_id).order_by(citations.c.position)
    return [
        StoredCitation(unpack(data, Cited), None if number is None else Target(number, title))
        for data, number, title in connection.execute(query)
    ]


def link(connection: Connection, run_id: int, targets: Mapping[tuple[int, int], Target]) -> None:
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
