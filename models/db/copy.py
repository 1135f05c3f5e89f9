"""Copy a whole database into an empty one: to back up, to restore, or to move to Postgres."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, Row, Table, func, insert, select, tuple_

from byline.errors import BylineError
from models.db.database import Database
from models.db.schema import METADATA

_ROWS_AT_ONCE = 2000
_BULKY_ROWS_AT_ONCE = 100
_BULKY = frozenset(
    {
        "pages",
        "results",
        "listings",
        "works",
        "index_parts",
        "analyses",
        "file_versions",
        "list_copies",
    }
)


def copy(source: Database, target: Database) -> dict[str, int]:
    """Copies one moment of `source`, which may be in use, all or nothing. Counts the rows."""
    counts = {}
    with source.snapshot() as reader, target.writing("schema") as writer:
        for table in METADATA.sorted_tables:
            if writer.execute(select(1).select_from(table).limit(1)).first():
                raise BylineError(f"The database {target} is not empty. Give a new one.")
        for table in METADATA.sorted_tables:
            counts[table.name] = 0
            for rows in _pages(reader, table):
                writer.execute(insert(table), [row._asdict() for row in rows])
                counts[table.name] += len(rows)
            if not target.embedded:
                _continue_numbering(writer, table)
    return counts


def _pages(connection: Connection, table: Table) -> Iterator[Sequence[Row[Any]]]:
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
