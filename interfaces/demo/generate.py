"""Generates a simulated world from a seed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from itertools import cycle, islice
from math import ceil, log
from random import Random
from typing import Any, TypeVar

from byline.errors import BylineError
from byline.records import Kind
from interfaces.demo.records import (
    DOI_PREFIX,
    LAST_YEAR,
    MOST_RESEARCHERS,
    PageLayout,
    Publisher,
    Route,
    SimulatedPaper,
    SimulatedResearcher,
    first_publishers,
    person,
)
from interfaces.demo.vocabulary import DISCIPLINES, MOST_PAPERS, PHYSICS

_MIXED_ROUTES = (
    *(Route.OPENALEX, Route.FILE, Route.SCHOLAR_AND_ORCID, Route.ORCID, Route.SCHOLAR, Route.FILE),
    *(Route.NAME, Route.SCHOLAR_AND_ORCID, Route.FILE, Route.OPENALEX, Route.SCHOLAR, Route.FILE),
)
_RANKS = (("Full professor", 24), ("Associate professor", 17), ("Researcher", 10))
"""Each with the years that its holders have been publishing."""
_KINDS = (Kind.ARTICLE,) * 14 + (Kind.CONFERENCE,) * 4 + (Kind.REVIEW, Kind.CHAPTER)
_LARGEST_DEPARTMENT = 30
_SECOND_COLLEAGUE = 0.2
"""The share of shared papers that have a third member of staff."""
_LONG_PROFILE = 108


@dataclass(frozen=True, slots=True)
class WorldOptions:
    """The options of `World.generate`. The defaults mix every route and every difficulty."""

    seed: int = 1
    researchers: int = 12
    papers_each: int = 28
    """The average number of papers for each researcher."""
    shared: float = 0.3
    """The share of papers that colleagues wrote together."""
    in_batch_api: float = 0.7
    """The share of papers whose author list OpenAlex and Crossref have."""
    publishers: int = 9
    page_bytes: int = 40_000
    """The mean size of a description page."""
    big_collaboration: bool = True
    """Adds a paper of 3,000 authors, shared by up to three colleagues."""
    long_profile: bool = True
    """Gives one person with a Scholar profile more papers than its one allowed page shows."""
    dead_ends: int = 2
    """How many people get a well-cited paper whose cut author list nothing completes. It takes
    seven publishers or more. Every other list can be completed by the person's own route."""
    namesakes: int = 0
    """How many of the people given by name alone share it with another OpenAlex profile."""
    routes: Sequence[Route] = _MIXED_ROUTES
    """The researchers get these routes in turn."""
    exported_on: date = date(LAST_YEAR + 1, 1, 15)
    """The date in their publication files."""

    def __post_init__(self) -> None:
        if not 1 <= self.researchers <= MOST_RESEARCHERS:
            raise BylineError(f"A simulated world has 1 to {MOST_RESEARCHERS:,} researchers.")
        if not 1 <= self.researchers * self.papers_each <= MOST_PAPERS * 0.9:
            raise BylineError(f"A simulated world has 1 to {MOST_PAPERS * 0.9:,.0f} papers.")
        if self.publishers < 1 or not self.routes:
            raise BylineError("A simulated world needs at least one publisher and one route.")


