"""Look after the database: check that it works, back it up, restore it and prune it."""

from pathlib import Path

from sqlalchemy.exc import OperationalError

from models.db import backups
from workers.context import Context
from workers.runtime import maintenance


def database_name(context: Context) -> str:
    """Return the database's address in a form that is safe to show."""
    return str(context.database)


def is_embedded(context: Context) -> bool:
    """Return whether the database is a SQLite file on this machine."""
    return context.database.embedded


def back_up(context: Context, path: Path) -> int:
    """Copy the database into a new file, and return the number of rows."""
    return backups.back_up(context.database, path)


def restore(context: Context, path: Path) -> int:
    """Fill an empty database from a backup, and return the number of rows."""
    return backups.restore(context.database, path)


def prune(context: Context, days: float | None = None) -> int:
    """Drop the bodies of pages that are older than this many days, and return their number."""
    return maintenance.prune(context, days)


def database_is_stalled(context: Context) -> bool:
    return context.database.is_stalled()


def is_database_outage(error: Exception) -> bool:
    """Whether an error means that the database does not answer, and not that Byline has a fault."""
    return isinstance(error, OperationalError)
