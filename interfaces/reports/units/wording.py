"""The words for units and their figures that every format of report uses."""

from collections.abc import Iterator
from dataclasses import replace

from byline.units.options import Counting, Credit
from byline.units.values import (
    FEWEST_PAPERS_TO_COMPARE,
    INDICATORS,
    Indicators,
    Level,
    Unit,
    UnitComparison,
    UnitIndicator,
)
from interfaces.reports.figures import UNKNOWN, figure
from interfaces.reports.terminal.text import counted
from interfaces.reports.wording import source_name

LEVEL_HEADINGS = {
    Level.INSTITUTION: "Institutions",
    Level.FACULTY: "Faculties",
    Level.DEPARTMENT: "Departments",
    Level.FIELD: "Fields",
}
TOO_SMALL = "too few papers to compare"
_COUNTING = {
    Counting.WHOLE: "In means and top shares, every paper of a unit has the same weight.",
    Counting.FRACTIONAL: (
        "In means and top shares, a paper weighs as much as the unit's share of its authors."
    ),
}
_CREDIT = {
    Credit.CURRENT: "A paper counts for the units where its authors are now.",
    Credit.AT_PUBLICATION: "A paper counts for the units where its authors were when it appeared.",
}


def unit_name(unit: Unit) -> str:
    """The roster's own name is often that of a file."""
    return "All researchers" if unit.level is Level.ROSTER and unit.named else unit.name


def indicator_figure(indicator: UnitIndicator | None, key: str) -> str:
    if indicator is None:
        return UNKNOWN
    return figure(indicator.value, INDICATORS[key].decimals) + "%" * INDICATORS[key].percent


def interval_figure(indicator: UnitIndicator | None, key: str) -> str:
    """Write a stability interval with "to", so that it does not look like a range."""
    if indicator is None or indicator.interval is None:
        return ""
    definition = INDICATORS[key]
    low, high = (f"{end:.{definition.decimals}f}" for end in indicator.interval)
    return f"{low} to {high}{'%' * definition.percent}"


def average_name(comparison: UnitComparison) -> str:
    return "world average" if comparison.is_world else "baseline"


def doubts(unit: Unit, of_a_year: Indicators | None = None) -> list[str]:
    """Return the short warnings that go on a unit's row, or on the row of one of its years."""
    too_small = (replace(unit, indicators=of_a_year) if of_a_year else unit).too_small
    found = [TOO_SMALL] * too_small
    found += [f"{counted(unit.incomplete, 'list')} incomplete"] * bool(unit.incomplete)
    return found + [f"{counted(unit.stale, 'list')} not refreshed"] * bool(unit.stale)


def explain_doubts(units: list[Unit]) -> Iterator[str]:
    """Explain each warning that is on a row of these units."""
    if any(unit.too_small for unit in units):
        yield (
            f"A unit with fewer than {FEWEST_PAPERS_TO_COMPARE} papers has too few to compare, "
            "because one paper can decide its figures."
        )
    if any(unit.incomplete for unit in units):
        yield (
            "Where a member's list of papers is incomplete, totals allow for the papers that may "
            "be missing. Means and shares describe the papers that were found."
        )


def describe_basis(comparison: UnitComparison) -> str:
    """Name the source of the citation counts, and the baseline."""
    if comparison.source is None:
        return "No source gives citation counts."
    counts = f"Citation counts are from {source_name(comparison.source)}."
    if comparison.baseline is None:
        return counts
    return f"{counts} Citations are compared with {comparison.baseline}."


def describe_method(comparison: UnitComparison) -> list[str]:
    options = comparison.options
    return [
        f"{_CREDIT[options.credit]} A paper that two units share counts for both, so units add up "
        f"to more than the whole. {_COUNTING[options.counting]}",
        " ".join([describe_basis(comparison), *comparison.notes]),
        "A stability interval shows how far a figure could move if the unit had published a "
        "slightly different set of papers. The unit's papers are drawn again at random 1,000 "
        "times, and the interval holds the middle 95% of the results, as in the Leiden Ranking.",
        "A unit is called above or below the average only if its whole interval is on that side, "
        f"the figure rests on at least {FEWEST_PAPERS_TO_COMPARE} papers, and few papers can be "
        "missing. Among twenty average units, chance alone puts about one above or below.",
    ]
