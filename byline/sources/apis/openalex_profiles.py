"""Read OpenAlex's records of authors and institutions."""

from dataclasses import dataclass

from byline.records import Candidate, Totals
from byline.sources import identifiers, replies
from byline.sources.apis.openalex import SERVICE, failure_of, short_id
from byline.sources.apis.openalex_schema import OpenAlexAuthor, OpenAlexAuthorPage, OpenAlexRecord
from byline.sources.fields import plain_text, plain_texts
from byline.sources.replies import NotFound

INSTITUTION_PROFILE_FIELDS = (
    "id,orcid,display_name,display_name_alternatives,works_count,cited_by_count,summary_stats,"
    "affiliations,last_known_institutions"
)
"""Topics are most of a profile's size, and only help someone to choose among namesakes."""
PROFILE_FIELDS = f"{INSTITUTION_PROFILE_FIELDS},topics"


def read_authors(body: bytes) -> tuple[Candidate, ...]:
    """Read one author's profile, or the profiles that a search found."""
    page: OpenAlexAuthorPage = replies.decode_json(SERVICE, body, OpenAlexAuthorPage)
    profiles = [page] if page.results is None else page.results
    found = [candidate for profile in profiles if (candidate := _candidate(profile))]
    if page.error or (not found and (profiles or page.meta.count is None)):
        raise failure_of(page, body)
    people = tuple(each for each in found if each.id not in identifiers.OPENALEX_PLACEHOLDERS)
    if page.results is None and not people:
        raise NotFound(
            f"OpenAlex answered with its placeholder profile {found[0].id}: this author was "
            "deleted or merged. Give the person's current id or ORCID iD."
        )
    return people


@dataclass(frozen=True, slots=True)
class ProfileListPage:
    """One page of a long list of profiles."""

    profiles: tuple[Candidate, ...]
    size: int
    """How many records could be read, placeholders included."""
    total: int | None
    next: str | None


def read_profile_page(body: bytes) -> ProfileListPage:
    page = _results(body)
    found = [candidate for each in page.results or () if (candidate := _candidate(each))]
    people = tuple(each for each in found if each.id not in identifiers.OPENALEX_PLACEHOLDERS)
    following = page.meta.next_cursor if page.results else None
    return ProfileListPage(people, len(found), page.meta.count, following or None)


def read_institutions(body: bytes) -> dict[str, str]:
    """Return the name of each institution on a page, by its id."""
    found = ((short_id("I", each.id), each.display_name) for each in _results(body).results or ())
    return {key: plain_text(name) for key, name in found if key}


def read_institution(body: bytes) -> tuple[str, str]:
    """Return the id and the name in an institution's record."""
    record: OpenAlexRecord = replies.decode_json(SERVICE, body, OpenAlexRecord)
    if not (key := short_id("I", record.id)):
        raise failure_of(record, body)
    return key, plain_text(record.display_name) or key


def read_count(body: bytes) -> int:
    return _results(body).meta.count or 0


def _results(body: bytes) -> OpenAlexAuthorPage:
    page: OpenAlexAuthorPage = replies.decode_json(SERVICE, body, OpenAlexAuthorPage)
    if page.error or page.results is None or page.meta.count is None:
        raise failure_of(page, body)
    return page


def _candidate(profile: OpenAlexAuthor) -> Candidate | None:
    author_id = short_id("A", profile.id)
    if author_id is None:
        return None
    name = plain_text(profile.display_name)
    history = sorted(profile.affiliations, key=lambda each: -max(each.years, default=0))
    places = [*(profile.last_known_institutions or ()), profile.last_known_institution]
    places += [each.institution for each in history]
    stats = profile.summary_stats
    return Candidate(
        source="openalex",
        id=author_id,
        name=name,
        other_names=tuple(n for n in plain_texts(profile.display_name_alternatives) if n != name),
        orcid=identifiers.orcid(profile.orcid),
        affiliations=plain_texts(place.display_name for place in places if place),
        topics=plain_texts(topic.display_name for topic in profile.topics),
        stated=Totals(profile.works_count, profile.cited_by_count, stats.h_index, stats.i10_index),
    )
