"""The few statement forms whose spelling differs between SQLite and Postgres."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from operator import itemgetter
from typing import Any, TypeVar

import msgspec
from sqlalchemy import ColumnElement, Connection, Select, Table, bindparam
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement
from sqlalchemy.types import NullType, TypeDecorator

T = TypeVar("T")


class _Ids(TypeDecorator[Sequence[int]]):
    impl = NullType
    cache_ok = True

    def process_bind_param(self, value: Sequence[int] | None, dialect: Any) -> str:
        array = msgspec.json.encode(value).decode()
        return array if dialect.name == "sqlite" else f"{{{array[1:-1]}}}"


class _Among(FunctionElement[bool]):
    inherit_cache = True


@compiles(_Among, "sqlite")
def _among_on_sqlite(element: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, ids = (compiler.process(clause, **options) for clause in element.clauses)
    return f"{column} IN (SELECT value FROM json_each({ids}))"


@compiles(_Among)
def _among_on_postgres(element: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, ids = (compiler.process(clause, **options) for clause in element.clauses)
    return f"{column} = ANY(CAST({ids} AS bigint[]))"


def among(column: ColumnElement[Any], ids: Iterable[int]) -> ColumnElement[bool]:
    """`column IN ids` with one parameter, so any number of ids makes one cached statement."""
    return _Among(column, bindparam(None, sorted(ids), type_=_Ids()))


def prepared_among(
    query: Select[Any], column: ColumnElement[Any]
) -> Callable[[Connection, Iterable[int]], Sequence[Any]]:
    """Return a function that fetches the query's rows in which `column` is among some ids.

    This is for queries that run for each person: building one takes longer than running it.
    """
    statement = query.where(_Among(column, bindparam("ids", type_=_Ids())))

    def rows(connection: Connection, ids: Iterable[int]) -> Sequence[Any]:
        wanted = sorted(ids)
        return connection.execute(statement, {"ids": wanted}).all() if wanted else ()

    return rows


def insert(connection: Connection, table: Table) -> Any:
    """An INSERT that has the dialect's ON CONFLICT clauses."""
    return _insert(connection.dialect.name, table)


def upsert(
    connection: Connection,
    table: Table,
    rows: Sequence[Mapping[str, Any]],
    *,
    replace: bool = True,
) -> None:
    """Insert rows. Where the key exists, replace the given columns or else leave the row."""
    if not rows:
        return
    keys = table.primary_key.columns.keys()
    columns = tuple(name for name in rows[0] if name not in keys) if replace else ()
    # One order of locking in every process prevents deadlocks.
    ordered = sorted(rows, key=itemgetter(*keys))
    if connection.dialect.name == "sqlite" and len(rows[0]) > 1:
        # SQLite takes the values as they are, and converting each row costs more than writing it.
        sql, values_of = _sqlite_upsert(table, tuple(rows[0]), columns)
        connection.exec_driver_sql(sql, list(map(values_of, ordered)))
    else:
        connection.execute(_upsert(connection.dialect.name, table, columns), ordered)


@cache
def _sqlite_upsert(
    table: Table, given: tuple[str, ...], replaced: tuple[str, ...]
) -> tuple[str, Callable[[Mapping[str, Any]], Any]]:
    """Return the statement's text, and a function that gives a row's values in its order."""
    from sqlalchemy.dialects import sqlite

    statement = _upsert("sqlite", table, replaced)
    compiled = statement.compile(dialect=sqlite.dialect(), column_keys=list(given))
    return compiled.string, itemgetter(*compiled.positiontup)


@cache
def _upsert(dialect: str, table: Table, columns: tuple[str, ...]) -> Any:
    statement = _insert(dialect, table)
    changes = {name: statement.excluded[name] for name in columns}
    return (
        statement.on_conflict_do_update(index_elements=table.primary_key, set_=changes)
        if changes
        else statement.on_conflict_do_nothing()
    )


def _insert(dialect: str, table: Table) -> Any:
    if dialect == "sqlite":
        from sqlalchemy.dialects import sqlite

        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql

    return postgresql.insert(table)


def chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    source = iter(items)
    while chunk := list(islice(source, size)):
        yield chunk
