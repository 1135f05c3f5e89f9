"""Turn the records of one exported file into a publication list, and report those that fail."""

import dataclasses
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date

from byline.errors import BylineError
from byline.records import (
    HOMEPAGE_SOURCE,
    NO_DETAILS,
    AuthorList,
    Details,
    Kind,
    Listing,
    PublicationList,
)
from byline.sources import fields
from byline.sources.fields import BLANKS, plain_text
from byline.sources.identifiers import arxiv_id, doi, web_url

MOST_NOTES = 50

# These lead to a search page or a sign-in, not to the paper's description.
_INDEX_LINK = re.compile(
    r"https?://(?:[\w-]+\.)*(?:scholar\.google(?:usercontent)?\.[a-z.]+|scopus\.com"
    r"|api\.elsevier\.com|webof(?:science|knowledge)\.com)(?:[/?:]|$)",
    re.IGNORECASE,
)
_NEVER_BOOKS = (Kind.ARTICLE, Kind.CONFERENCE, Kind.REVIEW)
_CITATION_INDEXES = ("scholar", "scopus")
_RETRACTED = re.compile(r"retracted(?: article)?\s*:", re.IGNORECASE)
_EXPORT_DATE = re.compile(r"(?:export date|date exported|query date) ?:? ?([\w ,-]{8,20})", re.I)


def export_date_in(text: str) -> str:
    """Return the date on which a file's heading, or a record's notes, say that it was exported."""
    return found[1] if (found := _EXPORT_DATE.search(text)) else ""


@dataclass(slots=True)
class FileRecord:
    """One paper as a file writes it. `place` tells the user where it is, such as "row 3"."""

    place: str
    title: str
    authors: AuthorList
    year: str = ""
    citations: str = ""
    venue: str = ""
    kind: str = ""
    doi: str = ""
    url: str = ""
    volume: str = ""
    pages: str = ""
    issn: str = ""
    abstract: str = ""
    pmid: str = ""
    arxiv: str = ""
    counted_on: str = ""
    """When the record was exported."""
    native_id: str | None = None
    references: tuple[str, ...] = ()
    citations_by_year: tuple[tuple[int, int], ...] = ()
    fwci: float | None = None
    percentile: float | None = None
    retracted: bool = False
    details: Details = NO_DETAILS
    names_editors: bool | None = None
    """None where the format does not keep editors apart from authors."""

    @classmethod
    def from_cells(cls, place: str, authors: AuthorList, cells: Mapping[str, str]) -> "FileRecord":
        """Build a record from the cells that are named after its text fields."""
        record = cls(place, "", authors)
        for name in cells.keys() & _TEXT_FIELDS:
            setattr(record, name, cells[name])
        pages = fields.page_range(cells.get("first_page"), cells.get("last_page"))
        record.pages = record.pages or pages or cells.get("article_number", "")
        return record


_TEXT_FIELDS = {each.name for each in dataclasses.fields(FileRecord) if each.type is str}


