"""Open the database at the schema that this version of Byline needs."""

from importlib.resources import files

from sqlalchemy import Connection, inspect, text
from sqlalchemy.exc import DBAPIError

from byline.errors import BylineError
from models.analysis.tables import FULL_TEXT
from models.db import tables
from models.db.database import Database
from models.discovery import tables as discovery_tables  # noqa: F401
from models.settings import Settings

REVISION = "0005"
"""The newest migration. Knowing it spares every start the import of Alembic."""

METADATA = tables.metadata
"""Every table. A module that declares tables of its own is imported here."""


def is_declared(name: str | None, *_kind_and_parents: object) -> bool:
    """For Alembic's comparisons: the full-text index is in the migration alone."""
    return not (name or "").startswith(FULL_TEXT)


def open_database(settings: Settings) -> Database:
    """Connect, creating or upgrading the tables if need be."""
    return open_address(settings.database)


def open_address(address: str) -> Database:
    database = Database(address)
    try:
        with database.reading() as connection:
            current = revision(connection)
    except DBAPIError as error:
        raise BylineError(f"Cannot open the database {database}: {cause(error)}.") from error
    if current != REVISION:
        with database.writing("schema") as connection:
            _upgrade(connection, database)
    return database


def revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    found: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return found


def cause(error: DBAPIError) -> str:
    """The driver's own first line, without the statement."""
    return str(error.orig).strip().partition("\n")[0].rstrip(".")


def _upgrade(connection: Connection, database: Database) -> None:
    if (revision(connection) or "") > REVISION:
        raise BylineError(f"A newer Byline wrote the database {database}. Upgrade Byline.")
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(files("migrations")).replace("%", "%%"))
    command.upgrade(config, "head")
