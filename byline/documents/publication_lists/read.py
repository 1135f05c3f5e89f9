"""Find the papers on a researcher's page, and say how far their author lists can be trusted."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from byline.documents.own_papers import SOURCE
from byline.documents.publication_lists.bylines import (
    as_incomplete,
    byline_of,
    names_person,
    trusted_without_owner,
)
from byline.documents.publication_lists.entries import entries_of, links_of, read_entry
from byline.documents.publication_lists.line_content import line_content
from byline.documents.publication_lists.sections import PageSection, SectionKind, sections_of
from byline.documents.references import Reference
from byline.documents.references.people import omits_names
from byline.errors import BylineError
from byline.html.lines import page_lines
from byline.html.parser import parse_to_end
from byline.names.folding import fold
from byline.names.parsing import Name, parse_name
from byline.records import AuthorList, Kind, Listing, PublicationList
from byline.sources.identifiers import arxiv_id, doi, tagged, web_urls

MAX_BYTES = 10 << 20

_NOT_A_PAPER = re.compile(
    r"\b(?:(?:invited|contributed|plenary|guest) (?:talk|lecture|speaker)|keynote|talk (?:at|given)"
    r"|in preparation|(?:fall|winter|spring) (?:quarter|semester|term)|program committee"
    r"|(?:research|teaching) assistant)\b",
    re.I,
)
_NEWS_OR_POINTER = re.compile(
    r"\b(?:publications|google scholar|dblp|(?:full|complete|author) list|curriculum vitae"
    r"|prize|awards?"
    r"|(?:papers?|is|are|was|were|been) (?:accepted|invited|published|selected|available)"
    r"|(?:\d|one|two|three|four|five|several) papers?|serves? as|presentation at|author of"
    r"|congratulations)\b",
    re.I,
)
_NOTES = {
    True: "A homepage may list only some of a person's papers, and gives no citation counts.",
    False: "No list of publications was found on the page.",
}


def read_publication_list(
    html: bytes | str, url: str, *, owner: str | None = None, charset: str | None = None
) -> PublicationList:
    """Return the papers on a page. The list is never `whole`, since a page may omit papers."""
    if len(html) > MAX_BYTES:
        raise BylineError(f"{url} is larger than {MAX_BYTES >> 20} MB, which is the limit.")
    root, left_open = parse_to_end(html, charset)
    person = parse_name(owner) if owner else None
    found: dict[tuple[object, ...], Listing] = {}
    if root is not None:
        base = next(iter(web_urls(*(each.get("href") for each in root.iter("base")))), url)
        # A button such as "Show all authors" is kept, because it says that names are hidden.
        lines = page_lines(root, keep_button=omits_names)
        sections = list(sections_of(lines, root.findtext(".//title") or ""))
        for section in sections:
            breaks_off = bool(left_open) and section is sections[-1]
            for each in _listings(section, base, person, breaks_off=breaks_off):
                # A paper may stand both among the selected ones and under its year.
                key = fold(each.title), each.year, fold(each.venue or "")
                found[key] = max(found.get(key, each), each, key=lambda x: len(x.authors.people))
    notes = (_NOTES[bool(found)],)
    listings = tuple(found.values() if owner else trusted_without_owner(list(found.values())))
    return PublicationList(SOURCE, listings, whole=False, owner=owner, notes=notes)


def _listings(
    section: PageSection, base: str, owner: Name | None, *, breaks_off: bool
) -> Iterator[Listing]:
    if section.topic is SectionKind.OTHER:
        return
    pieces = list(map(line_content, section.lines))
    if section.topic is SectionKind.UNKNOWN and not any(piece.dated for piece in pieces):
        return
    entries = list(entries_of(pieces))
    for entry, following in pairwise([*entries, []]):
        reference = read_entry(entry)
        if reference is None or not reference.title or _NOT_A_PAPER.search(reference.text):
            continue
        links = links_of(entry, reference.title, base)
        authors = byline_of(entry, following, reference, owner)
        # On a page that is cut off, the last few letters of a name may form their own entry.
        if breaks_off and (
            not following or (following is entries[-1] and not read_entry(following))
        ):
            authors = as_incomplete(authors)
        if (
            reference.kind is Kind.THESIS
            and owner
            and authors.people
            and not names_person(authors, owner)
        ):
            continue  # It is a student's thesis.
        if section.topic is SectionKind.PAPERS:
            if not _may_be_paper(reference, authors, links, section):
                continue
        elif not _is_plainly_paper(reference, authors, owner):
            continue
        listing = reference.as_listing(SOURCE)
        yield replace(
            listing,
            authors=authors,
            year=listing.year or _short_year(reference.text) or section.year,
            kind=listing.kind if section.kind is Kind.UNKNOWN else section.kind,
            doi=listing.doi or next(filter(None, (doi(u) for u in links if "doi" in u)), None),
            ids=listing.ids or tagged(arxiv=next(filter(None, map(arxiv_id, links)), None)),
            urls=web_urls(*links, *listing.urls),
        )


def _short_year(text: str) -> int | None:
    """The year of "CHI '19" and "(AAAI-18)"."""
    match = re.search(r"[A-Z][A-Za-z]+ ?['’](\d\d)\b|\([A-Z]{3,}-(\d\d)\)", text)
    digits = match and (match[1] or match[2])
    return int(digits) + (1900 if digits > "50" else 2000) if digits else None


def _may_be_paper(
    reference: Reference, authors: AuthorList, links: list[str], section: PageSection
) -> bool:
    """Whether an entry under a publications heading has more than a title, as menu items do not."""
    title = reference.title or ""
    if authors.people:
        return bool(reference.year or reference.venue or links or section.year or len(title) > 25)
    if _NEWS_OR_POINTER.search(reference.text):
        return False
    direct = any(re.search(r"\.(?:pdf|ps)\b|doi|arxiv", link) for link in links)
    placed = reference.venue or reference.publisher or reference.location or reference.note
    return (
        direct
        or bool(reference.year and (placed or section.year or links))
        or bool(reference.venue and links)
    )


def _is_plainly_paper(reference: Reference, authors: AuthorList, owner: Name | None) -> bool:
    """Whether an entry outside such a heading is a full reference that names the owner."""
    placed = reference.venue or reference.publisher or reference.doi or reference.arxiv
    whole = authors.people and reference.year and placed and " " in (reference.title or "")
    return bool(whole) and (owner is None or names_person(authors, owner))
