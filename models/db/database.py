"""Connections and transactions, which work alike on SQLite and Postgres.

A frozen process must not hold up the others for longer than a lease. So a process sends a heartbeat
from a thread while it has a transaction open. Long work such as a backup can go on, and only a
transaction without a heartbeat counts as stalled.
"""

import os
import shutil
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, create_engine, event, func, make_url, select, text
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError

from byline.errors import BylineError
from models.db.serialization import hashed
from models.queue import tasks

APPLICATION = "byline"
"""The name by which Postgres tells Byline's sessions from others."""
SQLITE_WAIT_S = 120
_WORTH_SHRINKING = 0.05
LEAST_FREE_BYTES = 64 * 1024 * 1024
"""SQLite's write-ahead log alone can grow to this size."""
_RECHECK_ROOM_S = 10.0
_DISK_FULL = "53100"
_WRITE_TEMPORARY_FILE = "SELECT count(*) FROM unnest(array_fill(repeat('x', 1000), ARRAY[4000]))"
_SILENT_SESSIONS = text("""
    SELECT pid, state_change FROM pg_stat_activity
    WHERE datname = current_database() AND application_name = :application
      AND xact_start IS NOT NULL AND wait_event IN ('ClientRead', 'ClientWrite')
      AND state_change < clock_timestamp() - make_interval(secs => :seconds)
""")
_BLOCKED_FROM_OUTSIDE = text("""
    SELECT 1 FROM pg_stat_activity waiter, pg_stat_activity holder
    WHERE waiter.datname = current_database() AND waiter.application_name = :application
      AND waiter.wait_event_type = 'Lock' AND holder.application_name <> :application
      AND waiter.query_start < clock_timestamp() - make_interval(secs => :seconds)
      AND holder.pid = ANY(pg_blocking_pids(waiter.pid))
""")


class Database:
    """One process's handle on the database."""

    def __init__(self, address: str) -> None:
        self.url = _parse(address)
        self.embedded = self.url.get_backend_name() == "sqlite"
        self.file = Path(self.url.database or "") if self.embedded else None
        if self.file:
            _create_privately(self.file)
        arguments: dict[str, Any] = (
            {"timeout": SQLITE_WAIT_S, "isolation_level": None}
            if self.embedded
            else {"connect_timeout": 10, "application_name": APPLICATION}
        )
        self.engine = create_engine(self.url, connect_args=arguments, hide_parameters=True)
        tune = _tune_sqlite if self.embedded else _tune_postgres
        event.listen(self.engine, "connect", tune)
        self._has_room_until = 0.0

    def __str__(self) -> str:
        return str(self.url.database if self.embedded else self.url.set(query={}))

    def now(self) -> float:
        """Return the server's time, so that machines whose clocks differ agree on leases."""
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
            with nullcontext() if self.embedded else kept_alive(connection):
                yield connection

    @contextmanager
    def writing(self, lock: str | None = None, *, shared: bool = False) -> Iterator[Connection]:
        """A transaction. Those that name the same `lock` run one at a time, as all do on SQLite.

        Those that take the lock as `shared` run together, but not beside one that does not.
        """
        with self.engine.begin() as connection:
            if file := self.file:
                # The margin lets a supervisor end a frozen child first.
                longest_silence = tasks.LEASE_S + two_heartbeats()
                if not begin_on_sqlite(connection, file, longest_silence):
                    raise _locked(file)
                with repeating(lambda: touch(file)):
                    yield connection
            else:
                with kept_alive(connection):
                    if lock:
                        take = "pg_advisory_xact_lock" + ("_shared" if shared else "")
                        connection.exec_driver_sql(f"SELECT {take}(%s)", (hashed(lock),))
                    yield connection

    def is_stalled(self) -> bool:
        """Return whether a process without a heartbeat holds a lock or an open transaction."""
        silence = two_heartbeats()
        with self.reading() as connection:
            if not self.file:
                silent = silent_sessions(connection, silence)
                return bool(silent) or is_blocked_from_outside(connection)
            started = time.time()
            # One heartbeat's wait would not do: the holder may only just have begun.
            is_free = begin_on_sqlite(connection, self.file, silence, silence)
            return not is_free and last_written(self.file) < started

    def has_room(self) -> bool:
        """Return whether the database's disk can take more data."""
        if self.file:
            return shutil.disk_usage(self.file.resolve().parent).free >= LEAST_FREE_BYTES
        # Anyone may ask for the web server's health, which must not keep the disk busy.
        if time.monotonic() >= self._has_room_until and self._postgres_can_write():
            self._has_room_until = time.monotonic() + _RECHECK_ROOM_S
        return time.monotonic() < self._has_room_until

    def _postgres_can_write(self) -> bool:
        """Postgres does not tell its free space, so make it write 4 MB to a temporary file."""
        with self.engine.connect() as connection:
            try:
                connection.exec_driver_sql("SET LOCAL work_mem = '64kB'")
                connection.exec_driver_sql(_WRITE_TEMPORARY_FILE)
            except DBAPIError as error:
                if error.connection_invalidated:
                    raise
                return getattr(error.orig, "sqlstate", None) != _DISK_FULL
            # A hosted server makes itself read-only when its disk is nearly full.
            return bool(connection.scalar(text("SHOW transaction_read_only")) == "off")

    def flush(self) -> bool:
        """Empty SQLite's write-ahead log, and return whether no deleted data is left on the disk.

        A long read in another process prevents it, and Postgres overwrites rows in its own time.
        """
        if not self.embedded:
            return False
        with self.reading() as connection:
            is_busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
        return not is_busy

    def shrink(self) -> None:
        """Give a SQLite file's free pages back to the disk, if there are enough of them."""
        if file := self.file:
            # It fails if the disk has no room for a copy. The free pages are then reused instead.
            with self.reading() as connection, suppress(OperationalError):
                free, total = (
                    connection.exec_driver_sql(f"PRAGMA {name}_count").scalar_one()
                    for name in ("freelist", "page")
                )
                if free > total * _WORTH_SHRINKING:
                    with repeating(lambda: touch(file)):
                        connection.exec_driver_sql("VACUUM")
        self.flush()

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
    # A longer log means that a page which many transactions change is copied back less often.
    for pragma in (
        "synchronous = NORMAL",
        "cache_size = -32000",
        "secure_delete = ON",
        "wal_autocheckpoint = 16000",
    ):
        connection.execute(f"PRAGMA {pragma}")


