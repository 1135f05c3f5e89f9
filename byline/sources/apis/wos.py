"""Read the JSON of Web of Science's Expanded and Starter APIs (https://developer.clarivate.com).

A record gives the same listing as it does in a file that was exported from Web of Science.
Starter's records have no addresses, ORCIDs or subjects, and its free plan gives no citation counts.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from msgspec import field

from byline.records import Author, AuthorList, Kind, Listing
from byline.sources import identifiers, replies
from byline.sources.author_lists import Printed
from byline.sources.fields import plain_text, typed_kind
from byline.sources.formats.cell_authors import listed_authors, with_named_ids, wos_name
from byline.sources.formats.cell_details import details_of
from byline.sources.formats.record_ids import wos_id
from byline.sources.formats.records import FileRecord, listing_of
from byline.sources.replies import Reply, Schema, Unsigned

SERVICE = "Web of Science"
CORE_COLLECTION = "WOS"

_NOTHING_FOUND = re.compile(rb'"RecordsFound":\s*0\s*[,}]')

# Expanded's JSON is converted from XML. So a list of one is the item alone, a text of digits is a
# number, and an empty element is "". The functions `_at` and `_text` read through all of these.
Json = Any


class _Result(Schema, rename="pascal"):
    records_found: Unsigned | None = None


class _Paging(Schema):
    total: Unsigned | None = None
    page: Unsigned = 1
    limit: Unsigned = 0


class _Page(Schema):
    """A page from either API, or an error."""

    result: _Result = field(default=_Result(), name="QueryResult")
    data: Json = field(default=None, name="Data")
    metadata: _Paging = _Paging()
    hits: Json = None
    message: Json = None
    error: Json = None


def read_works(body: bytes) -> Reply:
    """Read a page from either API.

    Expanded does not say where its page starts, so its `next` is the number of the last record.
    """
    if _NOTHING_FOUND.search(body[:400]):
        # This reply can have a piece of XML in the middle of its JSON.
        return Reply((), total=0)
    page: _Page = replies.decode_json(SERVICE, body, _Page)
    if (total := page.result.records_found) is not None:
        records = _at(page.data, "Records", "records", "REC")
        last = str(total) if 0 < len(records) < total else None
        return Reply.of(map(_expanded, records), next=last, total=total)
    if (total := page.metadata.total) is not None:
        hits, start = _at(page.hits), max(0, page.metadata.page - 1) * page.metadata.limit
        following = replies.next_offset(start, len(hits), total)
        return Reply.of(map(_starter, hits), next=following, total=total, start=start)
    message = _text(page.message) or _text(page.error, "details") or _text(page.error)
    raise replies.failure(SERVICE, body, message, not_found=False)


def _at(value: Json, *path: str) -> list[Json]:
    """Return every value at the end of a path of keys, through any lists on the way."""
    found = value if isinstance(value, list) else [value]
    for key in path:
        parts = [each[key] for each in found if isinstance(each, dict) and key in each]
        found = [item for part in parts for item in (part if isinstance(part, list) else [part])]
    return [each for each in found if each not in (None, "")]


def _text(value: Json, *path: str, separator: str = "; ") -> str:
    items = (each.get("content") if isinstance(each, dict) else each for each in _at(value, *path))
    return separator.join(str(each) for each in items if isinstance(each, str | int | float))


def _having(items: Iterable[Json], key: str, *values: str) -> list[Json]:
    return [each for each in items if isinstance(each, dict) and each.get(key) in values]


def _expanded(record: Json) -> Listing | None:
    summary = _at(record, "static_data", "summary")
    full = _at(record, "static_data", "fullrecord_metadata")
    issue, titles = _at(summary, "pub_info"), _at(summary, "titles", "title")
    places = _at(full, "addresses", "address_name")
    subjects = _at(full, "category_info", "subjects", "subject")
    organisations = _at(places, "address_spec", "organizations", "organization")
    counts = _at(record, "dynamic_data", "citation_related", "tc_list", "silo_tc")
    numbers = _at(record, "dynamic_data", "cluster_related", "identifiers", "identifier")
    keywords = (
        *_at(full, "keywords", "keyword"),
        *_at(record, "static_data", "item", "keywords_plus", "keyword"),
    )
    cells = {
        "title": _text(_having(titles, "type", "item")[:1]),
        "venue": _text(_having(titles, "type", "source")[:1]),
        "kind": _text(summary, "doctypes", "doctype"),
        "year": _text(issue, "pubyear") or _text(issue, "early_access_year"),
        "date": _text(issue, "pubmonth"),
        "volume": _text(issue, "vol"),
        "issue": _text(issue, "issue"),
        "first_page": _text(issue, "page", "begin"),
        "last_page": _text(issue, "page", "end"),
        "article_number": _number(numbers, "art_no").removeprefix("ARTN "),
        "doi": _number(numbers, "doi") or _number(numbers, "xref_doi"),
        "pmid": _number(numbers, "pmid"),
        "issn": _number(numbers, "issn", "eissn"),
        "isbn": _number(numbers, "isbn", "eisbn"),
        "citations": _text(_having(counts, "coll_id", CORE_COLLECTION), "local_count"),
        "abstract": _text(full, "abstracts", "abstract", "abstract_text", "p", separator=" "),
        "keywords": _text(list(keywords)),
        "subjects": _text(subjects),
        "publisher": _text(summary, "publishers", "publisher", "names", "name", "full_name"),
        "language": _text(full, "languages", "language"),
        # A paper in any other journal may be open too, by a route that the record does not give.
        "open_access": "gold" if _text(issue, "journal_oas_gold") == "Y" else "",
        "addresses": _text(places, "address_spec", "full_address"),
        "institutions": _text(_having(organisations, "pref", "Y")),
    }
    names = _at(summary, "names", "name")
    authors = _expanded_authors(names, places, _text(summary, "names", "count"))
    authors, unplaced = _with_profiles(authors, record)
    return _listing(_text(record, "UID"), authors, cells, unplaced)


def _number(numbers: Sequence[Json], *types: str) -> str:
    return _text(_having(numbers, "type", *types), "value")


def _expanded_authors(names: Sequence[Json], places: Sequence[Json], stated: str) -> AuthorList:
    people = _having(names, "role", "author")
    addresses: dict[str, list[str]] = defaultdict(list)
    for place in places:
        # An old record does not link names to addresses, which is clear only with one author.
        for name in _at(place, "names", "name") or (people if len(people) == 1 else ()):
            address = plain_text(_text(place, "address_spec", "full_address"))
            addresses[_text(name, "seq_no")].append(address.rstrip(". "))
    items = [
        Printed(wos_name(_text(each, "full_name")), _ids(each), tuple(addresses[place]))
        for each in people
        for place in [_text(each, "seq_no")]
    ]
    groups = _having(names, "role", "corp" if people else "book_corp", "corp")
    whole = stated == str(len(names)) and all(_text(each, "role") for each in names)
    return listed_authors(items, [_text(each, "full_name") for each in groups], whole=whole)


def _ids(name: Json) -> tuple[str, ...]:
    number = identifiers.orcid(_text(name, "orcid_id"))
    return identifiers.tagged(researcherid=_text(name, "r_id").upper(), orcid=number)


def _with_profiles(authors: AuthorList, record: Json) -> tuple[AuthorList, tuple[Author, ...]]:
    """Add the ids of the people who claim the paper, which come under their profiles' names."""
    placed = {each for person in authors.people for each in person.ids}
    named = (
        f"{_text(name, 'full_name')}/{each.partition(':')[2]}"
        for name in _at(record, "static_data", "contributors", "contributor", "name")
        for each in _ids(name)
        if each not in placed
    )
    return with_named_ids(authors, "; ".join(named))


