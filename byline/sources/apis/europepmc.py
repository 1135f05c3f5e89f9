"""Read Europe PMC's search results in JSON (https://www.ebi.ac.uk/europepmc/webservices/rest)."""

from byline.names.parsing import Name
from byline.records import Author, AuthorList, Kind, Listing
from byline.sources import identifiers, replies
from byline.sources.author_lists import Printed, author_list
from byline.sources.fields import kind_of, plain_text, plain_texts, year_in
from byline.sources.formats.medline import as_medline_list
from byline.sources.replies import Reply, Schema, Unsigned

SERVICE = "Europe PMC"


class _Camel(Schema, rename="camel"):
    pass


class _AuthorId(Schema):
    value: str = ""


class _Affiliation(Schema):
    affiliation: str = ""


class _Affiliations(_Camel):
    author_affiliation: tuple[_Affiliation, ...] = ()


class _Person(_Camel):
    full_name: str = ""
    first_name: str = ""
    last_name: str = ""
    initials: str = ""
    collective_name: str = ""
    author_id: _AuthorId = _AuthorId()
    author_affiliation_details_list: _Affiliations = _Affiliations()


class _People(Schema):
    author: tuple[_Person, ...] = ()


class _Journal(Schema):
    title: str = ""
    issn: str = ""
    essn: str = ""


class _Issue(Schema):
    volume: str = ""
    journal: _Journal = _Journal()


class _Types(_Camel):
    pub_type: tuple[str, ...] = ()


class _Result(_Camel):
    """A result in either of the service's two forms, "core" and "lite"."""

    id: str = ""
    source: str = ""
    pmid: str = ""
    doi: str = ""
    title: str = ""
    author_list: _People = _People()
    author_string: str = ""
    journal_info: _Issue = _Issue()
    journal_title: str = ""
    journal_volume: str = ""
    page_info: str = ""
    pub_year: str = ""
    pub_type_list: _Types = _Types()
    pub_type: str = ""
    abstract_text: str = ""
    cited_by_count: Unsigned | None = None


class _Results(Schema):
    result: list[_Result] | None = None


class _Request(_Camel):
    cursor_mark: str = ""


class _Page(_Camel):
    hit_count: Unsigned | None = None
    next_cursor_mark: str | None = None
    request: _Request = _Request()
    result_list: _Results = _Results()
    err_msg: str = ""


def recognises(data: bytes) -> bool:
    return replies.json_start_matches(data, r'"hitCount":')


def read_works(body: bytes) -> Reply:
    page: _Page = replies.decode_json(SERVICE, body, _Page)
    results = page.result_list.result
    if page.err_msg:
        raise replies.service_error(SERVICE, page.err_msg)
    if results is None or page.hit_count is None:
        raise replies.unexpected_body(SERVICE, body)
    # The last page can repeat the cursor that asked for it.
    ended = len(results) in (0, page.hit_count) or page.next_cursor_mark == page.request.cursor_mark
    following = None if ended else page.next_cursor_mark
    return Reply.of(map(_listing, results), next=following, total=page.hit_count)


def _listing(result: _Result) -> Listing | None:
    if not result.id:
        return None
    doi, journal = identifiers.doi(result.doi), result.journal_info.journal
    types = plain_texts([*result.pub_type_list.pub_type, *result.pub_type.split(";")])
    return Listing(
        source="europepmc",
        title=plain_text(result.title).removesuffix("."),
        authors=_authors(result),
        native_id=plain_text(f"{result.source}:{result.id}"),
        year=year_in(result.pub_year),
        venue=plain_text(journal.title or result.journal_title) or None,
        kind=Kind.PREPRINT if result.source == "PPR" else kind_of(*types),
        doi=doi,
        ids=identifiers.tagged(pmid=plain_text(result.pmid)),
        urls=identifiers.web_urls(identifiers.doi_url(doi)),
        citations=result.cited_by_count,
        volume=plain_text(result.journal_info.volume or result.journal_volume) or None,
        pages=plain_text(result.page_info) or None,
        issn=plain_texts([journal.issn, journal.essn]),
        abstract=plain_text(result.abstract_text) or None,
        retracted=any(word.lower() == "retracted publication" for word in types),
    )


def _authors(result: _Result) -> AuthorList:
    entries = result.author_list.author
    if entries:
        authors = author_list(
            [_author(each) for each in entries if not each.collective_name],
            groups=[each.collective_name for each in entries],
            cut=result.author_string.rstrip(". ").endswith("et al"),
        )
    else:
        authors = author_list(result.author_string.removesuffix(".").split(", "))
    return as_medline_list(authors, year_in(result.pub_year)) if result.source == "MED" else authors


def _author(person: _Person) -> Author | Printed:
    ids = identifiers.tagged(orcid=identifiers.orcid(person.author_id.value))
    places = person.author_affiliation_details_list.author_affiliation
    affiliations = plain_texts(place.affiliation for place in places)
    if not person.last_name:
        return Printed(person.full_name, ids, affiliations)
    name = Name(plain_text(person.first_name or person.initials), plain_text(person.last_name))
    return Author(name, ids, affiliations)
