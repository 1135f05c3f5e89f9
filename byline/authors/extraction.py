"""The result of reading a page: the author list, how certain it is, and how to reproduce it."""

from dataclasses import dataclass
from enum import StrEnum

from byline.names.parsing import Name
from byline.records import Author, AuthorList

VERSION = 6
"""Raise this whenever a page can give another result, so that stored pages are read again."""
HIGH_CONFIDENCE = 0.8
"""In an evaluation, a count with less confidence stays open until another place confirms it."""


class ExtractionMethod(StrEnum):
    XPR = "xpr"
    """XPath Resolution: each author is an element of the page."""
    TNR = "tnr"
    """Text Node Resolution: the authors are a run of text."""
    METADATA = "metadata"
    """Meta tags, COinS, or JSON in a script."""
    PDF = "pdf"
    """The header of the paper's own PDF."""
    NONE = "none"


@dataclass(frozen=True, slots=True)
class Evidence:
    xpath: str | None = None
    """Selects one node for each author (XPR, meta tags), or the node that holds them all."""
    ereg: str | None = None
    """TNR's element expression: what one printed name looks like."""
    greg: str | None = None
    """TNR's glue expression: a name, as group 1, and what follows it."""
    text: str | None = None
    """The byline as printed, shortened to about 1,000 characters."""
    note: str = ""
    """One sentence: what agreed, or why the list is not complete or absent."""


@dataclass(frozen=True, slots=True)
class Extraction:
    """A paper's byline as one page gives it.

    `complete` promises that `authors` are all the named people, in order. Without it, `authors`
    holds only those who are certain, and `cut` says that the page shows at least one more to exist.
    """

    authors: tuple[Name, ...] = ()
    groups: tuple[str, ...] = ()
    complete: bool = False
    method: ExtractionMethod = ExtractionMethod.NONE
    evidence: Evidence = Evidence()
    cut: bool = False
    stated_count: int | None = None
    members_listed: bool = False
    """Whether `authors` include the members of `groups`."""
    broke_off: bool = False
    """Whether the page breaks off with no whole list, so that another copy may give more."""
    confidence: float = 0.0
    """The chance that the list is right and whole. It is 0 where no model has judged the list."""

    def as_author_list(self) -> AuthorList:
        return AuthorList(
            people=tuple(Author(name) for name in self.authors),
            groups=self.groups,
            complete=self.complete,
            cut=self.cut,
            stated_count=self.stated_count,
            members_listed=self.members_listed,
        )
