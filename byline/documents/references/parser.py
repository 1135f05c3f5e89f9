"""Parse a reference string into a `Reference`, by cleaning the fields that the CRF labels."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from byline.documents.references.people import read_people
from byline.documents.references.tagger import FieldSpan, ReferenceField, shipped_tagger
from byline.errors import BylineError
from byline.names.parsing import Name
from byline.records import AuthorList, Kind, Listing
from byline.sources.fields import plain_text, year_in
from byline.sources.identifiers import arxiv_id, arxiv_url, doi, doi_url, tagged, web_urls


@dataclass(frozen=True, slots=True)
class Reference:
    """A parsed reference. A field that the string does not give is None or empty."""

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
        """Convert to a listing. Its title is empty if the style prints none, as in physics."""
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


MAX_CHARACTERS = 100_000
"""The longest reference accepted. It leaves room for thousands of authors."""

_PAIRS = {"(": ")", "[": "]", "“": "”", "«": "»", "{": "}"}
_IN = re.compile(r"^(?:(?:to appear|accepted|published) (?:in|at|to)|in|dans)\b:? ?(?=\S)", re.I)
_DITTO = re.compile(r"(?:[—–_-]{2,}|—)[.,:]? ?")
_LONE_YEAR = re.compile(r"[ (]((?:19|20)\d\d)(?:[,;)]|\.?(?: |$))")
_URL = re.compile(r"https?://[^\s<>\"]*[^\s<>\".,;:)\]]")
_NUMBER = re.compile(r"\b(?:[A-Z]?\d+[A-Za-z]?(?:[-–/]+\d+)?|[IVXLC]+)\b")
_ISSUE_ALONE = re.compile(r"(?:no|nr|number|issue)\b", re.I)
_PAGES = re.compile(r"([A-Za-z]{0,2}\d[\w:.]*)(?: ?[-‐‑–—−]+ ?([A-Za-z]{0,2}\d[\w:]*))?")
_THESIS = re.compile(r"thes[ie]s|thèse|diss|tesi|ph\.? ?d", re.I)
_MEETING = re.compile(r"\b(?:proc|conf|symp|workshop|congress|meeting|colloq|atti|actes)", re.I)
_PREPRINT = re.compile(r"(?:arxiv|biorxiv|medrxiv|corr\b|preprint|ssrn)", re.I)


def parse_references(texts: Iterable[str]) -> list[Reference]:
    """Read a list's entries, in which an opening dash stands for the authors of the one before."""
    parsed: list[Reference] = []
    for text in texts:
        ditto = _DITTO.match(text)
        if ditto and parsed and parsed[-1].authors:
            names, rest = ", ".join(map(str, parsed[-1].authors)), text[ditto.end() :]
            read = parse_reference(
                f"{names}{' ' if rest.startswith(('and ', '& ')) else '. '}{rest}"
            )
            byline = replace(read.byline, complete=False)
            parsed.append(replace(read, text=plain_text(text), byline=byline))
        else:
            parsed.append(parse_reference(text))
    return parsed


def parse_reference(text: str) -> Reference:
    """Read one reference, in any citation style, into its fields."""
    if len(text) > MAX_CHARACTERS:
        raise BylineError(
            f"The reference is longer than {MAX_CHARACTERS:,} characters. Give one at a time."
        )
    text = plain_text(text)
    spans = shipped_tagger().spans(text)
    parts: dict[ReferenceField, list[str]] = defaultdict(list)
    for span in spans:
        parts[span.field].append(_field_text(text, span))
    first = {field: printed[0] for field, printed in parts.items()}
    venue = first.get(ReferenceField.JOURNAL) or first.get(ReferenceField.BOOKTITLE)
    volume, issue = _volume_and_issue(" ".join(parts[ReferenceField.VOLUME]))
    pages = _PAGES.search(first.get(ReferenceField.PAGES, ""))
    url = _URL.search(text)
    return Reference(
        text=text,
        byline=read_people(
            first.get(ReferenceField.AUTHOR, ""), sure=_authors_are_delimited(text, spans)
        ),
        title=first.get(ReferenceField.TITLE),
        venue=venue and _IN.sub("", venue),
        year=year_in(" ".join(parts[ReferenceField.DATE])) or _stray_year(text, first),
        volume=volume,
        issue=issue,
        pages=pages and "-".join(filter(None, pages.groups())),
        doi=doi(text),
        arxiv=arxiv_id(text) or arxiv_id(first.get(ReferenceField.LINK)),
        url=url and url[0],
        editors=tuple(p.name for p in read_people(first.get(ReferenceField.EDITOR, "")).people),
        publisher=first.get(ReferenceField.PUBLISHER),
        institution=first.get(ReferenceField.INSTITUTION),
        location=first.get(ReferenceField.LOCATION),
        note=first.get(ReferenceField.NOTE) or first.get(ReferenceField.TECH),
        kind=_kind(first),
    )


