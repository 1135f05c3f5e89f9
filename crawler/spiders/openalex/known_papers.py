"""Find a person's OpenAlex profile by the papers that their homepage lists."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from byline.documents.own_papers import PaperIndex
from byline.identity.candidates import choose_by_papers, possible_profiles, shares_family_name
from byline.identity.works.match_record import match_record
from byline.records import Candidate, Listing, Member
from byline.sources.apis.openalex_limits import MOST_VALUES_IN_A_FILTER, PAGE_SIZE
from byline.sources.replies import NotFound
from crawler.spiders.openalex.profiles import profile_with_orcid
from crawler.spiders.openalex.works import filtered_works
from crawler.spiders.saved import SavedReplies
from crawler.spiders.source import Ambiguous, FoundProfile, SourceSpider
from crawler.spiders.whole_lists import Expected
from models.db.serialization import hashed
from models.papers.queries import Query

_MOST_WORKS_COMPARED = 10 * PAGE_SIZE
"""Reading this many works costs as much as one search."""


async def find_by_papers(
    spider: SourceSpider,
    saved: SavedReplies,
    query: Query,
    searches: Sequence[Callable[[], Awaitable[Sequence[Candidate]]]],
) -> FoundProfile:
    """Try the person's ORCID, and then the profiles of each search in turn, the cheapest first."""
    person = query.person or Member(query.value)
    if orcid := person.identifier("orcid"):
        with suppress(NotFound):
            profile = await profile_with_orcid(spider, orcid)
            if profile.stated.papers and shares_family_name(person, profile):
                return FoundProfile(profile)
    candidates: list[Candidate] = []
    held: dict[str, int] = {}
    for search in searches:
        candidates += await search()
        unread = [each for each in possible_profiles(person, candidates) if each.id not in held]
        if ids := list(_affordable(unread)):
            count = partial(_papers_held, spider, ids, query.known_papers)
            held |= await saved.once(hashed(query.id, ids), dict[str, int], count)
        choice = choose_by_papers(person, candidates, held, len(query.known_papers))
        if choice.chosen:
            profile = spider.joined_profile([choice.chosen, *choice.fragments], orcid or "")
            return FoundProfile(
                profile, f"Found at OpenAlex as {choice.chosen.id}. {choice.reason}"
            )
    if not candidates:
        raise NotFound(f"OpenAlex knows nobody called {person.name}. Give an identifier.")
    raise Ambiguous(f"OpenAlex: {choice.reason}", choice.ranked)


def _affordable(ranked: Sequence[Candidate]) -> Iterator[str]:
    """Yield the id of the likeliest profile, and of as many others as can be read cheaply."""
    left = _MOST_WORKS_COMPARED
    for place, profile in enumerate(ranked[:MOST_VALUES_IN_A_FILTER]):
        if (size := profile.stated.papers or 0) <= left or not place:
            left -= size if place else 0
            yield profile.id


async def _papers_held(
    spider: SourceSpider, ids: Sequence[str], known: Sequence[Listing]
) -> dict[str, int]:
    """Count how many of the known papers each of these profiles holds."""
    index: PaperIndex[Listing] = PaperIndex()
    for paper in known:
        index.add(match_record(paper), paper)
    condition = f"authorships.author.id:{'|'.join(ids)}"
    held: dict[str, set[Listing]] = {f"openalex:{each}": set() for each in ids}
    for work in (await filtered_works(spider, condition, expected=Expected())).listings:
        if same := index.find(match_record(work)):
            shown = {one for author in work.authors.people for one in author.ids}
            # A long author list is cut, but a list that was asked for one profile is all its own.
            for author_id in held.keys() & shown if ids[1:] else held:
                held[author_id].add(same)
    return {each: len(held[f"openalex:{each}"]) for each in ids}
