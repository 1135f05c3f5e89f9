"""Read ORCID's public API in JSON or XML (https://pub.orcid.org). It has no citation counts."""

from msgspec import field

from byline.errors import BylineError
from byline.records import AuthorList, Candidate, Listing, Totals
from byline.sources import fields, identifiers, replies
from byline.sources.author_lists import Printed, author_list
from byline.sources.fields import plain_text, plain_texts
from byline.sources.replies import Reply, Schema

SERVICE = "ORCID"

_ROOTS = ("record", "works", "work", "bulk", "search", "expanded-search", "error")
_AUTHOR_ROLES = ("", "author", "co-inventor")


class _Kebab(Schema, rename="kebab"):
    pass


class Value(Schema):
    value: str = ""


Text = Value | str | None
"""A text, which is plain in XML and is wrapped as {"value": ...} in JSON."""


class Identifier(Schema):
    path: str = ""


class OrcidTitle(Schema):
    title: Text = None


class Date(Schema):
    year: Text = None


class ExternalId(Schema):
    type: str = field(default="", name="external-id-type")
    value: str = field(default="", name="external-id-value")
    relationship: str | None = field(default=None, name="external-id-relationship")


class ExternalIds(_Kebab):
    external_id: tuple[ExternalId, ...] = ()


class ContributorRole(_Kebab):
    contributor_role: str | None = None


class Contributor(_Kebab):
    credit_name: Text = None
    contributor_orcid: Identifier = Identifier()
    contributor_attributes: ContributorRole = ContributorRole()


class Contributors(Schema):
    contributor: tuple[Contributor, ...] = ()


class OrcidWork(_Kebab):
    path: str = ""
    display_index: str = ""
    title: OrcidTitle | None = None
    type: str = ""
    journal_title: Text = None
    publication_date: Date = Date()
    external_ids: ExternalIds = ExternalIds()
    url: Text = None
    short_description: str | None = None
    contributors: Contributors = Contributors()


class Group(_Kebab):
    work_summary: tuple[OrcidWork, ...] = ()


class OrcidWorks(Schema):
    path: str = ""
    group: tuple[Group, ...] = ()


class BulkItem(Schema):
    work: OrcidWork = OrcidWork()


class Organisation(Schema):
    name: str = ""


class Post(_Kebab):
    organization: Organisation = Organisation()
    end_date: Date = Date()


class Posts(_Kebab):
    employment_summary: tuple[Post, ...] = ()


class PostGroup(Posts):
    summaries: tuple[Posts, ...] = ()


class Employments(Posts):
    affiliation_group: tuple[PostGroup, ...] = ()


class Activities(Schema):
    works: OrcidWorks | None = None
    employments: Employments = Employments()


class PersonName(_Kebab):
    given_names: Text = None
    family_name: Text = None
    credit_name: Text = None


class OrcidContent(Schema):
    content: str = ""


class OtherNames(_Kebab):
    other_name: tuple[OrcidContent, ...] = ()


class Keywords(Schema):
    keyword: tuple[OrcidContent, ...] = ()


class OrcidPerson(_Kebab):
    name: PersonName = PersonName()
    other_names: OtherNames = OtherNames()
    keywords: Keywords = Keywords()


class Result(_Kebab):
    orcid_identifier: Identifier = Identifier()
    orcid_id: str = ""
    given_names: str = ""
    family_names: str = ""
    credit_name: str = ""
    other_name: tuple[str, ...] = ()
    institution_name: tuple[str, ...] = ()


class OrcidReply(OrcidWork):
    """Any reply: a work, a list of works, a record, a search or an error."""

    group: tuple[Group, ...] = ()
    bulk: tuple[BulkItem, ...] | None = None
    work: tuple[OrcidWork, ...] | None = None
    orcid_identifier: Identifier = Identifier()
    person: OrcidPerson = OrcidPerson()
    activities_summary: Activities = Activities()
    num_found: int | None = None
    result: tuple[Result, ...] = ()
    expanded_result: tuple[Result, ...] = ()
    response_code: int | None = None
    user_message: str = ""
    developer_message: str = ""
    error: str = ""


def recognises(data: bytes) -> bool:
    if replies.root_name(data) in _ROOTS:
        return b"orcid.org/ns/" in data[:8192].replace(b"\0", b"")
    return replies.json_start_matches(
        data, r'"(?:work-summary|put-code|orcid-identifier|developer-message)"|[\dX]/works"'
    )


def read_works(body: bytes) -> Reply:
    """Read a person's works or whole record, or the details of one or several works."""
    outer = _open(body)
    if outer.bulk is not None:
        return Reply.of(_listing([each.work]) for each in outer.bulk)
    if outer.work is not None:
        return Reply.of(_listing([each]) for each in outer.work)
    if outer.title is not None:
        return Reply.of([_listing([outer])])
    works = outer.activities_summary.works or outer
    if not works.group and not works.path.endswith("/works"):
        raise _failure(outer, body)
    return Reply.of(
        (_listing(_preferred_first(group)) for group in works.group),
        total=len(works.group),
        owner=next(iter(_names(outer.person)), None),
    )


