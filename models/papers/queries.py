"""Questions put to a source. Each has one stored list of listings as its answer."""

from dataclasses import dataclass
from enum import StrEnum

from byline.records import Listing, Member
from models.db.serialization import hashed


class QueryKind(StrEnum):
    PERSON = "person"
    """The papers of the person with this id at the source."""
    ORCID = "orcid"
    NAME = "name"
    FILE = "file"
    """The papers in the files that a roster names for one researcher: "roster id:researcher id"."""
    WORK = "work"
    """One work's whole record, by its id at the source."""
    DOI = "doi"
    TITLE = "title"
    CITING = "citing"
    """The works that cite the one with this id at the source."""


PEOPLE = frozenset({QueryKind.PERSON, QueryKind.ORCID, QueryKind.NAME})
LOOKUPS = frozenset({QueryKind.WORK, QueryKind.DOI, QueryKind.TITLE})

ASKS: dict[str, frozenset[QueryKind]] = {
    "openalex": PEOPLE | {QueryKind.WORK, QueryKind.DOI, QueryKind.CITING},
    "scholar": frozenset({QueryKind.PERSON}),
    "crossref": frozenset({QueryKind.ORCID, QueryKind.DOI, QueryKind.TITLE}),
    "orcid": frozenset({QueryKind.PERSON, QueryKind.NAME}),
    "semanticscholar": frozenset({QueryKind.PERSON, QueryKind.NAME}),
    "inspire": PEOPLE,
    "dblp": frozenset({QueryKind.PERSON, QueryKind.NAME}),
    "europepmc": frozenset({QueryKind.ORCID}),
    "arxiv": frozenset({QueryKind.PERSON, QueryKind.ORCID}),
}
"""What each source's spider can answer."""


@dataclass(frozen=True, slots=True)
class Query:
    source: str
    ask: QueryKind
    value: str
    person: Member | None = None
    """Whom a search by name seeks."""
    paper: Listing | None = None
    """What a search by title seeks."""

    @property
    def id(self) -> int:
        return hashed(self.source, self.ask, self.value)
