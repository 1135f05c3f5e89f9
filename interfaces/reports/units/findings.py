"""Find what is most worth knowing about the units. A statement must hold across every range."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from math import sqrt

from byline.indices.ranges import sum_ranges
from byline.indices.values import Range
from byline.units.values import (
    FEWEST_PAPERS_TO_COMPARE,
    INDICATORS,
    Level,
    Unit,
    UnitComparison,
    UnitIndicator,
)
from interfaces.reports.figures import figure
from interfaces.reports.units.wording import average_name, indicator_figure, interval_figure

_FINDINGS = 3
_MOST_NAMES = 3
_MOST_MISSING = 0.1
"""If a greater share of a unit's papers may be missing, those found may not be typical."""
_YEARS_IN_A_PERIOD = (3, 2)
_LEAST_CHANGE = 1.15
_FEWEST_PEOPLE = 5
"""A statement about a smaller unit is one about individuals."""
_NOTABLY_UNMATCHED = 0.25


class UnitStanding(StrEnum):
    ABOVE = "above"
    BELOW = "below"
    UNCLEAR = "unclear"
    """The interval includes the average."""
    UNSUPPORTED = "unsupported"
    """There are too few papers, or too many may be missing."""


@dataclass(frozen=True, slots=True)
class KeyFinding:
    headline: str
    evidence: str


def standing(unit: Unit, key: str) -> UnitStanding:
    """Say on which side of the baseline's average a unit's figure lies."""
    indicator, average = _supported(unit, key), INDICATORS[key].average
    if indicator is None or average is None:
        return UnitStanding.UNSUPPORTED
    low, high = _extent(indicator)
    if low > average:
        return UnitStanding.ABOVE
    return UnitStanding.BELOW if high < average else UnitStanding.UNCLEAR


def findings(comparison: UnitComparison, whole: Unit, units: Sequence[Unit]) -> list[KeyFinding]:
    """Return the first few statements about the `whole` and its `units` that the data supports."""

    def in_order() -> Iterator[KeyFinding]:
        named, average = [unit for unit in units if unit.named], average_name(comparison)
        yield from _impact_of_the_whole(whole, average)
        yield from _impact_of_units([u for u in named if u.people >= _FEWEST_PEOPLE], average)
        yield from _change_in_output(whole)
        if whole.level is Level.EXPORT:
            yield from _beyond_the_roster(whole, comparison.at(Level.ROSTER)[0])
        yield from _most_papers_per_post(named)
        yield from _share(whole, "international", "have authors in more than one country")
        yield from _share(whole, "open_access", "are open access")

    return list(islice(in_order(), _FINDINGS))


def _supported(unit: Unit, key: str) -> UnitIndicator | None:
    indicator, papers = unit.indicators[key], unit.indicators["papers"]
    if indicator is None or papers is None or indicator.too_few or unit.too_small:
        return None
    most = papers.value.high
    return indicator if most is not None and most - papers.papers <= _MOST_MISSING * most else None


def _extent(indicator: UnitIndicator) -> tuple[float, float]:
    """Return the ends that hold both the range and the stability interval."""
    value = indicator.value
    ends = (value.low, float("inf") if value.high is None else value.high)
    both = [*map(float, ends), *(indicator.interval or ())]
    return min(both), max(both)


def _papers_of(whole: Unit) -> str:
    return "the institution's papers" if whole.level is Level.EXPORT else "the staff's papers"


def _impact_of_the_whole(whole: Unit, average: str) -> Iterator[KeyFinding]:
    if (side := standing(whole, "fwci")) is UnitStanding.UNSUPPORTED:
        return
    how = {
        UnitStanding.ABOVE: f"are cited more than the {average}",
        UnitStanding.BELOW: f"are cited less than the {average}",
        UnitStanding.UNCLEAR: f"are not clearly above or below the {average} in citations",
    }[side]
    mean = whole.indicators["fwci"]
    interval = interval_figure(mean, "fwci")
    evidence = f"They get {indicator_figure(mean, 'fwci')} times the citations of similar papers"
    evidence += f" (interval {interval})." if interval else "."
    if top := _supported(whole, "top10"):
        evidence += f" {indicator_figure(top, 'top10')} are among the most cited 10%."
    yield KeyFinding(f"{_papers_of(whole).capitalize()} {how}.", evidence)


