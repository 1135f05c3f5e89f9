"""A simulated member of staff, and what the roster says of them."""

from dataclasses import dataclass
from enum import StrEnum

from interfaces.demo.world.papers import SimulatedPaper
from interfaces.demo.world.people import SimulatedPerson
from interfaces.demo.world.titles import Discipline


class Route(StrEnum):
    """What a roster row gives, besides the name and affiliation, to find the person's papers."""

    OPENALEX = "openalex"
    ORCID = "orcid"
    NAME = "name"
    SCHOLAR = "scholar"
    SCHOLAR_AND_ORCID = "scholar+orcid"
    FILE = "file"
    """A Publish or Perish export of a Scholar query."""

    @property
    def source(self) -> str:
        """Whose citation counts the route leads to."""
        return "openalex" if self in (Route.OPENALEX, Route.ORCID, Route.NAME) else "scholar"

    @property
    def is_profile(self) -> bool:
        """Whether the list is a Scholar profile, whose rows have no links."""
        return self in (Route.SCHOLAR, Route.SCHOLAR_AND_ORCID)


@dataclass(frozen=True, slots=True)
class SimulatedResearcher:
    person: SimulatedPerson
    department: str
    discipline: Discipline
    field: str
    rank: str
    route: Route
    papers: tuple[SimulatedPaper, ...] = ()
    has_namesake: bool = False
    """Whether OpenAlex knows someone else of this name at the same university."""

    @property
    def number(self) -> int:
        return self.person.number

    @property
    def name(self) -> str:
        return str(self.person)

    @property
    def staff_id(self) -> str:
        return f"SIM-{self.number + 1:05d}"

    @property
    def orcid(self) -> str:
        return self.person.orcid

    @property
    def openalex(self) -> str:
        return self.person.openalex

    @property
    def scholar(self) -> str:
        return f"Sim{self.number:05d}AAAJ"

    @property
    def source(self) -> str:
        return self.route.source

    def papers_by_citations(self) -> list[SimulatedPaper]:
        """In the order of a Scholar list."""
        return sorted(self.papers, key=lambda paper: -paper.scholar_citations)
