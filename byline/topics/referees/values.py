"""Submissions, the people who might review them, and what stands in their way."""

from dataclasses import dataclass
from enum import StrEnum

from byline.names.parsing import Name, parse_name
from byline.records import AuthorList, Member


@dataclass(frozen=True, slots=True)
class Submission:
    id: str
    title: str
    abstract: str | None = None
    authors: AuthorList = AuthorList()
    institutions: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Referee:
    """Someone who might review. `key` is what `Paper.people` calls them."""

    key: str
    names: tuple[Name, ...]
    """Their name first, then any others that they publish under."""
    ids: tuple[str, ...] = ()
    affiliations: tuple[str, ...] = ()
    """The current ones."""

    @classmethod
    def of(cls, key: str, member: Member) -> "Referee":
        names = (
            member.parsed_name or parse_name(member.name),
            *map(parse_name, member.other_names),
        )
        return cls(key, names, member.ids, (member.affiliation,) if member.affiliation else ())


class ConflictKind(StrEnum):
    AUTHOR = "author"
    COAUTHOR = "coauthor"
    INSTITUTION = "institution"


@dataclass(frozen=True, slots=True)
class Conflict:
    """Why someone is left out. One that is not `certain`, such as a namesake's, excludes too."""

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
    """Sentences on conflicts that could not be ruled out for this person. Show them."""


@dataclass(frozen=True, slots=True)
class Suggestions:
    submission: Submission
    referees: tuple[Suggestion, ...]
    """The best first. Fewer than asked for where too few people have related papers."""
    conflicts: tuple[Conflict, ...]
    """Those of the people who would otherwise have been suggested, and of its own authors."""
    doubts: tuple[str, ...] = ()
    """Sentences on what the submission leaves unchecked for everyone. Show them."""
