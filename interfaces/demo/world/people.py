"""Invented people. Each is worked out from a number when needed, so none is stored."""

from dataclasses import dataclass
from functools import lru_cache

from interfaces.demo.world.vocabulary import FAMILY_ENDINGS, FAMILY_STEMS, GIVEN_NAMES, PARTICLES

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
    """With its particle, if any."""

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
        """Has a valid check digit, and lies far above the blocks that ORCID issues from."""
        digits = f"00099999{self.number:07d}"
        total = 0
        for digit in digits:
            total = (total + int(digit)) * 2
        digits += "0123456789X"[(12 - total % 11) % 11]
        return "-".join(digits[start : start + 4] for start in range(0, 16, 4))


@lru_cache(maxsize=1 << 14)
def person(seed: int, number: int) -> SimulatedPerson:
    """Neighbouring numbers get different family names, so colleagues are never confused."""
    lap, place = divmod(number % NAMES, _FAMILIES)
    family_number = (place * 1009 + seed * 613) % _FAMILIES
    ending, stem = divmod(family_number, len(FAMILY_STEMS))
    family = FAMILY_STEMS[stem] + FAMILY_ENDINGS[ending]
    if family_number % 11 == 0:
        family = f"{PARTICLES[ending % len(PARTICLES)]} {family}"
    given = GIVEN_NAMES[(lap * 37 + family_number * 7919 // 61) % len(GIVEN_NAMES)]
    return SimulatedPerson(number, given, family)


def outsider(place: int) -> int:
    """The number of the outside co-author at any place, however large."""
    return MOST_RESEARCHERS + place % (NAMES - MOST_RESEARCHERS)
