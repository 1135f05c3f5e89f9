"""Compute every unit's indicators from a report."""

from collections import defaultdict
from collections.abc import Sequence

from byline.indices.selection import admits
from byline.indices.values import Range
from byline.results.keys import unit_key
from byline.results.report import PersonResult, Report
from byline.units.values import (
    INDICATORS,
    CreditedPaper,
    Indicator,
    Indicators,
    Level,
    Unit,
    UnitComparison,
    UnitPaper,
)


def compare_units(report: Report) -> UnitComparison:
    builder = UnitBuilder(report)
    for person in report.people(with_items=True):
        builder.add(person)
    return builder.comparison()


class UnitBuilder:
    """Collects people with their items, for a caller that reads the report anyway."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._people: list[PersonResult] = []

    def add(self, person: PersonResult) -> None:
        self._people.append(person)

    def comparison(self) -> UnitComparison:
        groups = defaultdict(list)
        for place, person in enumerate(self._people, 1):
            groups[Level.ROSTER, self._report.title].append(place)
            for name in person.assessment.member.departments:
                groups[Level.DEPARTMENT, name].append(place)
        units = [self._unit(level, name, places) for (level, name), places in groups.items()]
        return UnitComparison(units, self._report.method.units, None, None, True, None)

    def _unit(self, level: Level, name: str, places: list[int]) -> Unit:
        found = {}
        for place in places:
            for p, item in self._people[place - 1].papers:
                if (sure := admits(self._report.method.rules, p)) is not False:
                    about = item.title, p.year, p.kind, item.work.doi, p.authors, p.citations
                    paper = UnitPaper(item.work_key, *about, p.fwci)
                    found[paper.key] = CreditedPaper(paper, bool(sure), Range(0, 1), (place,))
        papers = list(found.values())
        dated = sorted({each.paper.year for each in papers if each.paper.year})
        years = {y: _indicators([each for each in papers if each.paper.year == y]) for y in dated}
        key = "-".join((level, *filter(str.isalnum, unit_key(name).split())))
        staff = tuple(places), len(places)
        return Unit(key, level, name, None, *staff, _indicators(papers), years, lambda: papers)


def _indicators(papers: Sequence[CreditedPaper]) -> Indicators:
    count = Range(sum(each.certain for each in papers), len(papers))
    return dict.fromkeys(INDICATORS) | {"papers": Indicator(count, len(papers))}
