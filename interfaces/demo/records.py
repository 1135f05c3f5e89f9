"""Simulated people, publishers, papers and researchers.

Only a few numbers are stored for each. Names, titles and author lists are computed from them.
"""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache
from random import Random

from byline.records import Kind
from interfaces.demo.vocabulary import (
    FAMILY_ENDINGS,
    FAMILY_STEMS,
    GIVEN_NAMES,
    PARTICLES,
    Discipline,
    title,
)

UNIVERSITY = "Simulated University"
ELSEWHERE = ("Imaginary Institute of Technology", "Fictional State College", "Mock Laboratory")

_FAMILIES = len(FAMILY_STEMS) * len(FAMILY_ENDINGS)
NAMES = _FAMILIES * len(GIVEN_NAMES)
"""People below this number all have different names; number + NAMES is a namesake."""
MOST_RESEARCHERS = 100_000
"""People below this number work at the university; the rest are their outside co-authors."""
OPENALEX_BASE = 9_000_000_000


@dataclass(frozen=True, slots=True)
class SimulatedPerson:
    number: int
    given: str
    family: str
    """The family name, with its particle if it has one."""

    def __str__(self) -> str:
        return f"{self.given} {self.family}"

    @property
    def initials(self) -> str:
        return "".join(part[0] for part in self.given.replace("-", " ").split())

    @property
    def affiliation(self) -> str:
        inside = self.number % NAMES < MOST_RESEARCHERS
        return UNIVERSITY if inside else ELSEWHERE[self.number % len(ELSEWHERE)]

    @property
    def openalex(self) -> str:
        return f"A{OPENALEX_BASE + self.number}"

    @property
    def orcid(self) -> str:
        """An ORCID with a valid check digit, far outside the blocks that ORCID issues from."""
        digits = f"00099999{self.number:07d}"
        total = 0
        for digit in digits:
            total = (total + int(digit)) * 2
        digits += "0123456789X"[(12 - total % 11) % 11]
        return "-".join(digits[start : start + 4] for start in range(0, 16, 4))


@lru_cache(maxsize=1 << 14)
def person(seed: int, number: int) -> SimulatedPerson:
    """Return the person with this number. Neighbouring numbers get different family names."""
    repeat, place = divmod(number % NAMES, _FAMILIES)
    family_number = (place * 1009 + seed * 613) % _FAMILIES
    ending, stem = divmod(family_number, len(FAMILY_STEMS))
    family = FAMILY_STEMS[stem] + FAMILY_ENDINGS[ending]
    if family_number % 11 == 0:
        family = f"{PARTICLES[ending % len(PARTICLES)]} {family}"
    given = GIVEN_NAMES[(repeat * 37 + family_number * 7919 // 61) % len(GIVEN_NAMES)]
    return SimulatedPerson(number, given, family)


def outsider(place: int) -> int:
    """Return the number of the outside co-author at a position, however large that is."""
    return MOST_RESEARCHERS + place % (NAMES - MOST_RESEARCHERS)


class PageLayout(StrEnum):
    """How a page gives its author list."""

    HIGHWIRE = "highwire"
    LINKED = "linked"
    PLAIN = "plain"
    DUBLIN_CORE = "dublin-core"
    JSON_LD = "json-ld"
    FAMILY_FIRST = "family-first"
    LAB = "lab"
    ET_AL = "et-al"


class PageAccess(StrEnum):
    """What a crawler meets between a link and the publisher's page."""

    OPEN = "open"
    COOKIE = "cookie"
    REFRESH = "refresh"
    FORBIDDEN = "forbidden"


@dataclass(frozen=True, slots=True)
class Publisher:
    host: str
    name: str
    layout: PageLayout
    access: PageAccess = PageAccess.OPEN

    @property
    def gives_authors(self) -> bool:
        """Whether a polite crawler can read a long author list here."""
        return self.layout is not PageLayout.ET_AL and self.access is not PageAccess.FORBIDDEN


_PUBLISHERS = (
    Publisher("highwire", "Simulated Science Press", PageLayout.HIGHWIRE),
    Publisher("linked", "Imaginary Academic", PageLayout.LINKED, PageAccess.COOKIE),
    Publisher("plain", "Fictional Society Publishing", PageLayout.PLAIN),
    Publisher("dublin-core", "Mock University Press", PageLayout.DUBLIN_CORE, PageAccess.REFRESH),
    Publisher("json-ld", "Make-Believe Open", PageLayout.JSON_LD),
    Publisher("family-first", "Invented Editions", PageLayout.FAMILY_FIRST),
    Publisher("et-al", "Pretend Digital Library", PageLayout.ET_AL),
    Publisher("forbidden", "Unreal House", PageLayout.HIGHWIRE, PageAccess.FORBIDDEN),
    Publisher("lab", "Simulated University Laboratories", PageLayout.LAB),
)


def first_publishers(count: int) -> tuple[Publisher, ...]:
    """Return publishers. After the nine kinds they repeat, as hosts "highwire-2" and so on."""
    found = []
    for number in range(count):
        repeat, place = divmod(number, len(_PUBLISHERS))
        model = _PUBLISHERS[place]
        again = replace(model, host=f"{model.host}-{repeat + 1}", name=f"{model.name} {repeat + 1}")
        found.append(again if repeat else model)
    return tuple(found)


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
        """The path of the paper's page at its publisher. A laboratory has one page for all."""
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


class Route(StrEnum):
    """What a roster row gives, besides the name and affiliation, to find the person's papers."""

    OPENALEX = "openalex"
    ORCID = "orcid"
    NAME = "name"
    SCHOLAR = "scholar"
    SCHOLAR_AND_ORCID = "scholar+orcid"
    FILE = "file"
    """A Publish or Perish export of a Scholar query."""
    FILE_AND_OPENALEX = "file+openalex"

    @property
    def source(self) -> str:
        """The source whose citation counts this route leads to."""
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
        """Return the papers in the order of a Scholar list."""
        return sorted(self.papers, key=lambda paper: -paper.scholar_citations)
