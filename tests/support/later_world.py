"""A simulated world as it is some time later, for testing runs that follow changes."""

from dataclasses import replace
from math import ceil
from random import Random

from byline.records import Kind
from interfaces.demo.generate import World, with_papers
from interfaces.demo.records import LAST_YEAR, SimulatedPaper, SimulatedResearcher


def changed_world(world, fraction: float, seed: int = 0) -> World:
    """A later world, where that share of the researchers has a new paper or more citations.

    Only papers without colleagues change, so everyone else's list stays as it was.
    """
    random = Random(seed)
    papers = list(world.papers)
    count = ceil(round(fraction * len(world.researchers), 6))
    for turn, researcher in enumerate(random.sample(world.researchers, count)):
        own = [p for p in researcher.papers if len(p.members) == 1 and p.in_batch_api]
        if turn % 2 and own:
            paper = random.choice(own)
            more = paper.scholar_citations + random.randint(3, 12)
            papers[paper.number] = replace(paper, scholar_citations=more)
        else:
            papers.append(_new_paper(world, researcher, len(papers), random))
    staff = with_papers(world.researchers, papers)
    return replace(world, researchers=staff, papers=tuple(papers))


def _new_paper(
    world, researcher: SimulatedResearcher, number: int, random: Random
) -> SimulatedPaper:
    # The new paper must show in the person's own source.
    listed = researcher.source == "openalex" or random.random() < world.options.in_batch_api
    return SimulatedPaper(
        world.options.seed,
        number,
        researcher.discipline,
        LAST_YEAR,
        Kind.ARTICLE,
        world.publishers[0],
        (researcher.number,),
        author_count=random.randint(2, 12),
        scholar_citations=random.randint(2, 30),
        in_batch_api=listed,
    )