def read_authors(body: bytes) -> tuple[Candidate, ...]:
    """Read a search or a whole record. The plain search gives identifiers without names."""
    outer = _open(body)
    if outer.num_found is not None:
        found = map(_search_result, (*outer.result, *outer.expanded_result))
        return tuple(filter(None, found))
    orcid = identifiers.orcid(outer.orcid_identifier.path)
    if orcid is None:
        raise _failure(outer, body)
    name, *other_names = _names(outer.person) or ("",)
    works = outer.activities_summary.works
    return (
        Candidate(
            source="orcid",
            id=orcid,
            name=name,
            other_names=tuple(other_names),
            orcid=orcid,
            affiliations=_employers(outer.activities_summary.employments),
            topics=plain_texts(each.content for each in outer.person.keywords.keyword),
            stated=Totals(papers=len(works.group) if works else None),
        ),
    )


def _open(body: bytes) -> OrcidReply:
    if replies.root_name(body) in _ROOTS:
        value = replies.as_json(replies.parse_xml(SERVICE, body, *_ROOTS))
        outer = replies.convert_leniently(value, OrcidReply)
    else:
        outer = replies.decode_json(SERVICE, body, OrcidReply)
    if not isinstance(outer, OrcidReply):
        raise replies.unexpected_body(SERVICE, body)
    return outer


def _failure(outer: OrcidReply, body: bytes) -> BylineError:
    message = outer.user_message or outer.developer_message or outer.error
    # 409 is a locked or deactivated record, and 301 one merged into another.
    not_found = outer.response_code in (301, 404, 409, 410)
    return replies.failure(SERVICE, body, message, not_found=not_found)


def _text(value: Text) -> str:
    return plain_text(value.value if isinstance(value, Value) else value)


def _preferred_first(group: Group) -> list[OrcidWork]:
    """The version that the person chose to show has the highest display index."""
    return sorted(
        group.work_summary, key=lambda work: -(fields.printed_number(work.display_index) or 0)
    )


def _listing(versions: list[OrcidWork]) -> Listing | None:
    """Read one work, taking each field from the first of its versions that has it."""
    titles = [_text(work.title.title) for work in versions if work.title]
    if not any(titles):
        return None
    ids = [each for work in versions for each in work.external_ids.external_id]
    # "part-of" identifies the book or journal, not the work.
    own = [each for each in ids if (each.relationship or "self").lower() == "self"]
    related = [each for each in ids if (each.relationship or "").lower() == "version-of"]
    dois = list(filter(None, map(identifiers.doi, _values(own, "doi"))))
    doi = dois[0] if dois else None
    years = (fields.year_in(_text(work.publication_date.year)) for work in versions)
    pmids = (value for value in _values(own, "pmid") if value.isdecimal())
    return Listing(
        source="orcid",
        title=next(filter(None, titles)),
        authors=_contributors(versions[0]),
        native_id=plain_text(versions[0].path).lstrip("/") or None,
        year=next(filter(None, years), None),
        venue=next(filter(None, (_text(work.journal_title) for work in versions)), None),
        kind=fields.kind_of(versions[0].type),
        edited=fields.edited_volume(versions[0].type),
        doi=doi,
        ids=identifiers.tagged(
            pmid=next(pmids, None), arxiv=identifiers.first_arxiv_id(_values(own, "arxiv"))
        ),
        urls=identifiers.web_urls(identifiers.doi_url(doi), *(_text(w.url) for w in versions)),
        issn=plain_texts(_values(ids, "issn")),
        abstract=plain_text(versions[0].short_description) or None,
        versions=identifiers.work_ids(
            [other for other in dois if other != doi] + _values(related, "doi", "arxiv")
        ),
    )


def _values(ids: list[ExternalId], *schemes: str) -> list[str]:
    return [plain_text(each.value) for each in ids if each.type.lower() in schemes]


def _contributors(work: OrcidWork) -> AuthorList:
    """Read the authors. The list is never complete, since many records name only their owner."""
    people: list[Printed] = []
    for each in work.contributors.contributor:
        role = (each.contributor_attributes.contributor_role or "").lower()
        if role in _AUTHOR_ROLES or "credit" in role:
            ids = identifiers.tagged(orcid=identifiers.orcid(each.contributor_orcid.path))
            person = Printed(_text(each.credit_name), ids)
            # ORCID repeats a contributor once for each of their roles.
            if person not in people[-1:]:
                people.append(person)
    return author_list(people, complete=False)


def _names(person: OrcidPerson) -> tuple[str, ...]:
    name = person.name
    full = f"{_text(name.given_names)} {_text(name.family_name)}"
    others = (each.content for each in person.other_names.other_name)
    return plain_texts([full, _text(name.credit_name), *others])


def _employers(employments: Employments) -> tuple[str, ...]:
    groups = employments.affiliation_group
    holders = [employments, *groups, *(each for group in groups for each in group.summaries)]
    posts = [post for holder in holders for post in holder.employment_summary]
    posts.sort(key=lambda post: bool(_text(post.end_date.year)))
    return plain_texts(post.organization.name for post in posts)


def _search_result(result: Result) -> Candidate | None:
    orcid = identifiers.orcid(result.orcid_id or result.orcid_identifier.path)
    if orcid is None:
        return None
    full = f"{result.given_names} {result.family_names}"
    name, *other_names = plain_texts([full, result.credit_name, *result.other_name]) or ("",)
    places = plain_texts(result.institution_name)
    return Candidate("orcid", orcid, name, tuple(other_names), orcid, places)
