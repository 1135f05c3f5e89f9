"""Where a work's whole author list may be had, the cheapest place first."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from urllib.parse import urldefrag, urlsplit

from byline.extras import Extra
from byline.names.folding import fold
from byline.records import AuthorList, Listing
from byline.results.work import of_record
from byline.sources.identifiers import doi_url
from models.papers.queries import Query, QueryKind
from models.queue.hosts import host_of
from models.settings import Settings

MOST_PAGES = 4
MOST_PDFS = 2
MOST_SEEDS = 10

_OPENALEX_CUT = 100
_LONGEST_URL = 2000
_RESOLVERS = frozenset({"doi.org", "dx.doi.org", "www.doi.org"})
_FILES = (".ps", ".gz", ".zip", ".doc", ".docx")


def places(listings: Sequence[Listing], settings: Settings, *, services: bool) -> list[Query | str]:
    """Queries and URLs: batch lookups, the pages that are linked, a search by title, then PDFs."""
    ranked = of_record(listings)
    doi = next((listing.doi for listing in ranked if listing.doi), None)
    links = _page_urls(
        [*(url for listing in ranked for url in listing.urls), doi_url(doi)], settings
    )
    urls = [url for url in links if not _names_a_pdf(url)][:MOST_PAGES]
    pdfs = [url for url in links if _names_a_pdf(url) and reads_pdfs()][:MOST_PDFS]
    if not services:
        return [*urls, *pdfs]
    return [*_lookups(ranked, doi), *urls, *([] if doi else _title_search(ranked)), *pdfs]


@cache
def reads_pdfs() -> bool:
    return Extra.DISCOVERY.installed


def _names_a_pdf(url: str) -> bool:
    return urlsplit(url).path.lower().endswith(".pdf")


def _lookups(ranked: Sequence[Listing], doi: str | None) -> Iterator[Query]:
    for listing in ranked:
        cut = len(listing.authors.people) + len(listing.authors.groups) >= _OPENALEX_CUT // 2
        if listing.source == "openalex" and listing.native_id and cut:
            yield Query("openalex", QueryKind.WORK, listing.native_id)
    # Both services take a batch as values joined by these characters.
    if doi and not {",", "|"} & set(doi):
        asked = {listing.source for listing in ranked}
        yield from (
            Query(s, QueryKind.DOI, doi) for s in ("openalex", "crossref") if s not in asked
        )


def _title_search(ranked: Sequence[Listing]) -> list[Query]:
    best = anchor(dict(enumerate(ranked)))[1]
    paper = Listing(best.source, best.title, _seeds_only(best.authors), year=best.year)
    paper = replace(paper, venue=best.venue, kind=best.kind, volume=best.volume, pages=best.pages)
    words = fold(f"{best.title} {best.year or ''} {' '.join(seeds(best)[:2])}")
    return [Query("crossref", QueryKind.TITLE, words, paper=paper)] if fold(best.title) else []


def _page_urls(urls: Sequence[str | None], settings: Settings) -> list[str]:
    usable = filter(None, (page_url(url, settings) for url in urls if url))
    return list(dict.fromkeys(usable))


def page_url(url: str, settings: Settings) -> str | None:
    try:
        parts, host = urlsplit(url), host_of(url)
    except ValueError:
        return None
    if host in _RESOLVERS:
        return settings.origin("doi") + parts.path
    usable = host and parts.scheme in {"http", "https"} and len(url) <= _LONGEST_URL
    return urldefrag(url).url if usable and not parts.path.lower().endswith(_FILES) else None


def anchor(listings: Mapping[int, Listing]) -> tuple[int, Listing]:
    """The listing whose title and names make the best seeds, with its id."""
    ranked = of_record(list(listings.values()))
    best = max(ranked, key=lambda each: (each.authors.from_start, len(seeds(each))))
    return next((number, each) for number, each in listings.items() if each is best)


def seeds(listing: Listing) -> list[str]:
    return [str(author) for author in listing.authors.people[:MOST_SEEDS]]


def seeds_and_cut(listing: Listing) -> list[str]:
    """A closing ellipsis tells the extractor that a list of the seeds alone is not whole."""
    byline = listing.authors
    return [*seeds(listing), "..."] if byline.cut and byline.from_start else seeds(listing)


def _seeds_only(byline: AuthorList) -> AuthorList:
    longer = len(byline.people) > MOST_SEEDS
    return replace(byline, people=byline.people[:MOST_SEEDS], cut=byline.cut or longer)
