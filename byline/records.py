"""The values that all stages share: papers, authors and people as the sources describe them."""

from dataclasses import dataclass, fields
from datetime import date
from enum import StrEnum

import msgspec

from byline.names.parsing import Name, parse_name

HOMEPAGE_SOURCE = "homepage"
"""The source of the papers that were read from a person's own web pages."""


@dataclass(frozen=True, slots=True)
class Count:
    """A whole number that lies between `low` and `high`. `high` is None if there is no limit."""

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


class Author(msgspec.Struct, frozen=True, gc=False):
    """One person in a byline. `ids` are "scheme:value", such as "orcid:0000-0002-1825-0097".

    A run makes millions of authors and names. A Struct is quicker than a dataclass to make,
    hash and store. Copy one with `msgspec.structs.replace`.
    """

    name: Name
    ids: tuple[str, ...] = ()
    affiliations: tuple[str, ...] = ()

    def __str__(self) -> str:
        return str(self.name)


@dataclass(frozen=True, slots=True)
class AuthorList:
    """A paper's authors, as one source or page gives them.

    `complete` means that `people` are all the named authors, in order. `cut` means that the source
    shows that there are more, for example with "et al.". If neither is set, there may be more.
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
        """The number of people who wrote the paper. A group never counts as one author."""
        named = len(self.people)
        if self.complete and named:
            closed = self.members_listed or not self.groups
            return Count(named, named if closed else None)
        if self.stated_count is not None and self.stated_count >= max(1, named + self.cut):
            return Count(self.stated_count, self.stated_count)
        return Count(max(1, named + self.cut), None)


class OpenAccess(StrEnum):
    """How a paper can be read without paying. A paper with several routes takes the first."""

    DIAMOND = "diamond"
    HYBRID = "hybrid"
    GOLD = "gold"
    BRONZE = "bronze"
    GREEN = "green"
    OPEN = "open"
    """Open, by a route that the source does not name."""
    CLOSED = "closed"


class Institution(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """An institution on a paper. `id` is "scheme:value", such as "scopus:60016418"."""

    name: str
    id: str | None = None
    country: str | None = None
    company: bool | None = None
    """None where the source does not give the institution's type."""


