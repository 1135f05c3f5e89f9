"""What sources say about papers and people, as values that every stage shares."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from byline.names.parsing import Name


@dataclass(frozen=True, slots=True)
class Count:
    """A whole number known to lie between two ends. `high` is None where there is no bound."""

    low: int
    high: int | None

    @property
    def exact(self) -> bool:
        return self.low == self.high


class Kind(StrEnum):
    """The type of a work."""

    ARTICLE = "article"
    REVIEW = "review"
    CONFERENCE = "conference"
    BOOK = "book"
    CHAPTER = "chapter"
    PREPRINT = "preprint"
    THESIS = "thesis"
    REPORT = "report"
    EDITORIAL = "editorial"
    LETTER = "letter"
    ABSTRACT = "abstract"
    ERRATUM = "erratum"
    DATASET = "dataset"
    SOFTWARE = "software"
    PATENT = "patent"
    OTHER = "other"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Author:
    """One person in a byline. `ids` are "scheme:value", such as "orcid:0000-0002-1825-0097"."""

    name: Name
    ids: tuple[str, ...] = ()
    affiliations: tuple[str, ...] = ()

    def __str__(self) -> str:
        return str(self.name)


@dataclass(frozen=True, slots=True)
class AuthorList:
    """A byline as one source or page gives it.

    `complete` promises that `people` are all the named authors, in order. `cut` says that the
    source shows more to exist (an ellipsis, "et al."). With neither, nothing is known of the rest.
    """

    people: tuple[Author, ...] = ()
    groups: tuple[str, ...] = ()
    complete: bool = False
    cut: bool = False
    from_start: bool = True
    """False where names may be missing before the first one shown."""
    stated_count: int | None = None
    """The number of people, where the source states it and it can be trusted."""
    members_listed: bool = False
    """Whether `people` include the members of `groups`, as in a physics collaboration's list."""

    @property
    def count(self) -> Count:
        """How many people wrote the paper. A group is never one author."""
        named = len(self.people)
        if self.complete and named:
            closed = self.members_listed or not self.groups
            return Count(named, named if closed else None)
        if self.stated_count is not None and self.stated_count >= max(1, named + self.cut):
            return Count(self.stated_count, self.stated_count)
        return Count(max(1, named + self.cut), None)


@dataclass(frozen=True, slots=True)
class Listing:
    """One source's record of one paper, as it was said.

    `source` names who counted the citations ("scholar", "scopus"), whatever program saved the
    file. `ids`, `versions` and `references` are "scheme:value": "doi:10.1/x", "arxiv:2203.01808",
    "pmid:1", "openalex:W1". `ids` holds the paper's own identifiers besides `doi`.
    """

    source: str
    title: str
    authors: AuthorList = AuthorList()
    native_id: str | None = None
    year: int | None = None
    venue: str | None = None
    kind: Kind = Kind.UNKNOWN
    doi: str | None = None
    """Lower case and bare: "10.1000/xyz"."""
    ids: tuple[str, ...] = ()
    urls: tuple[str, ...] = ()
    """Description pages, best first."""
    citations: int | None = None
    """None where the source gives no count, which is not zero."""
    citations_by_year: tuple[tuple[int, int], ...] = ()
    fwci: float | None = None
    """Citations over the world's mean for the field, year and type, as the source computed it."""
    percentile: float | None = None
    """The citation percentile in the same reference set, from 0 to 1."""
    volume: str | None = None
    pages: str | None = None
    issn: tuple[str, ...] = ()
    abstract: str | None = None
    references: tuple[str, ...] = ()
    versions: tuple[str, ...] = ()
    """The preprint or published version of this paper, where the source links them."""
    retracted: bool = False
    edited: bool | None = None
    """For a book: whether it is an edited volume. None where the source does not tell."""


@dataclass(frozen=True, slots=True)
class Totals:
    """The figures that a source states for a whole list."""

    papers: int | None = None
    citations: int | None = None
    h: int | None = None
    i10: int | None = None


@dataclass(frozen=True, slots=True)
class FileRows:
    """The listings that one file gave to a list, by their positions in that list."""

    name: str
    positions: tuple[int, ...]
    owner: str | None = None
    """The name at the head of the file, if it is a saved profile."""


@dataclass(frozen=True, slots=True)
class PublicationList:
    """One person's papers according to one source or file."""

    source: str
    listings: tuple[Listing, ...]
    whole: bool = True
    unseen_citations_at_most: int | None = None
    """For a partial list in citation order: the most that any one missing paper can have."""
    stated: Totals = Totals()
    owner: str | None = None
    """The person's name as the source prints it."""
    notes: tuple[str, ...] = ()
    """Plain sentences for the user: a row that could not be read, a column that is absent."""
    owner_ids: tuple[str, ...] = ()
    """The person's identifiers at the source, where it was asked by name or by another id."""
    from_file: bool = False
    counted_on: date | None = None
    """The day on which a file says that its source was asked."""
    files: tuple[FileRows, ...] = ()
    ask_again: bool = False
    """The service sent fewer papers than it says it has, so the next run asks it again."""


@dataclass(frozen=True, slots=True)
class Candidate:
    """A profile at a source that may be the person sought."""

    source: str
    id: str
    name: str
    other_names: tuple[str, ...] = ()
    orcid: str | None = None
    affiliations: tuple[str, ...] = ()
    """The current ones first."""
    topics: tuple[str, ...] = ()
    stated: Totals = Totals()


@dataclass(frozen=True, slots=True)
class Member:
    """One person on a roster.

    `ids` are "scheme:value" with the schemes orcid, scholar, openalex, dblp, semanticscholar,
    inspire and arxiv. `files` are paths as the roster writes them.
    """

    name: str
    staff_id: str | None = None
    ids: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    parsed_name: Name | None = None
    """Set where the layout tells which part is the family name."""
    other_names: tuple[str, ...] = ()
    homepage: str | None = None
    affiliation: str | None = None
    department: str | None = None
    field: str | None = None
    subfield: str | None = None
    rank: str | None = None
    extra: tuple[tuple[str, str], ...] = ()
    """The roster's other columns, by folded heading."""
    row: int | None = None
    has_namesake: bool = False
    """Whether another row has this name and affiliation, so that these cannot tell who is meant."""
    shared_files: tuple[str, ...] = ()
    """Those of `files` that another person's row names too."""

    def identifier(self, scheme: str) -> str | None:
        prefix = f"{scheme}:"
        return next((i.removeprefix(prefix) for i in self.ids if i.startswith(prefix)), None)
