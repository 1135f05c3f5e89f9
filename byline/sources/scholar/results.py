"""Google Scholar's search results, and its page for one paper of a profile."""

import re
from dataclasses import replace
from urllib.parse import unquote

from byline.names.folding import fold
from byline.records import AuthorList, Kind, Listing, PublicationList
from byline.sources import identifiers
from byline.sources.author_lists import split_scholar_byline
from byline.sources.fields import printed_number, year_in
from byline.sources.replies import BadReply, Element, text_of
from byline.sources.scholar.pages import (
    PageKind,
    by_class,
    by_id,
    open_page,
    unclosed_elements,
    yearly_chart,
)
from byline.sources.scholar.profile import FIGURE, ROW_ID, USER, venue_kind

# A cut in a very long list might carry no mark, so such a list promises nothing.
_LONGEST_TRUSTED_LIST = 149

_CLUSTER = re.compile(r"[?&](?:cites|cluster)=(\d+)")
_YEAR_AT_END = re.compile(r"(?:^|, )(\d{4})$")
_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)+")
_DATE = re.compile(r"\d{4}(?:/\d\d?){0,2}")
_DETAIL_TABLE = {"gsc_oci_table", "gsc_oci_value", "gsc_vcd_table", "gsc_vcd_value"}
_VENUES = {
    "Journal": Kind.ARTICLE,
    "Conference": Kind.CONFERENCE,
    "Book": Kind.CHAPTER,
    "Source": Kind.UNKNOWN,
    "Patent office": Kind.PATENT,
}


def read_results(body: bytes, charset: str | None = None) -> PublicationList:
    """A page of search results. It is whole only if it says that there are no others."""
    root = open_page(body, PageKind.RESULTS, charset)
    results = [each for each in by_class(root, "div", "gs_ri") if by_class(each, "h3", "gs_rt")]
    unclosed = unclosed_elements(body, charset)
    # The count comes last, so a result is whole once the link that holds it has closed.
    is_last_cut = "gs_ri" in unclosed and ("a" in unclosed or not _cited_by(results[-1:]))
    if is_last_cut:
        del results[-1:]
    if not results:
        raise BadReply("This Google Scholar page has no results that can be read. Save it again.")
    listings = tuple(_result(result, uncited=0) for result in results)
    if _are_versions(listings):
        listings = tuple(_result(result, uncited=None) for result in results)
    heading = re.split(r"[(（]", text_of(by_id(root, "gs_ab_md")))[0]
    found = max(filter(None, map(printed_number, FIGURE.findall(heading))), default=None)
    whole = found == len(listings)
    notes = ["These are search results, which can hold other people's papers."]
    if not whole:
        notes.append(f"The page shows only {len(listings)} of the results of its search.")
    return PublicationList("scholar", listings, whole=whole, notes=tuple(notes))


def read_detail(body: bytes, charset: str | None = None) -> Listing:
    """The page that opens from a profile's row, with the authors' full names."""
    root = open_page(body, PageKind.DETAIL, charset)
    heading = by_id(root, "gsc_oci_title")
    heading = by_id(root, "gsc_vcd_title") if heading is None else heading
    labels = by_class(root, "div", "gsc_oci_field", "gsc_vcd_field")
    cells = by_class(root, "div", "gsc_oci_value", "gsc_vcd_value")
    fields = {text_of(label): text_of(cell) for label, cell in zip(labels, cells, strict=False)}
    breaks_off = unclosed_elements(body, charset) & _DETAIL_TABLE
    if heading is None or len(cells) < 2 or breaks_off:
        raise BadReply("This Google Scholar page lacks the paper's details. Save it again.")
    label = next((label for label in _VENUES if label in fields), "")
    venue = fields.get(label, "")
    kind = venue_kind(venue)
    links = [unquote(link) for link in root.xpath("//@*[contains(., 'citation_for_view')]")]
    urls = identifiers.web_urls(*(anchor.get("href") for anchor in heading.iter("a")))
    return Listing(
        source="scholar",
        title=text_of(heading),
        authors=_detail_authors(fields),
        native_id=next((match[1] for link in links if (match := ROW_ID.search(link))), None),
        year=next((year_in(text) for text in fields.values() if _DATE.fullmatch(text)), None),
        venue=venue or None,
        kind=_VENUES.get(label, kind) if kind is Kind.UNKNOWN else kind,
        ids=identifiers.tagged(arxiv=identifiers.arxiv_id(venue)),
        urls=urls,
        citations=_cited_by(cells) or 0,
        citations_by_year=yearly_chart(root, "gsc_oci_g", "gsc_vcd_g"),
        volume=fields.get("Volume"),
        pages=fields.get("Pages"),
        abstract=text_of(by_id(root, "gsc_oci_descr")) or None,
    )


