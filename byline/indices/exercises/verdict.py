"""The result of an exercise for one person, in plain fields that can be stored."""

from dataclasses import dataclass
from enum import StrEnum

from byline.indices.ranges import decimals_needed, in_words
from byline.indices.values import Range

_DECIMALS = range(2, 10)


class Outcome(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    UNDECIDED = "undecided"


@dataclass(frozen=True, slots=True)
class IndicatorResult:
    """One indicator's range against its threshold."""

    name: str
    label: str
    low: float
    high: float | None
    threshold: float | None
    """None where the table is blank."""
    outcome: Outcome
    first_year: int | None
    last_year: int
    highest_threshold: float | None = None
    """Where several rows of the table may apply, `threshold` is the lowest and this the highest."""
    deciders: tuple[str, ...] = ()

    @property
    def value(self) -> Range:
        return Range(self.low, self.high)

    @property
    def bar(self) -> Range | None:
        """The threshold, which is a range if several rows of the table may apply."""
        least = self.threshold
        return None if least is None else Range(least, self.highest_threshold or least)

    @property
    def window(self) -> str:
        first, last = self.first_year, self.last_year
        return f"{first}–{last}" if first else f"up to {last}"

    @property
    def decimals(self) -> int:
        """Enough that a figure which just misses its threshold never looks equal to it."""
        bars = [bar for bar in (self.threshold, self.highest_threshold) if bar is not None]
        ends = [end for end in (self.low, self.high) if end is not None]
        gap = min((abs(end - bar) for end in ends for bar in bars if end != bar), default=1)
        return next((n for n in _DECIMALS if round(gap * 10**n, 6) >= 1), _DECIMALS[-1])

    @property
    def figure(self) -> str:
        return self._in_words(self.value)

    def describe(self) -> str:
        bar = self._in_words(self.bar) if self.bar else "no threshold"
        return f"{self.label}, {self.window}: {self.figure} against {bar} ({self.outcome})"

    def _in_words(self, value: Range) -> str:
        return in_words(value, decimals_needed(value, self.decimals))


@dataclass(frozen=True, slots=True)
class Verdict:
    """Pass and fail hold however open counts turn out. Without indicators, `reason` says why."""

    exercise: str
    outcome: Outcome
    reason: str
    simulation: bool
    """True unless the counts come from the sources that the exercise itself uses."""
    deadline: str
    settings: tuple[tuple[str, str], ...]
    """Every setting with the value in force. Print them with the verdict."""
    unverified: tuple[str, ...]
    """The settings that stand for rules not confirmed against the official text."""
    rank: str | None = None
    sector: str | None = None
    track: str | None = None
    needed: int | None = None
    indicators: tuple[IndicatorResult, ...] = ()
    deciders: tuple[str, ...] = ()
    """Keys of the papers that keep the verdict undecided."""
    leave_percent: float = 0
    """Already in the indicators. It is 0 in the verdicts that reports of a roster show."""
    notes: tuple[str, ...] = ()
    turns_on: tuple[str, ...] = ()
    """The unverified settings of which another value would give another pass or fail."""

    @property
    def label(self) -> str:
        return f"{self.outcome} (simulation)" if self.simulation else self.outcome.value

    def describe_settings(self) -> str:
        marks = dict.fromkeys(self.unverified, " (unverified)")
        return "; ".join(f"{name} = {value}{marks.get(name, '')}" for name, value in self.settings)
