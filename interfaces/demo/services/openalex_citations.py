"""Who cites whom in OpenAlex: each paper has exactly as many citing works as its count says."""

from collections import Counter
from dataclasses import replace

from interfaces.demo.world.papers import LAST_YEAR, SimulatedPaper
from interfaces.demo.world.people import MOST_RESEARCHERS, OPENALEX_BASE, outsider
from interfaces.demo.world.titles import MOST_PAPERS
from interfaces.demo.world.truth import World

_MOST_CITATIONS = 100_000


def self_citing(world: World, paper: SimulatedPaper) -> list[SimulatedPaper]:
    """Later papers of the same lead author give up to an eighth of the citations."""
    if paper.number >= MOST_PAPERS:
        return []
    papers = world.researchers[paper.members[0]].papers
    later = [other for other in papers if other.in_batch_api and other.year > paper.year]
    return later[paper.number % 3 :: 3][: paper.citations.get("openalex", 0) // 8]


def citing(world: World, paper: SimulatedPaper) -> list[int]:
    """The numbers of the citing works; `work` gives each."""
    own = [other.number for other in self_citing(world, paper)]
    first = MOST_PAPERS + paper.number * _MOST_CITATIONS
    return [*own, *range(first, first + paper.citations["openalex"] - len(own))]


def citations_by_year(world: World, paper: SimulatedPaper) -> Counter[int]:
    years = Counter(other.year for other in self_citing(world, paper))
    outside = paper.citations["openalex"] - years.total()
    span = LAST_YEAR + 1 - paper.year
    years.update({paper.year + age: len(range(age, outside, span)) for age in range(span)})
    return +years


def references(world: World, paper: SimulatedPaper) -> list[SimulatedPaper]:
    if paper.number >= MOST_PAPERS:
        return [world.papers[(paper.number - MOST_PAPERS) // _MOST_CITATIONS]]
    return [
        earlier
        for member in paper.members
        for earlier in world.researchers[member].papers
        if earlier.members[0] == member
        and earlier.year < paper.year
        and any(other is paper for other in self_citing(world, earlier))
    ]


def work_with_id(world: World, openalex_id: str) -> SimulatedPaper | None:
    digits = openalex_id.upper().rpartition("W")[2]
    return work(world, int(digits) - OPENALEX_BASE) if digits.isdecimal() else None


def work(world: World, number: int) -> SimulatedPaper | None:
    """A paper that OpenAlex knows: one of the world's, or an outside work that cites one."""
    if number < MOST_PAPERS:
        known = 0 <= number < len(world.papers) and world.papers[number].in_openalex
        return world.papers[number] if known else None
    cited_number, turn = divmod(number - MOST_PAPERS, _MOST_CITATIONS)
    cited = work(world, cited_number)
    if cited is None:
        return None
    lead = outsider(number * 7919)
    if turn % 16 == 3 and cited.author_count < 50:
        # Now and then an outside co-author cites the paper.
        lead = next((a.number for a in cited.authors if a.number >= MOST_RESEARCHERS), lead)
    return replace(
        cited,
        number=number,
        year=cited.year + turn % (LAST_YEAR + 1 - cited.year),
        members=(lead,),
        author_count=1 + turn % 5,
        scholar_citations=0,
        groups=(),
    )
