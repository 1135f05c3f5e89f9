"""Read a run's results: as a whole report, as a filtered table, or as distributions."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from sqlalchemy import Connection

from application.frozen import MethodChange, frozen_report, is_frozen_file
from application.paging import Paging
from application.permissions import Requirement, Target, require
from application.runs import find_member, find_run, get_run, previous_run
from application.submissions.compute import current_selection
from byline.errors import BylineError
from byline.records import AuthorList, Member, ProposedAuthorId, PublicationList
from byline.results.assessment import CONTESTED, Assessment, Status
from byline.results.exports import Export, Leftovers
from byline.results.frozen import open_frozen
from byline.results.keys import number_of
from byline.results.method import Method
from byline.results.privacy import for_the_researcher, without_colleagues
from byline.results.report import PartOpener, PersonResult, Report
from byline.results.units import FieldFigures
from byline.units.reference_sets import OpenAlexBaseline
from models.access import Access, Role, people_in_scope
from models.db.dialects import chunks
from models.db.serialization import unpack
from models.papers import baselines, exports, works
from models.queue.jobs import JobKind, JobRequest
from models.results import person_results, results_table, review
from models.results.person_results import StoredResult
from models.results.results_table import (
    BY_NAME,
    BY_ROSTER,
    CHANGED,
    UNITS,
    ResultCounts,
    ResultFilter,
    ResultRow,
)
from models.rosters import appeals, runs
from models.rosters.runs import Run, RunState, moment, title_of
from models.settings import Settings
from workers.context import Context

_PEOPLE_READ_AT_ONCE = 50
_FIELDS_PER_PAGE = 8
_MAX_FIGURES_PER_PAGE = 25_000
_UNSCORED = "The run has not scored this person. See `byline status`."


def report_of(
    context: Context,
    run: Run,
    method: Method | None = None,
    researcher_ids: Sequence[int] | None = None,
    order: Sequence[int] | None = None,
) -> Report:
    """Return a run's report, with the people and details that the context's account may see.

    With `method`, compute other indices from the same stored papers. `order` has the ids of the
    report's people, to read them in another order than the roster's.
    """
    database, shown, access = context.database, method or run.method, context.access
    with database.reading() as connection:
        if (only := people_in_scope(connection, access, run)) is not None:
            researcher_ids = list(only if researcher_ids is None else only & set(researcher_ids))
        is_whole = researcher_ids is None
        size = len(runs.researcher_ids(connection, run.id) if is_whole else researcher_ids or ())

    def read(with_items: bool) -> Iterator[PersonResult]:
        with database.reading() as connection:
            contested = appeals.contested(connection, run, researcher_ids)
            for stored in _stored_results(connection, run, researcher_ids, order, with_items):
                member = stored.enrolment.member if stored.enrolment else Member("")
                assessment = stored.assessment or Assessment(
                    member, Status.FAILED, notes=(_UNSCORED,)
                )
                if stored.researcher_id in contested:
                    assessment = replace(assessment, notes=(CONTESTED, *assessment.notes))
                as_of = moment(stored.as_of) if stored.as_of else None
                person = PersonResult(
                    stored.researcher_id, assessment, stored.items, as_of, shown, stored.computed
                )
                if access.role is Role.VIEWER:
                    person = replace(person, hide_corrections=True)
                yield person if only is None else for_the_researcher(person)

    def bylines(person: PersonResult) -> Callable[[str], AuthorList]:
        with database.reading() as connection:
            present = works.of_listings(connection, {number_of(i.work_key) for i in person.items})
            packed = works.packed_bylines(connection, present.values())
        return lambda key: unpack(packed.get(present.get(number_of(key), 0), b"{}"), AuthorList)

    def openalex_baseline() -> OpenAlexBaseline | None:
        with database.reading() as connection:
            return baselines.of_run(connection, run.id)

    def everyone() -> list[Member]:
        with database.reading() as connection:
            return list(runs.members_of(connection, run.id).values())

    created = moment(run.finished_at or database.now())
    simulated = context.settings.simulated
    export = export_of(context, run)
    notices = (*_notices(run), *(export.contents.notices if export else ()))
    if only is not None:
        notices += (f"This is a part of the roster: only {', '.join(access.units)}.",)
    about = notices, simulated, export if is_whole else None, openalex_baseline
    parts = partial(_parts, context, run, shown, researcher_ids, order)
    report = Report(title_of(run), shown, created, size, read, bylines, *about, parts=parts)
    if not is_whole:
        return replace(report, everyone=everyone)
    return replace(report, selection=partial(current_selection, context, run, report))


def _parts(
    context: Context,
    run: Run,
    method: Method,
    ids: Sequence[int] | None,
    order: Sequence[int] | None,
    size: int,
) -> Iterator[PartOpener]:
    if order is None:
        with context.database.reading() as connection:
            order = runs.researcher_ids(connection, run.id)
    for some in chunks(order if ids is None else filter(set(ids).__contains__, order), size):
        yield partial(_open_part, context.settings, context.access, run, method, some)


@contextmanager
def _open_part(
    settings: Settings, access: Access, run: Run, method: Method, ids: Sequence[int]
) -> Iterator[Report]:
    with closing(replace(Context.open(settings), access=access)) as context:
        yield report_of(context, run, method, ids, ids)


def _stored_results(
    connection: Connection,
    run: Run,
    ids: Sequence[int] | None,
    order: Sequence[int] | None,
    with_items: bool,
) -> Iterator[StoredResult]:
    read = partial(person_results.of_run, connection, run.id, with_items=with_items)
    if order is None:
        yield from read(researcher_ids=ids)
        return
    if ids is not None:
        order = list(filter(set(ids).__contains__, order))
    for start in range(0, len(order), _PEOPLE_READ_AT_ONCE):
        some = order[start : start + _PEOPLE_READ_AT_ONCE]
        yield from sorted(read(researcher_ids=some), key=lambda s: some.index(s.researcher_id))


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


def check_can_freeze(run: Run) -> None:
    if not run.finished_at:
        raise BylineError(f"Run {run.id} is {run.state}. Freeze it when it is over.")


def earlier_result(context: Context, run: Run, chosen: int | None) -> Run | None:
    """Return the run that was chosen to compare with, or else the roster's previous result."""
    if chosen is None:
        return previous_run(context, run)
    require(context, Requirement(Role.VIEWER, whole_roster=False), Target(run_id=chosen))
    return get_run(context, chosen)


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
        return self.filter != ResultFilter(only=self.filter.only)


