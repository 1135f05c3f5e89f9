"""Read the JSON of Scopus's Search, Abstract Retrieval and Author Search (https://dev.elsevier.com).

A record gives the same listing as its row in a file that was exported from Scopus.
"""

from collections.abc import Sequence
from dataclasses import replace

import msgspec
from msgspec import field

from byline.records import AuthorList, Candidate, Institution, Listing
from byline.sources import identifiers, replies
from byline.sources.author_lists import Printed, author_list
from byline.sources.costs import AUTHORS_IN_A_SCOPUS_SEARCH
from byline.sources.countries import country_code
from byline.sources.fields import plain_text, plain_texts
from byline.sources.formats.cell_authors import listed_authors
from byline.sources.formats.cell_details import details_of
from byline.sources.formats.record_ids import scopus_id
from byline.sources.formats.records import FileRecord, listing_of
from byline.sources.replies import Reply, Schema, Unsigned

SERVICE = "Scopus"


class _Kebab(Schema, rename="kebab"):
    pass


class _Text(Schema):
    text: str = field(default="", name="$")


class _Labels(Schema):
    value: tuple[_Text, ...] = ()


class _Affiliation(_Kebab):
    afid: str = ""
    id: str = field(default="", name="@id")
    affilname: str = ""
    affiliation_city: str | None = None
    affiliation_country: str | None = None


class _Name(_Kebab):
    surname: str | None = None
    given_name: str | None = None
    initials: str | None = None


class _Author(_Name):
    place: str = field(default="", name="@seq")
    authid: str = ""
    orcid: str = ""
    authname: str = ""
    afid: tuple[_Text, ...] = ()


class _AuthorCount(Schema):
    count: Unsigned = field(default=0, name="$")
    total: Unsigned = field(default=0, name="@total")


class _Paper(_Kebab):
    """The fields that a search's entry and an abstract's core data have in common."""

    eid: str = ""
    title: str = field(default="", name="dc:title")
    abstract: str = field(default="", name="dc:description")
    venue: str = field(default="", name="prism:publicationName")
    issn: str = field(default="", name="prism:issn")
    electronic_issn: str = field(default="", name="prism:eIssn")
    isbn: str | tuple[_Text, ...] = field(default="", name="prism:isbn")
    volume: str = field(default="", name="prism:volume")
    issue: str = field(default="", name="prism:issueIdentifier")
    pages: str | None = field(default=None, name="prism:pageRange")
    date: str = field(default="", name="prism:coverDate")
    doi: str = field(default="", name="prism:doi")
    kind: str = field(default="", name="subtypeDescription")
    article_number: str = ""
    pubmed_id: str = ""
    citedby_count: str = ""
    authkeywords: str = ""
    openaccess: str | None = None
    free_to_read: _Labels = field(default=_Labels(), name="freetoreadLabel")


class _Entry(_Paper):
    error: str = ""
    first_author: str = field(default="", name="dc:creator")
    author_count: _AuthorCount = _AuthorCount()
    author: tuple[_Author, ...] = ()
    affiliation: tuple[_Affiliation, ...] = ()


class _Profile(_Kebab):
    identifier: str = field(default="", name="dc:identifier")
    orcid: str = ""
    preferred_name: _Name = _Name()


class _Cursor(Schema):
    next: str | None = field(default=None, name="@next")


class _Entries(Schema):
    total: Unsigned | None = field(default=None, name="opensearch:totalResults")
    start: Unsigned | None = field(default=None, name="opensearch:startIndex")
    cursor: _Cursor = _Cursor()
    entry: tuple[_Entry, ...] = ()


class _Profiles(Schema):
    entry: tuple[_Profile, ...] = ()


class _RecordAuthor(Schema):
    place: str = field(default="", name="@seq")
    auid: str = field(default="", name="@auid")
    surname: str | None = field(default=None, name="ce:surname")
    given_name: str | None = field(default=None, name="ce:given-name")
    initials: str | None = field(default=None, name="ce:initials")
    indexed_name: str = field(default="", name="ce:indexed-name")
    affiliation: tuple[_Affiliation, ...] = ()


class _RecordAuthors(Schema):
    author: tuple[_RecordAuthor, ...] = ()


class _AuthorGroup(Schema):
    collaboration: tuple[_RecordAuthor, ...] = ()


class _Head(_Kebab):
    author_group: tuple[_AuthorGroup, ...] = ()


class _Bibrecord(Schema):
    head: _Head = _Head()


class _Item(Schema):
    bibrecord: _Bibrecord = _Bibrecord()


class _Record(Schema):
    coredata: _Paper = _Paper()
    authors: _RecordAuthors = _RecordAuthors()
    affiliation: tuple[_Affiliation, ...] = ()
    item: _Item = _Item()


class _Status(Schema, rename="camel"):
    status_code: str = ""
    status_text: str = ""


class _Error(Schema):
    status: _Status = _Status()


class _Body(_Kebab):
    service_error: _Error = _Error()


class _Search(_Body):
    search_results: _Entries = _Entries()


class _AuthorSearch(_Body):
    search_results: _Profiles | None = None


class _Retrieval(_Body):
    abstracts_retrieval_response: _Record = _Record()


