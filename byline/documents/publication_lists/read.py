"""Find the papers on a researcher's page, and say how far their author lists can be trusted."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from rapidfuzz import fuzz

from byline.documents.homepages.owner import names_in
from byline.documents.publication_lists.bylines import (
    as_incomplete,
    byline_of,
    trusted_without_owner,
)
from byline.documents.publication_lists.candidates import LEAST_ALIKE, PossiblePaper, papers_among
from byline.documents.publication_lists.entries import Entry, entries_of, links_of, read_entry
from byline.documents.publication_lists.evidence import Certainty, certainty_of, is_other_work
from byline.documents.publication_lists.layout import ListTemplate
from byline.documents.publication_lists.line_content import LineContent, line_content
from byline.documents.publication_lists.sections import PageSection, SectionKind, sections_of
from byline.documents.references.people import omits_names
from byline.errors import BylineError
from byline.html.lines import PageLine, page_lines
from byline.html.parser import parse_to_end
from byline.names.folding import fold
from byline.names.parsing import Name, parse_name
from byline.records import HOMEPAGE_SOURCE, Kind, Listing, PublicationList
from byline.sources.identifiers import arxiv_id, doi, tagged, web_urls

MAX_BYTES = 10 << 20

_SHORT_YEAR = re.compile(
    r"[A-Z][A-Za-z]+ ?['’](\d\d)\b|\([A-Z]{3,}-(\d\d)\)|^\[[A-Za-z ]+ (?:19|20)(\d\d)\]"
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
    found: list[Listing] = []
    if root is not None:
        base = next(iter(web_urls(*(each.get("href") for each in root.iter("base")))), url)
        # A button such as "Show all authors" is kept, because it says that names are hidden.
        lines = page_lines(root, keep_button=omits_names)
        page = _Page(lines, root.findtext(".//title") or "", base, person, bool(left_open))
        found = _distinct(papers_among(page.candidates(), person))
    listings = tuple(found if owner else trusted_without_owner(found))
    return PublicationList(
        HOMEPAGE_SOURCE, listings, whole=False, owner=owner, notes=(_NOTES[bool(found)],)
    )


class _Page:
    def __init__(
        self, lines: Sequence[PageLine], title: str, base: str, owner: Name | None, is_cut: bool
    ) -> None:
        self._lines, self._title, self._base = lines, title, base
        self._owner, self._is_cut = owner, is_cut
        self._named = owner or next((parse_name(each.text) for each in names_in(title)), None)
        self._pieces: dict[int, LineContent] = {}

    def candidates(self) -> list[PossiblePaper]:
        """Read each entry by itself, and then again with the layout that the clear ones show."""
        first = list(self._read(ListTemplate(frozenset(), frozenset())))
        times = Counter(each.title for each in first)
        layout = ListTemplate.of(
            (each.entry, each.title)
            for each in first
            if times[each.title] < LEAST_ALIKE and _teaches_layout(each)
        )
        return list(self._read(layout)) if layout.titles or layout.details else first

    def _piece(self, line: PageLine) -> LineContent:
        if id(line) not in self._pieces:
            self._pieces[id(line)] = line_content(line, self._named)
        return self._pieces[id(line)]

    def _read(self, layout: ListTemplate) -> Iterator[PossiblePaper]:
        def is_title(line: PageLine) -> bool:
            return layout.title_in(self._piece(line)) is not None

        sections = list(sections_of(self._lines, self._title, is_title))
        for section in filter(self._may_hold_papers, sections):
            entries = entries_of([layout.applied_to(self._piece(line)) for line in section.lines])
            for entry, following in pairwise([*entries, []]):
                reference = read_entry(entry)
                if reference is None or not reference.title or is_other_work(entry):
                    continue
                authors = byline_of(entry, following, reference, self._owner)
                # On a page that is cut off, the last letters of a name may form their own entry.
                is_last = not following or (following is entries[-1] and not read_entry(following))
                if self._is_cut and section is sections[-1] and is_last:
                    authors = as_incomplete(authors)
                links = links_of(entry, reference.title, self._base)
                has_year = bool(reference.year or section.year or _short_year(entry))
                has_authors = bool(authors.people) or any(piece.is_people for piece in entry)
                certainty = certainty_of(reference, has_authors, links, has_year)
                yield PossiblePaper(entry, section, reference, authors, links, certainty)

    def _may_hold_papers(self, section: PageSection) -> bool:
        if section.topic is SectionKind.OTHER:
            return False
        is_dated = section.year or any(self._piece(line).dated for line in section.lines)
        return section.topic is SectionKind.PAPERS or bool(is_dated)


def _teaches_layout(each: PossiblePaper) -> bool:
    says_more = bool(each.reference.year) or len(each.authors.people) > 1
    is_clear = each.is_listed and each.certainty is Certainty.CLEAR and says_more
    return each.certainty is Certainty.FULL or each.is_located or is_clear


def _distinct(papers: Iterable[PossiblePaper]) -> list[Listing]:
    """List each paper once, though it may stand among the selected ones and under its year."""
    by_title: dict[str, list[Listing]] = {}
    # What a project or a news item cites comes last, and counts only if the list lacks it.
    for each in sorted(papers, key=lambda each: each.section.topic is SectionKind.UNRELATED):
        listing, alike = _listing(each), by_title.setdefault(fold(each.title), [])
        twin = next((at for at, other in enumerate(alike) if _same_version(listing, other)), None)
        if twin is not None:
            alike[twin] = max(alike[twin], listing, key=lambda x: len(x.authors.people))
        elif not (alike and each.section.topic is SectionKind.UNRELATED):
            alike.append(listing)
    return [listing for alike in by_title.values() for listing in alike]


def _same_version(a: Listing, b: Listing) -> bool:
    """Whether two entries with one title are not, say, a conference paper and its journal form."""
    same_year = not (a.year and b.year) or a.year == b.year
    venues = fold(a.venue or ""), fold(b.venue or "")
    return same_year and (not all(venues) or fuzz.partial_ratio(*venues) > 80)


def _listing(paper: PossiblePaper) -> Listing:
    listing = paper.reference.as_listing(HOMEPAGE_SOURCE)
    section, links = paper.section, paper.links
    return replace(
        listing,
        authors=paper.authors,
        year=listing.year or _short_year(paper.entry) or section.year,
        kind=listing.kind if section.kind is Kind.UNKNOWN else section.kind,
        doi=listing.doi or next(filter(None, (doi(u) for u in links if "doi" in u)), None),
        ids=listing.ids or tagged(arxiv=next(filter(None, map(arxiv_id, links)), None)),
        urls=web_urls(*links, *listing.urls),
    )


def _short_year(entry: Entry) -> int | None:
    """Return the year of "CHI '19", "(AAAI-18)", or an opening label such as "[CVPR 2021]"."""
    text = " ".join(piece.line.text for piece in entry if not piece.is_prose)
    match = _SHORT_YEAR.search(text)
    digits = match and next(filter(None, match.groups()))
    return int(digits) + (1900 if digits > "50" else 2000) if digits else None
