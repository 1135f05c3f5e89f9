"""Read a run's results: as a whole report, as a filtered table, or as distributions."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sqlalchemy import Connection

from application.exports import export_of
from application.frozen import MethodChange, frozen_report, is_frozen_file, open_frozen
from application.paging import Paging
from application.runs import find_member, find_run
from byline.errors import BylineError
from byline.records import AuthorList, Member
from byline.results.assessment import CONTESTED, Assessment, Status
from byline.results.keys import number_of
from byline.results.method import Method
from byline.results.report import PersonResult, Report
from byline.results.units import FieldFigures
from models.db.serialization import unpack
from models.papers import works
from models.results import person_results, results_table, review
from models.results.results_table import (
    BY_NAME,
    BY_ROSTER,
    UNITS,
    ResultCounts,
    ResultFilter,
    ResultRow,
)
from models.rosters import appeals, runs
from models.rosters.runs import Run, RunState, moment, title_of
from workers.context import Context

MAX_PEOPLE_PER_REQUEST = 2000

_FIELDS_PER_PAGE = 8
_MAX_FIGURES_PER_PAGE = 25_000
_UNSCORED = "The run has not scored this person. See `byline status`."


def report_of(
    context: Context,
    run: Run,
    method: Method | None = None,
    researcher_ids: Sequence[int] | None = None,
) -> Report:
    """Return a run's report. With `method`, compute other indices from the same stored papers."""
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
    simulated = context.settings.simulated
    export = export_of(context, run)
    notices = (*_notices(run), *(export.contents.notices if export else ()))
    about = notices, simulated, None if researcher_ids else export
    return Report(title_of(run), shown, created, size, read, bylines, *about)


def _notices(run: Run) -> tuple[str, ...]:
    if run.state is RunState.PARKED and run.resume_at:
        when = f"{moment(run.resume_at):%Y-%m-%d %H:%M} UTC"
        so_far = f"These are the results so far. {run.parked_because}"
        return (f"{so_far} The same command carries on after {when}.",)
    if run.state is not RunState.DONE:
        return (f"Run {run.id} is {run.state}, so these results are not final.",)
    return ()


def open_report(
    text: str | None, change: MethodChange | None = None, person: str | None = None
) -> Report:
    """Open a result by a run's number, a roster or a frozen file. The default is the latest run.

    `change` gives another method to compute it by, and `person` limits it to one member. This
    opens the database itself, because a frozen file must be readable where there is none.
    """
    if text is not None and is_frozen_file(path := Path(text).expanduser()):
        return frozen_report(open_frozen(path), path.name, change, person)
    context = Context.open()
    run = find_run(context, text)
    only = None if person is None else [find_member(context, run, person)]
    return report_of(context, run, change(run.method) if change else None, only)


def sole_person(report: Report) -> PersonResult:
    [person] = report.people(with_items=True)
    return person


def check_size(report: Report, advice: str) -> Report:
    """Refuse a report that is too large to compute while a visitor waits for a page."""
    if report.size > MAX_PEOPLE_PER_REQUEST:
        limit = f"a page does this for {MAX_PEOPLE_PER_REQUEST:,}"
        raise BylineError(f"That is {report.size:,} people, and {limit}; {advice}")
    return report


def report_to_freeze(context: Context, run: Run) -> Report:
    """Return the report that a page offers to freeze."""
    if not run.finished_at:
        raise BylineError(f"Run {run.id} is {run.state}. Freeze it when it is over.")
    return check_size(report_of(context, run), f"run `byline freeze FILE --run {run.id}`.")


@dataclass(frozen=True, slots=True)
class TableQuery:
    """Which rows of a run's table to show, and in which order."""

    run: Run
    filter: ResultFilter
    sort: str
    reverse: bool

    def __post_init__(self) -> None:
        if self.sort not in {BY_ROSTER, BY_NAME, *self.run.method.keys}:
            raise BylineError(f"Sort by name, or by one of {', '.join(self.run.method.keys)}.")

    @property
    def is_filtered(self) -> bool:
        return self.filter != ResultFilter()