def read_works(body: bytes) -> Reply:
    """Read a page of a search. Its `next` is a cursor if one was asked for, or else an offset."""
    page: _Search = replies.decode_json(SERVICE, body, _Search)
    found = page.search_results
    if found.total is None:
        raise _failure(page, body)
    # A search that finds nothing has one entry, which says so.
    entries, start = [entry for entry in found.entry if not entry.error], found.start or 0
    following = found.cursor.next or replies.next_offset(start, len(entries), found.total)
    return Reply.of(
        (_listing(each, _authors_in_search(each), each.affiliation) for each in entries),
        next=following if entries else None,
        total=found.total,
        start=start,
    )


def read_work(body: bytes) -> Listing:
    """Read one paper's whole record, which names all its authors."""
    page: _Retrieval = replies.decode_json(SERVICE, body, _Retrieval)
    record = page.abstracts_retrieval_response
    people = list(map(_as_in_search, record.authors.author))
    groups = (
        each.indexed_name
        for group in record.item.bibrecord.head.author_group
        for each in group.collaboration
    )
    authors = _authors(people, record.affiliation, plain_texts(groups))
    if listing := _listing(record.coredata, authors, record.affiliation):
        return listing
    raise _failure(page, body)


def read_authors(body: bytes) -> tuple[Candidate, ...]:
    page: _AuthorSearch = replies.decode_json(SERVICE, body, _AuthorSearch)
    if page.search_results is None:
        raise _failure(page, body)
    return tuple(
        Candidate(
            "scopus",
            number,
            _full_name(profile.preferred_name),
            orcid=identifiers.orcid(profile.orcid),
        )
        for profile in page.search_results.entry
        if (number := profile.identifier.removeprefix("AUTHOR_ID:")).isdecimal()
    )


def _failure(page: _Body, body: bytes) -> Exception:
    status = page.service_error.status
    missing = status.status_code == "RESOURCE_NOT_FOUND"
    return replies.failure(SERVICE, body, status.status_text, not_found=missing)


def _listing(paper: _Paper, authors: AuthorList, places: Sequence[_Affiliation]) -> Listing | None:
    if not (eid := scopus_id(paper.eid)):
        return None
    isbns = [paper.isbn] if isinstance(paper.isbn, str) else [each.text for each in paper.isbn]
    routes = "; ".join(each.text for each in paper.free_to_read.value)
    # The date is left out, since Scopus makes up its month and day where the journal gives none.
    cells = {
        "keywords": plain_text(paper.authkeywords).replace("|", ";"),
        "isbn": " ".join(isbns),
        "issue": plain_text(paper.issue),
        "open_access": routes or paper.openaccess or "",
        "countries": ";".join(plain_texts(each.affiliation_country for each in places)),
    }
    institutions = (
        Institution(name, f"scopus:{number}", country_code(each.affiliation_country or ""))
        for each in places
        if (name := plain_text(each.affilname)) and (number := each.afid or each.id).isdecimal()
    )
    details = msgspec.structs.replace(
        details_of(cells), institutions=tuple(dict.fromkeys(institutions))
    )
    record = FileRecord(
        eid,
        # Scopus counts the few records that have no title, so they must not be dropped.
        paper.title or ("" if paper.doi else eid),
        authors,
        year=paper.date[:4],
        citations=paper.citedby_count,
        venue=paper.venue,
        kind=paper.kind,
        doi=paper.doi,
        volume=paper.volume,
        pages=paper.pages or paper.article_number,
        issn=f"{paper.issn} {paper.electronic_issn}",
        abstract=paper.abstract,
        pmid=paper.pubmed_id,
        native_id=eid,
        details=details,
    )
    return listing_of("scopus", record)


def _authors_in_search(entry: _Entry) -> AuthorList:
    if not entry.author:
        # The standard view names only the first author.
        return author_list(filter(None, [entry.first_author]), complete=False)
    sent, stated = len(entry.author), max(entry.author_count.count, entry.author_count.total)
    # Scopus can send and count a person twice, so the stated number only shows that a list is cut.
    whole = stated <= sent if stated else sent < AUTHORS_IN_A_SCOPUS_SEARCH
    authors = _authors(entry.author, entry.affiliation, whole=whole)
    return replace(authors, cut=True) if stated > sent else authors


def _as_in_search(author: _RecordAuthor) -> _Author:
    return _Author(
        author.surname,
        author.given_name,
        author.initials,
        place=author.place,
        authid=author.auid,
        authname=author.indexed_name,
        afid=tuple(_Text(each.id) for each in author.affiliation),
    )


def _authors(
    sent: Sequence[_Author],
    institutions: Sequence[_Affiliation],
    groups: Sequence[str] = (),
    *,
    whole: bool = True,
) -> AuthorList:
    """Make one author of the items that share a place in the byline and an id.

    If their family names differ, the record may hide further people, so the count stays open.
    """
    addresses = {
        each.afid or each.id: ", ".join(
            plain_texts((each.affilname, each.affiliation_city, each.affiliation_country))
        )
        for each in institutions
    }
    people: dict[object, list[_Author]] = {}
    for at, each in enumerate(sent):
        people.setdefault((each.place or at, each.authid), []).append(each)
    items = [
        Printed(
            _full_name(same[0]) or same[0].authname,
            identifiers.tagged(scopus=same[0].authid, orcid=identifiers.orcid(same[0].orcid)),
            plain_texts(addresses.get(number.text) for each in same for number in each.afid),
        )
        for same in people.values()
    ]
    agreed = all(each.surname == same[0].surname for same in people.values() for each in same)
    return listed_authors(items, groups, whole=whole and agreed)


def _full_name(name: _Name) -> str:
    return plain_text(", ".join(filter(None, (name.surname, name.given_name or name.initials))))