class ListBuilder:
    """Collects one source's listings from one file, with notes on the records that fail."""

    def __init__(self, filename: str, source: str, exported_on: str = "") -> None:
        """`exported_on` is the date in the file's heading, for records that have none."""
        self.filename = filename
        self.source = source
        self._exported_on = exported_on
        self._days: set[str] = set()
        self.listings: list[Listing] = []
        self._notes: list[str] = []
        self._losses: list[str] = []

    def fork(self, source: str) -> "ListBuilder":
        """Return an empty builder for another source, with a copy of the notes so far."""
        fork = ListBuilder(self.filename, source, self._exported_on)
        fork._notes, fork._losses = self._notes.copy(), self._losses.copy()
        return fork

    def note(self, sentence: str, place: str = "") -> None:
        """Tell the user about something that does not make the list partial."""
        self._notes.append(self._placed(sentence, place))

    def reject(self, place: str, reason: str) -> None:
        """Name a record that could not be read, which makes the list partial."""
        self._losses.append(self._placed(f"{reason}. Correct it or export it again.", place))

    def reject_all(self, sentences: Iterable[str]) -> None:
        """Make the list partial, for reasons that are already whole sentences."""
        self._losses += sentences

    def expect(self, stated: int, found: int) -> None:
        """Make the list partial if the file states more records than it has."""
        if stated > found:
            self.reject("", f"it states {stated:,} records, but has {found:,} rows")

    def add_listings(self, listings: Iterable[Listing]) -> None:
        self.listings += listings

    def add(self, record: FileRecord) -> None:
        title, found_doi = plain_text(record.title), doi(record.doi)
        url = web_url(record.url)
        if url and not found_doi and "doi.org/" in url:
            found_doi = doi(url)
        year = fields.typed_year(record.year)
        if not title and not found_doi:
            self.reject(record.place, "it has no title")
            return
        if year is None and record.year.strip("0/") and record.year.lower() not in BLANKS:
            self.note(f"'{record.year[:40]}' gives no year. Write all four digits.", record.place)
        kind = fields.typed_kind(record.kind) if record.kind else Kind.UNKNOWN
        self._days.add(record.counted_on or self._exported_on)
        self.listings.append(
            Listing(
                source=self.source,
                title=title or f"doi:{found_doi}",
                authors=record.authors,
                native_id=record.native_id,
                year=year,
                venue=plain_text(record.venue) or None,
                kind=kind,
                edited=self._edited(record) if kind not in _NEVER_BOOKS else None,
                doi=found_doi,
                ids=_other_ids(record),
                urls=(url,) if url and not _INDEX_LINK.match(url) else (),
                citations=self._citations(record),
                volume=plain_text(record.volume) or None,
                pages=plain_text(record.pages).replace("--", "-").replace("–", "-") or None,
                issn=fields.issns_in(record.issn) if record.issn else (),
                abstract=plain_text(record.abstract) or None,
                references=record.references,
                citations_by_year=record.citations_by_year,
                fwci=record.fwci,
                percentile=record.percentile,
                retracted=record.retracted
                or "retracted" in record.kind.lower()
                or bool(_RETRACTED.match(title)),
                details=record.details,
            )
        )

    def _edited(self, record: FileRecord) -> bool | None:
        # Citation indexes can list a volume's editors as its authors, in any format.
        roles_apart = record.names_editors is not None and self.source not in _CITATION_INDEXES
        return fields.edited_volume(
            *record.kind.split(";"),
            authors=roles_apart and bool(record.authors.people),
            editors=bool(record.names_editors),
        )

    def finish(self) -> PublicationList:
        """Return the list. A file with no readable paper is an error, not an h-index of 0."""
        if not self.listings:
            empty = f"{self.filename} lists no papers. Export it again."
            raise BylineError(self._losses[0] if self._losses else empty)
        # A homepage's list is expected to have none, and another list usually gives them.
        uncounted = all(listing.citations is None for listing in self.listings)
        if uncounted and self.source != HOMEPAGE_SOURCE:
            self.note("it has no citation counts, so it gives no citation index.")
        notes = self._losses + self._notes
        if len(notes) > MOST_NOTES:
            notes[MOST_NOTES:] = [f"{self.filename}: {len(notes) - MOST_NOTES:,} more such notes."]
        return PublicationList(
            self.source,
            tuple(self.listings),
            whole=not self._losses,
            notes=tuple(notes),
            counted_on=self._counted_on(),
        )

    def _counted_on(self) -> date | None:
        """Return the day of the newest record, if every record states its day without ambiguity."""
        try:
            return max(date.fromisoformat(fields.typed_date(text) or "") for text in self._days)
        except ValueError:
            return None

    def _citations(self, record: FileRecord) -> int | None:
        text = record.citations.strip()
        if (count := fields.typed_number(text)) is not None or text.lower() in BLANKS:
            return count
        if (count := fields.typed_thousands(text)) is not None:
            self.note(f"'{text}' citations is read as {count}, a whole number.", record.place)
        else:
            self.reject(record.place, f"its citation count, '{text[:40]}', is not in plain digits")
        return count

    def _placed(self, sentence: str, place: str) -> str:
        return f"{self.filename}, {place}: {sentence}" if place else f"{self.filename}: {sentence}"


def listing_of(source: str, record: FileRecord) -> Listing | None:
    """Return the listing that a service's record would give in a file, if it can be read."""
    builder = ListBuilder(source, source)
    builder.add(record)
    return next(iter(builder.listings), None)


def _other_ids(record: FileRecord) -> tuple[str, ...]:
    ids = [f"pmid:{pmid}"] if record.pmid and (pmid := fields.typed_number(record.pmid)) else []
    for text in (record.arxiv, record.url, record.venue):
        if text and (text is record.arxiv or "xiv" in text.lower()) and (found := arxiv_id(text)):
            return (*ids, f"arxiv:{found}")
    return tuple(ids)


@dataclass(frozen=True, slots=True)
class TaggedRecord:
    """A RIS or Web of Science record, with each tag's values in order."""

    line: int
    values: dict[str, list[str]]
    closed: bool
    """False where the record lacks its "ER", as at the end of a download that broke off."""

    def first(self, *tags: str) -> str:
        """Return the first value under any of the tags, on one line."""
        for tag in tags:
            if (values := self.values.get(tag)) and values[0]:
                return values[0].replace("\n", " ")
        return ""


def tagged_records(text: str, tag_line: re.Pattern[str], opening: str) -> Iterator[TaggedRecord]:
    """Split at `opening` and "ER". `tag_line` matches a line feed and the tag (its one group)."""
    parts = tag_line.split("\n" + text)
    line = start = parts[0].count("\n")
    values: dict[str, list[str]] = {}
    for written, value in zip(parts[1::2], parts[2::2], strict=True):
        tag = written.upper()
        line += 1
        if values and (tag == "ER" or (tag == opening and opening in values)):
            yield TaggedRecord(start, values, closed=tag == "ER")
            values = {}
        if tag not in ("ER", "EF", "FN", "VR"):
            start = start if values else line
            values.setdefault(tag, []).append(value.strip())
        line += value.count("\n")
    if values:
        yield TaggedRecord(start, values, closed=False)