class Generator:
    """Makes the `staff`, without their papers. `generate_papers` then makes the `papers`."""

    def __init__(self, options: WorldOptions) -> None:
        self._options = options
        self._random = Random(options.seed)
        self._department_size = min(_LARGEST_DEPARTMENT, ceil(options.researchers / 2))
        self.publishers = first_publishers(options.publishers)
        self._journals = [p for p in self.publishers if p.layout is not PageLayout.LAB]
        self._readable = [p for p in self.publishers if p.gives_authors]
        self._readable_journals = [p for p in self._journals if p.gives_authors]
        self.staff = [self._researcher(number) for number in range(options.researchers)]
        by_name = (member for member in self.staff if member.route is Route.NAME)
        for member in islice(by_name, options.namesakes):
            self.staff[member.number] = replace(member, has_namesake=True)
        self.papers: list[SimulatedPaper] = []

    def generate_papers(self) -> None:
        options = self._options
        profiles = (member for member in self.staff if member.route.is_profile)
        prolific = next(profiles, None) if options.long_profile else None
        for lead in self.staff:
            self._add_papers(lead, _LONG_PROFILE if lead is prolific else 1)
        if options.big_collaboration:
            self._add_big_collaboration()
        self._add_dead_ends()

    def add_department(self) -> None:
        """Add the next department and its papers. The papers so far stay as they are."""
        first = len(self.staff)
        self.staff += map(self._researcher, range(first, first + self._department_size))
        for lead in self.staff[first:]:
            self._add_papers(lead, 1)

    def _add_papers(self, lead: SimulatedResearcher, fewest: int) -> None:
        options = self._options
        # Colleagues' papers make up the rest of each person's list.
        led = options.papers_each / (1 + options.shared * (1 + _SECOND_COLLEAGUE))
        count = max(fewest, round(led * self._random.uniform(0.7, 1.3)))
        impact = self._random.gauss(0.9, 0.35)
        for _ in range(count):
            self.papers.append(self._paper(lead, self._members(lead), impact))

    def _researcher(self, number: int) -> SimulatedResearcher:
        options = self._options
        lap, place = divmod(number // self._department_size, len(DISCIPLINES))
        discipline = DISCIPLINES[place]
        return SimulatedResearcher(
            person(options.seed, number),
            department=f"{discipline.name} {lap + 1}" if lap else discipline.name,
            discipline=discipline,
            field=self._random.choice(discipline.fields),
            rank=_RANKS[(number + 1) % len(_RANKS)][0],
            route=Route(options.routes[number % len(options.routes)]),
        )

    def _members(self, lead: SimulatedResearcher) -> tuple[int, ...]:
        if self._random.random() >= self._options.shared:
            return (lead.number,)
        start = lead.number - lead.number % self._department_size
        end = min(start + self._department_size, len(self.staff))
        others = [*range(start, lead.number), *range(lead.number + 1, end)]
        wanted = 1 + (self._random.random() < _SECOND_COLLEAGUE)
        return (lead.number, *self._random.sample(others, min(wanted, len(others))))

    def _paper(
        self, lead: SimulatedResearcher, members: tuple[int, ...], impact: float
    ) -> SimulatedPaper:
        random = self._random
        age = int(random.random() * dict(_RANKS)[lead.rank])
        in_batch_api = random.random() < self._options.in_batch_api
        if in_batch_api:
            publisher = random.choice(self._journals)
        elif any(self.staff[member].route.is_profile for member in members):
            # A laboratory's paper has no DOI, so nothing leads to it from a row without a link.
            publisher = random.choice(self._readable_journals)
        else:
            publisher = random.choice(self._readable)
        team = random.lognormvariate(1.6, 0.55)
        if lead.discipline is PHYSICS and random.random() < 0.06:
            team = min(400, 15 * random.paretovariate(1.1))
        return SimulatedPaper(
            self._options.seed,
            len(self.papers),
            lead.discipline,
            LAST_YEAR - age,
            Kind.REPORT if publisher.layout is PageLayout.LAB else random.choice(_KINDS),
            publisher,
            members,
            author_count=max(len(members), int(team)),
            scholar_citations=min(50_000, int(random.lognormvariate(impact + log(age + 1), 1.2))),
            in_batch_api=in_batch_api,
        )

    def _add_article(self, members: Sequence[SimulatedResearcher]) -> SimulatedPaper:
        paper = self._paper(members[0], tuple(member.number for member in members), 0)
        self.papers.append(replace(paper, kind=Kind.ARTICLE, year=LAST_YEAR - 7))
        return self.papers[-1]

    def _add_big_collaboration(self) -> None:
        physicists = [member for member in self.staff if member.discipline is PHYSICS]
        self.papers[-1] = replace(
            self._add_article((physicists or self.staff)[:3]),
            publisher=self.publishers[0],
            author_count=3000,
            scholar_citations=2400,
            in_batch_api=True,
            groups=("The Simulated Detector Collaboration",),
        )

    def _add_dead_ends(self) -> None:
        closed = [publisher for publisher in self.publishers if not publisher.gives_authors]
        exposed = [member for member in reversed(self.staff) if member.source == "scholar"]
        for member, publisher in zip(exposed[: self._options.dead_ends], cycle(closed)):
            self.papers[-1] = replace(
                self._add_article([member]),
                publisher=publisher,
                author_count=14,
                scholar_citations=180,
                in_batch_api=False,
            )


T = TypeVar("T")


@dataclass(frozen=True, eq=False, repr=False)
class World:
    """A researcher's or a paper's `number` is its place in `researchers` or `papers`."""

    options: WorldOptions
    publishers: tuple[Publisher, ...]
    researchers: tuple[SimulatedResearcher, ...]
    papers: tuple[SimulatedPaper, ...]

    @classmethod
    def generate(cls, **values: Any) -> "World":
        """Generate a world from the fields of `WorldOptions`. Equal values give equal worlds."""
        options = WorldOptions(**values)
        generator = Generator(options)
        generator.generate_papers()
        staff = with_papers(generator.staff, generator.papers)
        return cls(options, generator.publishers, staff, tuple(generator.papers))

    def truth(
        self, researcher: SimulatedResearcher, source: str | None = None
    ) -> list[tuple[int, int]]:
        """(citations, authors) of each of the person's papers that a source knows.

        The source is "scholar", "openalex" or "crossref"; by default, the person's own.
        """
        source = source or researcher.source
        papers = self.researchers[researcher.number].papers
        return [(p.citations[source], p.author_count) for p in papers if source in p.citations]

    def paper_with_doi(self, doi: str) -> SimulatedPaper | None:
        doi = doi.lower().removeprefix("https://doi.org/")
        paper = numbered(self.papers, doi.removeprefix(DOI_PREFIX).partition(".")[2])
        return paper if paper and paper.doi == doi else None

    def researcher_with(self, identifier: str) -> SimulatedResearcher | None:
        """Find a researcher by ORCID or Scholar id."""
        return self._by_identifier.get(identifier.removeprefix("https://orcid.org/"))

    @cached_property
    def _by_identifier(self) -> dict[str, SimulatedResearcher]:
        return {key: one for one in self.researchers for key in (one.orcid, one.scholar)}


def numbered(items: Sequence[T], number: str) -> T | None:
    """The paper or researcher that a part of an address names, if there is one."""
    return items[int(number)] if number.isdecimal() and int(number) < len(items) else None


def with_papers(
    staff: Sequence[SimulatedResearcher], papers: Sequence[SimulatedPaper]
) -> tuple[SimulatedResearcher, ...]:
    lists: list[list[SimulatedPaper]] = [[] for _ in staff]
    for paper in papers:
        for member in paper.members:
            lists[member].append(paper)
    return tuple(replace(one, papers=tuple(lists[one.number])) for one in staff)