def _impact_of_units(units: Sequence[Unit], average: str) -> Iterator[KeyFinding]:
    above, below, unclear = (
        [unit for unit in units if standing(unit, "fwci") is side]
        for side in (UnitStanding.ABOVE, UnitStanding.BELOW, UnitStanding.UNCLEAR)
    )
    if len(above + below + unclear) < 2:
        return
    if not above and not below:
        headline = f"{_names(unclear)} are not clearly above or below the {average} in citations."
        yield KeyFinding(headline, "Each one's interval includes it.")
        return
    clauses = [
        f"{_names(group)} {'is' if len(group) == 1 else 'are'} cited {how} than the {average}."
        for group, how in ((above, "more"), (below, "less"))
        if group
    ]
    figures = ", ".join(
        f"{unit.name} {indicator_figure(unit.indicators['fwci'], 'fwci')}"
        for group in (above, below)
        for unit in group[:_MOST_NAMES]
    )
    rest = f" For {_names(unclear)}, the difference could be chance." if unclear else ""
    yield KeyFinding(" ".join(clauses), f"Against an average of 1: {figures}.{rest}")


def _names(units: Sequence[Unit]) -> str:
    names = [unit.name for unit in units]
    if len(names) > _MOST_NAMES + 1:
        names[_MOST_NAMES:] = [f"{len(names) - _MOST_NAMES:,} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _change_in_output(whole: Unit) -> Iterator[KeyFinding]:
    """Compare two periods. The latest year is left out, because it may be incomplete."""
    years = list(whole.years)[:-1]
    length = next((n for n in _YEARS_IN_A_PERIOD if len(years) >= 2 * n), None)
    if length is None:
        return
    periods = years[-2 * length : -length], years[-length:]
    earlier, later = (_papers_in(whole, period) for period in periods)
    if max(earlier.low, later.low) < FEWEST_PAPERS_TO_COMPARE:
        return
    for word, lesser, greater in (("grown", earlier, later), ("fallen", later, earlier)):
        if lesser.high is not None and _is_clearly_more(float(greater.low), float(lesser.high)):
            before, after = (f"{period[0]} to {period[-1]}" for period in periods)
            evidence = f"It was {figure(later)} in {after}, and {figure(earlier)} in {before}."
            if whole.level is not Level.EXPORT:
                evidence += " Papers of people who are not on the roster are not counted."
            yield KeyFinding(f"The number of {_papers_of(whole)} has {word}.", evidence)


def _is_clearly_more(more: float, fewer: float) -> bool:
    """By chance alone, two counts differ by about the square root of their sum."""
    return more >= _LEAST_CHANGE * fewer and more - fewer > 2 * sqrt(more + fewer)


def _beyond_the_roster(whole: Unit, roster: Unit) -> Iterator[KeyFinding]:
    exported, own = whole.indicators["papers"], roster.indicators["papers"]
    if not exported or not exported.value.exact or not own or own.value.high is None:
        return
    total = int(exported.value.low)
    others = total - int(own.value.high)
    if not whole.too_small and others >= _NOTABLY_UNMATCHED * total:
        yield KeyFinding(
            f"At least {100 * others // total}% of {_papers_of(whole)} were matched to nobody on "
            "the roster.",
            f"These {others:,} papers count for no unit below. Their authors may be students, "
            "former staff, or staff whom the roster lacks.",
        )


def _papers_in(unit: Unit, years: Sequence[int]) -> Range:
    found = (unit.years[year]["papers"] for year in years)
    return sum_ranges([each.value if each else Range(0, None) for each in found])


def _most_papers_per_post(units: Sequence[Unit]) -> Iterator[KeyFinding]:
    key = "papers_per_post"
    known = [(unit, each) for unit in units if (each := unit.indicators[key])]
    if len(known) < max(2, len(units)):
        return
    (first, most), *others = sorted(known, key=lambda pair: -pair[1].value.low)
    is_large = not first.too_small and first.people >= _FEWEST_PEOPLE
    if is_large and all(_LEAST_CHANGE * _extent(each)[1] < most.value.low for _, each in others):
        second, its = others[0]
        yield KeyFinding(
            f"{first.name} has the most papers for its size.",
            f"It has {indicator_figure(most, key)} for each full-time post, and {second.name} has "
            f"{indicator_figure(its, key)}. Fields publish at different rates, so this is not a "
            "measure of quality.",
        )


def _share(whole: Unit, key: str, what: str) -> Iterator[KeyFinding]:
    if share := _supported(whole, key):
        headline = f"{indicator_figure(share, key)} of {_papers_of(whole)} {what}."
        yield KeyFinding(headline, f"This rests on {share.papers:,} papers.")
