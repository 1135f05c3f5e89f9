"""The table of units, as rows that `units.csv` and the workbook both use."""

from collections.abc import Iterator

from byline.units.values import INDICATORS, Unit, UnitComparison, UnitIndicator
from interfaces.reports.files.tables import Cell, TableLayout, TableRow
from interfaces.reports.units.wording import doubts, unit_name

_WITH_INTERVAL = ("fwci", "top10", "top1", "open_access", "international", "industry")
_BASIS = ("papers", "interval_from", "interval_to")

UNITS_LAYOUT = TableLayout(
    ("level", "unit", "institution", "year", "people", "posts", "source", "baseline", "doubts"),
    tuple(INDICATORS),
    tuple(each.decimals for each in INDICATORS.values()),
    tuple(f"{key}_{part}" for key in _WITH_INTERVAL for part in _BASIS),
)


def unit_rows(comparison: UnitComparison) -> Iterator[TableRow]:
    """Yield a row for each unit, over all the years."""
    return (unit_row(comparison, unit) for unit in comparison.units)


def unit_row(comparison: UnitComparison, unit: Unit, year: int | None = None) -> TableRow:
    indicators = unit.indicators if year is None else unit.years[year]
    before: list[Cell] = [unit.level.value, unit_name(unit), unit.institution, year]
    before += [unit.people, None if year else unit.posts, comparison.source or "none"]
    before += [comparison.baseline, "; ".join(doubts(unit, indicators))]
    after = [cell for key in _WITH_INTERVAL for cell in _basis(indicators[key])]
    return before, [each.value if (each := indicators[key]) else None for key in INDICATORS], after


def _basis(indicator: UnitIndicator | None) -> tuple[Cell, ...]:
    if indicator is None:
        return None, None, None
    ends = [round(end, 4) for end in indicator.interval] if indicator.interval else [None, None]
    return indicator.papers, *ends
