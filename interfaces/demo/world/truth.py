"""The truth behind the simulated web: who wrote what, and how often each source saw it cited."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from interfaces.demo.world.generate import Generator, Plan
from interfaces.demo.world.papers import DOI_PREFIX, SimulatedPaper
from interfaces.demo.world.publishers import Publisher
from interfaces.demo.world.researchers import Route, SimulatedResearcher
from interfaces.demo.world.roster import write_roster

__all__ = ["Plan", "Route", "SimulatedPaper", "SimulatedResearcher", "World", "numbered"]

T = TypeVar("T")


@dataclass(frozen=True, eq=False, repr=False)
class World:
    """A researcher's or a paper's `number` is its place in `researchers` or `papers`."""

    plan: Plan
    publishers: tuple[Publisher, ...]
    researchers: tuple[SimulatedResearcher, ...]
    papers: tuple[SimulatedPaper, ...]

    @classmethod
    def generate(cls, **options: Any) -> "World":
        """The same options always give the same world. They are the fields of `Plan`."""
        plan = Plan(**options)
        generator = Generator(plan)
        generator.write_all()
        staff = with_papers(generator.staff, generator.papers)
        return cls(plan, generator.publishers, staff, tuple(generator.papers))

    def truth(
        self, researcher: SimulatedResearcher, source: str | None = None
    ) -> list[tuple[int, int]]:
        """(citations, authors) of each of the person's papers that a source knows.

        The source is "scholar", "openalex" or "crossref"; by default, the person's own.
        """
        source = source or researcher.source
        papers = self.researchers[researcher.number].papers
        return [(p.citations[source], p.author_count) for p in papers if source in p.citations]

    def write_roster(
        self, folder: Path, origins: Mapping[str, str], route: Route | None = None
    ) -> Path:
        """Write roster.csv and the exports that it names. `origins` are by publisher's host.

        `route` overrides everyone's own. A Scholar profile may then hold laboratory papers that
        cannot be completed; generating with `routes=[route]` avoids that.
        """
        return write_roster(self.researchers, folder, origins, route)

    def paper_with_doi(self, doi: str) -> SimulatedPaper | None:
        doi = doi.lower().removeprefix("https://doi.org/")
        paper = numbered(self.papers, doi.removeprefix(DOI_PREFIX).partition(".")[2])
        return paper if paper and paper.doi == doi else None

    def researcher_with(self, identifier: str) -> SimulatedResearcher | None:
        """By ORCID or Scholar id."""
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
