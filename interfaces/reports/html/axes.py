"""Compute linear axes, and the charts by year that use them. Positions are in percent."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import count
from math import ceil

from byline.indices.values import Number, Range

_MOST_STEPS = 5
_MOST_YEARS = 25
_MOST_YEAR_LABELS = 8


@dataclass(frozen=True, slots=True)
class Axis:
    """An axis from zero to a round number."""

    step: float
    steps: int

    def at(self, value: Number | None) -> float:
        """Return a value's position. None, which is no upper bound, is at the end."""
        share = 1 if value is None else float(value) / (self.step * self.steps)
        return round(100 * min(share, 1), 2)

    def is_beyond(self, value: Number | None) -> bool:
        return value is None or value > self.step * self.steps

    @property
    def ticks(self) -> list[tuple[float, str]]:
        values = (round(n * self.step, 1) for n in range(self.steps + 1))
        return [(self.at(value), f"{value:,.10g}") for value in values]


def axis_to(most: float, *, whole_numbers: bool = False) -> Axis:
    steps = (unit * 10.0**power for power in count(whole_numbers - 1) for unit in (1, 2, 5))
    step = next(step for step in steps if most <= step * _MOST_STEPS)
    return Axis(step, max(1, ceil(most / step)))


@dataclass(frozen=True, slots=True)
class YearMark:
    year: int
    x: float
    """The middle of the year's place."""
    value: Range | None
    interval: tuple[float, float] | None
    too_few: bool
    labelled: bool


@dataclass(frozen=True, slots=True)
class YearChart:
    axis: Axis
    marks: list[YearMark]
    width: float
    """The width of a bar."""
    average: float | None
    has_intervals: bool
    is_shortened: bool
    """Whether earlier years are left out."""


def year_chart(
    values: Mapping[int, Range | None],
    intervals: Mapping[int, tuple[float, float]] | None = None,
    too_few: Collection[int] = (),
    average: float | None = None,
) -> YearChart | None:
    """Place the latest years' values. Years with `too_few` papers do not stretch the axis."""
    intervals, years = intervals or {}, sorted(values)[-_MOST_YEARS:]
    known = {year: value for year in years if (value := values[year])}
    if not known:
        return None
    ends = [1.5 * (average or 0)]
    for year in [year for year in known if year not in too_few] or known:
        ends += [float(known[year].high or known[year].low), *intervals.get(year, ())]
    slot, every = 100 / len(years), ceil(len(years) / _MOST_YEAR_LABELS)
    marks = [
        YearMark(
            year,
            round((place + 0.5) * slot, 2),
            values[year],
            intervals.get(year),
            year in too_few,
            (years[-1] - year) % every == 0,
        )
        for place, year in enumerate(years)
    ]
    axis, width = axis_to(max(ends), whole_numbers=not intervals), round(min(slot * 0.7, 12), 2)
    return YearChart(axis, marks, width, average, bool(intervals), len(years) < len(values))
