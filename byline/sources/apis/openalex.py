"""Read OpenAlex's records of works (https://api.openalex.org)."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat

from byline.errors import BylineError
from byline.names.folding import words
from byline.records import Details, Institution, Kind, Listing
from byline.sources import identifiers, replies
from byline.sources.apis.openalex_limits import AUTHORS_IN_A_LIST, AUTHORS_IN_A_RECORD
from byline.sources.apis.openalex_schema import (
    Authorship,
    Entity,
    Location,
    OpenAlexAccess,
    OpenAlexInstitution,
    OpenAlexRecord,
    OpenAlexTopic,
    OpenAlexWork,
    OpenAlexWorkPage,
    Percentile,
    Venue,
)
from byline.sources.author_lists import Printed, ReadItem, author_list, read_printed
from byline.sources.fields import (
    edited_volume,
    kind_of,
    open_access_route,
    page_range,
    plain_text,
    plain_texts,
    typed_date,
)
from byline.sources.replies import Reply

SERVICE = "OpenAlex"

WORK_FIELDS = (
    "id,doi,title,publication_year,ids,type,primary_location,locations,authorships,"
    "is_authors_truncated,cited_by_count,counts_by_year,fwci,citation_normalized_percentile,"
    "biblio,is_retracted,referenced_works,abstract_inverted_index,publication_date,language,"
    "open_access,primary_topic,keywords"
)
"""The value of `select=` that asks for the fields that are read here."""

_WORK_ID = re.compile(r"W\d+", re.A)
_PMID = re.compile(r"(\d+)/?$", re.A)

# Venues, dates, countries and the like recur on many works.
_usual_text = lru_cache(maxsize=1 << 14)(plain_text)
_usual_texts = lru_cache(maxsize=1 << 13)(plain_texts)
_date = lru_cache(maxsize=1 << 14)(typed_date)


def short_id(letter: str, address: str | None) -> str | None:
    """Return "A123" for "https://openalex.org/A123", if the id begins with `letter`."""
    key = (address or "").rpartition("/")[2]
    return key if key[:1] == letter and key[1:].isdecimal() else None


@dataclass(frozen=True, slots=True, eq=False)
class _Address:
    """Colleagues share one such object, so a long list's distinct addresses are quick to find."""

    institutions: tuple[Institution, ...]
    countries: tuple[str, ...]


@lru_cache(maxsize=1 << 13)
def _address(places: tuple[OpenAlexInstitution, ...], countries: tuple[str, ...]) -> _Address:
    named = tuple([_institution(place) for place in places if place.display_name])
    return _Address(named, plain_texts(countries))


@lru_cache(maxsize=1 << 14)
def _read_authorship(data: bytes, alone: bool) -> tuple[ReadItem, _Address]:
    """Read an authorship. A large collaboration repeats the same thousands on every paper."""
    found = replies.decode_json(SERVICE, data, Authorship) if data[:1] == b"{" else Authorship()
    return read_printed(_author(found), alone), _address(found.institutions, found.countries)


def _author(authorship: Authorship) -> Printed:
    profile = authorship.author or Entity()
    author_id = short_id("A", profile.id)
    if author_id in identifiers.OPENALEX_PLACEHOLDERS:
        profile, author_id = Entity(), None
    printed, known_as = authorship.raw_author_name or "", profile.display_name or ""
    orcid = identifiers.orcid(authorship.raw_orcid or profile.orcid)
    places = [place.display_name for place in authorship.institutions]
    return Printed(
        printed if printed == known_as else _fuller_name(printed, known_as),
        identifiers.tagged(openalex=author_id, orcid=orcid),
        plain_texts(places or authorship.raw_affiliation_strings),
    )


@lru_cache(maxsize=1 << 13)
def _fuller_name(printed: str, known_as: str) -> str:
    """Use the profile's name only if it spells out the printed one, as it may be someone else's."""
    short, long = words(printed), words(known_as)
    spelled_out = all(
        word in long or (len(word) == 1 and any(each[0] == word for each in long)) for word in short
    )
    longer = sum(map(len, long)) > sum(map(len, short))
    return known_as if spelled_out and (longer or printed.isupper()) else printed


def recognises(data: bytes) -> bool:
    return replies.json_start_matches(
        data, r'"(?:id|openalex)":\s*"https:\\?/\\?/openalex\.org|"db_response_time_ms"'
    )


def read_works(body: bytes) -> Reply:
    """Read a page of works, an array of them, or a single work."""
    page: OpenAlexWorkPage | list[OpenAlexWork]
    page = replies.decode_json(SERVICE, body, OpenAlexWorkPage | list[OpenAlexWork])
    if isinstance(page, list):
        reply = Reply.of([_listing(work, AUTHORS_IN_A_LIST) for work in page] or [None])
    elif page.error:
        raise failure_of(page, body)
    elif page.results is None:
        reply = Reply.of([_listing(page, AUTHORS_IN_A_RECORD)])
    else:
        meta = page.meta
        reply = Reply.of(
            (_listing(work, AUTHORS_IN_A_LIST) for work in page.results),
            next=meta.next_cursor or None if page.results else None,
            total=meta.count,
            start=((meta.page or 1) - 1) * (meta.per_page or 0),
        )
        if not page.results and meta.count is None:
            raise failure_of(page, body)
    if reply.skipped and not reply.listings:
        raise failure_of(page, body)
    return reply


def read_work(body: bytes) -> Listing:
    """Read the reply for a single work, whose author list is not cut at 100."""
    listings = read_works(body).listings
    if len(listings) != 1:
        raise replies.unexpected_body(SERVICE, body)
    return listings[0]


