"""Read INSPIRE-HEP's records of papers and authors (https://inspirehep.net/api)."""

import re
from functools import lru_cache

from msgspec import field

from byline.errors import BylineError
from byline.records import AuthorList, Candidate, Kind, Listing
from byline.sources import fields, identifiers, replies
from byline.sources.author_lists import Printed, author_list
from byline.sources.fields import plain_text, plain_texts
from byline.sources.replies import Reply, Schema, Unsigned, Year

SERVICE = "INSPIRE"

# Errata and addenda are filed in the record of the paper itself.
_OWN_MATERIAL = ("", "publication")
_UNIVERSITY = re.compile(r"(?<!\S)U\.(?=[\s,]|$)")


class _Value(Schema):
    value: str = ""
    schema: str = ""
    material: str = ""


class _Link(Schema):
    ref: str = field(default="", name="$ref")


class _Signature(Schema):
    full_name: str = ""
    recid: Unsigned | None = None
    ids: tuple[_Value, ...] = ()
    affiliations: tuple[_Value, ...] = ()
    inspire_roles: tuple[str, ...] = ()


class _Title(Schema):
    title: str = ""


class _Publication(Schema):
    journal_title: str = ""
    journal_volume: str = ""
    year: Year | None = None
    page_start: str = ""
    page_end: str = ""
    artid: str = ""
    material: str = ""


class _Reference(Schema):
    record: _Link = _Link()


class _Name(Schema):
    value: str = ""
    preferred_name: str = ""
    name_variants: tuple[str, ...] = ()
    native_names: tuple[str, ...] = ()


class _Position(Schema):
    institution: str = ""
    current: bool = False


class _Metadata(Schema):
    """The record of either a paper or an author."""

    control_number: Unsigned | None = None
    titles: tuple[_Title, ...] = ()
    authors: tuple[_Signature, ...] = ()
    author_count: Unsigned | None = None
    collaborations: tuple[_Value, ...] = ()
    corporate_author: tuple[str, ...] = ()
    dois: tuple[_Value, ...] = ()
    arxiv_eprints: tuple[_Value, ...] = ()
    abstracts: tuple[_Value, ...] = ()
    publication_info: tuple[_Publication, ...] = ()
    earliest_date: str = ""
    document_type: tuple[str, ...] = ()
    citation_count: Unsigned | None = None
    references: tuple[_Reference, ...] = ()
    withdrawn: bool = False
    name: _Name | None = None
    ids: tuple[_Value, ...] = ()
    positions: tuple[_Position, ...] = ()
    arxiv_categories: tuple[str, ...] = ()


class _Hit(Schema):
    metadata: _Metadata = _Metadata()


class _Hits(Schema):
    hits: list[_Hit] | None = None
    total: Unsigned | None = None


class _Links(Schema):
    next: str | None = None


class _Response(_Metadata):
    hits: _Hits = _Hits()
    links: _Links = _Links()
    metadata: _Metadata | None = None
    status: int | None = None
    message: str = ""


def recognises(data: bytes) -> bool:
    return replies.json_start_matches(
        data, r'"control_number":|inspirehep\.net\\?/(?:api|schemas)\b'
    )


def read_works(body: bytes) -> Reply:
    """Read a page of a literature search, or one record. The reply's `next` is a URL."""
    outer, records = _open(body)
    reply = Reply.of(
        map(_listing, records),
        next=identifiers.web_url(outer.links.next) if records else None,
        total=outer.hits.total,
    )
    if reply.skipped and not reply.listings:
        raise _failure(outer, body)
    return reply


def read_authors(body: bytes) -> tuple[Candidate, ...]:
    """Read an author search or one author. Each id is the one that literature searches accept."""
    outer, records = _open(body)
    found = tuple(filter(None, map(_candidate, records)))
    if records and not found:
        raise _failure(outer, body)
    return found


def _open(body: bytes) -> tuple[_Response, list[_Metadata]]:
    outer: _Response = replies.decode_json(SERVICE, body, _Response)
    if outer.hits.hits is None:
        return outer, [outer.metadata or outer]
    return outer, [hit.metadata for hit in outer.hits.hits]


def _failure(outer: _Response, body: bytes) -> BylineError:
    return replies.failure(SERVICE, body, outer.message, not_found=outer.status in (404, 410))


