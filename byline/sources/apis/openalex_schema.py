"""The parts of OpenAlex's replies that Byline reads."""

from byline.sources.apis.json_replies import Shape, Tally, Year


class Entity(Shape):
    id: str | None = None
    display_name: str | None = None
    orcid: str | None = None


class Institution(Shape):
    display_name: str | None = None


class Authorship(Shape):
    author: Entity | None = None
    raw_author_name: str | None = None
    raw_orcid: str | None = None
    institutions: tuple[Institution, ...] = ()
    raw_affiliation_strings: tuple[str, ...] = ()


class Venue(Shape):
    display_name: str | None = None
    type: str | None = None
    issn: tuple[str, ...] | None = None


class Location(Shape):
    landing_page_url: str | None = None
    source: Venue | None = None
    raw_source_name: str | None = None
    raw_type: str | None = None


class Ids(Shape):
    openalex: str | None = None
    doi: str | None = None
    pmid: str | None = None


class Biblio(Shape):
    volume: str | None = None
    first_page: str | None = None
    last_page: str | None = None


class YearCount(Shape):
    year: Year | None = None
    cited_by_count: Tally = 0


class Percentile(Shape):
    value: float | None = None


class Meta(Shape):
    count: Tally | None = None
    next_cursor: str | None = None
    page: Tally | None = None
    per_page: Tally | None = None


class OpenAlexRecord(Shape):
    """What works and authors share. An outermost object may be a page or an error instead."""

    id: str | None = None
    display_name: str | None = None
    cited_by_count: Tally | None = None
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
    authorships: tuple[Authorship, ...] = ()
    is_authors_truncated: bool | None = None
    counts_by_year: tuple[YearCount, ...] = ()
    fwci: float | None = None
    citation_normalized_percentile: Percentile | None = None
    biblio: Biblio = Biblio()
    is_retracted: bool | None = None
    referenced_works: tuple[str, ...] = ()
    abstract_inverted_index: dict[str, tuple[int, ...]] | None = None


class OpenAlexWorkPage(OpenAlexWork):
    results: list[OpenAlexWork] | None = None


class Stats(Shape):
    h_index: Tally | None = None
    i10_index: Tally | None = None


class Affiliation(Shape):
    institution: Institution = Institution()
    years: tuple[int, ...] = ()


class OpenAlexAuthor(OpenAlexRecord):
    orcid: str | None = None
    display_name_alternatives: tuple[str, ...] = ()
    works_count: Tally | None = None
    summary_stats: Stats = Stats()
    last_known_institutions: tuple[Institution, ...] | None = None
    last_known_institution: Institution | None = None
    affiliations: tuple[Affiliation, ...] = ()
    topics: tuple[Entity, ...] = ()


class OpenAlexAuthorPage(OpenAlexAuthor):
    results: list[OpenAlexAuthor] | None = None
