"""Find, rename, schedule and archive the rosters that an office keeps."""

from dataclasses import dataclass
from pathlib import PurePath

from sqlalchemy import ColumnElement, Connection, insert, select, update

from byline.errors import NotFoundError
from models.db.tables import rosters, runs
from models.rosters import versions
from models.rosters.runs import IS_EVALUATION, shown_name


@dataclass(frozen=True, slots=True)
class StoredRoster:
    id: int
    name: str
    cron: str | None
    timezone: str | None
    next_due: float | None
    path: str | None
    """Another path by which it is found: its file's, if it has a name, or else the former one."""
    archived_at: float | None

    @property
    def title(self) -> str:
        return shown_name(self.name)


IS_EVALUATED = select(1).where(runs.c.roster_id == rosters.c.id, IS_EVALUATION).exists()
"""Discoveries and analyses have rows among the rosters too, but are never evaluated."""


def find(connection: Connection, *which: ColumnElement[bool]) -> list[StoredRoster]:
    return [StoredRoster(*row) for row in connection.execute(select(rosters).where(*which))]


def by_id(connection: Connection, roster_id: int, *which: ColumnElement[bool]) -> StoredRoster:
    if found := find(connection, rosters.c.id == roster_id, *which):
        return found[0]
    raise NotFoundError("There is no such roster. It may have been deleted.")


def known_id(connection: Connection, name: str) -> int | None:
    named = (rosters.c.name == name) | (rosters.c.path == name)
    number: int | None = connection.scalar(select(rosters.c.id).where(named))
    return number


def find_or_add(connection: Connection, name: str) -> int:
    """Return the id of the roster with this name or former path. Add the roster if it is new."""
    if (number := known_id(connection, name)) is not None:
        return number
    added: int = connection.scalars(insert(rosters).values(name=name).returning(rosters.c.id)).one()
    return added


def evaluated_names(connection: Connection) -> list[str]:
    query = select(rosters.c.name).where(IS_EVALUATED).order_by(rosters.c.name)
    return list(connection.scalars(query))


def ids_by_name(connection: Connection) -> dict[str, int]:
    """Return the id of each roster by its name and, if it was renamed, by its former path too."""
    rows = connection.execute(select(*rosters.c["id", "name", "path"]))
    return {each: number for number, name, path in rows for each in (name, path) if each}


def change(connection: Connection, roster_id: int, **values: object) -> None:
    connection.execute(update(rosters).where(rosters.c.id == roster_id).values(values))


def add_path(connection: Connection, roster: StoredRoster, path: str, version_id: int) -> None:
    """Find a roster by its file's new path too. If it is named after its file, rename it."""
    if PurePath(roster.name).is_absolute():
        versions.keep_title(connection, roster.id, roster.title, version_id)
        change(connection, roster.id, name=path, path=roster.name)
    else:
        change(connection, roster.id, path=path)


@dataclass(frozen=True, slots=True)
class Schedule:
    roster: str
    cron: str
    timezone: str
    next_due: float


def schedules(connection: Connection) -> list[Schedule]:
    query = select(*rosters.c["name", "cron", "timezone", "next_due"]).order_by(rosters.c.name)
    return [Schedule(*row) for row in connection.execute(query.where(rosters.c.cron.is_not(None)))]


def due_schedules(connection: Connection, now: float) -> list[tuple[int, str, str]]:
    """Return the id, cron expression and time zone of each roster whose recrawl is due."""
    due = select(*rosters.c["id", "cron", "timezone"]).where(rosters.c.next_due <= now)
    due = due.where(rosters.c.archived_at.is_(None))
    return [(number, cron, zone) for number, cron, zone in connection.execute(due)]