# A process shows that it is alive, from a thread, for as long as it has a transaction open. So long
# work such as a backup goes on, and only a transaction that falls silent counts as stalled.


def two_heartbeats() -> float:
    """Return the seconds of silence after which a process counts as frozen."""
    return 2 * tasks.HEARTBEAT_S


@contextmanager
def repeating(action: Callable[[], object]) -> Iterator[None]:
    """Call `action` from a thread at each heartbeat, and never after the block has ended."""
    over, acting = threading.Event(), threading.Lock()

    def repeat() -> None:
        while not over.wait(tasks.HEARTBEAT_S):
            with acting:
                if not over.is_set():
                    action()

    threading.Thread(target=repeat, name="heartbeat", daemon=True).start()
    try:
        yield
    finally:
        with acting:
            over.set()


def _tune_postgres(driver: Any, _record: object) -> None:
    for setting in (
        # Postgres ends the session if it is silent for a lease inside a transaction.
        f"idle_in_transaction_session_timeout = {round(tasks.LEASE_S * 1000)}",
        # A run makes tables grow a thousandfold, so a plan that was made earlier is not reused.
        "plan_cache_mode = force_custom_plan",
        "random_page_cost = 1.1",
        "jit = off",
    ):
        driver.execute(f"SET {setting}")
    driver.commit()


@contextmanager
def kept_alive(connection: Connection) -> Iterator[None]:
    """Keep Postgres from ending the transaction while this process works between statements."""
    from psycopg import Error
    from psycopg.pq import TransactionStatus

    driver: Any = connection.connection.driver_connection

    def ping() -> None:
        with suppress(Error):
            if driver.info.transaction_status is TransactionStatus.INTRANS:
                driver.execute("SELECT 1", prepare=False)

    try:
        with repeating(ping):
            yield
    except DBAPIError as error:
        if error.orig is None or not error.connection_invalidated:
            raise
        # The driver calls the timeout an internal error, for which a task would be set aside.
        raise OperationalError(None, None, error.orig, connection_invalidated=True) from error


def silent_sessions(connection: Connection, seconds: float) -> set[tuple[int, datetime]]:
    """Return the process id and start of each Byline transaction that is silent for this long."""
    found = connection.execute(_SILENT_SESSIONS, {"application": APPLICATION, "seconds": seconds})
    return {(pid, since) for pid, since in found}


def end_session(connection: Connection, pid: int) -> None:
    connection.execute(select(func.pg_terminate_backend(pid)))


def is_blocked_from_outside(connection: Connection) -> bool:
    """Whether Byline has waited for a lease on a lock that another program holds in Postgres."""
    values = {"application": APPLICATION, "seconds": tasks.LEASE_S}
    return connection.execute(_BLOCKED_FROM_OUTSIDE, values).first() is not None


def touch(path: Path) -> None:
    """Send SQLite's heartbeat, which is the modification time of the database file."""
    with suppress(OSError):
        os.utime(path)


def begin_on_sqlite(
    connection: Connection, path: Path, most_silence: float, most_wait: float = SQLITE_WAIT_S
) -> bool:
    """Take the write lock, or return False if its holder is silent for `most_silence` seconds.

    It also returns False when a live holder has kept the lock for `most_wait` seconds.
    """
    driver: Any = connection.connection.driver_connection
    started = time.time()
    driver.execute(f"PRAGMA busy_timeout = {round(tasks.HEARTBEAT_S * 1000 / 3)}")
    try:
        while time.time() - started < most_wait:
            try:
                # A deferred transaction that reads and then writes fails at once when it is busy.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            except OperationalError as error:
                if getattr(error.orig, "sqlite_errorcode", 0) & 0xFF != sqlite3.SQLITE_BUSY:
                    raise
            else:
                return True
            if time.time() - max(started, last_written(path)) > most_silence:
                break
        return False
    finally:
        driver.execute(f"PRAGMA busy_timeout = {SQLITE_WAIT_S * 1000}")


def last_written(path: Path) -> float:
    """When a writer last committed to the SQLite file, or showed that it is alive."""
    times = [0.0]
    for each in (path, Path(f"{path}-wal")):
        with suppress(OSError):
            times.append(each.stat().st_mtime)
    return max(times)
