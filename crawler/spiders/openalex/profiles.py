"""Find people's OpenAlex profiles by id and by ORCID, many to a request."""

import asyncio
from collections.abc import Sequence

from byline.errors import BylineError
from byline.identity.candidates import shares_family_name
from byline.records import Candidate
from byline.sources.apis import openalex_profiles
from byline.sources.apis.openalex_limits import FEWEST_IDS_FOR_A_PAGE, PAGE_SIZE
from byline.sources.replies import NotFound
from crawler.spiders.service import Failure, Parameters, attempt
from crawler.spiders.source import FoundProfile, SourceSpider
from models.papers.queries import Query, QueryKind


async def fetch_profiles(
    spider: SourceSpider, path: str, parameters: Parameters
) -> tuple[Candidate, ...]:
    response = await spider.fetch(path, {**parameters, "select": openalex_profiles.PROFILE_FIELDS})
    return openalex_profiles.read_authors(response.body)


async def profiles_by_identifier(
    spider: SourceSpider, queries: Sequence[Query]
) -> list[FoundProfile | Failure]:
    """Answer queries by id and by ORCID. Whoever the shared pages lack is asked for alone."""
    ids = [query.value for query in queries if query.ask is QueryKind.PERSON]
    orcids = [query.value for query in queries if query.ask is QueryKind.ORCID]
    with_id = await _page(spider, "ids.openalex", ids) if len(ids) >= FEWEST_IDS_FOR_A_PAGE else ()
    with_orcid = await _page(spider, "orcid", orcids) if len(orcids) > 1 else ()
    by_id = {each.id: each for each in with_id}
    # A slow query leaves profiles out without saying so, perhaps one of a person's two.
    page_is_whole = {each.orcid for each in with_orcid} >= set(orcids)
    if with_orcid and not page_is_whole:
        again = await _page(spider, "orcid", orcids)
        page_is_whole = {each.id for each in again} == {each.id for each in with_orcid}

    async def find(query: Query) -> FoundProfile:
        if query.ask is QueryKind.PERSON:
            return await _by_id(spider, query, by_id.get(query.value))
        own = [each for each in with_orcid if each.orcid == query.value and page_is_whole]
        if own:
            return FoundProfile(spider.joined_profile(own, query.value))
        return FoundProfile(await profile_with_orcid(spider, query.value))

    return await asyncio.gather(*(attempt(find(query)) for query in queries))


async def _page(spider: SourceSpider, field: str, values: Sequence[str]) -> tuple[Candidate, ...]:
    """Return the profiles that have these values, or none if one page does not give them all."""
    wanted: Parameters = {"filter": f"{field}:{'|'.join(values)}", "per_page": PAGE_SIZE}
    found = await attempt(fetch_profiles(spider, "/authors", wanted))
    return found if isinstance(found, tuple) and len(found) < PAGE_SIZE else ()


async def profile_with_orcid(spider: SourceSpider, orcid: str) -> Candidate:
    if not (found := await fetch_profiles(spider, "/authors", {"filter": f"orcid:{orcid}"})):
        raise NotFound(f"OpenAlex has no author with the ORCID {orcid}. Give another id.")
    return spider.joined_profile(found, orcid)


async def _by_id(spider: SourceSpider, query: Query, known: Candidate | None) -> FoundProfile:
    """An id that was merged into another gives a 404 or an empty profile. The ORCID then serves."""
    person, path = query.person, f"/authors/{query.value}"
    orcid = person and person.identifier("orcid")
    profile = known
    try:
        profile = profile or next(iter(await fetch_profiles(spider, path, {})), None)
    except NotFound:
        if not orcid:
            raise
    if profile and not (orcid and profile.stated.papers == 0):
        return FoundProfile(profile)
    if not (person and orcid):
        raise NotFound(f"OpenAlex has no author with the id {query.value}. Give another id.")
    gone = f"OpenAlex no longer has papers under the id {query.value}"
    try:
        profile = await profile_with_orcid(spider, orcid)
    except NotFound:
        raise NotFound(f"{gone}, or an author with the row's ORCID. Give another id.") from None
    if person.name and not shares_family_name(person, profile):
        raise BylineError(f"{gone}, and the row's ORCID has another name there. Check both.")
    return FoundProfile(profile, f"{gone}, so the row's ORCID was used. It gives {profile.id}.")
