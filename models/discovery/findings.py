"""What was read from the pages and PDFs of a crawl."""

from dataclasses import dataclass

from byline.documents.profiles import Profile
from byline.records import AuthorList, Listing


@dataclass(frozen=True, slots=True)
class Homepage:
    url: str
    probability: float
    reasons: tuple[str, ...]
    profile: Profile
    found_on: str | None = None


@dataclass(frozen=True, slots=True)
class Pdf:
    """With a `problem`, the rest can be empty."""

    id: int
    url: str
    is_article: bool = False
    title: str | None = None
    authors: AuthorList = AuthorList()
    abstract: str | None = None
    references: int = 0
    problem: str | None = None


@dataclass(frozen=True, slots=True)
class PageSummary:
    """The opening of a finding, which decodes without its many papers."""

    url: str
    homepage: Homepage | None = None


@dataclass(frozen=True, slots=True)
class Finding(PageSummary):
    """A homepage, a page of publications or a PDF. Its links are the ids of leads."""

    pdf: Pdf | None = None
    listings: tuple[Listing, ...] = ()
    list_links: tuple[int, ...] = ()
    pdf_links: tuple[int, ...] = ()
    page_links: tuple[int, ...] = ()
    digest: int | None = None
