"""Read the pages of a Google Scholar profile, and join them into one publication list."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from urllib.parse import unquote

from parsel import Selector

from byline.errors import BylineError
from byline.records import Kind, Listing, PublicationList, Totals
from byline.sources import identifiers
from byline.sources.author_lists import split_scholar_byline
from byline.sources.fields import printed_number, year_in
from byline.sources.replies import BadReply
from byline.sources.scholar.pages import PageKind, open_page, text_in, yearly_chart

BY_CITATIONS = ""

ROW_ID = re.compile(r"citation_for_view=([\w-]+:[\w-]+)", re.A)
USER = re.compile(r"[?&]user=([\w-]+)", re.A)
_ORDER = re.compile(r"[?&]sortby=(\w+)")
_SKIPPED = re.compile(r"[?&]cstart=(\d{1,6})")
FIGURE = re.compile(r"\d+(?:[,.٬ ]\d{3})*")
_PAGES = re.compile(r", ([A-Za-z]{0,3}\d[\w.:]*(?: ?[-–] ?[\w.:]+)?)$")
_VOLUME = re.compile(r" (\d{1,4})( \([^()]*\))?$")


@dataclass(frozen=True, slots=True)
class ProfileRow:
    listing: Listing
    struck: bool
    """Whether Scholar strikes out the count, because it repeats another row's citations."""


@dataclass(frozen=True, slots=True)
class ProfilePage:
    user: str | None
    owner: str | None
    stated: Totals
    chart: tuple[tuple[int, int], ...]
    order: str
    """The `sortby` of the page: BY_CITATIONS, "pubdate" or "title"."""
    start: int
    """How many rows come before the first one shown."""
    rows: tuple[ProfileRow | None, ...]
    """None stands for a row that cannot be read."""
    ends: bool
    """Whether no row follows the last one shown."""
    damaged: bool
    """Whether the number of rows differs from the number that the page states."""


def read_page(body: bytes, charset: str | None = None) -> ProfilePage:
    page = open_page(body, PageKind.PROFILE, charset)
    lines = [row for row in page.css("tr.gsc_a_tr") if not row.css("td.gsc_a_e")]
    ends = "disabled" in page.css("#gsc_bpf_more").attrib
    if not lines and not ends:
        raise BadReply("This Google Scholar profile lacks its list of articles. Save it again.")
    # Each row's link repeats the page's own query; a page without rows has it in its form.
    links = [_link(anchor) for line in lines[:1] for anchor in line.css("a.gsc_a_at")]
    address = " ".join(links + page.css("#gsc_art > form::attr(action)").getall())
    figures = FIGURE.findall(text_in(page, "#gsc_a_nn"))
    shown = sorted(filter(None, map(printed_number, figures)))
    ranged = len(shown) == 2 and bool(lines)
    return ProfilePage(
        user=_first(USER, address),
        owner=text_in(page, "#gsc_prf_in") or None,
        stated=_totals(page),
        chart=yearly_chart(page, "gsc_g"),
        order=_first(_ORDER, address) or BY_CITATIONS,
        start=shown[0] - 1 if ranged else int(_first(_SKIPPED, address) or 0),
        rows=tuple(map(_row, lines)),
        ends=ends,
        damaged=ranged and shown[1] - shown[0] + 1 != len(lines),
    )


def venue_kind(venue: str) -> Kind:
    """Infer the kind from the venue. Scholar gives no type, but marks preprints and patents."""
    if re.match(r"arXiv|bioRxiv|medRxiv", venue, re.I):
        return Kind.PREPRINT
    return Kind.PATENT if re.match(r"[A-Z]{2} Patent\b", venue) else Kind.UNKNOWN


def _first(pattern: re.Pattern[str], text: str) -> str | None:
    match = pattern.search(text)
    return match[1] if match else None


def _link(anchor: Selector) -> str:
    return unquote(anchor.attrib.get("data-href") or anchor.attrib.get("href", ""))


def _totals(page: Selector) -> Totals:
    """Read the totals by position, as labels are translated. Each is all-time, then recent."""
    cells = [printed_number(text_in(cell)) for cell in page.css("td.gsc_rsb_std")]
    return Totals(None, *cells[::2]) if len(cells) == 6 else Totals()


def _row(line: Selector) -> ProfileRow | None:
    titles, counts, years = map(line.css, ("a.gsc_a_at", "a.gsc_a_ac", "td.gsc_a_y"))
    # The year's cell comes last: without it the file ends in this row, perhaps in its count.
    if not (titles and counts and years):
        return None
    citations = printed_number(text_in(counts[0]).rstrip("*") or "0")
    if citations is None:
        return None
    gray = line.css("div.gs_gray")
    for repeated_year in gray[1:2].css("span.gs_oph"):
        repeated_year.root.clear()
    reference = text_in(gray[1]) if len(gray) > 1 else ""
    venue, volume, pages = _split_reference(reference)
    listing = Listing(
        source="scholar",
        title=text_in(titles[0]),
        authors=split_scholar_byline(text_in(gray[0]) if gray else ""),
        native_id=_first(ROW_ID, _link(titles[0])),
        year=year_in(str(printed_number(text_in(years[0])))),
        venue=venue or None,
        kind=venue_kind(reference),
        ids=identifiers.tagged(arxiv=identifiers.arxiv_id(reference)),
        citations=citations,
        volume=volume,
        pages=pages,
    )
    return ProfileRow(listing, struck="gsc_a_acm" in counts[0].attrib.get("class", "").split())


