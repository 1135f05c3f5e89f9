"""The questions that Byline can ask a source, and which of them each source can answer."""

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
    """The papers in the files that a roster names for one researcher: "roster id:researcher id".

    A researcher's part of an export has the attribution's id as a third number.
    """
    INSTITUTION = "institution"
    """All the papers of the institution with this id at the source. They become an export."""
    WORK = "work"
    """One work's whole record, by its id at the source."""
    DOI = "doi"
    TITLE = "title"
    CITING = "citing"
    """The works that cite the one with this id at the source."""


PEOPLE = frozenset({QueryKind.PERSON, QueryKind.ORCID, QueryKind.NAME})
LOOKUPS = frozenset({QueryKind.WORK, QueryKind.DOI, QueryKind.TITLE})
QUERY_KINDS: dict[str, frozenset[QueryKind]] = {
    "openalex": PEOPLE | {QueryKind.WORK, QueryKind.DOI, QueryKind.CITING},
    "scholar": frozenset({QueryKind.PERSON}),
    "crossref": frozenset({QueryKind.ORCID, QueryKind.DOI, QueryKind.TITLE}),
    "orcid": frozenset({QueryKind.PERSON, QueryKind.NAME}),
    "semanticscholar": frozenset({QueryKind.PERSON, QueryKind.NAME}),
    "inspire": PEOPLE,
    "dblp": frozenset({QueryKind.PERSON, QueryKind.NAME}),
    "europepmc": frozenset({QueryKind.ORCID}),
    "arxiv": frozenset({QueryKind.PERSON, QueryKind.ORCID}),
    "scopus": frozenset({QueryKind.PERSON, QueryKind.ORCID, QueryKind.WORK}),
    "wos": frozenset({QueryKind.PERSON, QueryKind.ORCID}),
}
"""What each source's spider can answer."""


def id_scheme(source: str) -> str:
    """Return the scheme of the ids that this source gives to people."""
    return "researcherid" if source == "wos" else source


@dataclass(frozen=True, slots=True)
class Query:
    source: str
    ask: QueryKind
    value: str
    person: Member | None = None
    """The person whom a search by name is for."""
    paper: Listing | None = None
    """The paper that a search by title is for."""
    known_papers: tuple[Listing, ...] = ()
    """Papers from the person's homepage, some of which their profile must hold."""

    @property
    def id(self) -> int:
        return hashed(self.source, self.ask, self.value)
