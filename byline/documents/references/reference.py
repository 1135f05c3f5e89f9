"""A reference string, read into its fields."""

from dataclasses import dataclass

from byline.names.parsing import Name
from byline.records import AuthorList, Kind, Listing
from byline.sources.identifiers import arxiv_url, doi_url, tagged, web_urls


@dataclass(frozen=True, slots=True)
class Reference:
    """A field that the string does not give is None or empty."""

    text: str
    byline: AuthorList = AuthorList()
    """The authors, with any groups among them and whether "et al." cuts the list."""
    title: str | None = None
    venue: str | None = None
    """The journal, or the proceedings or book that holds the work."""
    year: int | None = None
    volume: str | None = None
    issue: str | None = None
    pages: str | None = None
    doi: str | None = None
    arxiv: str | None = None
    url: str | None = None
    editors: tuple[Name, ...] = ()
    publisher: str | None = None
    institution: str | None = None
    location: str | None = None
    note: str | None = None
    kind: Kind = Kind.UNKNOWN

    @property
    def authors(self) -> tuple[Name, ...]:
        return tuple(person.name for person in self.byline.people)

    def as_listing(self, source: str) -> Listing:
        """The title is empty where the style prints none, as is usual in physics."""
        return Listing(
            source=source,
            title=self.title or "",
            authors=self.byline,
            year=self.year,
            venue=self.venue,
            kind=self.kind,
            doi=self.doi,
            ids=tagged(arxiv=self.arxiv),
            urls=web_urls(doi_url(self.doi), self.url, arxiv_url(self.arxiv)),
            volume=self.volume,
            pages=self.pages,
        )
