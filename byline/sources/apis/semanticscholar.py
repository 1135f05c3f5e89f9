"""Read Semantic Scholar's Graph API (https://api.semanticscholar.org/graph/v1)."""

from byline.errors import BylineError
from byline.records import Candidate, Kind, Listing, Totals
from byline.sources import identifiers, replies
from byline.sources.author_lists import Printed, author_list
from byline.sources.fields import kind_of, plain_text, plain_texts
from byline.sources.replies import BadReply, NotFound, Reply, Schema, Unsigned, Year

SERVICE = "Semantic Scholar"

PAPER_FIELDS = (
    "title,year,venue,journal,publicationVenue,publicationTypes,externalIds,authors,"
    "citationCount,abstract"
)
"""The value of `fields=` that asks for the fields that are read here."""

# An author list of exactly this length may have been cut, so it is not taken as complete.
_SUSPECT_LENGTH = 500


class _Ids(Schema):
    DOI: str | None = None
    ArXiv: str | None = None
    PubMed: str | None = None
    ORCID: str | tuple[str, ...] | None = None
    DBLP: str | tuple[str, ...] | None = None


class _Venue(Schema):
    name: str | None = None
    volume: str | None = None
    pages: str | None = None
    issn: str | None = None


class _Name(Schema, rename="camel"):
    author_id: str | None = None
    name: str | None = None


class _Paper(Schema, rename="camel"):
    paper_id: str | None = None
    external_ids: _Ids | None = None
    title: str | None = None
    year: Year | None = None
    venue: str | None = None
    journal: _Venue | None = None
    publication_venue: _Venue | None = None
    publication_types: tuple[str, ...] | None = None
    authors: tuple[_Name, ...] = ()
    citation_count: Unsigned | None = None
    abstract: str | None = None


class _Item(_Paper):
    """A paper, an author or a citation. A reply does not say which of them it holds."""

    author_id: str | None = None
    name: str | None = None
    affiliations: tuple[str, ...] | None = None
    paper_count: Unsigned | None = None
    h_index: Unsigned | None = None
    papers: tuple[_Paper, ...] | None = None
    citing_paper: _Paper | None = None
    contexts: tuple[str, ...] | None = None


class _Page(_Item):
    data: list[_Item] | None = None
    offset: Unsigned | None = None
    next: Unsigned | None = None
    total: Unsigned | None = None
    error: str | None = None
    message: str | None = None


def recognises(data: bytes) -> bool:
    return replies.json_start_matches(data, r'"paperId":|"authorId":\s*"\d')


def read_works(body: bytes) -> Reply:
    """Read a page or batch of papers, one paper, or one author with their papers."""
    page, items = _open(body)
    if len(items) == 1 and items[0].papers is not None:
        return _papers_of(items[0])
    if any(item.author_id for item in items):
        raise BadReply(f"This {SERVICE} reply lists people, not the papers of one person.")
    start, following = page.offset or 0, None if page.next is None else str(page.next)
    # An author's papers come without a total, so it is worked out on the last page.
    ended = page.offset is not None and following is None
    total = start + len(items) if page.total is None and ended else page.total
    listings = (_listing(item.citing_paper or item) for item in items)
    reply = Reply.of(listings, next=following, total=total, start=start)
    if reply.skipped and not reply.listings:
        raise _failure(page, body)
    return reply


def read_authors(body: bytes) -> tuple[Candidate, ...]:
    """Read one author, a batch of authors or a search."""
    page, items = _open(body)
    found = tuple(_candidate(item) for item in items if item.author_id)
    if items and not found:
        raise _failure(page, body)
    return found


def read_contexts(body: bytes) -> tuple[str, ...]:
    """Read the citing sentences on a page of a paper's citations or references."""
    _, items = _open(body)
    return plain_texts(text for item in items for text in item.contexts or ())


def _open(body: bytes) -> tuple[_Page, list[_Item]]:
    page: _Page | list[_Item | None] = replies.decode_json(
        SERVICE, body, _Page | list[_Item | None]
    )
    if isinstance(page, list):
        # A batch has null in the place of an unknown id.
        if not (known := [item for item in page if item is not None]):
            raise NotFound(f"{SERVICE} knows none of these identifiers. Check them.")
        return _Page(), known
    if page.error or page.message:
        raise _failure(page, body)
    if page.data is not None:
        return page, page.data
    return page, [] if page.total == 0 else [page]


def _failure(page: _Page, body: bytes) -> BylineError:
    message = page.error or page.message or ""
    return replies.failure(SERVICE, body, message, not_found="not found" in message.lower())


def _papers_of(author: _Item) -> Reply:
    return Reply.of(
        map(_listing, author.papers or ()),
        # Papers that were not asked for are all still to come.
        next="0" if author.papers is None else None,
        total=author.paper_count,
        owner=plain_text(author.name) or None,
    )


def _listing(paper: _Paper) -> Listing | None:
    title = plain_text(paper.title)
    if not paper.paper_id and not title:
        return None
    ids, journal = paper.external_ids or _Ids(), paper.journal or _Venue()
    home = paper.publication_venue or _Venue()
    doi, preprint = identifiers.doi(ids.DOI), identifiers.arxiv_id(ids.ArXiv)
    venue = plain_text(paper.venue or home.name or journal.name)
    native_id = plain_text(paper.paper_id) or None
    people = (
        Printed(each.name or "", identifiers.tagged(semanticscholar=plain_text(each.author_id)))
        for each in paper.authors
    )
    # The service calls any paper that surveys something a review, and most others articles.
    types = (word for word in paper.publication_types or () if word != "Review")
    return Listing(
        source="semanticscholar",
        title=title,
        authors=author_list(
            people, complete=len(paper.authors) != _SUSPECT_LENGTH, guessed_ids=True
        ),
        native_id=native_id,
        year=paper.year,
        venue=venue or None,
        kind=Kind.PREPRINT if venue.lower() in ("arxiv", "arxiv.org") else kind_of(*types),
        doi=doi,
        ids=identifiers.tagged(
            semanticscholar=native_id, pmid=plain_text(ids.PubMed), arxiv=preprint
        ),
        urls=identifiers.web_urls(identifiers.doi_url(doi), identifiers.arxiv_url(preprint)),
        citations=paper.citation_count,
        volume=plain_text(journal.volume) or None,
        pages=plain_text(journal.pages).replace(" - ", "-") or None,
        issn=plain_texts([home.issn]),
        abstract=plain_text(paper.abstract) or None,
    )


def _candidate(author: _Item) -> Candidate:
    ids, name = author.external_ids or _Ids(), plain_text(author.name)
    aliases = plain_texts([ids.DBLP] if isinstance(ids.DBLP, str) else ids.DBLP or ())
    return Candidate(
        source="semanticscholar",
        id=plain_text(author.author_id),
        name=name,
        other_names=tuple(alias for alias in aliases if alias != name),
        orcid=identifiers.orcid(str(ids.ORCID)),
        affiliations=plain_texts(author.affiliations or ()),
        stated=Totals(author.paper_count, author.citation_count, author.h_index),
    )