def table_query(
    context: Context, run: Run, filters: ResultFilter, sort: str, *, reverse: bool
) -> TableQuery:
    """Return a query that finds only the people whom the context's account may see."""
    with context.database.reading() as connection:
        only = people_in_scope(connection, context.access, run)
    return TableQuery(run, replace(filters, only=only), sort, reverse)


def _matching_ids(
    connection: Connection, query: TableQuery, limit: int | None = None, offset: int = 0
) -> list[int]:
    run, reverse = query.run, query.reverse
    return results_table.researcher_ids(
        connection, run, query.filter, query.sort, reverse=reverse, limit=limit, offset=offset
    )


def filtered_report(context: Context, query: TableQuery) -> Report:
    """Return the report of the rows that a query finds, in its order."""
    with context.database.reading() as connection:
        ids = _matching_ids(connection, query)
    order = ids if query.sort != BY_ROSTER or query.reverse else None
    if not query.is_filtered:
        return report_of(context, query.run, order=order)
    if not ids:
        raise BylineError("Nobody fits these filters, so there is nothing to download.")
    report = report_of(context, query.run, researcher_ids=ids, order=order)
    notice = f"This is a part of the roster, filtered by {query.filter.describe()}."
    return replace(report, title=f"{report.title} (filtered)", notices=(*report.notices, notice))


def table_request(context: Context, query: TableQuery, kind: JobKind) -> JobRequest:
    """Ask for a file of the rows that a query finds."""
    # Who has changed depends on the previous run too.
    earlier = previous_run(context, query.run) if query.filter.status == CHANGED else None
    rows = replace(query.filter, only=None), query.sort, query.reverse
    return JobRequest(
        kind, context.access, query.run.id, earlier.id if earlier else None, None, *rows
    )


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
    run, rules, only = query.run, query.run.method.rules, query.filter.only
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
            appeals.contested(connection, run, only),
            {level: results_table.units(connection, run, level, only) for level in UNITS},
            review.length(connection, run.id, only),
            {
                each.researcher_id: " ".join(
                    (each.assessment if only is None else without_colleagues(each.assessment)).notes
                )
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


def export_of(context: Context, run: Run) -> Export | None:
    """Return the run's export, if it has one."""
    database = context.database
    with database.reading() as connection:
        use = runs.export_of(connection, run.id)
        stored = exports.by_id(connection, use.export_id) if use else None
    if use is None or stored is None:
        return None

    def leftovers() -> Leftovers:
        with database.reading() as connection:
            return exports.leftovers(connection, use.attribution_id)

    def proposed_ids() -> list[tuple[Member, ProposedAuthorId]]:
        with database.reading() as connection:
            return person_results.proposed_ids(connection, run.id)

    def lists() -> list[PublicationList]:
        with database.reading() as connection:
            return exports.load_lists(connection, use.export_id)

    contents = replace(stored.contents, papers_before=use.papers_before)
    return Export(contents, leftovers, proposed_ids, lists)
