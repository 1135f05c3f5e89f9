"""What a selection is made from, and what it gives. Numbers are decimals, so sums are exact."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from byline.records import Kind

ZERO, ONE = Decimal(0), Decimal(1)


@dataclass(frozen=True, slots=True)
class Output:
    key: str
    """The same for all of its authors."""
    title: str
    doi: str | None = None
    year: int | None = None
    kind: Kind = Kind.ARTICLE
    authors: int = 1
    """The fewest authors that it can have."""
    double: bool = False
    """Whether the office asks for it to count twice."""
    closed: bool = False
    """Whether it must be counted as not open access."""


@dataclass(frozen=True, slots=True)
class Ruling:
    """A decision that locks or bars one output for one person."""

    number: int
    locks: bool


@dataclass(frozen=True, slots=True)
class CandidateOutput:
    """An output on one person's list."""

    output: Output
    score: Decimal
    slots: Decimal = ONE
    minor_book: bool = False
    """Whether it is a book below Poland's level II, or a part of one."""
    small_book: bool = False
    """Whether it is a book of up to 100 points, or a part of one."""
    part_of: tuple[str, int] | None = None
    """For a chapter: its book's ISBN and points, which the book's chapters may not exceed."""
    obstacle: str | None = None
    """Why it cannot be submitted, as a sentence."""
    in_doubt: bool = False
    """Whether the obstacle is something unknown, which the office can settle."""
    caveat: str | None = None
    """What the office must check if it is submitted."""
    ruling: Ruling | None = None
    paper_key: str = ""
    """Its key on the person's pages."""


@dataclass(frozen=True, slots=True)
class Entrant:
    """One person in one unit. Someone with appointments in two units is two entrants."""

    researcher_id: int
    name: str
    unit: str
    candidates: tuple[CandidateOutput, ...]
    share: Decimal = ONE
    """What they add to the unit's staff: one head, or their mean share of full time."""
    institution: str = ""
    staff_id: str | None = None
    exempt: bool = False
    student: bool = False
    humanities: bool = False
    caveat: str | None = None
    """Why their list may lack outputs."""


class SelectionOutcome(StrEnum):
    SELECTED = "selected"
    RESERVE = "reserve"
    NOT_CHOSEN = "not chosen"
    IN_DOUBT = "in doubt"
    INELIGIBLE = "not eligible"


@dataclass(frozen=True, slots=True)
class ChosenOutput:
    """What became of one candidate."""

    candidate: CandidateOutput
    outcome: SelectionOutcome
    reason: str = ""
    weight: int = 1

    @property
    def score(self) -> Decimal:
        return self.candidate.score * self.weight

    @property
    def places(self) -> Decimal:
        return self.candidate.slots * self.weight


@dataclass(frozen=True, slots=True)
class PersonSelection:
    researcher_id: int
    name: str
    staff_id: str | None
    unit: str
    minimum: int
    maximum: Decimal
    choices: tuple[ChosenOutput, ...]
    caveat: str | None = None

    @property
    def selected(self) -> list[ChosenOutput]:
        return [each for each in self.choices if each.outcome is SelectionOutcome.SELECTED]

    @property
    def places(self) -> Decimal:
        return sum((each.places for each in self.selected), ZERO)

    @property
    def short_by(self) -> Decimal:
        return max(ZERO, self.minimum - self.places)


@dataclass(frozen=True, slots=True)
class UnitSelection:
    name: str
    staff: Decimal
    quota: Decimal
    places: Decimal
    score: Decimal
    binding: tuple[str, ...]
    """Why it is not full. It is empty for a full unit."""


@dataclass(frozen=True, slots=True)
class RulingCost:
    ruling: Ruling
    name: str
    title: str
    kept: bool
    """False for a lock that the rules do not allow."""
    cost: Decimal | None
    """The score that undoing it alone would gain, where that was computed."""


@dataclass(frozen=True, slots=True)
class SettingEffect:
    """An unverified rule whose other reading gives another answer."""

    key: str
    question: str
    value: str
    alternative: str
    score: Decimal
    """The best score under the other reading."""


@dataclass(frozen=True, slots=True)
class OutputSelection:
    exercise: str
    title: str
    score: Decimal
    gap: float
    """The most by which a legal submission could score more, in percent. 0 if proved best."""
    units: tuple[UnitSelection, ...]
    people: tuple[PersonSelection, ...]
    rulings: tuple[RulingCost, ...] = ()
    cost_of_rulings: Decimal = ZERO
    settings: tuple[SettingEffect, ...] = ()
    notes: tuple[str, ...] = ()
    """Where the scores come from, and anything that was left out."""
