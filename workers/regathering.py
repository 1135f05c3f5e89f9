"""Gather one member's papers again, and ask nothing anew for the rest of their run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from models.db.serialization import hashed
from models.papers import lists, snapshots
from models.papers.queries import Query, QueryKind
from models.queue import progress
from models.queue.tasks import NewTask
from models.rosters import run_history, runs
from models.rosters.runs import Phase, Run, RunState
from workers.context import Context
from workers.pipeline import match, plan
from workers.pipeline.member_data import load_member_data
from workers.pipeline.run_files import take_missing_snapshots
from workers.pipeline.run_lifecycle import ROSTERS_LOCK
from workers.pipeline.source_queries import query_task


def regather(context: Context, roster_id: int, researcher_id: int) -> None:
    """In the roster's latest run. One that is parked or cancelled leaves it until it is retried."""
    with context.database.writing(ROSTERS_LOCK) as connection:
        (run,) = run_history.of_roster(connection, roster_id, limit=1)
        case = next(load_member_data(connection, run, [researcher_id]), None)
        if case is None or run.state is RunState.CANCELLED:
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
            # Past the phase in which everyone's lists are asked for, and their author lists sought.
            run = runs.reopen(connection, run.id, context.database.now())
            state = RunState.PAUSED if paused else RunState.RUNNING
            runs.change(connection, run.id, phase=Phase.LOCATE.value, state=state.value)
        run.enqueue(connection, _orders(context, connection, run, researcher_id, case.queries))
        if paused:
            progress.pause_tasks(connection, run.id)


def _orders(
    context: Context, connection: Connection, run: Run, researcher_id: int, queries: Sequence[Query]
) -> Iterator[NewTask]:
    """Each list is matched and then planned for, so the last plan sees them all."""
    states = lists.states(connection, (query.id for query in queries))
    for query in queries:
        state = states.get(query.id, lists.UNASKED)
        due = query.ask is not QueryKind.FILE and state.due(run.fresh_since)
        if due:
            yield query_task(query, context.settings)
        yield (matching := match.order(run, query.id, after_crawl=due))
        planning = plan.order(run, researcher_id, after=matching)
        yield replace(planning, id=hashed(planning.id, query.id))
