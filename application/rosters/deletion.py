"""Delete a run, a whole roster, or old runs, and free the space that only they used."""

from collections.abc import Collection, Iterator, Sequence

from sqlalchemy import Connection

from application.run_control import cancel, fall_back
from byline.errors import BylineError, NotFoundError
from byline.sources.costs import DAY_S
from models.analysis import analyses
from models.db.dialects import chunks
from models.papers import lists
from models.papers.works import WORKS_LOCK
from models.rosters import appeals, decisions, deletion, erasure, researchers, rosters, runs
from models.rosters.runs import EVALUATING, UNFINISHED, WITH_RESULTS, Run, RunState
from workers.analysis import expert_index
from workers.context import Context
from workers.pipeline.match import match_lists
from workers.pipeline.run_lifecycle import ROSTERS_LOCK, close
from workers.pipeline.source_queries import queries_of

_PEOPLE_AT_ONCE = 200


def delete_run(context: Context, run: Run) -> Run | None:
    """Delete a run, and return the roster's current one. A roster goes with its only run."""
    if run.phase not in EVALUATING:
        raise BylineError(f"Run {run.id} is a discovery or an analysis, and not an evaluation.")
    with context.database.reading() as connection:
        is_only = len(runs.of_roster(connection, run.roster_id, limit=2)) == 1
    if is_only:
        delete_roster(context, run.roster_id)
        return None
    if run.state in UNFINISHED:
        cancel(context, run)
    with context.database.writing(ROSTERS_LOCK) as connection:
        people = runs.members_of(connection, run.id)
        asked = _delete_runs(context, connection, [run])
        researchers.take_back(connection, run.roster_id, people)
    fall_back(context, run.roster_id, people)
    _free_space(context, asked, keep_decided=True)
    with context.database.reading() as connection:
        return runs.current(connection, run.roster_id)


def delete_roster(context: Context, roster_id: int) -> None:
    """Delete a roster with its runs, links and appeals. People in no other roster are erased."""
    with context.database.writing(ROSTERS_LOCK) as connection:
        rosters.by_id(connection, roster_id, rosters.IS_EVALUATED)
        asked = {number: set[int]() for number in researchers.ever_on(connection, roster_id)}
        asked |= _delete_runs(context, connection, runs.of_roster(connection, roster_id))
        listed = lists.drop(connection, lists.files_of_roster(connection, roster_id))
        deletion.delete_roster(connection, roster_id)
    _free_space(context, asked, listed, keep_decided=False)


def old_runs(context: Context, days: float, roster_id: int | None = None) -> list[Run]:
    """Return the runs that ended more than this many days ago, and that nothing depends on."""
    if not days >= 0:
        raise BylineError("The number of days cannot be negative.")
    before = context.database.now() - days * DAY_S
    with context.database.reading() as connection:
        every = [each.id for each in rosters.find(connection, rosters.IS_EVALUATED)]
        return [
            run
            for number in (every if roster_id is None else [roster_id])
            for run in _dispensable_runs(connection, number)
            if (run.finished_at or run.started_at) < before
        ]


def _dispensable_runs(connection: Connection, roster_id: int) -> Iterator[Run]:
    """Leave out the current run, the latest result, and runs that are contested or analysed."""
    found = runs.of_roster(connection, roster_id)
    needed = {runs.current(connection, roster_id).id, *appeals.open_runs(connection, roster_id)}
    needed.update([run.id for run in found if run.state in WITH_RESULTS][:1])
    if analysis := analyses.of_roster(connection, roster_id):
        needed.add(analysis.options.source_run)
    return (run for run in found if run.id not in needed and run.state not in UNFINISHED)


def prune_runs(context: Context, days: float, roster_id: int | None = None) -> list[Run]:
    """Delete the runs that `old_runs` returns, and return them."""
    found, asked = old_runs(context, days, roster_id), dict[int, set[int]]()
    for run in found:
        with context.database.writing(ROSTERS_LOCK) as connection:
            for number, queries in _delete_runs(context, connection, [run]).items():
                asked.setdefault(number, set()).update(queries)
    if found:
        _free_space(context, asked, keep_decided=True)
    return found


def _delete_runs(
    context: Context, connection: Connection, doomed: Sequence[Run]
) -> dict[int, set[int]]:
    """Delete runs, and return the ids of the queries that they had for each of their members."""
    asked: dict[int, set[int]] = {}
    for each in doomed:
        if (run := runs.by_id(connection, each.id)) is None:
            raise NotFoundError(f"Run {each.id} is deleted already.")
        if run.state in UNFINISHED:
            close(connection, run, RunState.CANCELLED, context.database.now())
        analysis = analyses.of_roster(connection, run.roster_id)
        if analysis and analysis.options.source_run == run.id:
            analyses.delete_of_rosters(connection, [run.roster_id])
        for number, queries in _queries(connection, run):
            asked.setdefault(number, set()).update(queries)
        deletion.delete_run(connection, run)
    return asked


def _queries(connection: Connection, run: Run) -> Iterator[tuple[int, set[int]]]:
    enrolled = runs.enrolments(connection, run.id)
    decided: dict[int | None, list[decisions.Decision]] = {}
    for decision in decisions.of_researchers(connection, enrolled):
        decided.setdefault(decision.researcher_id, []).append(decision)
    for number, enrolment in enrolled.items():
        yield number, {q.id for q in queries_of(enrolment, run.method, decided.get(number, ()))}


def _free_space(
    context: Context,
    asked: dict[int, set[int]],
    listed: Collection[int] = (),
    *,
    keep_decided: bool,
) -> None:
    """Delete what only the deleted runs used, and the people who were in no other run.

    With `keep_decided`, someone with decisions stays known, so that these apply if they return.
    """
    database, unused = context.database, set(listed)
    for some in chunks(asked, _PEOPLE_AT_ONCE):
        with database.writing(ROSTERS_LOCK) as connection:
            unused |= deletion.free_unused(connection, some)
    with database.writing(ROSTERS_LOCK) as connection:
        gone = deletion.in_no_run(connection, asked)
        # A version that is being started has its people on the roster before it has a run.
        gone -= researchers.on_a_roster(connection, gone)
        if keep_decided:
            gone -= deletion.with_decisions(connection, gone)
        own = {query for number in gone for query in asked.get(number, ())}
        unused |= lists.drop(connection, own - _still_asked(connection) if own else ())
        erasure.delete_people(connection, gone)
        deletion.free_exports(connection)
    with database.writing(WORKS_LOCK) as connection:
        match_lists(connection, [])
        deletion.forget_papers(connection, unused)
    database.shrink()
    expert_index.delete_unused_indexes(context)


def _still_asked(connection: Connection) -> set[int]:
    """Return the queries of the runs that can still change. Two researchers can share a query."""
    needed = runs.find(connection, runs.IS_EVALUATION, runs.in_state(*UNFINISHED))
    needed += (
        runs.current(connection, r.id) for r in rosters.find(connection, rosters.IS_EVALUATED)
    )
    return {query for run in needed for _, some in _queries(connection, run) for query in some}
