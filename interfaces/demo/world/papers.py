"""A simulated paper: a few stored numbers, from which the rest is worked out on demand."""

from dataclasses import dataclass
from random import Random

from byline.records import Kind
from interfaces.demo.world.people import OPENALEX_BASE, SimulatedPerson, outsider, person
from interfaces.demo.world.publishers import PageLayout, Publisher
from interfaces.demo.world.titles import Discipline, title

LAST_YEAR = 2025
DOI_PREFIX = "10.5555/sim."
_CIRCLE = 40
"""How many outside co-authors a researcher keeps writing with."""
_LINE = 80
"""The characters that Scholar's author line holds."""
_VENUES = {
    Kind.CONFERENCE: "Proceedings of the Simulated Conference on {}",
    Kind.CHAPTER: "Simulated Handbook of {}",
    Kind.REVIEW: "Simulated Reviews in {}",
    Kind.REPORT: "Simulated Technical Reports in {}",
}
_JOURNALS = ("Simulated Journal of {}", "Simulated {} Letters", "Annals of Simulated {}")


@dataclass(frozen=True, slots=True)
class SimulatedPaper:
    seed: int
    number: int
    discipline: Discipline
    year: int
    kind: Kind
    publisher: Publisher
    members: tuple[int, ...]
    """The numbers of the people who must be among the authors; the first leads the team."""
    author_count: int
    scholar_citations: int
    in_batch_api: bool
    """Whether OpenAlex and Crossref have the author list. If not, OpenAlex lacks the paper, and
    Crossref's record of it, where it has a DOI, has no `author`."""
    groups: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return title(self.seed, self.number, self.discipline)

    @property
    def doi(self) -> str | None:
        return f"{DOI_PREFIX}{self.year}.{self.number}" if self.in_crossref else None

    @property
    def openalex(self) -> str:
        return f"W{OPENALEX_BASE + self.number}"

    @property
    def scholar_cluster(self) -> int:
        return 10**18 + self.number

    @property
    def in_openalex(self) -> bool:
        return self.in_batch_api

    @property
    def in_crossref(self) -> bool:
        return self.publisher.layout is not PageLayout.LAB

    @property
    def citations(self) -> dict[str, int]:
        """The count at each source that knows the paper. Scholar's is the highest, as in life."""
        counts = {"scholar": self.scholar_citations}
        if self.in_openalex:
            counts["openalex"] = self.scholar_citations * (65 + self.number % 20) // 100
        if self.in_crossref:
            counts["crossref"] = self.scholar_citations * (50 + self.number % 15) // 100
        return counts

    @property
    def venue(self) -> str:
        form = _VENUES.get(self.kind) or _JOURNALS[self.number % len(_JOURNALS)]
        return form.format(self.discipline.name)

    @property
    def volume(self) -> int:
        return self.year - 1990

    @property
    def pages(self) -> tuple[int, int]:
        first = 1 + self.number * 37 % 900
        return first, first + 6 + self.number % 17

    @property
    def path(self) -> str:
        """Of the description page at the publisher. A laboratory has one page for all papers."""
        if self.publisher.layout is PageLayout.LAB:
            return f"/lab/{self.members[0]}"
        return f"/article/{self.number}"

    @property
    def authors(self) -> tuple[SimulatedPerson, ...]:
        """The true author list, in order."""
        random = Random(self.number * 1_000_003 + self.seed)
        guests = self.author_count - len(self.members)
        circle = self.members[0] * _CIRCLE
        # Small teams draw on the closest part of the circle, so that co-authors recur.
        places = random.sample(range(1, 2 * guests + 9), guests)
        numbers = [outsider(circle + place) for place in places]
        for member in self.members:
            numbers.insert(random.randint(0, len(numbers)), member)
        return tuple(person(self.seed, number) for number in numbers)

    def author_line(self, ellipsis: str) -> str:
        """The authors as Scholar prints them, "AM Rossi, J van Dam", cut to fit one line."""
        line = ""
        for author in self.authors:
            longer = f"{line}{', ' if line else ''}{author.initials} {author.family}"
            if len(longer) > _LINE:
                return line + ellipsis
            line = longer
        return line
