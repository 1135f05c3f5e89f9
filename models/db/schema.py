"""Open a database at the schema that this version needs, or copy a whole database into another."""

from collections.abc import Iterator, Sequence
from importlib.resources import files
from typing import Any

from sqlalchemy import Connection, Row, Table, func, insert, inspect, select, text, tuple_
from sqlalchemy.exc import DBAPIError

from byline.errors import BylineError
from models.analysis.tables import CREATE_FULL_TEXT, FULL_TEXT
from models.db import tables
from models.db.database import Database
from models.discovery import tables as discovery_tables  # noqa: F401
from models.settings import Settings

REVISION = "0019"
"""The newest migration. With it written here, a normal start need not import Alembic."""

METADATA = tables.metadata
"""Every table. A module that declares tables of its own is imported here."""
_CREATE_VERSION = (
    "CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL, "
    "CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num))"
)
_NOT_COPIED = frozenset({"jobs", "job_outputs"})
"""These are large, can be computed again, and must not outlive their expiry in a backup."""
_ROWS_AT_ONCE = 2000
_BULKY_ROWS_AT_ONCE = 100
_BULKY = frozenset(
    {
        "lists",
        "pages",
        "results",
        "listings",
        "works",
        "index_parts",
        "analyses",
        "file_versions",
        "list_copies",
        "file_contents",
        "export_parts",
    }
)


def is_declared(name: str | None, *_kind_and_parents: object) -> bool:
    """Tell Alembic's comparison to skip the full-text index, which is not declared as a table."""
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
    """Return the first line of the driver's error, without the SQL statement."""
    return str(error.orig).strip().partition("\n")[0].rstrip(".")


def _create(connection: Connection) -> None:
    """Create today's tables directly, which takes a fraction of the time of all the migrations."""
    METADATA.create_all(connection, checkfirst=False)
    for statement in (*CREATE_FULL_TEXT, _CREATE_VERSION):
        connection.exec_driver_sql(statement)
    connection.execute(text("INSERT INTO alembic_version VALUES (:number)"), {"number": REVISION})


def _upgrade(connection: Connection, database: Database) -> None:
    if (current := revision(connection)) is None and database.embedded:
        _create(connection)
        return
    if (current or "") > REVISION:
        raise BylineError(f"A newer Byline wrote the database {database}. Upgrade Byline.")
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(files("migrations")).replace("%", "%%"))
    command.upgrade(config, "head")


def copy(source: Database, target: Database) -> dict[str, int]:
    """Copy a snapshot of `source` into an empty database, all or nothing, and count the rows."""
    counts = {}
    with source.snapshot() as reader, target.writing("schema") as writer:
        for table in METADATA.sorted_tables:
            if writer.execute(select(1).select_from(table).limit(1)).first():
                raise BylineError(f"The database {target} is not empty. Give a new one.")
        for table in METADATA.sorted_tables:
            counts[table.name] = 0
            for rows in () if table.name in _NOT_COPIED else _row_batches(reader, table):
                writer.execute(insert(table), [row._asdict() for row in rows])
                counts[table.name] += len(rows)
            if not target.embedded:
                _continue_numbering(writer, table)
    return counts


def _row_batches(connection: Connection, table: Table) -> Iterator[Sequence[Row[Any]]]:
    key = list(table.primary_key.columns)
    size = _BULKY_ROWS_AT_ONCE if table.name in _BULKY else _ROWS_AT_ONCE
    first = query = select(table).order_by(*key).limit(size)
    while rows := connection.execute(query).all():
        yield rows
        query = first.where(tuple_(*key) > tuple(rows[-1]._mapping[column] for column in key))


def _continue_numbering(connection: Connection, table: Table) -> None:
    if (column := table.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(table.name, column.name)
        connection.execute(select(func.setval(sequence, func.max(column))).select_from(table))