def _matching_ids(
    connection: Connection, query: TableQuery, limit: int | None = None, offset: int = 0
) -> list[int]:
    run, reverse = query.run, query.reverse
    return results_table.researcher_ids(
        connection, run, query.filter, query.sort, reverse=reverse, limit=limit, offset=offset
    )


def filtered_report(context: Context, query: TableQuery) -> Report:
    if not query.is_filtered:
        return report_of(context, query.run)
    with context.database.reading() as connection:
        ids = _matching_ids(connection, query)
    if not ids:
        raise BylineError("Nobody fits these filters, so there is nothing to download.")
    report = report_of(context, query.run, researcher_ids=ids)
    return replace(report, notices=(*report.notices, "This is a part of the roster."))


@dataclass(frozen=True, slots=True)
class TableRows:
    counts: ResultCounts
    rows: list[ResultRow]
    staff_ids: dict[int, str | None]
    contested: set[int]


def table_rows(context: Context, query: TableQuery, limit: int, offset: int) -> TableRows:
    run = query.run
    with context.database.snapshot() as connection:
        ids = _matching_ids(connection, query, limit, offset)
        return TableRows(
            results_table.count_results(connection, run, query.filter),
            list(results_table.rows(connection, run, ids).values()),
            {n: e.member.staff_id for n, e in runs.enrolments(connection, run.id, ids).items()},
            appeals.contested(connection, run, ids),
        )


@dataclass(frozen=True, slots=True)
class TablePage:
    """One page of a run's table, with the same people's rows in the previous run."""

    counts: ResultCounts
    paging: Paging
    rows: list[ResultRow]
    previous_run: Run | None
    previous_rows: dict[int, ResultRow]
    rules_changed: bool
    """Whether the previous run had other rules, apart from its reference year."""
    contested: set[int]
    units: dict[str, list[str]]
    questions: int
    reasons: dict[int, str]
    """Why there is no data, for each row that has none."""


def table_page(context: Context, query: TableQuery, page: int) -> TablePage:
    run, rules = query.run, query.run.method.rules
    with context.database.snapshot() as connection:
        counts = results_table.count_results(connection, run, query.filter)
        paging = Paging(page, counts.people)
        ids = _matching_ids(connection, query, paging.size, paging.offset)
        previous = runs.previous_run(connection, run)
        rows = list(results_table.rows(connection, run, ids).values())
        empty = [r.researcher_id for r in rows if r.status in {Status.FAILED, Status.AMBIGUOUS}]
        stored = person_results.of_run(connection, run.id, with_items=False, researcher_ids=empty)
        return TablePage(
            counts,
            paging,
            rows,
            previous,
            results_table.scored_rows(connection, previous, ids) if previous else {},
            previous is not None and replace(previous.method.rules, year=rules.year) != rules,
            appeals.contested(connection, run),
            {level: results_table.units(connection, run, level) for level in UNITS},
            review.length(connection, run.id),
            {
                each.researcher_id: " ".join(each.assessment.notes)
                for each in stored
                if each.assessment
            },
        )


@dataclass(frozen=True, slots=True)
class DistributionsPage:
    fields: list[FieldFigures]
    keys: Sequence[str]
    """The indices whose distributions `fields` hold."""
    field_names: list[str]
    paging: Paging


def distributions_page(
    context: Context, run: Run, field: str, index: str, page: int
) -> DistributionsPage:
    """Return each index's distribution in each field. Very large fields get only `index`."""
    keys = run.method.keys
    with context.database.snapshot() as connection:
        fields = results_table.fields(connection, run)
        matching = [each for each in fields if not field or each.name == field]
        paging = Paging(page, len(matching), _FIELDS_PER_PAGE)
        shown = paging.of(matching)
        if sum(each.people for each in shown) * len(keys) > _MAX_FIGURES_PER_PAGE:
            keys = (index,) if index in keys else keys[:1]
        shown = results_table.with_spreads(connection, run, shown, keys)
    return DistributionsPage(shown, keys, [each.name for each in fields if each.name], paging)
