"""Open a run's results, or a frozen file, as a report."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from sqlalchemy import Connection

from application.frozen import MethodChange, frozen_report, is_frozen_file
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
from byline.results.privacy import for_the_researcher
from byline.results.report import PartOpener, PersonResult, Report
from byline.units.reference_sets import OpenAlexBaseline
from models.access import Access, Role, people_in_scope
from models.db.dialects import chunks
from models.db.serialization import unpack
from models.papers import baselines, exports, works
from models.results import person_results
from models.results.person_results import StoredResult
from models.rosters import appeals, runs
from models.rosters.runs import Run, RunState, moment, title_of
from models.settings import Settings
from workers.context import Context

_PEOPLE_READ_AT_ONCE = 50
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
        if (only := people_in_scope(connection, access, run, researcher_ids)) is not None:
            researcher_ids = list(only)
        if researcher_ids is None:
            size = runs.member_counts(connection, [run.id]).get(run.id, 0)
        else:
            size = len(researcher_ids)
    is_whole = researcher_ids is None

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

    def everyone() -> Iterator[Member]:
        with database.reading() as connection:
            yield from runs.each_member(connection, run.id)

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


def check_two_results(old: str, new: str) -> None:
    """Refuse two names of one roster, such as its files of two years. Both mean its latest run."""
    if old == new or any(t.isdigit() or is_frozen_file(Path(t).expanduser()) for t in (old, new)):
        return
    context = Context.open()
    if (run := find_run(context, old)).id == find_run(context, new).id:
        before = previous_run(context, run)
        advice = f" For the run before it: `byline compare {before.id} {run.id}`." if before else ""
        raise BylineError(f"Both name one roster, whose latest run is {run.id}.{advice}")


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


def export_of(context: Context, run: Run) -> Export | None:
    """Return the run's export, if it has one."""
    database = context.database
    with database.reading() as connection:
        use = runs.export_in_use(connection, run)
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
