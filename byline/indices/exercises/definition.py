"""The format of an exercise's file, and its loading. docs/reference/exercises.md has each key."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct, field

from byline.errors import BylineError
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
    """A part of the file. An unknown key is an error, as a misspelt one could change verdicts."""


class Setting(_Part, frozen=True):
    default: str | int
    about: str
    choices: tuple[str, ...] = ()
    unverified: bool = False
    """Whether the rule still has to be confirmed against the official text."""
    alternatives: tuple[str, ...] = ()
    """For a setting without `choices`: other readings of the rule, to try on each verdict."""

    @property
    def readings(self) -> tuple[str, ...]:
        """The values to try, so that a verdict can say whether another would change it."""
        if not self.unverified:
            return ()
        return self.choices or (self.alternatives and (str(self.default), *self.alternatives))


class Rank(_Part, frozen=True):
    """A rank that people may qualify for."""

    names: tuple[str, ...] = ()
    sought_by: tuple[str, ...] = ()
    """Words in the job titles of the people for whom this is the next rank."""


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
    """The data cannot tell which of the papers count, except where `listed` settles it."""
    listed: Literal["class A", "scientific"] | None = None
    """What ANVUR's lists, if they are given, must say of a journal in the person's sector."""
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
    """A set of indicators, of which `needed` must be reached. Each field belongs to one track."""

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
    """An exercise's rules, with its settings filled in."""

    name: str
    title: str
    dated: str
    """When these rules applied, and which official text they follow."""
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
    papers: Literal["career", "institution"] = "career"
    """Whether what a person wrote elsewhere counts, which an institution's export lacks."""

    def __post_init__(self) -> None:
        if not self.ranks or self.rank not in (NEXT_RANK, *self.ranks):
            raise ValueError(
                f"The rank is {self.rank!r}. Choose from next, {', '.join(self.ranks)}"
            )
        for indicator in self.indicators:
            years, threshold = indicator.years, indicator.threshold
            wrong_years = isinstance(years, dict) and years.keys() != self.ranks.keys()
            other_ranks = isinstance(threshold, dict) and threshold.keys() - self.ranks.keys()
            if wrong_years or other_ranks:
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
    """Parse "article, review" or "all but erratum". "all" gives (), which means any type."""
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


MOST_CHARACTERS = 200_000

Choices = Mapping[str, str] | Iterable[tuple[str, str]]
"""What a user set, by the setting's name."""


@dataclass(frozen=True, slots=True)
class Exercise:
    """A loaded exercise. `text` is its whole file, which is enough to load it again."""

    name: str
    title: str
    dated: str
    settings: tuple[tuple[str, Setting], ...]
    text: str

    def values(self, chosen: Choices = ()) -> tuple[tuple[str, str | int], ...]:
        """Every setting with the value in force."""
        known = dict(self.settings)
        values = {name: setting.default for name, setting in self.settings}
        for typed, text in dict(chosen).items():
            name = typed.strip().casefold().replace("-", "_")
            if name not in known:
                advice = f"Its settings are {', '.join(known)}." if known else "It has none."
                raise BylineError(f"The exercise {self.name} has no setting {typed!r}. {advice}")
            values[name] = _value(name, known[name], str(text).strip())
        return tuple(values.items())

    def scheme(self, chosen: Choices = ()) -> Scheme:
        """Return the rules under these settings. Raises `BylineError` if a setting is wrong."""
        return _scheme(self.text, self.values(chosen), f"The exercise {self.name}")

    def needs_thresholds(self, chosen: Choices = ()) -> bool:
        return any(indicator.threshold is None for indicator in self.scheme(chosen).indicators)

    def needs_citing_works(self, chosen: Choices = ()) -> bool:
        return any(index.needs_citing_works for index in self._indices(chosen))

    def needs_authors(self, chosen: Choices = ()) -> bool:
        return any(index.needs_authors for index in self._indices(chosen))

    def _indices(self, chosen: Choices) -> list[Index]:
        return [indicator.entry for indicator in self.scheme(chosen).indicators]


def shipped_exercises() -> tuple[str, ...]:
    names = (entry.name for entry in files(__package__).iterdir())
    return tuple(sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml")))


def load_exercise(name_or_text: str, filename: str = "The exercise's file") -> Exercise:
    """Load a shipped exercise by its name, or any exercise from the text of its file."""
    text = name_or_text.removeprefix("\ufeff")
    if "=" not in text:
        name = text.strip().casefold()
        if name not in shipped_exercises():
            raise BylineError(
                f"There is no exercise called {text[:60]!r}. Choose from "
                f"{', '.join(shipped_exercises())}, or give a .toml file."
            )
        text = files(__package__).joinpath(f"{name}.toml").read_text(encoding="utf-8")
    try:
        declared = _document(text, filename).get("settings", {})
        settings = msgspec.convert(declared, dict[str, Setting])
    except msgspec.ValidationError as error:
        raise BylineError(f"{filename}, under [settings]: {error}. Correct it.") from None
    defaults = tuple((name, setting.default) for name, setting in settings.items())
    scheme = _scheme(text, defaults, filename)
    return Exercise(scheme.name, scheme.title, scheme.dated, tuple(settings.items()), text)


def _value(name: str, setting: Setting, text: str) -> str | int:
    if setting.choices:
        matching = [choice for choice in setting.choices if choice.casefold() == text.casefold()]
        if not matching:
            raise BylineError(
                f"{name} cannot be {text!r}. Choose from {', '.join(setting.choices)}."
            )
        return matching[0]
    if isinstance(setting.default, str):
        return text
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise BylineError(f"{name} cannot be {text!r}. Give a whole number.")
    return int(text)


def _document(text: str, filename: str) -> dict[str, Any]:
    if len(text) > MOST_CHARACTERS:
        raise BylineError(f"{filename} has more than {MOST_CHARACTERS:,} characters. Shorten it.")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise BylineError(f"{filename} is not valid TOML: {error}. Correct it.") from None


@lru_cache(maxsize=64)
def _scheme(text: str, values: tuple[tuple[str, str | int], ...], filename: str) -> Scheme:
    document = _document(text, filename)
    document.pop("settings", None)
    try:
        return msgspec.convert(_filled(document, dict(values), filename), Scheme)
    except (msgspec.ValidationError, RecursionError) as error:
        problem, _, path = str(error).partition(" - at `$.")
        place = re.sub(
            r"\[(\d+)\]", lambda m: f" no. {int(m[1]) + 1}", path.rstrip("`").replace(".", ", ")
        )
        where = f", at {place}" if place else ""
        raise BylineError(f"{filename}{where}: {problem}") from None


def _filled(part: object, values: dict[str, str | int], filename: str) -> object:
    """Replace each value written as "$name" with the value of that setting."""
    if isinstance(part, dict):
        return {key: _filled(value, values, filename) for key, value in part.items()}
    if isinstance(part, list):
        return [_filled(value, values, filename) for value in part]
    if isinstance(part, str) and part.startswith("$"):
        if part[1:] not in values:
            raise BylineError(f"{filename} uses {part}. Declare it under [settings.{part[1:]}].")
        return values[part[1:]]
    return part