def _listing(record: _Metadata) -> Listing | None:
    title = fields.first_text(each.title for each in record.titles) or ""
    if record.name or not (title or record.control_number):
        return None
    printings = (each for each in record.publication_info if each.material in _OWN_MATERIAL)
    printed = next((each for each in printings if each.journal_title), _Publication())
    dois = (identifiers.doi(each.value) for each in record.dois if each.material in _OWN_MATERIAL)
    doi = next(filter(None, dois), None)
    preprint = identifiers.first_arxiv_id(each.value for each in record.arxiv_eprints)
    native_id = str(record.control_number) if record.control_number else None
    kind = fields.kind_of(*record.document_type)
    unpublished = kind is Kind.ARTICLE and preprint and not (doi or printed.journal_title)
    cited = (each.record.ref.rpartition("/")[2] for each in record.references)
    return Listing(
        source="inspire",
        title=title,
        authors=_authors(record),
        native_id=native_id,
        year=printed.year or fields.year_in(record.earliest_date),
        venue=plain_text(printed.journal_title) or None,
        kind=Kind.PREPRINT if unpublished else kind,
        edited=fields.edited_volume(*record.document_type),
        doi=doi,
        ids=identifiers.tagged(inspire=native_id, arxiv=preprint),
        urls=identifiers.web_urls(identifiers.doi_url(doi), identifiers.arxiv_url(preprint)),
        citations=record.citation_count,
        volume=plain_text(printed.journal_volume) or None,
        pages=fields.page_range(printed.page_start or printed.artid, printed.page_end) or None,
        abstract=fields.first_text(each.value for each in record.abstracts),
        references=tuple(dict.fromkeys(f"inspire:{each}" for each in cited if each.isdecimal())),
        retracted=record.withdrawn,
    )


def _authors(record: _Metadata) -> AuthorList:
    writers = [each for each in record.authors if "supervisor" not in each.inspire_roles]
    supervisors = len(record.authors) - len(writers)
    names = plain_texts(each.value for each in record.collaborations)
    # INSPIRE names a collaboration by its acronym alone.
    groups = [
        name if "collaboration" in name.lower() else f"{name} Collaboration" for name in names
    ]
    # Without the names, a thesis's count may include its supervisors.
    unsure = "thesis" in record.document_type and not record.authors
    return author_list(
        map(_author, writers),
        complete=bool(writers) or record.author_count == 0,
        groups=[*groups, *record.corporate_author],
        stated_count=None if unsure else max(0, (record.author_count or 0) - supervisors) or None,
        guessed_ids=True,
    )


def _identifier(ids: tuple[_Value, ...], schema: str) -> str:
    return next((plain_text(each.value) for each in ids if each.schema == schema), "")


@lru_cache(maxsize=1 << 13)
def _author(signature: _Signature) -> Printed:
    """Read one author. It is cached because a collaboration's papers repeat thousands of them."""
    ids = identifiers.tagged(
        inspire=_identifier(signature.ids, "INSPIRE BAI"),
        orcid=identifiers.orcid(_identifier(signature.ids, "ORCID")),
    ) + identifiers.tagged(inspire=str(signature.recid or ""))
    places = plain_texts(each.value for each in signature.affiliations)
    return Printed(signature.full_name, ids, places)


def _spelled_out(institution: str) -> str:
    """INSPIRE writes "Pavia U.", which no roster's "University of Pavia" would match."""
    return _UNIVERSITY.sub("University", institution)


def _candidate(record: _Metadata) -> Candidate | None:
    key = _identifier(record.ids, "INSPIRE BAI") or str(record.control_number or "")
    if record.name is None or not key:
        return None
    name = record.name
    names = plain_texts([name.preferred_name, name.value, *name.name_variants, *name.native_names])
    positions = sorted(record.positions, key=lambda position: not position.current)
    return Candidate(
        source="inspire",
        id=key,
        name=names[0] if names else "",
        other_names=names[1:],
        orcid=identifiers.orcid(_identifier(record.ids, "ORCID")),
        affiliations=plain_texts(_spelled_out(position.institution) for position in positions),
        topics=plain_texts(record.arxiv_categories),
    )
