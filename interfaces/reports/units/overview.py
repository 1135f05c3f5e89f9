"""Choose which units, indicators and charts the pages of a comparison show."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf

from byline.units.values import INDICATORS, Level, Unit, UnitComparison
from interfaces.reports.html.axes import Axis, YearChart, axis_to, year_chart
from interfaces.reports.units.findings import KeyFinding, findings
from interfaces.reports.units.wording import LEVEL_HEADINGS

_MOST_ON_THE_FIRST_PAGE = 12
_CHARTED = ("fwci", "top10", "papers_per_post", "international", "open_access", "papers")
_TRENDS = ("fwci", "top10", "international", "open_access", "citations")
_TABLED = (
    *("papers", "papers_fractional", "papers_per_post", "citations", "fwci", "top10"),
    *("open_access", "international", "no_output"),
)
_PAPER_HEADINGS = {
    "fwci": "Normalised citations",
    "top10": "Top 10%",
    "top1": "Top 1%",
    "open_access": "Open access",
    "international": "International",
    "industry": "Industry",
}


@dataclass(frozen=True)
class UnitOverview:
    comparison: UnitComparison

    @cached_property
    def wholes(self) -> list[Unit]:
        """The institution's export, if there is one, and then the roster."""
        return [*self.comparison.at(Level.EXPORT), *self.comparison.at(Level.ROSTER)]

    @cached_property
    def levels(self) -> dict[Level, list[Unit]]:
        """The units of each level, from the top. A level that repeats the roster is left out."""
        everyone = self.wholes[-1]
        return {
            level: units
            for level in LEVEL_HEADINGS
            if (units := self.comparison.at(level))
            and (
                len(units) > 1
                or not self.comparison.is_whole
                or units[0].indicators != everyone.indicators
            )
        }

    @property
    def units(self) -> list[Unit]:
        return [*self.wholes, *(unit for units in self.levels.values() for unit in units)]

    @cached_property
    def main(self) -> list[Unit]:
        """The units of the highest level that has several to compare."""
        several = (each for each in self.levels.values() if sum(u.named for u in each) > 1)
        return next(several, next(iter(self.levels.values()), []))

    @cached_property
    def leading(self) -> list[Unit]:
        """The largest of the main units. They are in order of size, since a chart is no ranking."""
        return sorted(self.main, key=lambda unit: -_size(unit))[:_MOST_ON_THE_FIRST_PAGE]

    @cached_property
    def findings(self) -> list[KeyFinding]:
        by_size = sorted(self.main, key=lambda unit: -_size(unit))
        return findings(self.comparison, self.wholes[0], by_size)

    @cached_property
    def known(self) -> list[str]:
        """The indicators that the data gives for any unit."""
        return [key for key in INDICATORS if any(u.indicators[key] for u in self.comparison.units)]

    @property
    def charted(self) -> list[str]:
        return [key for key in _CHARTED if key in self.known][:2]

    @property
    def tabled(self) -> list[str]:
        return [key for key in _TABLED if key in self.known]

    @cached_property
    def has_institutions(self) -> bool:
        """Whether there are several, so that a department's name does not identify it."""
        return len({unit.institution for unit in self.comparison.units} - {None}) > 1

    def keys_of(self, unit: Unit) -> list[str]:
        """Return the indicators that apply to a unit. Some need members, and an export has none."""
        return [key for key in self.known if unit.people or unit.indicators[key]]

    @cached_property
    def paper_keys(self) -> list[str]:
        """The indicators for which each paper has a value."""
        return [key for key in _PAPER_HEADINGS if key in self.known]

    @property
    def paper_headings(self) -> list[str]:
        return ["Year", "Citations", "Unit's share", *(_PAPER_HEADINGS[k] for k in self.paper_keys)]

    @staticmethod
    def axis(units: Sequence[Unit], key: str) -> Axis:
        """Return an axis for these units. A very long interval may run off its end."""
        large = [unit for unit in units if not unit.too_small] or units
        average = INDICATORS[key].average or 0
        ends, longest = [1.5 * average], 2 * average or inf
        for each in filter(None, (unit.indicators[key] for unit in large)):
            ends.append(float(each.value.high or each.value.low))
            ends += (min(end, longest) for end in each.interval or ())
        return axis_to(max(ends))

    @staticmethod
    def trends(unit: Unit) -> list[tuple[str, YearChart]]:
        """Return charts by year of a unit's papers, and of its most informative other figure."""
        charts = []
        for key in ("papers", *[key for key in _TRENDS if unit.indicators[key]][:1]):
            figures = {year: each[key] for year, each in unit.years.items()}
            values = {year: each.value if each else None for year, each in figures.items()}
            means = {year: each for year, each in figures.items() if each and each.is_mean}
            # Without an interval, a year would be drawn as a bar.
            intervals = {y: i.interval or (float(i.value.low),) * 2 for y, i in means.items()}
            few = {year for year, each in means.items() if each.too_few}
            if chart := year_chart(values, intervals, few, INDICATORS[key].average):
                charts.append((key, chart))
        return charts


def _size(unit: Unit) -> int:
    papers = unit.indicators["papers"]
    return papers.papers if papers else 0
