"""The fields of OpenAlex's replies that Byline reads. All others are skipped while decoding."""

import msgspec

from byline.sources.replies import Schema, Unsigned, Year


class Entity(Schema):
    id: str | None = None
    display_name: str | None = None
    orcid: str | None = None


class OpenAlexInstitution(Schema):
    id: str | None = None
    display_name: str | None = None
    country_code: str | None = None
    type: str | None = None


class Authorship(Schema):
    author: Entity | None = None
    raw_author_name: str | None = None
    raw_orcid: str | None = None
    institutions: tuple[OpenAlexInstitution, ...] = ()
    raw_affiliation_strings: tuple[str, ...] = ()
    countries: tuple[str, ...] = ()


class Venue(Schema):
    display_name: str | None = None
    type: str | None = None
    issn: tuple[str, ...] | None = None
    host_organization_name: str | None = None


class Location(Schema):
    landing_page_url: str | None = None
    source: Venue | None = None
    raw_source_name: str | None = None
    raw_type: str | None = None


class Ids(Schema):
    openalex: str | None = None
    doi: str | None = None
    pmid: str | None = None


class Biblio(Schema):
    volume: str | None = None
    issue: str | None = None
    first_page: str | None = None
    last_page: str | None = None


class YearlyCitations(Schema):
    year: Year | None = None
    cited_by_count: Unsigned = 0


class Percentile(Schema):
    value: float | None = None
    is_in_top_1_percent: bool | None = None
    is_in_top_10_percent: bool | None = None


class OpenAlexAccess(Schema):
    oa_status: str | None = None


class OpenAlexTopic(Schema):
    subfield: Entity | None = None


class Meta(Schema):
    count: Unsigned | None = None
    next_cursor: str | None = None
    page: Unsigned | None = None
    per_page: Unsigned | None = None


class OpenAlexRecord(Schema):
    """The fields that works and authors share, and those of a page or an error."""

    id: str | None = None
    display_name: str | None = None
    cited_by_count: Unsigned | None = None
    meta: Meta = Meta()
    error: str | None = None
    message: str | None = None


class OpenAlexWork(OpenAlexRecord):
    doi: str | None = None
    title: str | None = None
    publication_year: Year | None = None
    ids: Ids = Ids()
    type: str | None = None
    type_crossref: str | None = None
    primary_location: Location | None = None
    host_venue: Venue | None = None
    locations: tuple[Location, ...] = ()
    authorships: tuple[msgspec.Raw, ...] = ()
    """Each is decoded apart, so that one which recurs is decoded only once."""
    is_authors_truncated: bool | None = None
    counts_by_year: tuple[YearlyCitations, ...] = ()
    fwci: float | None = None
    citation_normalized_percentile: Percentile | None = None
    biblio: Biblio = Biblio()
    is_retracted: bool | None = None
    referenced_works: tuple[str, ...] = ()
    abstract_inverted_index: dict[str, tuple[int, ...]] | None = None
    publication_date: str | None = None
    language: str | None = None
    open_access: OpenAlexAccess | None = None
    primary_topic: OpenAlexTopic | None = None
    keywords: tuple[Entity, ...] = ()


class OpenAlexWorkPage(OpenAlexWork):
    results: list[OpenAlexWork] | None = None


class Stats(Schema):
    h_index: Unsigned | None = None
    i10_index: Unsigned | None = None


class Affiliation(Schema):
    institution: OpenAlexInstitution = OpenAlexInstitution()
    years: tuple[int, ...] = ()


class OpenAlexAuthor(OpenAlexRecord):
    orcid: str | None = None
    display_name_alternatives: tuple[str, ...] = ()
    works_count: Unsigned | None = None
    summary_stats: Stats = Stats()
    last_known_institutions: tuple[OpenAlexInstitution, ...] | None = None
    last_known_institution: OpenAlexInstitution | None = None
    affiliations: tuple[Affiliation, ...] = ()
    topics: tuple[Entity, ...] = ()


class OpenAlexAuthorPage(OpenAlexAuthor):
    results: list[OpenAlexAuthor] | None = None
