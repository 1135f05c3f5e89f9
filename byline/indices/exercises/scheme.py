"""An exercise's file, with its settings filled in. docs/reference/exercises.md has each key."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from byline.indices.catalogue import CATALOGUE, Index, find_key, formula_index, suggestion
from byline.indices.formulas.parsing import parse
from byline.indices.rules import AgeRule
from byline.records import Kind

Years = Annotated[int, Meta(ge=1, le=200)]
Amount = Annotated[float, Meta(ge=0, le=1e12)]

ANY_RANK = "any"
"""The one rank of an exercise that names none."""

NEXT_RANK = "next"


class _Part(Struct, frozen=True, forbid_unknown_fields=True):
    """A misspelt key is an error, since ignoring it would change verdicts in silence."""


class Setting(_Part, frozen=True):
    default: str | int
    about: str
    choices: tuple[str, ...] = ()
    unverified: bool = False
    """The rule was not confirmed against the official text."""
    alternatives: tuple[str, ...] = ()
    """For a setting without `choices`: other readings of the rule, to try on each verdict."""

    @property
    def readings(self) -> tuple[str, ...]:
        """The values of which a verdict says whether they would change it."""
        if not self.unverified:
            return ()
        return self.choices or (self.alternatives and (str(self.default), *self.alternatives))


class Rank(_Part, frozen=True):
    """A rank that people may qualify for."""

    names: tuple[str, ...] = ()
    sought_by: tuple[str, ...] = ()
    """Words in the titles of those for whom this is the next rank."""


class Indicator(_Part, frozen=True):
    name: str
    label: str = ""
    headings: tuple[str, ...] = ()
    index: str | None = None
    formula: str | None = None
    types: str = "all"
    years: Years | dict[str, Years] | None = None
    threshold: Amount | dict[str, Amount] | None = None
    academic_age: Literal["ignore", "divide", "scale"] = "ignore"
    needs_issn: bool = False
    excludes_edited: bool = False
    """An edited volume does not count, and a book that may be one is in doubt."""
    upper_bound_only: bool = False
    """The data cannot tell which of the papers count, as for a list of approved journals."""
    column: str | None = None
    """A roster column whose value, where it is filled, is the indicator's."""
    named_only: bool = False
    author_cap: Annotated[int, Meta(ge=1)] | None = None

    def __post_init__(self) -> None:
        if (self.index is None) == (self.formula is None):
            raise ValueError(f"Give the indicator {self.name!r} either an index or a formula")
        if self.formula is not None:
            parse(self.formula)
        elif self.index is not None and not find_key(self.index):
            raise ValueError(f"There is no index called {self.index!r}. {suggestion(self.index)}")
        if self.academic_age == "scale" and self.years is None:
            raise ValueError(f"Give {self.name!r} the years to which academic age is scaled")
        kinds_in(self.types)

    @property
    def entry(self) -> Index:
        key = find_key(self.index or "")
        return CATALOGUE[key] if key else formula_index("formula", self.formula or "")

    def years_for(self, rank: str) -> int | None:
        return self.years[rank] if isinstance(self.years, dict) else self.years

    def threshold_for(self, rank: str) -> float | None:
        return self.threshold.get(rank) if isinstance(self.threshold, dict) else self.threshold


class Track(_Part, frozen=True):
    """A set of indicators, of which so many must be reached. A field belongs to one track."""

    needed: Annotated[int, Meta(ge=1)]
    indicators: Annotated[tuple[Indicator, ...], Meta(max_length=50)]
    name: str = ""
    official_sources: tuple[str, ...] | None = None
    """Counts from any other source give a simulation. None accepts every source."""

    def __post_init__(self) -> None:
        if self.needed > len(self.indicators):
            raise ValueError(f"{self.needed} indicators are needed, of only {len(self.indicators)}")
        if len({indicator.name for indicator in self.indicators}) < len(self.indicators):
            raise ValueError("Two indicators have one name. Rename one")


class Scheme(_Part, frozen=True):
    name: str
    title: str
    dated: str
    """When these rules applied, and on what text they rest."""
    tracks: Annotated[tuple[Track, ...], Meta(min_length=1, max_length=20)]
    ranks: dict[str, Rank] = field(default_factory=lambda: {ANY_RANK: Rank()})
    rank: str = NEXT_RANK
    comparison: Literal["at least", "more than"] = "at least"
    window_opens: Literal["january", "anniversary", "next-january"] = "next-january"
    unknown_type: Literal["doubt", "article"] = "doubt"
    blank_subsector: Literal["no-threshold", "use-sector"] = "no-threshold"
    academic_age: AgeRule = AgeRule.INCLUSIVE
    leave_rounding: Literal["none", "down", "nearest", "up"] = "none"
    leave_columns: tuple[str, ...] = ()
    age_columns: tuple[str, ...] = ("academic age",)
    rank_columns: tuple[str, ...] = ("applying for",)
    unknown_field_advice: str = "Correct the roster's field, or add a row to the table."
    caveat: str | None = None

    def __post_init__(self) -> None:
        if not self.ranks or self.rank not in (NEXT_RANK, *self.ranks):
            raise ValueError(
                f"The rank is {self.rank!r}. Choose from next, {', '.join(self.ranks)}"
            )
        for indicator in self.indicators:
            years, threshold = indicator.years, indicator.threshold
            wrong_years = isinstance(years, dict) and years.keys() != self.ranks.keys()
            if wrong_years or (
                isinstance(threshold, dict) and threshold.keys() - self.ranks.keys()
            ):
                ranks = ", ".join(self.ranks)
                raise ValueError(f"Give the values of {indicator.name!r} for the ranks {ranks}")

    @property
    def indicators(self) -> list[Indicator]:
        return [indicator for track in self.tracks for indicator in track.indicators]

    @property
    def uses_academic_age(self) -> bool:
        return any(indicator.academic_age != "ignore" for indicator in self.indicators)

    @property
    def correction_columns(self) -> tuple[str, ...]:
        """The roster columns that can reveal leave. An academic age has leave deducted from it."""
        return (*self.leave_columns, *(self.age_columns if self.uses_academic_age else ()))


def kinds_in(text: str) -> tuple[Kind, ...]:
    """The types in "article, review" or "all but erratum". "all" gives none, which means any."""
    words = text.casefold().replace(",", " ").split()
    if words == ["all"]:
        return ()
    known = [kind for kind in Kind if kind is not Kind.UNKNOWN]
    excluding = words[:2] == ["all", "but"]
    named = words[2:] if excluding else words
    kinds = tuple(kind for kind in known if (kind in named) != excluding)
    if not named or not kinds or set(named) - set(known):
        raise ValueError(f"{text!r} is not a list of types. Choose from all, {', '.join(known)}")
    return kinds
