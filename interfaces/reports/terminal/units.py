"""Show a comparison of units as a table in the terminal."""

from collections.abc import Iterator

from byline.units.values import INDICATORS, Unit, UnitComparison
from interfaces.reports.terminal.text import aligned, printable
from interfaces.reports.units import wording
from interfaces.reports.units.overview import UnitOverview

_MOST_UNITS = 60
_HEADINGS = {
    "papers": "Papers",
    "papers_per_post": "Per post",
    "citations": "Citations",
    "fwci": "Normalised citations",
    "top10": "Top 10%",
    "open_access": "Open access",
    "international": "International",
}


def unit_lines(comparison: UnitComparison) -> Iterator[str]:
    overview = UnitOverview(comparison)
    keys, units = [key for key in _HEADINGS if key in overview.known], overview.units[:_MOST_UNITS]
    rows = [["Unit", "Level", "People", *map(_HEADINGS.__getitem__, keys), "Doubts"]]
    for unit in units:
        people, doubts = f"{unit.people:,}" if unit.people else "", "; ".join(wording.doubts(unit))
        figures = (_figure(unit, key) for key in keys)
        rows.append([_name(unit, overview), unit.level, people, *figures, doubts])
    yield from aligned(rows, right=range(2, len(keys) + 3))
    notes = [wording.describe_basis(comparison), *comparison.notes, *wording.explain_doubts(units)]
    if "fwci" in keys:
        average = wording.average_name(comparison)
        notes.insert(0, f"The {average} is 1, and 10%. Brackets hold the 95% stability interval.")
    if more := len(overview.units) - len(units):
        notes.append(f"{more:,} more units are in the files that --out writes.")
    yield from ("", *map(printable, notes))


def _name(unit: Unit, overview: UnitOverview) -> str:
    name = wording.unit_name(unit)
    return f"{name}, {unit.institution}" if unit.institution and overview.has_institutions else name


def _figure(unit: Unit, key: str) -> str:
    if not unit.people and not unit.indicators[key]:
        return ""
    text = wording.indicator_figure(indicator := unit.indicators[key], key)
    if indicator is None or INDICATORS[key].average is None:
        return text
    basis = f"of {indicator.papers}" if indicator.too_few and not unit.too_small else ""
    aside = ", ".join(filter(None, (wording.interval_figure(indicator, key), basis)))
    return f"{text} ({aside})" if aside else text
