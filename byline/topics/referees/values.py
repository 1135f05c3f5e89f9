"""The types that describe submissions, referees, conflicts of interest and suggestions."""

from dataclasses import dataclass, field
from enum import StrEnum

from byline.names.parsing import Name
from byline.records import AuthorList, Member


@dataclass(frozen=True, slots=True)
class Submission:
    id: str
    title: str
    abstract: str | None = None
    authors: AuthorList = AuthorList()
    institutions: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()
    """The text among its authors that was not understood."""
    partly_affiliated: bool = False
    """Whether the file shows that some of its authors have no institution."""
    emails: tuple[str, ...] = field(default=(), compare=False)
    hidden_names: tuple[Name, ...] = field(default=(), compare=False)
    """Possible further authors, from e-mail addresses and text that was not read as a name."""


@dataclass(frozen=True, slots=True)
class Referee:
    """Someone who might review. `key` is what `Paper.people` calls them."""

    key: str
    names: tuple[Name, ...]
    """Their name first, then any others that they publish under."""
    ids: tuple[str, ...] = ()
    affiliations: tuple[str, ...] = ()
    """Their current institutions."""

    @classmethod
    def of(cls, key: str, member: Member) -> "Referee":
        return cls(key, member.names, member.ids, member.institutions)


class ConflictKind(StrEnum):
    AUTHOR = "author"
    COAUTHOR = "coauthor"
    INSTITUTION = "institution"


@dataclass(frozen=True, slots=True)
class Conflict:
    """Why someone is left out. An uncertain conflict, such as a namesake's, also excludes them."""

    person: str
    kind: ConflictKind
    reason: str
    certain: bool = True
    papers: tuple[str, ...] = ()
    """The ids of the joint papers, newest first."""


@dataclass(frozen=True, slots=True)
class Suggestion:
    person: str
    score: float
    papers: tuple[str, ...]
    """The ids of their papers that are closest to the submission."""
    doubts: tuple[str, ...] = ()
    """Conflicts that could not be ruled out for this person, as sentences for the user."""
    weak: bool = False
    """Whether their papers are only a weak match for its subject."""


@dataclass(frozen=True, slots=True)
class Suggestions:
    submission: Submission
    referees: tuple[Suggestion, ...]
    """The best first. Fewer than asked for where too few people have related papers."""
    conflicts: tuple[Conflict, ...]
    """The conflicts of its authors, and of people who would otherwise have been suggested."""
    doubts: tuple[str, ...] = ()
    """What could not be checked for any referee, as sentences for the user."""
    covered: bool = True
    """False if none of the referees works on its subject."""
