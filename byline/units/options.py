"""The choices that figures for units depend on. They are a part of the method."""

from dataclasses import dataclass
from enum import StrEnum

from byline.errors import BylineError


class Baseline(StrEnum):
    """What a paper's citations are compared with."""

    RECORD = "record"
    """The normalised values in a record from SciVal, InCites or OpenAlex."""
    TABLE = "table"
    OPENALEX = "openalex"
    """OpenAlex's histogram of citations for each field, year and type."""
    ROSTER = "roster"


class Counting(StrEnum):
    """How much a paper weighs in a unit's mean citations and top shares."""

    WHOLE = "whole"
    FRACTIONAL = "fractional"


class Credit(StrEnum):
    """Which of a person's units a paper goes to."""

    CURRENT = "current"
    """The units where the author is in the reference year."""
    AT_PUBLICATION = "at-publication"


@dataclass(frozen=True, slots=True)
class UnitOptions:
    baseline: Baseline = Baseline.RECORD
    counting: Counting = Counting.WHOLE
    credit: Credit = Credit.CURRENT
    recent_years: int = 2
    """How many years, up to the year of the citation counts, are too recent to normalise."""
    table_name: str | None = None
    table: bytes | None = None
    """The content of the office's table of baselines, so that a result needs no file."""

    def __post_init__(self) -> None:
        if self.baseline is Baseline.TABLE and self.table is None:
            raise BylineError("This baseline needs a table. Give its file.", field="baseline_table")
        if self.recent_years < 0:
            raise BylineError(f"The number of recent years is {self.recent_years}. Give 0 or more.")
