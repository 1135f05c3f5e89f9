"""Compare the units of a run that an account may see."""

from collections.abc import Sequence
from dataclasses import dataclass

from application.results import check_size, report_of
from byline.errors import NotFoundError
from byline.results.report import Report
from byline.units.compare import compare_units
from byline.units.values import Unit, UnitComparison
from models.rosters.runs import Run
from workers.context import Context


@dataclass(frozen=True, slots=True)
class RunUnits:
    report: Report
    comparison: UnitComparison
    people: Sequence[tuple[int, str]]
    """Each researcher's id and name, in the order that `Unit.members` refers to."""

    def unit(self, key: str) -> Unit:
        if (unit := self.comparison.find(key)) is None:
            raise NotFoundError("This result has no such unit, or your account cannot see it.")
        return unit


def units_of(context: Context, run: Run) -> RunUnits:
    """Compare a run's units, while a visitor waits for a page."""
    report = check_size(report_of(context, run), "run `byline report --out DIR`.")
    people: list[tuple[int, str]] = []
    read = report.observed_by(lambda p: people.append((p.researcher_id, p.assessment.member.name)))
    return RunUnits(report, compare_units(read), people)
