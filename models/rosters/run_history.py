"""Runs, a page at a time, and the runs that one person took part in."""

from collections.abc import Iterable

from sqlalchemy import Connection, func, select

from models.db.dialects import among
from models.db.tables import members, rosters
from models.db.tables import runs as table
from models.rosters import runs
from models.rosters.runs import Run


def count_runs(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(table).where(runs.IS_EVALUATION)) or 0


def latest(connection: Connection, limit: int, offset: int) -> list[Run]:
    ids = (
        select(table.c.id)
        .where(runs.IS_EVALUATION)
        .order_by(table.c.id.desc())
        .limit(limit)
        .offset(offset)
    )
    return runs.find(connection, among(table.c.id, connection.scalars(ids)))


def member_counts(connection: Connection, run_ids: Iterable[int]) -> dict[int, int]:
    query = select(members.c.run_id, func.count()).where(among(members.c.run_id, run_ids))
    return dict(connection.execute(query.group_by(members.c.run_id)).all())


def roster_names(connection: Connection) -> list[str]:
    used = select(1).where(table.c.roster_id == rosters.c.id, runs.IS_EVALUATION).exists()
    return list(connection.scalars(select(rosters.c.name).where(used).order_by(rosters.c.name)))


def of_roster(connection: Connection, roster_id: int, *, limit: int) -> list[Run]:
    return runs.find(connection, table.c.roster_id == roster_id, limit=limit)


def previous_run(connection: Connection, run: Run) -> Run | None:
    """The roster's last run before this one that came to a result."""
    earlier = (table.c.roster_id == run.roster_id, table.c.id < run.id)
    ended = runs.in_state(*runs.WITH_RESULTS)
    return next(iter(runs.find(connection, *earlier, ended, limit=1)), None)


def runs_that_scored(connection: Connection, roster_id: int, researcher_id: int) -> list[Run]:
    """The roster's runs that scored this person. The first is the one that decisions change."""
    theirs = (members.c.researcher_id == researcher_id, members.c.result_id.is_not(None))
    ids = connection.scalars(select(members.c.run_id).where(*theirs))
    return runs.find(connection, table.c.roster_id == roster_id, among(table.c.id, ids))


def latest_scoring(
    connection: Connection, researcher_ids: Iterable[int]
) -> list[tuple[Run, list[int]]]:
    """The runs that are their roster's latest to have scored some of these people, and whom."""
    query = (
        select(members.c.researcher_id, func.max(members.c.run_id))
        .join(table, table.c.id == members.c.run_id)
        .where(among(members.c.researcher_id, researcher_ids), members.c.result_id.is_not(None))
        .group_by(members.c.researcher_id, table.c.roster_id)
    )
    by_run: dict[int, list[int]] = {}
    for researcher_id, run_id in connection.execute(query):
        by_run.setdefault(run_id, []).append(researcher_id)
    return [(run, by_run[run.id]) for run in runs.find(connection, among(table.c.id, by_run))]


def members_ever(connection: Connection, roster_id: int) -> set[int]:
    """The ids of the researchers in any run of this roster."""
    query = select(members.c.researcher_id).join(table, table.c.id == members.c.run_id)
    return set(connection.scalars(query.where(table.c.roster_id == roster_id).distinct()))
