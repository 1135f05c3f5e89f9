"""Read Google Scholar's search results, and its page for one paper of a profile."""

import re
from collections.abc import Iterable
from dataclasses import replace
from urllib.parse import unquote

from msgspec import structs
from parsel import Selector

from byline.names.folding import fold
from byline.records import AuthorList, Kind, Listing, PublicationList
from byline.sources import identifiers
from byline.sources.author_lists import split_scholar_byline
from byline.sources.fields import printed_number, year_in
from byline.sources.replies import BadReply
from byline.sources.scholar import pages
from byline.sources.scholar.pages import PageKind, open_page, text_in
from byline.sources.scholar.profile import FIGURE, ROW_ID, USER, venue_kind

# A very long author list may be cut without a mark, so it is not taken as complete.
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
    """Read a page of search results. The list is whole only if the page says so."""
    page = open_page(body, PageKind.RESULTS, charset)
    results = [each for each in page.css("div.gs_ri") if each.css("h3.gs_rt")]
    unclosed = pages.unclosed_elements(body, charset)
    # The count comes last, so a result is whole once the link that holds it has closed.
    is_last_cut = "gs_ri" in unclosed and ("a" in unclosed or not _cited_by(results[-1:]))
    if is_last_cut:
        del results[-1:]
    if not results:
        raise BadReply("This Google Scholar page has no results that can be read. Save it again.")
    listings = tuple(_result(result, uncited=0) for result in results)
    if _are_versions(listings):
        listings = tuple(_result(result, uncited=None) for result in results)
    heading = re.split(r"[(（]", text_in(page, "#gs_ab_md"))[0]
    found = max(filter(None, map(printed_number, FIGURE.findall(heading))), default=None)
    whole = found == len(listings)
    notes = ["These are search results, which can hold other people's papers."]
    if not whole:
        notes.append(f"The page shows only {len(listings)} of the results of its search.")
    return PublicationList("scholar", listings, whole=whole, notes=tuple(notes))


def read_detail(body: bytes, charset: str | None = None) -> Listing:
    """Read the page that opens from a profile's row, which has the authors' full names."""
    page = open_page(body, PageKind.DETAIL, charset)
    heading = (page.css("#gsc_oci_title") or page.css("#gsc_vcd_title"))[:1]
    labels = page.css("div.gsc_oci_field, div.gsc_vcd_field")
    cells = page.css("div.gsc_oci_value, div.gsc_vcd_value")
    fields = {text_in(label): text_in(cell) for label, cell in zip(labels, cells, strict=False)}
    breaks_off = pages.unclosed_elements(body, charset) & _DETAIL_TABLE
    if not heading or len(cells) < 2 or breaks_off:
        raise BadReply("This Google Scholar page lacks the paper's details. Save it again.")
    label = next((label for label in _VENUES if label in fields), "")
    venue = fields.get(label, "")
    kind = venue_kind(venue)
    links = map(unquote, page.xpath("//@*[contains(., 'citation_for_view')]").getall())
    urls = identifiers.web_urls(*heading.css("a::attr(href)").getall())
    return Listing(
        source="scholar",
        title=text_in(heading[0]),
        authors=_detail_authors(fields),
        native_id=next((match[1] for link in links if (match := ROW_ID.search(link))), None),
        year=next((year_in(text) for text in fields.values() if _DATE.fullmatch(text)), None),
        venue=venue or None,
        kind=_VENUES.get(label, kind) if kind is Kind.UNKNOWN else kind,
        ids=identifiers.tagged(arxiv=identifiers.arxiv_id(venue)),
        urls=urls,
        citations=_cited_by(cells) or 0,
        citations_by_year=pages.yearly_chart(page, "gsc_oci_g", "gsc_vcd_g"),
        volume=fields.get("Volume"),
        pages=fields.get("Pages"),
        abstract=text_in(page, "#gsc_oci_descr") or None,
    )


def _are_versions(listings: tuple[Listing, ...]) -> bool:
    """Whether the results are versions of one paper, where a missing count does not mean zero."""
    titles = [fold(listing.title) for listing in listings]
    return titles.count(titles[0]) > max(1, len(titles) / 2)


def _detail_authors(fields: dict[str, str]) -> AuthorList:
    """Read the authors. If the labels are translated, they are the first field, before the date."""
    first, second = [*fields.values(), ""][:2]
    labelled = fields.get("Authors") or fields.get("Inventors")
    authors = split_scholar_byline(labelled or (first if _DATE.fullmatch(second) else ""))
    too_long = len(authors.people) > _LONGEST_TRUSTED_LIST
    return replace(authors, complete=False) if too_long else authors


def _cited_by(parts: Iterable[Selector]) -> int | None:
    """Read the citation count. It is found by its link, because its label is translated."""
    for anchor in (anchor for part in parts for anchor in part.css("a[href*='cites=']")):
        if figure := FIGURE.search(text_in(anchor)):
            return printed_number(figure[0])
    return None


def _result(result: Selector, uncited: int | None) -> Listing:
    heading = result.css("h3.gs_rt")[0]
    for badge in heading.css("span.gs_ctc, span.gs_ctu"):
        badge.root.clear(keep_tail=True)
    lines, footer = result.css("div.gs_a"), result.css("div.gs_fl")
    venue, year = _venue_and_year(text_in(result, "div.gs_a"))
    cluster = footer.css("a::attr(href)").re_first(_CLUSTER, replace_entities=False)
    urls = identifiers.web_urls(*heading.css("a::attr(href)").getall())
    preprint = identifiers.first_arxiv_id((venue, *urls))
    return Listing(
        source="scholar",
        title=text_in(heading),
        authors=_linked_authors(lines[0]) if lines else AuthorList(),
        native_id=result.xpath("../@data-cid").get() or cluster,
        year=year,
        venue=venue or None,
        kind=venue_kind(venue),
        ids=identifiers.tagged(arxiv=preprint),
        urls=urls,
        citations=_cited_by(footer) or (uncited if footer else None),
    )


def _venue_and_year(line: str) -> tuple[str, int | None]:
    """Parse "authors - venue, year - host", where the venue, year or host may be missing."""
    parts = line.split(" - ")[1:]
    undated = parts and not _YEAR_AT_END.search(parts[-1])
    if undated and (len(parts) > 1 or _HOST.fullmatch(parts[-1])):
        parts.pop()
    text = " - ".join(parts)
    year = _YEAR_AT_END.search(text)
    return (text[: year.start()], year_in(year[1])) if year else (text, None)


def _linked_authors(line: Selector) -> AuthorList:
    """Read the authors, adding the profile id of each name that is a link and appears only once."""
    text = text_in(line)
    authors = AuthorList() if text.startswith("- ") else split_scholar_byline(text)
    people = list(authors.people)
    for anchor in line.css("a"):
        user = USER.search(anchor.attrib.get("href", ""))
        named = split_scholar_byline(text_in(anchor)).people
        if user and named and authors.people.count(named[0]) == 1:
            people[authors.people.index(named[0])] = structs.replace(
                named[0], ids=(f"scholar:{user[1]}",)
            )
    return replace(authors, people=tuple(people))
