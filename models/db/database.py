"""Connections and transactions, alike on SQLite and Postgres."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cached_property
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, create_engine, event, func, make_url, select
from sqlalchemy.exc import ArgumentError, OperationalError

from byline.errors import BylineError
from models.db import stalls
from models.db.serialization import hashed
from models.queue import tasks


class Database:
    """One process's handle on the database."""

    def __init__(self, address: str) -> None:
        self.url = _parse(address)
        self.embedded = self.url.get_backend_name() == "sqlite"
        self.file = Path(self.url.database or "") if self.embedded else None
        if self.file:
            _create_privately(self.file)
        arguments: dict[str, Any] = (
            {"timeout": stalls.SQLITE_WAIT_S, "isolation_level": None}
            if self.embedded
            else {"connect_timeout": 10, "application_name": stalls.APPLICATION}
        )
        self.engine = create_engine(self.url, connect_args=arguments, hide_parameters=True)
        tune = _tune_sqlite if self.embedded else stalls.limit_silence
        event.listen(self.engine, "connect", tune)

    def __str__(self) -> str:
        return str(self.url.database if self.embedded else self.url.set(query={}))

    def now(self) -> float:
        """The server's clock, so that leases and paces hold on machines whose clocks differ."""
        return time.time() + self._clock_offset

    @cached_property
    def _clock_offset(self) -> float:
        if self.embedded:
            return 0.0
        with self.reading() as connection:
            connection.execute(select(1))
            before = time.time()
            server: float = connection.scalars(select(func.clock_timestamp())).one().timestamp()
            after = time.time()
        return 0.0 if before <= server <= after else server - (before + after) / 2

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A connection on which each statement sees what is committed by then."""
        with self.engine.connect() as connection:
            if not self.embedded:
                connection.execution_options(isolation_level="AUTOCOMMIT")
            yield connection

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """A connection on which all statements see the same moment."""
        with self.engine.connect() as connection:
            if self.embedded:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            with nullcontext() if self.embedded else stalls.kept_alive(connection):
                yield connection

    @contextmanager
    def writing(self, lock: str | None = None) -> Iterator[Connection]:
        """A transaction. Those that name the same `lock` run one at a time, as all do on SQLite."""
        with self.engine.begin() as connection:
            if file := self.file:
                # The margin lets a supervisor end a frozen child first.
                patience = tasks.LEASE_S + stalls.two_heartbeats()
                if not stalls.begin_on_sqlite(connection, file, patience):
                    raise _locked(file)
                with stalls.repeating(lambda: stalls.touch(file)):
                    yield connection
            else:
                with stalls.kept_alive(connection):
                    if lock:
                        connection.execute(select(func.pg_advisory_xact_lock(hashed(lock))))
                    yield connection

    def is_stalled(self) -> bool:
        """Whether a process that shows no sign of life holds a lock or an open transaction."""
        silence = stalls.two_heartbeats()
        with self.reading() as connection:
            if not self.file:
                silent = stalls.silent_sessions(connection, silence)
                return bool(silent) or stalls.is_blocked_from_outside(connection)
            started = time.time()
            # One heartbeat's wait would not do: the holder may only just have begun.
            is_free = stalls.begin_on_sqlite(connection, self.file, silence, silence)
            return not is_free and stalls.last_written(self.file) < started

    def flush(self) -> None:
        """Leave no deleted data behind in SQLite's write-ahead log."""
        if self.embedded:
            with self.reading() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self.engine.dispose()


def _locked(file: Path) -> OperationalError:
    advice = (
        f"another process keeps {file} locked. If a Byline command was suspended, as by Ctrl-Z, "
        "resume it or end it. Then try again."
    )
    return OperationalError(None, None, sqlite3.OperationalError(advice))


def _parse(address: str) -> URL:
    if address.startswith("sqlite:///"):
        # Not parsed as a URL: a folder's name may hold "?" or "%".
        return URL.create("sqlite", database=address.removeprefix("sqlite:///"))
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        url = URL.create("unknown")
    if url.get_backend_name() not in {"postgres", "postgresql"}:
        raise BylineError(
            "BYLINE_DATABASE_URL must look like postgresql://user:password@host/name."
        )
    return url.set(drivername="postgresql+psycopg")


def _create_privately(path: Path) -> None:
    """SQLite would let everyone on the machine read a new file. Its side files follow this one."""
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)


def _tune_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    for _attempt in range(100):
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError:
            # Switching a new file to WAL does not wait for another process that is doing the same.
            time.sleep(0.05)
    for pragma in ("synchronous = NORMAL", "cache_size = -32000", "secure_delete = ON"):
        connection.execute(f"PRAGMA {pragma}")
