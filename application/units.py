"""Compare the units of a run that an account may see, and store that for the pages."""

from collections.abc import Sequence
from dataclasses import dataclass

from application.jobs import Outputs
from application.results import report_of
from application.runs import get_run
from byline.errors import NotFoundError
from byline.results.report import Report
from byline.units.compare import compare_units
from byline.units.stored import comparison_pieces, stored_comparison
from byline.units.values import Level, Unit, UnitComparison
from models.access import people_in_scope
from models.db.serialization import pack
from models.rosters import runs
from workers.jobs import RunningJob

_People = list[tuple[int, str]]


@dataclass(frozen=True, slots=True)
class RunUnits:
    report: Report
    comparison: UnitComparison
    outputs: Outputs

    def unit(self, key: str) -> Unit:
        if (unit := self.comparison.find(key)) is None:
            raise NotFoundError("This result has no such unit, or your account cannot see it.")
        return unit

    def members(self, unit: Unit) -> Sequence[tuple[int, str]]:
        """Return each member's id and name. The roster's own page does not list everyone."""
        if unit.level is Level.ROSTER:
            return ()
        people = self.outputs.value("people", _People)
        return [people[place - 1] for place in unit.members]


def store_units(job: RunningJob) -> None:
    context = job.context
    run = get_run(context, job.request.run_id or 0)
    job.store(comparison_pieces(compare_units(report_of(context, run), job.advance)))
    with context.database.reading() as connection:
        only = people_in_scope(connection, context.access, run)
        members = runs.members_of(connection, run.id)
        ids = runs.researcher_ids(connection, run.id)
    people = [(number, members[number].name) for number in ids if only is None or number in only]
    job.store([("people", pack(people))])


def stored_units(report: Report, outputs: Outputs) -> RunUnits:
    return RunUnits(report, stored_comparison(outputs.read), outputs)