def failure_of(page: OpenAlexRecord | list[OpenAlexWork], body: bytes) -> BylineError:
    if isinstance(page, list):
        return replies.unexpected_body(SERVICE, body)
    message = " ".join(filter(None, (page.error, page.message)))
    not_found = "not found" in (page.error or "").lower()
    return replies.failure(SERVICE, body, message, not_found=not_found)


def _listing(work: OpenAlexWork, cap: int) -> Listing | None:
    address = work.id or work.ids.openalex
    native_id = short_id("W", address)
    doi = identifiers.doi(work.doi or work.ids.doi)
    if native_id is None and (address or doi is None):
        return None
    home = work.primary_location or Location()
    venue = home.source or work.host_venue or Venue()
    pages = dict.fromkeys([place.landing_page_url for place in (home, *work.locations)])
    preprints = [url for url in (doi, *pages) if url and "arxiv" in url]
    pmid = _PMID.search(work.ids.pmid or "")
    percentile = (work.citation_normalized_percentile or Percentile()).value
    kind, edited = _kind(work.type, home.raw_type or work.type_crossref, venue.type)
    resolver = identifiers.doi_url(doi)
    signers = list(
        map(_read_authorship, map(bytes, work.authorships), repeat(len(work.authorships) == 1))
    )
    return Listing(
        source="openalex",
        title=plain_text(work.title or work.display_name),
        authors=author_list(
            [author for author, _ in signers],
            # OpenAlex does not always set its flag on a list that it has cut.
            complete=len(work.authorships) != cap,
            cut=bool(work.is_authors_truncated),
            guessed_ids=True,
        ),
        native_id=native_id,
        year=work.publication_year,
        venue=_usual_text(venue.display_name or home.raw_source_name) or None,
        kind=kind,
        edited=edited,
        doi=doi,
        ids=identifiers.tagged(
            openalex=native_id,
            pmid=pmid[1] if pmid else None,
            arxiv=identifiers.first_arxiv_id(preprints),
        ),
        urls=identifiers.web_urls(
            *dict.fromkeys([*[resolver if _resolves(url, doi) else url for url in pages], resolver])
        ),
        citations=work.cited_by_count,
        citations_by_year=tuple(
            sorted([(each.year, each.cited_by_count) for each in work.counts_by_year if each.year])
        ),
        fwci=work.fwci if work.fwci is not None and 0 <= work.fwci < 1e9 else None,
        percentile=percentile if percentile is not None and 0 <= percentile <= 1 else None,
        volume=_usual_text(work.biblio.volume) or None,
        pages=page_range(work.biblio.first_page, work.biblio.last_page) or None,
        issn=_usual_texts(venue.issn or ()),
        abstract=_abstract(work.abstract_inverted_index),
        references=tuple(
            [f"openalex:{key}" for key in _WORK_ID.findall(" ".join(work.referenced_works))]
        ),
        retracted=bool(work.is_retracted),
        details=_details(work, venue, dict.fromkeys([address for _, address in signers])),
    )


def _details(work: OpenAlexWork, venue: Venue, addresses: Collection[_Address]) -> Details:
    institutions = tuple(dict.fromkeys([one for each in addresses for one in each.institutions]))
    countries = dict.fromkeys([code for each in addresses for code in each.countries])
    countries |= dict.fromkeys([each.country for each in institutions if each.country])
    companies = {each.company for each in institutions}
    subjects, subject_codes = _subjects(work.primary_topic)
    marks = work.citation_normalized_percentile or Percentile()
    return Details(
        keywords=plain_texts([each.display_name for each in work.keywords]),
        subjects=subjects,
        subject_codes=subject_codes,
        issue=_usual_text(work.biblio.issue) or None,
        publisher=_usual_text(venue.host_organization_name) or None,
        language=_usual_text(work.language) or None,
        published=_date(work.publication_date or ""),
        open_access=open_access_route((work.open_access or OpenAlexAccess()).oa_status or ""),
        countries=tuple(countries),
        institutions=institutions,
        corporate=True if True in companies else False if companies == {False} else None,
        top_1=marks.is_in_top_1_percent,
        top_10=marks.is_in_top_10_percent,
    )


@lru_cache(maxsize=1 << 10)
def _subjects(topic: OpenAlexTopic | None) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the name and the code of the topic's subfield."""
    subfield = (topic and topic.subfield) or Entity()
    code = (subfield.id or "").rpartition("/")[2]
    return plain_texts([subfield.display_name]), plain_texts([code])


def _institution(place: OpenAlexInstitution) -> Institution:
    key = short_id("I", place.id)
    return Institution(
        plain_text(place.display_name),
        key and f"openalex:{key}",
        plain_text(place.country_code) or None,
        place.type == "company" if place.type else None,
    )


def _resolves(url: str | None, doi: str | None) -> bool:
    return bool(url and doi and url.lower().endswith(f"doi.org/{doi}"))


@lru_cache(maxsize=1 << 10)
def _kind(own: str | None, deposited: str | None, venue: str | None) -> tuple[Kind, bool | None]:
    """Return the kind for these types, and whether it is an edited volume.

    OpenAlex calls many conference papers articles, so the venue's type is checked.
    """
    kind = kind_of(own)
    if kind is Kind.ARTICLE and (venue == "conference" or kind_of(deposited) is Kind.CONFERENCE):
        kind = Kind.CONFERENCE
    return kind, edited_volume(own, deposited)


def _abstract(index: dict[str, tuple[int, ...]] | None) -> str | None:
    if not index:
        return None
    placed = {place: word for word, places in index.items() for place in places}
    return plain_text(" ".join([placed[place] for place in sorted(placed)])) or None
