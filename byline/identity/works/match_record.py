"""Reduce a listing to a small, storable record of everything that matching needs."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

import msgspec

from byline.errors import BylineError
from byline.identity.works import venues
from byline.identity.works.titles import NoticeKind, TitleLanguage, parallel_titles, read_title
from byline.identity.works.venues import VenueType
from byline.names.comparing import family_key
from byline.names.folding import word_set, words
from byline.names.parsing import Name
from byline.plain_numbers import is_missing
from byline.records import AuthorList, Kind, Listing
from byline.sources.author_lists import author_list, authors_in_cell
from byline.sources.fields import plain_text, year_in
from byline.sources.identifiers import arxiv_id, doi

AUTHORS_KEPT = 12
_GROUP_PADDING = word_set(
    "the and of for collaboration collaborations consortium group team study investigators"
)
# These publishers give each revision of one article a DOI of its own.
_REVISED_DOI = re.compile(
    r"(10\.7554/elife\.\d+)\.\d$|(10\.12688/[a-z\d]+\.\d+)\.\d+$|(.+?)[./_-]?v\d{1,2}$"
)
# Other spellings of one DOI: the end of a page's address, APA's second slash, a German edition.
_DOI_VARIANTS = (
    (re.compile(r"(?:/(?:full|abstract|e?pdf|html|meta)|\.(?:pdf|full|abstract))$"), ""),
    (re.compile(r"^10\.1037//"), "10.1037/"),
    (re.compile(r"^10\.1002/ange\.(?=20)"), "10.1002/anie."),
)
_NUMBER = re.compile(r"\d+")


class MatchRecord(msgspec.Struct, frozen=True, gc=False):
    """A normalised listing. Unknown values are empty or zero."""

    title: str = ""
    breaks: tuple[int, ...] = ()
    """How many words of `title` precede each place where a subtitle may begin."""
    title_cut: bool = False
    language: str = TitleLanguage.UNKNOWN.value
    role: str = NoticeKind.PAPER.value
    """The value of a `NoticeKind`."""
    authors: tuple[str, ...] = ()
    """The first few people, each as "family given" with one folded word for each part."""
    author_count: int = 0
    """How many people the listing names."""
    authors_cut: bool = False
    from_start: bool = True
    groups: tuple[str, ...] = ()
    """The distinctive words in the names of the group authors."""
    year: int = 0
    venue: str = ""
    form: str = VenueType.UNKNOWN.value
    """The value of a `VenueType`."""
    volume: str = ""
    page: str = ""
    doi: str = ""
    """The DOI of the published work, never a preprint's or an archive's."""
    ids: tuple[str, ...] = ()
    """Every identifier that the listing gives, of any version, as "scheme:value"."""
    source: str = ""
    native_id: str = ""
    """The source's own id, as "source:id"."""
    printed: str = ""
    """The title with its fillers and punctuation."""
    parallel: tuple[str, ...] = ()
    """The title in each language, if it is printed in several."""


def match_record(listing: Listing) -> MatchRecord:
    title = read_title(listing.title)
    authors = listing.authors
    venue_type = venues.venue_type_of(listing)
    role = NoticeKind.ERRATUM if listing.kind is Kind.ERRATUM and not title.role else title.role
    doi = _canonical_doi(listing.doi.strip().lower()) if listing.doi else ""
    preprint = venue_type is VenueType.PREPRINT
    unplaced = preprint or venues.is_archived_copy(listing)
    groups = {word for group in authors.groups[:AUTHORS_KEPT] for word in words(group)[:8]}
    return MatchRecord(
        title=" ".join(title.words),
        breaks=title.breaks,
        title_cut=title.cut,
        language=title.language.value,
        role=role.value,
        authors=tuple(filter(None, (_person(a.name) for a in authors.people[:AUTHORS_KEPT]))),
        author_count=len(authors.people),
        authors_cut=authors.cut,
        from_start=authors.from_start,
        groups=tuple(sorted(groups - _GROUP_PADDING)),
        year=listing.year or 0,
        venue="" if unplaced else venues.read_venue(listing.venue or "")[0],
        form=venue_type.value,
        volume="" if preprint else _first_number(listing.volume),
        page="" if preprint else _first_number(listing.pages),
        doi="" if unplaced or venues.is_preprint_doi(doi) else doi,
        ids=_identifiers(listing, preprint),
        source=listing.source,
        native_id=f"{listing.source}:{listing.native_id}".lower() if listing.native_id else "",
        printed=title.printed,
        parallel=parallel_titles(listing.title),
    )


@lru_cache(maxsize=256)
def in_each_language(record: MatchRecord) -> tuple[MatchRecord, ...]:
    """Return one copy of the record for each of its parallel titles."""
    return tuple(
        msgspec.structs.replace(
            record,
            title=" ".join(title.words),
            breaks=title.breaks,
            title_cut=title.cut,
            language=title.language.value,
            printed=title.printed,
            parallel=(),
        )
        for title in map(read_title, record.parallel)
    )


@lru_cache(maxsize=1 << 13)
def _person(name: Name) -> str:
    family = family_key(name)
    return family and f"{family} {''.join(words(name.given)[:1])}"


def _first_number(text: str | None) -> str:
    found = _NUMBER.search(text) if text else None
    return found[0].lstrip("0") if found else ""


def _canonical_doi(doi: str) -> str:
    for variant, usual in _DOI_VARIANTS:
        doi = variant.sub(usual, doi)
    found = _REVISED_DOI.match(doi)
    if found is None or (found[3] and not venues.is_preprint_doi(doi)):
        return doi
    return found[1] or found[2] or found[3]


def _identifiers(listing: Listing, preprint: bool) -> tuple[str, ...]:
    given = [*listing.ids, *listing.versions]
    if listing.doi:
        given.append(f"doi:{listing.doi.strip()}")
    if preprint and (in_venue := arxiv_id(listing.venue)):
        given.append(f"arxiv:{in_venue}")
    return tuple(sorted({_canonical(each.lower()) for each in given if each.partition(":")[2]}))


def _canonical(identifier: str) -> str:
    if "arxiv" in identifier and (arxiv := arxiv_id(identifier)):
        return f"arxiv:{arxiv}"
    scheme, _, value = identifier.partition(":")
    return f"doi:{_canonical_doi(value)}" if scheme == "doi" else identifier


_SPACED_ENTITY = re.compile(r" &#(\d+);(?: |$)|& (amp|hellip|[lr]aquo|quot) ;")


def as_listing(record: Mapping[str, object]) -> Listing:
    """Convert the plain mapping that `same_work` takes into a listing."""
    if not isinstance(record, Mapping):
        raise BylineError(
            f"A record must be a mapping, not {type(record).__name__}. "
            "Use the keys title, authors, venue, year and doi."
        )
    return Listing(
        source="",
        title=_text(record.get("title")),
        authors=_authors(record.get("authors")),
        year=year_in(_text(record.get("year"))),
        venue=_text(record.get("venue")),
        doi=doi(_text(record.get("doi"))),
    )


def _text(value: object) -> str:
    text = "" if is_missing(value) else str(value)
    return plain_text(_SPACED_ENTITY.sub(_closed_up, text))


def _closed_up(entity: re.Match[str]) -> str:
    """Remove the spaces that tokenised text puts in entities: "m &#252; ller", "& hellip ;"."""
    return entity[0].replace(" ", "") if entity[1] else f" &{entity[2]}; "


def _authors(value: object) -> AuthorList:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return author_list(map(_text, value), complete=False)
    return authors_in_cell(_text(value))
