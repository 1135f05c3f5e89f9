"""The parts of ORCID's replies that Byline reads. Its many nulls fall back to these defaults."""

from msgspec import field

from byline.sources.apis.json_replies import Shape


class _Kebab(Shape, rename="kebab"):
    pass


class Value(Shape):
    value: str = ""


Text = Value | str | None
"""JSON wraps in {"value": ...} what XML gives as text."""


class Identifier(Shape):
    path: str = ""


class OrcidTitle(Shape):
    title: Text = None


class Date(Shape):
    year: Text = None


class ExternalId(Shape):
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


class Contributors(Shape):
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


class OrcidWorks(Shape):
    path: str = ""
    group: tuple[Group, ...] = ()


class BulkItem(Shape):
    work: OrcidWork = OrcidWork()


class Organisation(Shape):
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


class Activities(Shape):
    works: OrcidWorks | None = None
    employments: Employments = Employments()


class PersonName(_Kebab):
    given_names: Text = None
    family_name: Text = None
    credit_name: Text = None


class OrcidContent(Shape):
    content: str = ""


class OtherNames(_Kebab):
    other_name: tuple[OrcidContent, ...] = ()


class Keywords(Shape):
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


class Outermost(OrcidWork):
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
