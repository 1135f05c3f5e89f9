"""The few statement forms whose spelling differs between SQLite and Postgres."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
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
        return msgspec.json.encode(value).decode() if dialect.name == "sqlite" else _array(value)


def _array(values: object) -> str:
    """Write integers or booleans as a Postgres array, which is quicker than the driver does it."""
    return f"{{{msgspec.json.encode(values).decode()[1:-1]}}}"


class _Among(FunctionElement[bool]):
    inherit_cache = True


@compiles(_Among, "sqlite")
def _among_on_sqlite(element: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, ids = (compiler.process(clause, **options) for clause in element.clauses)
    return f"{column} IN (SELECT value FROM json_each({ids}))"


@compiles(_Among)
def _among_on_postgres(element: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, ids = (compiler.process(clause, **options) for clause in element.clauses)
    # A subquery hides an array from the planner. It would weigh each id, and then read the whole
    # table if its statistics are older than the run that is filling it.
    return f"{column} = ANY(CAST((SELECT CAST({ids} AS bigint[])) AS bigint[]))"


def among(column: ColumnElement[Any], ids: Iterable[int]) -> ColumnElement[bool]:
    """`column IN ids` with one parameter, so any number of ids makes one cached statement."""
    return _Among(column, bindparam(None, sorted(ids), type_=_Ids()))


class _AmongSelected(FunctionElement[bool]):
    inherit_cache = True


@compiles(_AmongSelected)
def _among_selected(element: _AmongSelected, compiler: SQLCompiler, **options: Any) -> str:
    column, query = (compiler.process(clause, **options) for clause in element.clauses)
    is_sqlite = compiler.dialect.name == "sqlite"
    return f"{column} IN {query}" if is_sqlite else f"{column} = ANY(ARRAY{query})"


def among_selected(column: ColumnElement[Any], query: Select[Any]) -> ColumnElement[bool]:
    """`column IN query`, where the query runs once and first, so it can lock rows in its order."""
    return _AmongSelected(column, query.correlate(None).scalar_subquery())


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
    if connection.dialect.name == "sqlite":
        from sqlalchemy.dialects import sqlite

        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql

    return postgresql.insert(table)


def upsert(
    connection: Connection,
    table: Table,
    rows: Sequence[Mapping[str, Any]],
    *,
    replace: bool = True,
) -> None:
    """Insert rows. Where the key exists, replace the given columns or else leave the row."""
    if rows:
        names = tuple(rows[0])
        columns = [[row[name] for row in rows] for name in names]
        upsert_tuples(connection, table, names, zip(*columns, strict=True), replace=replace)


def upsert_tuples(
    connection: Connection,
    table: Table,
    names: tuple[str, ...],
    rows: Iterable[tuple[Any, ...]],
    *,
    replace: bool = True,
) -> None:
    """Like `upsert`, for rows that hold the values of the named columns."""
    keys = table.primary_key.columns.keys()
    key_of = itemgetter(*map(names.index, keys))
    # Of rows with one key, that one is kept which would stay if they were written one by one.
    by_key = {key_of(row): row for row in (rows if replace else reversed(list(rows)))}
    # One order of locking in every process prevents deadlocks.
    if not (ordered := [by_key[key] for key in sorted(by_key)]):
        return
    quote = connection.dialect.identifier_preparer.quote
    changes = ", ".join(f"{quote(n)} = excluded.{quote(n)}" for n in names if n not in keys)
    action = f"UPDATE SET {changes}" if replace and changes else "NOTHING"
    source, values = _as_select(connection, table, names, ordered)
    target = f"({', '.join(map(quote, keys))})" if action != "NOTHING" else ""
    connection.exec_driver_sql(
        f"INSERT INTO {quote(table.name)} ({', '.join(map(quote, names))}) {source} "
        f"ON CONFLICT {target} DO {action}",
        values,
    )


def update_by_id(
    connection: Connection, table: Table, names: tuple[str, ...], rows: Sequence[tuple[Any, ...]]
) -> None:
    """Set the named columns of many rows. Each row is an id and then its new values."""
    if not rows:
        return
    if connection.dialect.name == "sqlite":
        changes = ", ".join(f"{name} = ?" for name in names)
        id_last = [(*row[1:], row[0]) for row in rows]
        connection.exec_driver_sql(f"UPDATE {table.name} SET {changes} WHERE id = ?", id_last)
        return
    source, values = _as_select(connection, table, ("id", *names), rows)
    changes = ", ".join(f"{name} = given.{name}" for name in names)
    connection.exec_driver_sql(
        f"UPDATE {table.name} SET {changes} FROM ({source}) AS given (id, {', '.join(names)}) "
        f"WHERE {table.name}.id = given.id",
        values,
    )


def _as_select(
    connection: Connection, table: Table, names: Sequence[str], rows: Sequence[tuple[Any, ...]]
) -> tuple[str, Any]:
    """Return SQL that yields these rows, and its parameters. Postgres gets an array a column."""
    if connection.dialect.name == "sqlite":
        return f"VALUES ({', '.join('?' * len(names))})", list(rows)
    arrays: list[str] = []
    values: list[object] = []
    for name, column in zip(names, zip(*rows, strict=True), strict=True):
        kind = table.c[name].type
        plain = kind.python_type
        mark = "%s" if plain in (int, bool) else "%b"
        arrays.append(f"(SELECT CAST({mark} AS {kind.compile(connection.dialect)}[]))")
        if plain in (int, bool):
            values.append(_array(column))
        else:
            # The driver wants one type in an array, and a float may be given as an int.
            values.append([None if each is None else plain(each) for each in column])
    return f"SELECT * FROM unnest({', '.join(arrays)})", tuple(values)


def chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    source = iter(items)
    while chunk := list(islice(source, size)):
        yield chunk
