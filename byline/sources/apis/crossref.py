"""Read Crossref's records of works (https://api.crossref.org)."""

import msgspec

from byline.names.parsing import Name
from byline.records import Author, AuthorList, Kind, Listing
from byline.sources import identifiers, replies
from byline.sources.author_lists import Printed, author_list
from byline.sources.fields import edited_volume, first_text, kind_of, plain_text, plain_texts
from byline.sources.replies import Reply, Schema, Unsigned

SERVICE = "Crossref"

_VERSIONS = ("is-preprint-of", "has-preprint", "is-manuscript-of", "has-manuscript")
_RETRACTIONS = frozenset({"retraction", "withdrawal", "removal"})
_NOTICES = _RETRACTIONS | {"correction", "corrigendum", "erratum", "expression_of_concern"}


class _Named(Schema):
    name: str = ""


class _Person(_Named):
    given: str = ""
    family: str = ""
    suffix: str = ""
    ORCID: str = ""
    affiliation: tuple[_Named, ...] = ()


class _Date(Schema, rename="kebab"):
    date_parts: tuple[tuple[int | None, ...], ...] = ()


class _Link(Schema):
    """A reference, an update or a relation."""

    DOI: str = ""
    id: str = ""
    type: str = ""


class _Address(Schema):
    URL: str = ""


class _Resource(Schema):
    primary: _Address = _Address()


class _Work(Schema, rename="kebab"):
    DOI: str = ""
    type: str = ""
    title: tuple[str, ...] = ()
    subtitle: tuple[str, ...] = ()
    author: tuple[_Person, ...] = ()
    editor: tuple[_Person, ...] = ()
    container_title: tuple[str, ...] = ()
    issued: _Date = _Date()
    published: _Date = _Date()
    approved: _Date = _Date()
    is_referenced_by_count: Unsigned | None = None
    volume: str = ""
    page: str = ""
    article_number: str = ""
    ISSN: tuple[str, ...] = ()
    abstract: str = ""
    resource: _Resource = _Resource()
    reference: tuple[_Link, ...] = ()
    relation: dict[str, tuple[_Link, ...]] = msgspec.field(default_factory=dict)
    update_to: tuple[_Link, ...] = ()
    updated_by: tuple[_Link, ...] = ()


class _Query(Schema, rename="kebab"):
    start_index: Unsigned = 0


class _Message(_Work, rename="kebab"):
    items: list[_Work] | None = None
    total_results: Unsigned | None = None
    items_per_page: Unsigned = 0
    next_cursor: str | None = None
    query: _Query = _Query()


class _ErrorMessage(Schema):
    message: str = ""


class _Envelope(_Work):
    status: str = ""
    message: _Message | list[_ErrorMessage] | str | None = None


def recognises(data: bytes) -> bool:
    return replies.json_start_matches(data, r'"message-type":|"is-referenced-by-count":')


def read_works(body: bytes) -> Reply:
    """Read a page of works or one work. Saved works may also be in an array or keyed by DOI."""
    outer: _Envelope | list[_Envelope] = replies.decode_json(
        SERVICE, body, _Envelope | list[_Envelope]
    )
    if isinstance(outer, list):
        reply = Reply.of([_unwrapped(each) for each in outer] or [None])
    elif isinstance(outer.message, _Message) and outer.message.items is not None:
        reply = _page(outer.message, outer.message.items)
    elif isinstance(outer.message, list):
        raise replies.service_error(SERVICE, "; ".join(each.message for each in outer.message))
    elif isinstance(outer.message, str):
        raise replies.service_error(SERVICE, outer.message)
    elif outer.message or outer.DOI:
        reply = Reply.of([_unwrapped(outer)])
    else:
        keyed: dict[str, _Envelope] = replies.decode_json(SERVICE, body, dict[str, _Envelope])
        reply = Reply.of([_unwrapped(each) for each in keyed.values()] or [None])
    if reply.skipped and not reply.listings:
        raise replies.unexpected_body(SERVICE, body)
    return reply


def _unwrapped(outer: _Envelope) -> Listing | None:
    return _listing(outer.message if isinstance(outer.message, _Message) else outer)


def _page(message: _Message, items: list[_Work]) -> Reply:
    # Crossref sends a cursor even with the last page, so only a short page marks the end.
    ended = len(items) < max(1, message.items_per_page) or len(items) == message.total_results
    return Reply.of(
        map(_listing, items),
        next=None if ended else message.next_cursor,
        total=message.total_results,
        start=message.query.start_index,
    )


def _listing(work: _Work) -> Listing | None:
    doi = identifiers.doi(work.DOI)
    if doi is None:
        return None
    dates = (*work.issued.date_parts, *work.published.date_parts, *work.approved.date_parts)
    related = (link.id for name in _VERSIONS for link in work.relation.get(name, ()))
    # A publisher that retracts in place files the update under the paper's own DOI.
    own = [link for link in work.update_to if link.DOI.lower() == doi]
    is_notice = any(link.type in _NOTICES and link not in own for link in work.update_to)
    return Listing(
        source="crossref",
        title=_title(work),
        authors=_authors(work),
        native_id=doi,
        year=next((date[0] for date in dates if date and 1000 <= (date[0] or 0) <= 2200), None),
        venue=first_text(work.container_title),
        kind=Kind.ERRATUM if is_notice else kind_of(work.type),
        edited=edited_volume(work.type, authors=bool(work.author), editors=bool(work.editor)),
        doi=doi,
        urls=identifiers.web_urls(work.resource.primary.URL, identifiers.doi_url(doi)),
        citations=work.is_referenced_by_count,
        volume=plain_text(work.volume) or None,
        pages=plain_text(work.page or work.article_number) or None,
        issn=plain_texts(work.ISSN),
        abstract=plain_text(work.abstract).removeprefix("Abstract ") or None,
        references=identifiers.work_ids(link.DOI for link in work.reference),
        versions=identifiers.work_ids(related),
        retracted=any(link.type in _RETRACTIONS for link in (*work.updated_by, *own)),
    )


def _title(work: _Work) -> str:
    """Join the title and subtitle, since some publishers deposit them separately."""
    title, subtitle = first_text(work.title) or "", first_text(work.subtitle) or ""
    if subtitle.casefold() in title.casefold():
        return title
    return f"{title.rstrip(':')}: {subtitle}" if title else subtitle


def _authors(work: _Work) -> AuthorList:
    # A chapter's editors are those of its book, and are not its authors.
    edited = not work.author and kind_of(work.type) is Kind.BOOK
    entries = work.editor if edited else work.author
    return author_list(
        [_author(each) for each in entries if not _is_organisation(each)],
        groups=[each.name for each in entries if _is_organisation(each)],
    )


def _is_organisation(entry: _Person) -> bool:
    return bool(entry.name) and not (entry.family or entry.given or entry.ORCID)


def _author(person: _Person) -> Author | Printed:
    ids = identifiers.tagged(orcid=identifiers.orcid(person.ORCID))
    places = plain_texts(place.name for place in person.affiliation)
    given, family = plain_text(person.given), plain_text(person.family)
    if given and family:
        return Author(Name(given, family, plain_text(person.suffix)), ids, places)
    return Printed(family or given or person.name, ids, places)
