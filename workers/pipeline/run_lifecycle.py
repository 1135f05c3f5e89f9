"""End a run: when its work is over, when it is cancelled, or when a newer run takes its place."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection

from byline.results.method import Method
from models.db.dialects import chunks
from models.db.serialization import pack
from models.db.tables import runs as runs_table
from models.discovery import frontier
from models.papers import lists, snapshots
from models.papers.queries import QueryKind
from models.queue import hosts, progress
from models.results import person_results, results_table
from models.rosters import decisions, run_history, runs
from models.rosters.decisions import Decision
from models.rosters.runs import UNFINISHED, Enrolment, Phase, Run, RunState
from workers.context import Context
from workers.pipeline import match
from workers.pipeline.run_files import take_missing_snapshots, use_files
from workers.pipeline.source_queries import queries_of, query_task


def close(connection: Connection, run: Run, state: RunState, now: float) -> None:
    """Keep the run's final counts, and drop its tasks: what they found is stored elsewhere."""
    if run.state is RunState.PARKED:
        # Its counts were kept, and its tasks dropped, when it was parked.
        runs.change(connection, run.id, state=state.value, resume_at=None)
        return
    progress.store(connection, run.id, progress.count(connection, run, now, None))
    progress.drop(connection, run.id)
    if run.phase is Phase.DISCOVER:
        frontier.move(connection, run.id, frontier.UrlState.ORDERED, frontier.UrlState.WAITING)
    runs.change(connection, run.id, state=state.value, finished_at=now)


def supersede(connection: Connection, run: Run, now: float) -> None:
    """End an unfinished run for a newer one. One that has not scored everyone is cancelled."""
    everyone = runs.researcher_ids(connection, run.id)
    scored = len(person_results.assigned(connection, run.id, everyone)) == len(everyone)
    close(connection, run, RunState.SUPERSEDED if scored else RunState.CANCELLED, now)


ROSTERS_LOCK = "rosters"


_AT_ONCE = 500


def start(
    context: Context,
    connection: Connection,
    roster_id: int,
    method: Method,
    enrolled: Sequence[tuple[int, Enrolment]],
    refresh: bool,
    *,
    fresh_since: float = 0.0,
) -> Run:
    """Start a new run, unless the roster's latest is unfinished and has just these inputs.

    Lists that were fetched before `fresh_since` are asked for again; with `refresh`, all are.
    """
    now = context.database.now()
    carries_on = _make_way(context, connection, roster_id, method, enrolled)
    run = runs.start(connection, roster_id, method, len(enrolled), now, refresh=refresh)
    if fresh_since > run.fresh_since:
        runs.change(connection, run.id, fresh_since=fresh_since)
        run = replace(run, fresh_since=fresh_since)
    if not carries_on:
        runs.enrol(connection, run.id, enrolled)
        results_table.add_members(connection, run.id, enrolled)
    progress.resume_tasks(connection, run.id)
    use_files(connection, run, dict(enrolled))
    order_lists(context, connection, run)
    return run


def _make_way(
    context: Context,
    connection: Connection,
    roster_id: int,
    method: Method,
    enrolled: Sequence[tuple[int, Enrolment]],
) -> bool:
    """End the unfinished runs that a run of these inputs replaces. Says whether one carries on.

    A run of the same people and files by another method goes on beside the new one.
    """
    ids = [number for number, _ in enrolled]
    take_missing_snapshots(connection, roster_id, ids)
    latest = run_history.of_roster(connection, roster_id, limit=1)
    carries_on = False
    for run in runs.find(
        connection, runs_table.c.roster_id == roster_id, runs.in_state(*UNFINISHED)
    ):
        same = pack(list(runs.enrolments(connection, run.id).items())) == pack(enrolled)
        if same and run.method != method:
            continue
        if same and run in latest and not snapshots.final(connection, run.id, ids):
            carries_on = True
        else:
            supersede(connection, run, context.database.now())
    return carries_on


def order_lists(context: Context, connection: Connection, run: Run) -> None:
    """Ask for each list that is missing, failed or stale, and have all of them matched."""
    hosts.lift_key_blocks(connection, context.database.now())
    for some in chunks(runs.enrolments(connection, run.id).items(), _AT_ONCE):
        decided: dict[int | None, list[Decision]] = {}
        for decision in decisions.of_researchers(connection, (number for number, _ in some)):
            decided.setdefault(decision.researcher_id, []).append(decision)
        queries = [
            query
            for number, enrolment in some
            for query in queries_of(enrolment, run.method, decided.get(number, ()))
        ]
        states = lists.states(connection, (query.id for query in queries))
        orders = []
        for query in queries:
            state = states.get(query.id, lists.UNASKED)
            if query.ask is not QueryKind.FILE and state.due(run.fresh_since):
                orders += [
                    query_task(query, context.settings),
                    match.order(run, query.id, after_crawl=True),
                ]
            elif query.ask is QueryKind.FILE or state.unmatched:
                orders.append(match.order(run, query.id, after_crawl=False))
        run.enqueue(connection, orders)