def _starter(hit: Json) -> Listing | None:
    source, numbers = _at(hit, "source"), _at(hit, "identifiers")
    # `types` are coarser than an export's: they call a proceedings paper a "Meeting".
    kind = _text(hit, "sourceTypes")
    cells = {
        "title": _text(hit, "title"),
        "venue": _text(source, "sourceTitle"),
        "kind": _text(hit, "types") if typed_kind(kind) is Kind.UNKNOWN else kind,
        "year": _text(source, "publishYear"),
        "date": _text(source, "publishMonth"),
        "volume": _text(source, "volume"),
        "issue": _text(source, "issue"),
        "first_page": _text(source, "pages", "begin"),
        "last_page": _text(source, "pages", "end"),
        "article_number": _text(source, "articleNumber").removeprefix("ARTN "),
        "doi": _text(numbers, "doi"),
        "pmid": _text(numbers, "pmid"),
        "issn": f"{_text(numbers, 'issn')} {_text(numbers, 'eissn')}",
        "isbn": f"{_text(numbers, 'isbn')} {_text(numbers, 'eisbn')}",
        "citations": _text(_having(_at(hit, "citations"), "db", CORE_COLLECTION), "count"),
        "keywords": _text(hit, "keywords", "authorKeywords"),
    }
    items = [
        Printed(
            wos_name(_text(each, "displayName") or _text(each, "wosStandard")),
            identifiers.tagged(researcherid=_text(each, "researcherId").upper()),
        )
        for each in _at(hit, "names", "authors")
    ]
    groups = _at(hit, "names", "corp") or ([] if items else _at(hit, "names", "bookCorp"))
    authors = listed_authors(items, [_text(each, "displayName") for each in groups])
    return _listing(_text(hit, "uid"), authors, cells)


def _listing(
    uid: str, authors: AuthorList, cells: Mapping[str, str], unplaced: tuple[Author, ...] = ()
) -> Listing | None:
    """Build the listing from cells that are named as an export's columns are."""
    if not (native_id := wos_id(uid)):
        return None
    filled = {name: text for name, cell in cells.items() if (text := plain_text(cell))}
    record = replace(
        FileRecord.from_cells(native_id, authors, filled),
        native_id=native_id,
        pmid=cells["pmid"].removeprefix("MEDLINE:"),
        details=details_of(filled, unplaced=unplaced),
    )
    return listing_of("wos", record)
