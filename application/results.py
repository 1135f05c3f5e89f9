"""A run's stored results as a report."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from byline.records import AuthorList, Member
from byline.results.assessment import CONTESTED, Assessment, Status
from byline.results.keys import number_of
from byline.results.method import Method
from byline.results.report import PersonResult, Report
from models.db.serialization import unpack
from models.papers import works
from models.results import person_results
from models.rosters import appeals, runs
from models.rosters.runs import Run, RunState, moment, title_of
from workers.context import Context

_UNSCORED = "The run has not scored this person. See `byline status`."


def report_of(
    context: Context,
    run: Run,
    method: Method | None = None,
    researcher_ids: Sequence[int] | None = None,
) -> Report:
    """With another `method`, its indices are computed from the same stored papers."""
    database, shown = context.database, method or run.method

    def read(with_items: bool) -> Iterator[PersonResult]:
        with database.reading() as connection:
            contested = appeals.contested(connection, run, researcher_ids)
            for stored in person_results.of_run(
                connection, run.id, with_items=with_items, researcher_ids=researcher_ids
            ):
                member = stored.enrolment.member if stored.enrolment else Member("")
                assessment = stored.assessment or Assessment(
                    member, Status.FAILED, notes=(_UNSCORED,)
                )
                if stored.researcher_id in contested:
                    assessment = replace(assessment, notes=(CONTESTED, *assessment.notes))
                as_of = moment(stored.as_of) if stored.as_of else None
                yield PersonResult(
                    stored.researcher_id, assessment, stored.items, as_of, shown, stored.computed
                )

    def bylines(person: PersonResult) -> Callable[[str], AuthorList]:
        with database.reading() as connection:
            present = works.of_listings(connection, {number_of(i.work_key) for i in person.items})
            packed = works.packed_bylines(connection, present.values())
        return lambda key: unpack(packed.get(present.get(number_of(key), 0), b"{}"), AuthorList)

    with database.reading() as connection:
        size = len(researcher_ids or runs.researcher_ids(connection, run.id))
    created = moment(run.finished_at or database.now())
    caveats = _notices(run), context.settings.simulated
    return Report(title_of(run), shown, created, size, read, bylines, *caveats)


def _notices(run: Run) -> tuple[str, ...]:
    if run.state is RunState.PARKED and run.resume_at:
        when = f"{moment(run.resume_at):%Y-%m-%d %H:%M} UTC"
        so_far = f"These are the results so far. {run.parked_because}"
        return (f"{so_far} The same command carries on after {when}.",)
    if run.state is not RunState.DONE:
        return (f"Run {run.id} is {run.state}, so these results are not final.",)
    return ()
