"""Bring the latest results up to date after a decision, and say which figures moved."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from application.results import report_of
from byline.results.report import PersonResult
from models.db.serialization import hashed
from models.papers import lists, snapshots, works
from models.papers.queries import Query
from models.queue import progress
from models.queue.tasks import NewTask
from models.results import person_results
from models.rosters import decisions, researchers, runs
from models.rosters.decisions import Decision, DecisionKind
from models.rosters.runs import Phase, Run, RunState
from workers.context import Context
from workers.pipeline import match, plan
from workers.pipeline.member_data import load_member_data, lost_files, take_missing_snapshots
from workers.pipeline.run_lifecycle import ROSTERS_LOCK
from workers.pipeline.score import assess_members

_NEXT_RUN = (
    "The export's papers under the former name move only in the next run. "
    "Evaluate or recrawl the roster."
)


@dataclass(frozen=True, slots=True)
class Change:
    """One person's result in one run, before and after a decision."""

    run: Run
    before: PersonResult
    after: PersonResult


@dataclass(frozen=True, slots=True)
class Effect:
    """A decision that was just made or undone, and the results that were scored again."""

    decision: Decision
    changes: Sequence[Change]
    notes: Sequence[str] = ()
    """What the decision will change only later."""


def rescore_affected(context: Context, decision: Decision) -> Effect:
    """Score everyone whom a decision affects, in the latest run of each roster that scored them.

    They are scored on the lists that the run used, except for a list that the decision accepts.
    Earlier runs keep their results, and so does anyone whose files Byline 0.2 did not keep.
    """
    with context.database.reading() as connection:
        latest = runs.latest_scoring(connection, _affected_people(connection, decision))
        lost = {run.id: lost_files(connection, run, scored) for run, scored in latest}
    accepted = decision.detail.query if decision.kind is DecisionKind.ACCEPT else None
    renewed = [accepted.id] if accepted else []
    changes = []
    for run, scored in latest:
        if ids := [number for number in scored if number not in lost[run.id]]:
            before = list(report_of(context, run, researcher_ids=ids).people())
            assessed = assess_members(context, run, ids, as_scored=True, renewed=renewed)
            with context.database.writing() as connection:
                assessed.store(connection, run, context.database.now())
            after = report_of(context, run, researcher_ids=ids).people()
            changes += [Change(run, old, new) for old, new in zip(before, after, strict=True)]
    if decision.kind is not DecisionKind.SAME:
        return Effect(decision, changes)
    with context.database.reading() as connection:
        waits = any(runs.export_of(connection, run.id) for run, _ in latest)
    return Effect(decision, changes, [_NEXT_RUN] * waits)


def apply_missed_decisions(context: Context, roster_id: int, people: Collection[int]) -> None:
    """Bring earlier runs up to date with what was decided in a run that no longer stands."""
    with context.database.reading() as connection:
        behind = []
        for run, scored in runs.latest_scoring(connection, people):
            if run.roster_id == roster_id:
                missed = decisions.changed_since(connection, run.started_at)
                ids = {n for each in missed for n in _affected_people(connection, each)} & {*scored}
                behind.append((run, ids - lost_files(connection, run, ids)))
    for run, ids in behind:
        assessed = assess_members(context, run, ids, as_scored=True)
        with context.database.writing() as connection:
            assessed.store(connection, run, context.database.now())


def _affected_people(connection: Connection, decision: Decision) -> set[int]:
    affected = set()
    if (own := decision.researcher_id) is not None:
        # Of several ids for one person, only those still on a roster have results that can change.
        ids = decisions.all_ids_of(connection, own, decision.detail.same_as or own)
        affected = researchers.on_a_roster(connection, ids) or {own}
    if own is None or decision.kind is DecisionKind.ADD:
        work_ids = works.of_listings(connection, [*decision.sides[0], *decision.sides[1]])
        listing_ids = works.listing_ids(connection, work_ids.values())
        affected |= person_results.authors_among_members(connection, listing_ids)
    return affected


def gather_again(context: Context, roster_id: int, researcher_id: int) -> None:
    """Queue the tasks that gather one person's papers, in the roster's latest run.

    A run that is parked or cancelled gathers them only when it is retried.
    """
    with context.database.writing(ROSTERS_LOCK) as connection:
        run = runs.current(connection, roster_id)
        member_data = next(load_member_data(connection, run, [researcher_id]), None)
        if member_data is None or run.state is RunState.CANCELLED:
            return
        if run.state is RunState.DONE:
            take_missing_snapshots(connection, roster_id, ())
            snapshots.set_final(
                connection, run.id, runs.researcher_ids(connection, run.id), final=True
            )
        snapshots.set_final(connection, run.id, [researcher_id], final=False)
        if run.state is RunState.PARKED:
            return
        paused = run.state is RunState.PAUSED
        if run.phase is Phase.SCORE:
            # Go back to the phase that completes author lists, which the new papers need.
            run = runs.reopen(connection, run.id, context.database.now())
            state = RunState.PAUSED if paused else RunState.RUNNING
            runs.change(connection, run.id, phase=Phase.LOCATE.value, state=state.value)
        queries = member_data.queries
        run.enqueue(connection, _gathering_tasks(context, connection, run, researcher_id, queries))
        if paused:
            progress.pause_tasks(connection, run.id)


def _gathering_tasks(
    context: Context, connection: Connection, run: Run, researcher_id: int, queries: Sequence[Query]
) -> Iterator[NewTask]:
    """Yield tasks to fetch, match and plan each list. The last plan then sees all the lists."""
    states = lists.states(connection, (query.id for query in queries))
    for query in queries:
        state = states.get(query.id, lists.NOT_STORED)
        yield from (list_tasks := match.list_tasks(context, run, query, state))
        plan_task = plan.plan_task(run, researcher_id, after=list_tasks[-1])
        yield replace(plan_task, id=hashed(plan_task.id, query.id))
