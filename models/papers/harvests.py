"""The progress of a harvest of an institution's papers, and the keys of its saved pages."""

from dataclasses import dataclass

from models.db.serialization import hashed
from models.papers.queries import Query, QueryKind


@dataclass(frozen=True, slots=True)
class Harvest:
    """How far a harvest has come. It is saved with each page, so that it can go on from there."""

    title: str = ""
    """The institution's name at the source."""
    pages: int = 0
    cursor: str | None = None
    stated: int | None = None
    """The number of papers that the source gave on the first page."""
    last_stated: int = 0
    ended: bool = False
    begun_at: float | None = None
    failure: str | None = None
    """Why the last attempt stopped."""


def harvest_query(institution: str) -> Query:
    """`institution` is a source and its id there, such as "scopus:60016418"."""
    source, _, identifier = institution.partition(":")
    return Query(source, QueryKind.INSTITUTION, identifier)


def saved_page_key(query: Query, number: int) -> int:
    """Return the key of a page's listings. The `Harvest` itself is saved under the query's id."""
    return hashed(query.id, number)