def _field_text(text: str, span: FieldSpan) -> str:
    """Return a field's words, with the brackets and the question mark that belong to them."""
    start, end = span.start, span.end
    for opening, closing in _PAIRS.items():
        inside = text[start:end]
        balance = inside.count(opening) - inside.count(closing)
        if balance > 0 and closing in text[end : end + 2]:
            end = text.index(closing, end) + 1
        elif balance < 0 and text[:start].endswith(opening):
            start -= 1
    while span.field is ReferenceField.TITLE and text[end : end + 1] in {"?", "!", "+", "#"}:
        end += 1
    return text[start:end]


def _authors_are_delimited(text: str, spans: list[FieldSpan]) -> bool:
    """Whether the authors form one run that punctuation ends, with no sign of omitted names."""
    own = [at for at, span in enumerate(spans) if span.field is ReferenceField.AUTHOR]
    if len(own) != 1:
        return False
    at = own[0]
    before = text[spans[at - 1].end if at else 0 : spans[at].start]
    after = text[spans[at].end : spans[at + 1].start if at + 1 < len(spans) else None]
    if text[spans[at].end :].lstrip(" ,.;").startswith("and "):
        return False
    hidden = re.search(r"…|\.\.\.|[—–_-]{2}|&", before + " " + after)
    runs_on = after == " " and spans[at + 1].field in {
        ReferenceField.TITLE,
        ReferenceField.JOURNAL,
        ReferenceField.BOOKTITLE,
    }
    return (
        not hidden
        and not runs_on
        and not text[spans[at].start :].lower().startswith(("with ", "and "))
    )


def _stray_year(text: str, fields: dict[ReferenceField, str]) -> int | None:
    """Find a year outside the title, pages and volume, for a reference with no date field."""
    for field in (ReferenceField.TITLE, ReferenceField.PAGES, ReferenceField.VOLUME):
        text = text.replace(fields.get(field, "\n"), " ")
    match = _LONE_YEAR.search(text)
    return int(match[1]) if match else None


def _volume_and_issue(printed: str) -> tuple[str | None, str | None]:
    numbers = [*_NUMBER.findall(printed), None, None]
    return (None, numbers[0]) if _ISSUE_ALONE.match(printed) else (numbers[0], numbers[1])


def _kind(fields: dict[ReferenceField, str]) -> Kind:
    if journal := fields.get(ReferenceField.JOURNAL):
        return Kind.PREPRINT if _PREPRINT.match(journal) else Kind.ARTICLE
    if holder := fields.get(ReferenceField.BOOKTITLE):
        if _MEETING.search(holder):
            return Kind.CONFERENCE
        return Kind.CHAPTER if ReferenceField.EDITOR in fields else Kind.UNKNOWN
    if report := fields.get(ReferenceField.TECH):
        if _PREPRINT.match(report):
            return Kind.PREPRINT
        return Kind.THESIS if _THESIS.search(report) else Kind.REPORT
    return (
        Kind.BOOK
        if ReferenceField.PUBLISHER in fields and ReferenceField.TITLE in fields
        else Kind.UNKNOWN
    )
