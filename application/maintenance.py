"""Check that the database and the sources work, and back up, restore and prune the database."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy.exc import OperationalError

from byline.errors import BylineError
from byline.results.method import SERVICES
from models.db import backups
from models.queue import hosts
from workers.context import Context
from workers.runtime import maintenance

if TYPE_CHECKING:
    from crawler.service_checks import ServiceCheck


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


def database_fault(context: Context) -> str | None:
    """Return "stalled", "full" or "down" if the database does not work."""
    from workers.runtime.monitoring import Condition, database_condition

    condition = database_condition(context)
    return None if condition is Condition.OK else condition.name.lower()


def check_sources(context: Context, names: Sequence[str] = ()) -> list["ServiceCheck"]:
    """Ask these services, or all, for one known paper each. No list is stored."""
    # These are imported late because Scrapy is slow to load.
    from crawler.known_records import known_records
    from crawler.service_checks import check_services

    for name in names:
        if name not in SERVICES:
            known = ", ".join(SERVICES)
            raise BylineError(f"There is no service called {name!r}. Choose from {known}.")
    with context.database.writing() as connection:
        hosts.lift_key_blocks(connection, context.database.now())
    records = [
        each for each in known_records(context.settings) if not names or each.service in names
    ]
    return check_services(context.settings, context.database, records)


def is_database_outage(error: Exception) -> bool:
    """Whether an error means that the database does not answer, and not that Byline has a fault."""
    return isinstance(error, OperationalError)
