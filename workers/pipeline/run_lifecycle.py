"""Start a run, move it from phase to phase, and end it. Many processes may do this at once."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import Connection

from byline.errors import BylineError
from byline.results.method import Method
from byline.sources.costs import Forecast
from models.db.dialects import chunks
from models.db.serialization import pack
from models.discovery import frontier
from models.papers import lists, saved_replies, snapshots
from models.papers.harvests import harvest_query
from models.papers.queries import Query, QueryKind
from models.queue import hosts, progress
from models.queue.tasks import TaskState
from models.results import person_results, results_table
from models.rosters import decisions, researchers, rosters, runs
from models.rosters.decisions import Decision
from models.rosters.runs import Enrolment, Phase, Run, RunState
from workers.context import Context
from workers.pipeline import attribute, match, normalise, plan, score
from workers.pipeline.forecast import Demand
from workers.pipeline.harvest import (
    former_names,
    harvest_tasks,
    with_export,
    with_former_names,
    with_harvest,
)
from workers.pipeline.member_data import take_missing_snapshots, use_files
from workers.pipeline.source_queries import queries_of

ROSTERS_LOCK = "rosters"
"""The lock held by every transaction that starts a run or changes its state."""
_AT_ONCE = 500
logger = logging.getLogger(__name__)
_PENDING = (TaskState.OPEN, TaskState.WAITING, TaskState.PAUSED)
_COUNT_EVERY_S = 2.0
_COUNTING_SHARE = 0.005


def close(connection: Connection, run: Run, state: RunState, now: float) -> None:
    """End a run. Its final counts are kept and its tasks, whose results are stored, are deleted."""
    if run.state is RunState.PARKED:
        # Its counts were kept, and its tasks dropped, when it was parked.
        runs.change(connection, run.id, state=state.value, resume_at=None)
        return
    progress.store(connection, run.id, progress.count(connection, run, now, None))
    progress.drop(connection, run.id)
    if run.phase is Phase.DISCOVER:
        frontier.change_states(
            connection, run.id, frontier.UrlState.ORDERED, frontier.UrlState.WAITING
        )
    runs.change(connection, run.id, state=state.value, finished_at=now)


def supersede(connection: Connection, run: Run, now: float) -> None:
    """End an unfinished run for a newer one. One that has not scored everyone is cancelled."""
    everyone = runs.researcher_ids(connection, run.id)
    scored = len(person_results.assigned(connection, run.id, everyone)) == len(everyone)
    close(connection, run, RunState.SUPERSEDED if scored else RunState.CANCELLED, now)


def start(
    context: Context,
    connection: Connection,
    roster_id: int,
    version_id: int | None,
    method: Method,
    enrolled: Sequence[tuple[int, Enrolment]],
    refresh: bool,
    *,
    fresh_since: float = 0.0,
) -> Run:
    """Start a run on a version, unless the roster's latest is unfinished and has just these inputs.

    Lists that were fetched before `fresh_since` are asked for again; with `refresh`, all are.
    """
    now = context.database.now()
    continues = end_replaced_runs(context, connection, roster_id, version_id, method, enrolled)
    run = runs.start(connection, roster_id, method, len(enrolled), now, refresh=refresh)
    run = replace(run, version_id=version_id, fresh_since=max(fresh_since, run.fresh_since))
    runs.change(connection, run.id, version_id=version_id, fresh_since=run.fresh_since)
    if not continues:
        runs.enrol(connection, run.id, enrolled)
        results_table.add_members(connection, run.id, enrolled)
    progress.resume_tasks(connection, run.id)
    use_files(connection, run, dict(enrolled))
    return replace(run, forecast=queue_lists(context, connection, run))


def start_again(
    context: Context, connection: Connection, run: Run, method: Method, *, refresh: bool
) -> Run:
    """Start a run on the version of an earlier one. That makes it the current version again."""
    if rosters.by_id(connection, run.roster_id).archived_at:
        raise BylineError(f"{runs.title_of(run)} is archived. Restore it first.")
    enrolled = runs.enrolments(connection, run.id)
    if run.state is RunState.CANCELLED:
        people = {number: each.member for number, each in enrolled.items()}
        researchers.store_members(connection, run.roster_id, people)
    # A retry must still renew the lists that the run was to renew.
    since = run.fresh_since if method == run.method else 0.0
    members = list(enrolled.items())
    if use := runs.export_of(connection, run.id):
        named = with_former_names(members, former_names(connection, enrolled))
        if named != members:
            sources = dict.fromkeys(q.source for _, each in members for q in each.export_lists)
            same = use.export_id, list(sources), use.papers_before, use.earlier
            members = with_export(run.roster_id, named, *same)
    if method.institutions:
        now = context.database.now()
        members = with_harvest(connection, run.roster_id, members, method, now, refresh=refresh)
    return start(
        context,
        connection,
        run.roster_id,
        run.version_id,
        method,
        members,
        refresh,
        fresh_since=since,
    )


def end_replaced_runs(
    context: Context,
    connection: Connection,
    roster_id: int,
    version_id: int | None,
    method: Method,
    enrolled: Sequence[tuple[int, Enrolment]],
) -> bool:
    """End the unfinished runs that this one replaces. Returns whether one continues instead.

    A run of the same version with another method goes on beside the new one.
    """
    ids = [number for number, _ in enrolled]
    take_missing_snapshots(connection, roster_id, ids)
    latest = runs.of_roster(connection, roster_id, limit=1)
    continues = False
    for run in runs.unfinished_of_roster(connection, roster_id):
        same = run.version_id == version_id
        if same and run.method != method:
            continue
        if same and run in latest and not snapshots.final(connection, run.id, ids):
            continues = True
        else:
            supersede(connection, run, context.database.now())
    return continues


def queue_lists(context: Context, connection: Connection, run: Run) -> Forecast:
    """Queue the tasks that fetch missing, failed or stale lists and match them. Return the cost."""
    hosts.lift_key_blocks(connection, context.database.now())
    due: list[Query] = []
    if export := runs.export_of(connection, run.id):
        first = harvest_tasks(connection, run, export, context.settings)
        due += map(harvest_query, run.method.institutions if first else ())
        run.enqueue(connection, [*first, attribute.attribute_task(run, export, first)])
    enrolled = runs.enrolments(connection, run.id)
    for some in chunks(enrolled.items(), _AT_ONCE):
        decided: dict[int | None, list[Decision]] = {}
        for decision in decisions.of_researchers(connection, (number for number, _ in some)):
            decided.setdefault(decision.researcher_id, []).append(decision)
        queries = [
            query
            for number, enrolment in some
            for query in queries_of(enrolment, run.method, decided.get(number, ()))
            if query not in enrolment.export_lists
        ]
        states = lists.states(connection, (query.id for query in queries))
        new_tasks = []
        for query in queries:
            state = states.get(query.id, lists.NOT_STORED)
            if query.ask is QueryKind.FILE or state.unmatched or state.due(run.fresh_since):
                new_tasks += match.list_tasks(context, run, query, state)
            if state.due(run.fresh_since):
                due.append(query)
        run.enqueue(connection, new_tasks)
    demand = Demand(context.settings)
    demand.add_lists(due, run.method, len(enrolled))
    runs.change(connection, run.id, forecast=pack(forecast := demand.forecast()))
    return forecast


def advance_run(context: Context, run: Run) -> None:
    """Move the run on if it has no open tasks. Otherwise store its progress from time to time."""
    database = context.database
    now = database.now()
    with database.reading() as connection:
        busy = progress.has(connection, run.id, TaskState.OPEN)
        before = progress.stored(connection, run.id)
    due = {
        RunState.RUNNING: not busy,
        RunState.PAUSED: busy,
        RunState.PARKED: (run.resume_at or 0) <= now,
    }
    if due.get(run.state):
        with database.writing(ROSTERS_LOCK) as connection:
            if (current := runs.by_id(connection, run.id)) and current.state is run.state:
                _advance(context, connection, current)
    elif busy and (
        not before or now - before.at > max(_COUNT_EVERY_S, before.cost / _COUNTING_SHARE)
    ):
        with database.reading() as connection:
            counted = progress.count(connection, run, now, before)
        with database.writing(ROSTERS_LOCK) as connection:
            if progress.has(connection, run.id, *_PENDING):
                progress.store(connection, run.id, counted)


class _Steps(NamedTuple):
    begin: Callable[[Connection, Run], None]
    advance: Callable[[Connection, Run], bool]


def _own_steps(run: Run) -> _Steps | None:
    """A focused crawl and a content analysis have their own steps, imported only when needed."""
    if run.phase is Phase.DISCOVER:
        from workers.discovery import scheduler

        return _Steps(scheduler.begin, scheduler.advance)
    if run.phase is Phase.ANALYSE:
        from workers.analysis import steps

        return _Steps(steps.begin, steps.advance)
    return None


def _advance(context: Context, connection: Connection, run: Run) -> None:
    if run.state is RunState.PAUSED:
        progress.pause_tasks(connection, run.id)
    elif run.state is RunState.PARKED:
        restart(context, connection, run)
    elif progress.has(connection, run.id, *_PENDING):
        progress.resume_tasks(connection, run.id)
        progress.wake(connection, run.id)
    elif steps := _own_steps(run):
        if not steps.advance(connection, run):
            _finish(context, connection, run)
    elif run.phase is Phase.SCORE:
        if not normalise.queue_next_step(connection, run):
            _finish(context, connection, run)
    elif run.phase is Phase.LIST:
        runs.change(connection, run.id, phase=Phase.LOCATE.value)
        everyone = runs.researcher_ids(connection, run.id)
        run.enqueue(connection, (plan.plan_task(run, number) for number in everyone))
    else:
        runs.change(connection, run.id, phase=Phase.SCORE.value)
        run.enqueue(connection, (score.score_task(run, n) for n in plan.planned(connection, run)))


def _finish(context: Context, connection: Connection, run: Run) -> None:
    now = context.database.now()
    resume_at = progress.first_due(connection, run.id)
    state = RunState.DONE if resume_at is None else RunState.PARKED
    if run.phase is Phase.DISCOVER and not resume_at and frontier.start_failure(connection, run.id):
        state = RunState.FAILED
    because = " ".join(_reasons_for_parking(connection, run, now)) if resume_at else None
    close(connection, run, state, now)
    if not runs.unfinished_of_roster(connection, run.roster_id):
        saved_replies.drop_of_roster(connection, run.roster_id)
    runs.change(connection, run.id, resume_at=resume_at, parked_because=because)
    logger.info("Run %s is %s", run.id, state, extra={"fields": {"run": run.id}})


def _reasons_for_parking(connection: Connection, run: Run, now: float) -> Iterator[str]:
    blocks = hosts.blocked(connection, now)
    for host, cause in progress.parked_hosts(connection, run.id):
        yield f"Work for {host} waits ({cause})."
        if host in blocks and blocks[host].advice:
            yield blocks[host].advice


def restart(context: Context, connection: Connection, run: Run) -> Run:
    """Go through a run again. What is stored is reused, so only what failed is asked for anew."""
    again = runs.reopen(connection, run.id, context.database.now())
    if steps := _own_steps(again):
        steps.begin(connection, again)
    else:
        queue_lists(context, connection, again)
    return again
