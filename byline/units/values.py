"""What a comparison of units gives: units, their indicators, and the papers behind them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING

import msgspec

from byline.indices.values import Range
from byline.records import Count, Kind
from byline.units.options import UnitOptions

if TYPE_CHECKING:
    from byline.units.credited import CreditedPapers

FEWEST_PAPERS_TO_COMPARE = 30
"""With fewer papers, a single one can decide a unit's mean or its top share."""


class Level(StrEnum):
    DEPARTMENT = "department"
    FACULTY = "faculty"
    INSTITUTION = "institution"
    FIELD = "field"
    """The people who have one field in the roster."""
    ROSTER = "roster"
    EXPORT = "export"
    """Every paper of the institution's export, whether or not a member wrote it."""


@dataclass(frozen=True, slots=True)
class Definition:
    """How an indicator is named, explained and printed."""

    label: str
    meaning: str
    decimals: int = 1
    percent: bool = False
    average: float | None = None
    """For a normalised indicator, the value that the baseline's own papers have."""


INDICATORS = {
    "papers": Definition("Papers", "Each paper counts once, however many members wrote it.", 0),
    "papers_fractional": Definition(
        "Papers, fractional", "Each paper counts by the share of its authors who are members."
    ),
    "papers_per_post": Definition(
        "Papers per full-time post", "Papers, divided by the unit's full-time posts."
    ),
    "papers_fractional_per_post": Definition(
        "Fractional papers per full-time post",
        "Papers by fractional counting, divided by the unit's full-time posts.",
    ),
    "citations": Definition("Citations", "The citations of the unit's papers, in one source.", 0),
    "citations_fractional": Definition(
        "Citations, fractional", "Each paper's citations, times the members' share of its authors."
    ),
    "fwci": Definition(
        "Mean normalised citations",
        "Each paper's citations are divided by the average for similar papers, and the results "
        "are averaged.",
        2,
        average=1,
    ),
    "top10": Definition(
        "In the top 10%",
        "The share of papers that are among the most cited 10% of similar papers.",
        percent=True,
        average=10,
    ),
    "top1": Definition(
        "In the top 1%",
        "The share of papers that are among the most cited 1% of similar papers.",
        percent=True,
        average=1,
    ),
    "open_access": Definition(
        "Open access", "The share of papers that can be read without paying.", percent=True
    ),
    "international": Definition(
        "International collaboration",
        "The share of papers with addresses in more than one country.",
        percent=True,
    ),
    "industry": Definition(
        "Industry collaboration", "The share of papers with an author at a company.", percent=True
    ),
    "no_output": Definition(
        "Staff with no papers", "The share of members who have no paper.", percent=True
    ),
}


@dataclass(frozen=True)
class UnitIndicator:
    """One figure of one unit. A share is in percent."""

    value: Range
    """It is a range if papers are only possibly the unit's, or if data is missing."""
    papers: int
    """The number of papers that it rests on, possible ones included."""
    baseline: str | None = None
    """For a normalised indicator, the name of its baseline."""
    resample: Callable[[], tuple[float, float] | None] | None = field(default=None, compare=False)

    @cached_property
    def interval(self) -> tuple[float, float] | None:
        """For a mean or a share of papers, the 95% stability interval."""
        return self.resample() if self.resample else None

    @property
    def is_mean(self) -> bool:
        """Whether it is a mean or a share of papers. A mean of one paper has no interval."""
        return bool(self.baseline or self.interval)

    @property
    def too_few(self) -> bool:
        return self.papers < FEWEST_PAPERS_TO_COMPARE


Indicators = Mapping[str, UnitIndicator | None]
"""Has every key of `INDICATORS`. None means that the data does not give the figure."""


class UnitPaper(msgspec.Struct, frozen=True, gc=False, array_like=True):
    """A paper as units count it. None means unknown."""

    key: str
    """The key of the work, or the source's own id for a paper in the `export` unit."""
    title: str
    year: int | None
    kind: Kind
    doi: str | None
    authors: Count
    citations: Count | None
    """In the comparison's one source."""
    fwci: float | None = None
    top10: float | None = None
    """From 0 to 1. It lies between them for a paper that is tied at the threshold."""
    top1: float | None = None
    open_access: bool | None = None
    international: bool | None = None
    industry: bool | None = None


@dataclass(frozen=True, slots=True)
class CreditedPaper:
    """A paper of one unit."""

    paper: UnitPaper
    certain: bool
    share: Range
    """The unit's share of the paper by fractional counting, from 0 to 1."""
    members: tuple[int, ...]
    """The positions in the roster, from 1, of the unit's members who wrote it or may have."""


@dataclass(frozen=True, slots=True)
class Unit:
    key: str
    """Unique in a comparison, the same in every run, and safe in a URL or a file name."""
    level: Level
    name: str
    institution: str | None
    members: tuple[int, ...]
    """Positions in the roster, from 1."""
    posts: float
    """Full-time posts. A person whose share the roster does not give has one post."""
    indicators: Indicators
    years: Mapping[int, Indicators]
    """Each year from the unit's first paper to its last. They are computed when first read."""
    papers: Callable[[], "CreditedPapers"]
    """Returns the unit's papers, the most cited first."""
    incomplete: int = 0
    """How many members have a list that is missing or partial."""
    stale: int = 0
    """How many members have a list that could not be refreshed."""
    named: bool = True
    """False for the people whose rows name no unit at this level."""

    @property
    def people(self) -> int:
        return len(self.members)

    @property
    def too_small(self) -> bool:
        """Whether it has too few papers to be compared with other units."""
        papers = self.indicators["papers"]
        return papers is None or papers.value.low < FEWEST_PAPERS_TO_COMPARE


@dataclass(frozen=True, slots=True)
class UnitComparison:
    units: Sequence[Unit]
    """The roster and the export, and then institutions, faculties, departments and fields."""
    options: UnitOptions
    source: str | None
    """The one source whose citation counts all the units use."""
    baseline: str | None
    """The baseline's name, to follow "compared with". None if no paper could be normalised."""
    is_world: bool
    """Whether the baseline is a world average, and not the office's table or its own papers."""
    last_normalised_year: int | None
    notes: tuple[str, ...] = ()
    """Sentences that a reader of the figures needs."""
    is_whole: bool = True
    """False for a part of a roster. It has only the units whose members are all in that part."""

    def at(self, level: Level) -> list[Unit]:
        return [unit for unit in self.units if unit.level is level]

    def find(self, key: str) -> Unit | None:
        return next((unit for unit in self.units if unit.key == key), None)
