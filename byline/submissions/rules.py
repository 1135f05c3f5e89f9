"""An exercise's quotas and limits, as its dated TOML file states them."""

import tomllib
from collections.abc import Mapping
from datetime import date
from decimal import ROUND_DOWN, ROUND_HALF_DOWN, ROUND_HALF_UP, Decimal
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from byline.errors import BylineError
from byline.records import Kind

_FOLDER = Path(__file__).with_name("exercises")
_ROUNDINGS = {"down": ROUND_DOWN, "half-up": ROUND_HALF_UP, "half-down": ROUND_HALF_DOWN}
_HUNDREDTH = Decimal("0.01")
_Positive = Annotated[int, msgspec.Meta(ge=1, le=1000)]
_Whole = Annotated[int, msgspec.Meta(ge=0, le=1000)]


class RuleSetting(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A rule that is not verified: the reading that is used, and another that may be right."""

    question: str
    value: Any
    alternative: Any


class SubmissionRules(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """docs/reference/exercises.md describes each key."""

    name: str
    title: str
    checked: date
    source: str
    first_year: int
    last_year: int
    types: tuple[Kind, ...]
    staff_from: date
    staff_to: date
    quota: Decimal
    person_maximum: _Positive
    unit: Literal["department", "field"] = "department"
    count_heads: bool = False
    quota_rounding: Literal["down", "half-up", "half-down", "none"] = "down"
    exempt_in_quota: bool = True
    person_minimum: _Whole = 0
    unmet_minimum_keeps_place: bool = False
    uses_in_unit: _Positive = 1
    uses_in_institution: _Positive | None = None
    many_authors: _Positive | None = None
    uses_with_many_authors: _Positive | None = None
    double_types: tuple[Kind, ...] = ()
    split_double: bool = False
    open_access_types: tuple[Kind, ...] = ()
    closed_share: Decimal = Decimal(0)
    closed_always_allowed: _Whole = 0
    slots: bool = False
    person_book_share: Decimal = Decimal(1)
    unit_book_share: Decimal = Decimal(1)
    humanities_book_share: Decimal = Decimal(1)
    students_share: Decimal = Decimal(1)
    lost_without_outputs: _Whole = 0
    prediction: tuple[tuple[Decimal, Decimal], ...] = ()
    tolerance: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0
    settings: dict[str, RuleSetting] = {}

    def __post_init__(self) -> None:
        shares = self.closed_share, self.person_book_share, self.unit_book_share
        for share in (*shares, self.humanities_book_share, self.students_share):
            if not (share.is_finite() and 0 <= share <= 1):
                raise ValueError("a share must be from 0 to 1")
        if not (self.quota.is_finite() and self.quota >= self.person_minimum):
            raise ValueError("`quota` must be at least `person_minimum`")
        if self.staff_to < self.staff_from:
            raise ValueError("`staff_to` must not be before `staff_from`")

    def quota_for(self, staff: Decimal) -> Decimal:
        """Return the places or slots of a unit with this many people or full-time equivalents."""
        if self.quota_rounding == "none":
            return self.quota * staff.quantize(_HUNDREDTH, ROUND_HALF_UP)
        return (self.quota * staff).quantize(Decimal(1), _ROUNDINGS[self.quota_rounding])

    def maximum_for(self, share: Decimal) -> Decimal:
        """Return the most that one person may fill. Only slots depend on their mean employment."""
        if not self.slots:
            return Decimal(self.person_maximum)
        slots = self.person_maximum * min(share, Decimal(1))
        return max(slots, Decimal(1)).quantize(_HUNDREDTH, ROUND_HALF_UP)

    def with_values(self, values: Mapping[str, object]) -> "SubmissionRules":
        return _convert(msgspec.to_builtins(self) | dict(values), self.name)


def shipped_submissions() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.toml"))


def load_rules(name: str, settings: Mapping[str, str] | None = None) -> SubmissionRules:
    """Load a shipped exercise or a TOML file. `settings` are values as the user typed them."""
    path = _FOLDER / f"{name}.toml" if name in shipped_submissions() else Path(name).expanduser()
    if path.suffix != ".toml" or not path.is_file():
        known = ", ".join(shipped_submissions())
        raise BylineError(f"There is no exercise {name!r}. Choose from {known}, or a TOML file.")
    try:
        stated = tomllib.loads(path.read_text("utf-8-sig"))
        open_rules = msgspec.convert(stated.get("settings", {}), dict[str, RuleSetting])
    except ValueError as error:
        raise BylineError(f"{path.name} cannot be read: {error}.") from None
    rules = _convert(stated | {key: each.value for key, each in open_rules.items()}, path.name)
    return with_settings(rules, settings or {})


def with_settings(rules: SubmissionRules, typed: Mapping[str, str]) -> SubmissionRules:
    """Apply the user's settings. A rule that the user has settled is no longer in doubt."""
    for key in sorted(typed.keys() - rules.settings.keys()):
        known = ", ".join(rules.settings)
        raise BylineError(f"{rules.name} has no setting {key!r}. Choose from {known}.")
    left = {key: each for key, each in rules.settings.items() if key not in typed}
    return rules.with_values(
        {key: _value(text) for key, text in typed.items()} | {"settings": left}
    )


def _value(text: str) -> object:
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        return text


def _convert(stated: Mapping[str, object], name: str) -> SubmissionRules:
    try:
        return msgspec.convert(stated, SubmissionRules)
    except msgspec.ValidationError as error:
        raise BylineError(f"{name} has a rule that cannot be used: {error}.") from None