def _are_versions(listings: tuple[Listing, ...]) -> bool:
    """Among one paper's versions only the first shows a count, so no count is not zero."""
    titles = [fold(listing.title) for listing in listings]
    return titles.count(titles[0]) > max(1, len(titles) / 2)


def _detail_authors(fields: dict[str, str]) -> AuthorList:
    """Labels are translated, but the authors come first, and the date straight after them."""
    first, second = [*fields.values(), ""][:2]
    labelled = fields.get("Authors") or fields.get("Inventors")
    authors = split_scholar_byline(labelled or (first if _DATE.fullmatch(second) else ""))
    too_long = len(authors.people) > _LONGEST_TRUSTED_LIST
    return replace(authors, complete=False) if too_long else authors


def _cited_by(parts: list[Element]) -> int | None:
    """The count is told by its link, as its label is translated."""
    for anchor in (anchor for part in parts for anchor in part.iter("a")):
        if "cites=" in anchor.get("href", "") and (figure := FIGURE.search(text_of(anchor))):
            return printed_number(figure[0])
    return None


def _result(result: Element, uncited: int | None) -> Listing:
    heading = by_class(result, "h3", "gs_rt")[0]
    for badge in by_class(heading, "span", "gs_ctc", "gs_ctu"):
        badge.clear(keep_tail=True)
    line = next(iter(by_class(result, "div", "gs_a")), None)
    venue, year = _venue_and_year(text_of(line))
    footer = by_class(result, "div", "gs_fl")
    links = " ".join(anchor.get("href", "") for part in footer for anchor in part.iter("a"))
    cluster = _CLUSTER.search(links)
    holder = next(result.iterancestors(), result)
    urls = identifiers.web_urls(*(anchor.get("href") for anchor in heading.iter("a")))
    preprint = identifiers.first_arxiv_id((venue, *urls))
    return Listing(
        source="scholar",
        title=text_of(heading),
        authors=_linked_authors(line) if line is not None else AuthorList(),
        native_id=holder.get("data-cid") or (cluster[1] if cluster else None),
        year=year,
        venue=venue or None,
        kind=venue_kind(venue),
        ids=identifiers.tagged(arxiv=preprint),
        urls=urls,
        citations=_cited_by(footer) or (uncited if footer else None),
    )


def _venue_and_year(line: str) -> tuple[str, int | None]:
    """From "authors - venue, year - host", where the venue, year or host may be missing."""
    parts = line.split(" - ")[1:]
    undated = parts and not _YEAR_AT_END.search(parts[-1])
    if undated and (len(parts) > 1 or _HOST.fullmatch(parts[-1])):
        parts.pop()
    text = " - ".join(parts)
    year = _YEAR_AT_END.search(text)
    return (text[: year.start()], year_in(year[1])) if year else (text, None)


def _linked_authors(line: Element) -> AuthorList:
    """The byline, with the profile of each name that is a link and is printed only once."""
    text = text_of(line)
    authors = AuthorList() if text.startswith("- ") else split_scholar_byline(text)
    people = list(authors.people)
    for anchor in line.iter("a"):
        user = USER.search(anchor.get("href", ""))
        named = split_scholar_byline(text_of(anchor)).people
        if user and named and authors.people.count(named[0]) == 1:
            people[authors.people.index(named[0])] = replace(named[0], ids=(f"scholar:{user[1]}",))
    return replace(authors, people=tuple(people))
