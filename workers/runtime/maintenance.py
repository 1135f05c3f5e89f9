"""Periodic work: start the recrawls that are scheduled, and delete old data."""

import logging
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from cronsim import CronSim, CronSimError
from sqlalchemy import Connection

from byline.errors import BylineError
from byline.results.method import Method
from byline.sources.costs import DAY_S
from byline.spooling import delete_abandoned_folders
from models.papers import baselines, pages, saved_replies
from models.queue import jobs
from models.rosters import rosters, runs, uploads, versions
from models.rosters.runs import Run, RunState, moment
from workers.analysis import expert_index
from workers.context import Context
from workers.pipeline.run_lifecycle import ROSTERS_LOCK, start_again, supersede

_DROPPED_AT_ONCE = 2000
logger = logging.getLogger(__name__)
_CRON_FIELDS = 5


def prune(context: Context, days: float | None = None) -> int:
    """Delete what is no longer needed, and return how many old page bodies were deleted."""
    expert_index.delete_unused_indexes(context)
    delete_abandoned_folders()
    with context.database.writing() as connection:
        jobs.drop_expired(connection, context.database.now())
        uploads.drop_stale(connection, context.database.now())
        versions.drop_abandoned_contents(connection, context.database.now() - uploads.KEPT_S)
        # An unfinished run may still need replies that were fresh when it started.
        baselines.drop_replies(connection, context.database.now() - 2 * baselines.KEPT_S)
        saved_replies.drop_old(connection, context.database.now())
    kept_s = DAY_S * (context.settings.keep_pages_days if days is None else days)
    dropped = 0
    while True:
        with context.database.writing() as connection:
            some = pages.drop_bodies(connection, context.database.now() - kept_s, _DROPPED_AT_ONCE)
        dropped += some
        if some < _DROPPED_AT_ONCE:
            return dropped


def next_time(cron: str, timezone: str, after: float) -> float:
    try:
        zone = ZoneInfo(timezone)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise BylineError(f"{timezone!r} is not a time zone. Write it like Europe/Rome.") from None
    advice = 'It takes minute, hour, day, month and weekday: "0 3 * * 1" is Mondays at 03:00.'
    if len(cron.split()) != _CRON_FIELDS:
        raise BylineError(f"{cron!r} is not a schedule. {advice}")
    try:
        return next(CronSim(cron, datetime.fromtimestamp(after, zone))).timestamp()
    except (CronSimError, StopIteration) as error:
        raise BylineError(
            f"{cron!r} is not a schedule ({error or 'it never comes'}). {advice}"
        ) from None


def start_due_recrawls(context: Context) -> list[Run]:
    """Start one run for each roster whose time has come, however many times were missed."""
    now = context.database.now()
    with context.database.reading() as connection:
        if not rosters.due_schedules(connection, now):
            return []
    with context.database.writing(ROSTERS_LOCK) as connection:
        started = [
            _start_scheduled_run(context, connection, *row)
            for row in rosters.due_schedules(connection, now)
        ]
    return [run for run in started if run]


def _start_scheduled_run(
    context: Context, connection: Connection, roster_id: int, cron: str, zone: str
) -> Run | None:
    now = context.database.now()
    rosters.change(connection, roster_id, next_due=next_time(cron, zone, now))
    if (latest := runs.latest_not_cancelled(connection, roster_id)) is None:
        return None
    if latest.state in {RunState.RUNNING, RunState.PAUSED}:
        logger.info("Run %s is still %s, so this recrawl is skipped", latest.id, latest.state)
        return None
    run = recrawl(context, connection, latest)
    logger.info("Started run %s of %s", run.id, run.roster, extra={"fields": {"run": run.id}})
    return run


def recrawl(context: Context, connection: Connection, latest: Run) -> Run:
    """Start a run with the same people, files and method, which asks every source anew."""
    if latest.state is RunState.PARKED:
        supersede(connection, latest, context.database.now())
    method = method_for_today(latest, context.database.now())
    return start_again(context, connection, latest, method, refresh=True)


def method_for_today(run: Run, now: float) -> Method:
    """Return the run's method. If its reference year was the current year, move it to today's."""
    rules = run.method.rules
    # A run that was parked over New Year has started again since it was first started.
    if rules.year != moment(run.fresh_since or run.started_at).year:
        return run.method
    return replace(run.method, rules=replace(rules, year=moment(now).year))
