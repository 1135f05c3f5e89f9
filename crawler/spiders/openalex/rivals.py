"""Search OpenAlex, for many names at once, for profiles that name no institution.

An institution's own list lacks these, though one of them may hold most of a person's papers.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from byline.errors import BylineError
from byline.identity.candidates import most_papers_of_no_rival
from byline.records import Candidate, Member
from byline.sources.apis.openalex_limits import NAMES_IN_A_SEARCH, PAGE_SIZE
from byline.sources.apis.openalex_profiles import PROFILE_FIELDS, ProfileListPage, read_profile_page
from crawler.errors import Blocked, Refused
from crawler.spiders.saved import SavedReplies
from crawler.spiders.service import Parameters
from crawler.spiders.source import SourceSpider, search_terms
from models.db.dialects import chunks
from models.db.serialization import hashed


class _Sought(NamedTuple):
    papers: int
    """A rival has more papers than this."""
    terms: str
    key: int


@dataclass(slots=True)
class PossibleRivals:
    profiles: list[Candidate] = field(default_factory=list)
    unchecked: set[int] = field(default_factory=set)
    """The people for whom no whole answer came. Each needs a search of their own."""


async def possible_rivals(
    spider: SourceSpider,
    saved: SavedReplies,
    people: Mapping[int, Member],
    at_institution: Mapping[int, Sequence[Candidate]],
) -> PossibleRivals:
    """Search for the people whose profile at their institution would be accepted by name."""
    sought = sorted(
        _Sought(papers, " ".join(search_terms(person)[0]), key)
        for key, person in people.items()
        if (papers := most_papers_of_no_rival(person, at_institution[key])) is not None
    )
    found = PossibleRivals()
    waiting = [list(some) for some in chunks(sought, NAMES_IN_A_SEARCH)]
    while waiting:
        page = await _search(spider, saved, some := waiting.pop())
        if page and page.size == page.total:
            found.profiles += page.profiles
        elif page and len(some) > 2:
            waiting += some[: len(some) // 2], some[len(some) // 2 :]
        else:
            found.unchecked.update(each.key for each in some)
    return found


async def _search(
    spider: SourceSpider, saved: SavedReplies, names: Sequence[_Sought]
) -> ProfileListPage | None:
    fewest = min(each.papers for each in names)
    wanted: Parameters = {
        "search": " OR ".join(f"({each.terms})" for each in names),
        "filter": f"last_known_institutions.id:null,works_count:>{fewest}",
    }
    try:
        return await saved.once(hashed(wanted), ProfileListPage, partial(_page, spider, wanted))
    except Blocked:
        raise
    except (Refused, BylineError):
        return None


async def _page(spider: SourceSpider, wanted: Parameters) -> ProfileListPage:
    parameters: Parameters = {**wanted, "select": PROFILE_FIELDS, "per_page": PAGE_SIZE}
    return read_profile_page((await spider.fetch("/authors", parameters)).body)
