"""Read a run's results as a filtered and sorted table, or as distributions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from application.paging import Paging
from application.results import report_of
from application.runs import previous_run
from byline.errors import BylineError
from byline.results.assessment import Assessment, Status
from byline.results.privacy import without_colleagues
from byline.results.report import Report
from byline.results.units import FieldFigures
from models.access import people_in_scope
from models.queue.jobs import JobKind, JobRequest
from models.results import person_results, results_table, review
from models.results.results_table import (
    BY_NAME,
    BY_ROSTER,
    CHANGED,
    ResultCounts,
    ResultFilter,
    ResultRow,
)
from models.rosters import appeals, runs
from models.rosters.runs import Run
from workers.context import Context

_FIELDS_PER_PAGE = 8
_MAX_FIGURES_PER_PAGE = 25_000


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
    """Why there is no data or only a partial list, for each such row."""


def table_page(context: Context, query: TableQuery, page: int) -> TablePage:
    run, rules, only = query.run, query.run.method.rules, query.filter.only
    with context.database.snapshot() as connection:
        counts = results_table.count_results(connection, run, query.filter)
        paging = Paging(page, counts.people)
        ids = _matching_ids(connection, query, paging.size, paging.offset)
        previous = runs.previous_run(connection, run)
        rows = list(results_table.rows(connection, run, ids).values())
        lacking = {Status.FAILED, Status.AMBIGUOUS, Status.PARTIAL}
        ids_lacking = [row.researcher_id for row in rows if row.status in lacking]
        stored = person_results.of_run(
            connection, run.id, with_items=False, researcher_ids=ids_lacking
        )
        return TablePage(
            counts,
            paging,
            rows,
            previous,
            results_table.scored_rows(connection, previous, ids) if previous else {},
            previous is not None and replace(previous.method.rules, year=rules.year) != rules,
            appeals.contested(connection, run, only),
            results_table.units(connection, run, only),
            review.length(connection, run.id, only),
            {
                each.researcher_id: _reason(
                    each.assessment if only is None else without_colleagues(each.assessment)
                )
                for each in stored
                if each.assessment
            },
        )


def _reason(assessment: Assessment) -> str:
    """The notes on a list come first, and the others do not say why it is partial."""
    return " ".join(assessment.notes[: 1 if assessment.status is Status.PARTIAL else None])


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