class Details(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """What only some sources say of a paper. An empty value or None means unknown.

    It is a Struct so that only the filled fields are stored.
    """

    keywords: tuple[str, ...] = ()
    subjects: tuple[str, ...] = ()
    """The names of the source's subject fields, with the main one first if it has one."""
    subject_codes: tuple[str, ...] = ()
    """Scopus's ASJC codes, such as "1702", which OpenAlex's subfields also use."""
    isbn: tuple[str, ...] = ()
    """Without hyphens."""
    issue: str | None = None
    publisher: str | None = None
    language: str | None = None
    """As the source writes it, such as "English" or "en"."""
    published: str | None = None
    """The date of publication, as "2021-03-09", or as "2021-03" if the day is not given."""
    open_access: OpenAccess | None = None
    countries: tuple[str, ...] = ()
    """The distinct countries of all the authors' addresses, as ISO 3166 codes such as "IT"."""
    institutions: tuple[Institution, ...] = ()
    corporate: bool | None = None
    """Whether any of the institutions is a company, where the source gives their types."""
    top_1: bool | None = None
    """The source's own mark that the paper is in the most cited 1% of its field and year."""
    top_10: bool | None = None
    unplaced_authors: tuple[Author, ...] = ()
    """People whom the source names with an id, but who cannot be found in the author list.

    Web of Science gives ids under the name on a person's profile, which may differ from the
    printed one. These people are authors of the paper, but they add nothing to its author count.
    """
    columns: tuple[tuple[str, str], ...] = ()
    """The row's other short cells, each with its heading as the file writes it."""


NO_DETAILS = Details()


@dataclass(frozen=True, slots=True)
class Listing:
    """One source's record of one paper.

    `source` names the service that counted the citations ("scholar", "scopus"), whichever program
    saved the file. `ids`, `versions` and `references` have the form "scheme:value", such as
    "arxiv:2203.01808" or "pmid:1". `ids` holds the paper's own identifiers other than `doi`.
    """

    source: str
    title: str
    authors: AuthorList = AuthorList()
    native_id: str | None = None
    year: int | None = None
    venue: str | None = None
    kind: Kind = Kind.UNKNOWN
    doi: str | None = None
    """The DOI in lower case and without a prefix, such as "10.1000/xyz"."""
    ids: tuple[str, ...] = ()
    urls: tuple[str, ...] = ()
    """The web pages that describe the paper, with the most useful first."""
    citations: int | None = None
    """None means that the source gives no count, which is not the same as zero."""
    citations_by_year: tuple[tuple[int, int], ...] = ()
    fwci: float | None = None
    """The source's ratio of citations to the world's mean for the field, year and type."""
    percentile: float | None = None
    """The citation percentile in the same reference set, from 0 to 1, where 1 is the best."""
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
    details: Details = NO_DETAILS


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
class ProposedAuthorId:
    """An author id in an export that seems to be a person's, and that the roster lacks."""

    id: str
    printed_name: str
    papers: int
    certain: bool
    cluster: str
    """The cluster of the papers that carry it. A decision on them settles the id too."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ListHeader:
    """What is known about a list of papers as a whole. It is stored apart from the rows."""

    whole: bool = True
    unseen_citations_at_most: int | None = None
    """For a partial list sorted by citations, the most that any missing paper can have."""
    stated: Totals = Totals()
    owner: str | None = None
    """The person's name as the source prints it."""
    notes: tuple[str, ...] = ()
    """Sentences for the user, for example about a row that could not be read."""
    owner_ids: tuple[str, ...] = ()
    """The person's identifiers at the source, if it was searched by name or by another id."""
    from_file: bool = False
    counted_on: date | None = None
    """The day on which the source was queried, if the file states it."""
    files: tuple[FileRows, ...] = ()
    ask_again: bool = False
    """Whether the list is partial by a fault that may pass, so that the next run asks again."""
    unseen_papers_at_most: int | None = None
    """For a partial list, the most papers that it can lack."""
    from_export: bool = False
    """Whether this is one person's part of an institution's export."""
    export_counts_citations: bool = False
    """Whether that export gives citation counts, which an empty part of it cannot show."""
    proposed_ids: tuple[ProposedAuthorId, ...] = ()

    def with_listings(self, source: str, listings: tuple[Listing, ...]) -> "PublicationList":
        header = {each.name: getattr(self, each.name) for each in fields(ListHeader)}
        return PublicationList(source, listings, **header)


@dataclass(frozen=True, slots=True)
class PublicationList(ListHeader):
    """One person's papers according to one source or file."""

    source: str
    listings: tuple[Listing, ...]

    @property
    def header(self) -> ListHeader:
        return ListHeader(**{each.name: getattr(self, each.name) for each in fields(ListHeader)})


@dataclass(frozen=True, slots=True)
class Candidate:
    """A profile at a source that may belong to the person who was searched for."""

    source: str
    id: str
    name: str
    other_names: tuple[str, ...] = ()
    orcid: str | None = None
    affiliations: tuple[str, ...] = ()
    """Current affiliations come first."""
    topics: tuple[str, ...] = ()
    stated: Totals = Totals()


@dataclass(frozen=True, slots=True)
class Appointment:
    """A member's post in one unit. Whatever the roster does not say is None."""

    department: str | None = None
    faculty: str | None = None
    institution: str | None = None
    share: float | None = None
    """The share of full time, where 1 is a full post."""
    start: date | None = None
    end: date | None = None

    def years_from(self, year: int) -> int:
        """Return how many years lie between this post and a year. It is 0 if it was held then."""
        return max(0, (self.start or date.min).year - year, year - (self.end or date.max).year)

    def held_in(self, year: int) -> bool:
        return self.years_from(year) == 0


@dataclass(frozen=True, slots=True)
class Member:
    """One person on a roster.

    `ids` are "scheme:value" with the schemes orcid, scholar, openalex, dblp, semanticscholar,
    inspire, arxiv, scopus and researcherid. `files` are paths as the roster writes them.
    """

    name: str
    staff_id: str | None = None
    ids: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    parsed_name: Name | None = None
    """The parts of the name, if the roster's layout shows which is the family name."""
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
    """Whether another row has the same name and affiliation."""
    shared_files: tuple[str, ...] = ()
    """The entries of `files` that also appear in another person's row."""
    stated_appointments: tuple[Appointment, ...] = ()
    """Empty if the roster says no more than `department` and `affiliation` do."""

    @property
    def main_name(self) -> Name:
        return self.parsed_name or parse_name(self.name)

    @property
    def names(self) -> tuple[Name, ...]:
        """Their main name, and then their other names."""
        return (self.main_name, *map(parse_name, self.other_names))

    @property
    def appointments(self) -> tuple[Appointment, ...]:
        return self.stated_appointments or (Appointment(self.department, None, self.affiliation),)

    def appointments_in(self, year: int) -> tuple[Appointment, ...]:
        """Return the appointments held in a year or, if there are none, those nearest to it."""
        nearest = min(one.years_from(year) for one in self.appointments)
        return tuple(one for one in self.appointments if one.years_from(year) == nearest)

    @property
    def departments(self) -> tuple[str, ...]:
        """The smallest unit of each appointment."""
        units = (one.department or one.faculty for one in self.appointments)
        return tuple(dict.fromkeys(filter(None, units)))

    @property
    def institutions(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, (one.institution for one in self.appointments))))

    def identifier(self, scheme: str) -> str | None:
        prefix = f"{scheme}:"
        return next((i.removeprefix(prefix) for i in self.ids if i.startswith(prefix)), None)


@dataclass(frozen=True, slots=True)
class RankedCandidate:
    """A profile, with the evidence for and against it."""

    candidate: Candidate
    evidence: tuple[str, ...]