def _split_reference(text: str) -> tuple[str, str | None, str | None]:
    """Split "Physical Review 47 (10), 777" into venue, volume and pages."""
    if venue_kind(text) is not Kind.UNKNOWN:
        return text, None, None
    pages = _PAGES.search(text)
    text = text[: pages.start()] if pages else text
    volume = _VOLUME.search(text)
    # A bare year is part of a conference's name.
    if volume and (volume[2] or not year_in(volume[1])):
        return text[: volume.start()], volume[1], pages[1] if pages else None
    return text, None, pages[1] if pages else None


def read_profile(body: bytes, charset: str | None = None) -> PublicationList:
    """Read one page of a profile. `charset` comes from the HTTP header, if there was one."""
    return _join([read_page(body, charset)])


def join_profile_pages(bodies: Sequence[bytes]) -> PublicationList:
    """Read several saved pages of one profile, in any order. They may overlap or leave gaps."""
    if not bodies:
        raise BylineError("No Google Scholar page was given.")
    return _join([read_page(body) for body in bodies])


def _join(given: list[ProfilePage]) -> PublicationList:
    _refuse_different_people(given)
    stated = max(given, key=_recency).stated
    pages = [page for page in given if page.stated in (stated, Totals())]
    pages.sort(key=lambda page: (page.order, page.start, -len(page.rows), _citations(page)))
    rows = _distinct_rows(pages)
    listings = tuple(row.listing for row in rows if not row.struck)
    runs = {page.order: _leading_rows(pages, page.order) for page in pages}
    ended = any(ends and len(run) == len(rows) for run, ends in runs.values())
    total = sum(listing.citations or 0 for listing in listings)
    short = stated.citations is not None and total < stated.citations

    notes = []
    if len(pages) < len(given):
        notes.append(
            "The Google Scholar pages state different totals, so they were saved on different "
            "days. Only the newest are used: save them all again at one sitting."
        )
    if unread := sum(page.rows.count(None) for page in pages):
        notes.append(f"{unread} of the rows could not be read. Save the page again.")
    if not ended:
        notes.append(
            f"Only {len(rows)} rows of this Google Scholar profile are shown. For the whole list, "
            'press "Show more" until it turns grey and save the page.'
        )
    if stated.citations is not None and (total > stated.citations or (ended and short)):
        notes.append(
            f"The rows add up to {total} citations, but Google Scholar states {stated.citations}."
        )
    if struck := len(rows) - len(listings):
        notes.append(f"Rows left out because Google Scholar strikes them out as repeats: {struck}.")
    return PublicationList(
        source="scholar",
        listings=listings,
        whole=ended and not short,
        unseen_citations_at_most=(
            _unseen_citation_limit(runs[BY_CITATIONS][0])
            if BY_CITATIONS in runs and not ended
            else None
        ),
        stated=stated,
        owner=next((page.owner for page in pages if page.owner), None),
        notes=tuple(notes),
    )


def _refuse_different_people(pages: list[ProfilePage]) -> None:
    people = {page.user: page.owner or page.user for page in pages if page.user}
    if not all(page.user for page in pages) and len(people) < 2:
        people = {page.owner: page.owner for page in pages if page.owner}
    if len(people) > 1:
        names = ", ".join(sorted(people.values()))
        raise BylineError(
            f"These Google Scholar pages belong to different profiles ({names}). "
            "Give the pages of one person at a time."
        )


def _recency(page: ProfilePage) -> tuple[int, ...]:
    """Rank undated pages by age. The chart ends in the year of saving, and counts mostly grow."""
    stated = page.stated
    year = page.chart[-1][0] if page.chart else 0
    return stated != Totals(), year, stated.citations or 0, stated.h or 0, stated.i10 or 0


def _citations(page: ProfilePage) -> list[int]:
    return [-(row.listing.citations or 0) for row in page.rows if row]


def _key(row: ProfileRow) -> str | Listing:
    return row.listing.native_id or row.listing


def _distinct_rows(pages: list[ProfilePage]) -> list[ProfileRow]:
    rows: dict[str | Listing, ProfileRow] = {}
    for page in pages:
        for row in filter(None, page.rows):
            rows.setdefault(_key(row), row)
    return list(rows.values())


def _leading_rows(pages: list[ProfilePage], order: str) -> tuple[list[ProfileRow], bool]:
    """Return the rows in this order up to the first gap, and whether they reach the end."""
    run: list[ProfileRow] = []
    seen: set[str | Listing] = set()
    for page in pages:
        if page.order != order or page.damaged or page.start > len(run):
            continue
        for row in page.rows[len(run) - page.start :]:
            # A repeated row means that the order changed between pages, so another row was missed.
            if row is None or _key(row) in seen:
                break
            seen.add(_key(row))
            run.append(row)
        else:
            if page.ends:
                return run, True
    return run, False


def _unseen_citation_limit(run: list[ProfileRow]) -> int | None:
    """In citation order, no missing row has more citations than the last row before it."""
    counts = [row.listing.citations or 0 for row in run]
    return counts[-1] if counts and all(a >= b for a, b in pairwise(counts)) else None
