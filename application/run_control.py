"""Pause, resume, cancel, repeat and schedule runs."""

from collections.abc import Collection
from dataclasses import replace
from enum import StrEnum

from sqlalchemy import Connection

from application.runs import run_status
from byline.errors import BylineError
from byline.results.method import Method
from models.papers import lists
from models.papers.works import WORKS_LOCK
from models.queue import progress
from models.rosters import researchers, rosters, runs
from models.rosters.rosters import Schedule
from models.rosters.runs import EVALUATING, UNFINISHED, Run, RunState
from workers.context import Context
from workers.pipeline.match import match_lists
from workers.pipeline.member_data import restore_files
from workers.pipeline.run_lifecycle import ROSTERS_LOCK, advance_run, close, restart, start_again
from workers.runtime.maintenance import next_time, recrawl


class Action(StrEnum):
    PAUSE = "pause"
    RESUME = "resume"
    CANCEL = "cancel"
    RETRY = "retry"
    REFRESH = "refresh"


def control_run(context: Context, run: Run, action: Action) -> Run:
    """Apply an action. Return the run in its new state, or the new run if one was started."""
    actions = {Action.PAUSE: pause, Action.RESUME: resume, Action.CANCEL: cancel}
    if action not in actions:
        return retry(context, run) if action is Action.RETRY else refresh(context, run)
    actions[action](context, run)
    with context.database.reading() as connection:
        return runs.by_id(connection, run.id) or run


def pause(context: Context, run: Run) -> None:
    with context.database.writing(ROSTERS_LOCK) as connection:
        _require_state(connection, run, "paused", RunState.RUNNING, RunState.PAUSED)
        runs.change(connection, run.id, state=RunState.PAUSED.value)
        progress.pause_tasks(connection, run.id)


def resume(context: Context, run: Run) -> None:
    with context.database.writing(ROSTERS_LOCK) as connection:
        run = _require_state(connection, run, "resumed", *UNFINISHED)
        runs.change(connection, run.id, state=RunState.RUNNING.value)
        progress.resume_tasks(connection, run.id)
        if run.state is RunState.PARKED or progress.first_due(connection, run.id) is not None:
            restart(context, connection, run)


def cancel(context: Context, run: Run) -> None:
    """End a run. What it gathered is kept, and the roster gets its former version back."""
    with context.database.writing(ROSTERS_LOCK) as connection:
        run = _require_state(connection, run, "cancelled", *UNFINISHED)
        close(connection, run, RunState.CANCELLED, context.database.now())
        if run.phase not in EVALUATING:
            return
        people = runs.members_of(connection, run.id)
        researchers.take_back(connection, run.roster_id, people)
    fall_back(context, run.roster_id, people)


def fall_back(context: Context, roster_id: int, people: Collection[int]) -> None:
    """Go back to the files and results of the current run, now that a later one does not stand."""
    # This is imported late because it is slow to load, and itself imports this module.
    from application.decisions.effects import apply_missed_decisions

    with context.database.writing(ROSTERS_LOCK) as connection:
        if not (former := runs.latest_not_cancelled(connection, roster_id)):
            return
        restore_files(connection, former)
    with context.database.writing(WORKS_LOCK) as connection:
        match_lists(connection, lists.files_of_roster(connection, roster_id))
    apply_missed_decisions(context, roster_id, people)


def retry(context: Context, run: Run) -> Run:
    """Try again what failed in a roster's latest run. A finished evaluation gets a new run."""
    with context.database.writing(ROSTERS_LOCK) as connection:
        # The newest run can be carried on even if it was cancelled.
        (newest,) = runs.of_roster(connection, run.roster_id, limit=1)
        run = newest if newest.id == run.id else _require_latest(connection, run, "Retry")
        if run.state in UNFINISHED or run.phase not in EVALUATING:
            progress.resume_tasks(connection, run.id)
            return restart(context, connection, run)
        return start_again(context, connection, run, run.method, refresh=False)


def refresh(context: Context, run: Run) -> Run:
    """Start a new run with the same people, files and method, which asks every source again."""
    with context.database.writing(ROSTERS_LOCK) as connection:
        run = _require_latest(connection, run, "Recrawl")
        _require_ended(run)
        return recrawl(context, connection, run)


def refresh_or_resume(context: Context, run: Run) -> Run:
    """Start a recrawl, or resume the one that was paused, for example by Ctrl-C."""
    interrupted = run.state is RunState.PAUSED and run.fresh_since
    return control_run(context, run, Action.RESUME if interrupted else Action.REFRESH)


def rerun(context: Context, run: Run, method: Method, *, refresh: bool) -> Run:
    """Evaluate the same people, files and sources by another method, reusing stored data."""
    method = replace(method, sources=run.method.sources, institutions=run.method.institutions)
    with context.database.writing(ROSTERS_LOCK) as connection:
        run = _require_latest(connection, run, "Change")
        _require_ended(run)
        return start_again(context, connection, run, method, refresh=refresh)


def prepare_to_wait(context: Context, run: Run) -> Run:
    """Refuse a paused run, which would never end, and restart a parked run that is now due."""
    if run.state is RunState.PAUSED:
        raise BylineError(f"Run {run.id} is paused. `byline resume {run.id}` lets it go on.")
    advance_run(context, run)
    return run_status(context, run).run


def _require_state(connection: Connection, run: Run, verb: str, *states: RunState) -> Run:
    current = runs.by_id(connection, run.id) or run
    if current.state not in states:
        raise BylineError(f"Run {run.id} is {current.state}, so it cannot be {verb}.")
    return current


def _require_latest(connection: Connection, run: Run, verb: str) -> Run:
    latest = runs.current(connection, run.roster_id)
    if latest.id != run.id:
        how = "newer" if latest.id > run.id else "the current one"
        raise BylineError(f"Run {latest.id} of this roster is {how}. {verb} that one.")
    return latest


def _require_ended(run: Run) -> None:
    if run.state in {RunState.RUNNING, RunState.PAUSED}:
        raise BylineError(f"Run {run.id} is not over yet. Let it finish, or cancel it, first.")


def set_schedule(
    context: Context, roster_id: int, cron: str | None, timezone: str | None = None
) -> None:
    """Set when a roster is recrawled. Without `cron`, remove its schedule."""
    with context.database.writing(ROSTERS_LOCK) as connection:
        timezone = timezone or rosters.by_id(connection, roster_id).timezone or "UTC"
        due = None if cron is None else next_time(cron, timezone, context.database.now())
        rosters.change(connection, roster_id, cron=cron, timezone=timezone, next_due=due)


def list_schedules(context: Context) -> list[Schedule]:
    with context.database.reading() as connection:
        return rosters.schedules(connection)
