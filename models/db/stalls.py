"""Keep a frozen process from holding up the others for longer than a lease.

A process shows that it is alive, from a thread, for as long as it has a transaction open. So long
work such as a backup goes on, and only a transaction that falls silent counts as stalled.
"""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, text
from sqlalchemy.exc import DBAPIError, OperationalError

from models.queue import tasks

APPLICATION = "byline"
"""The name by which Postgres tells Byline's sessions from others."""
SQLITE_WAIT_S = 120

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


def two_heartbeats() -> float:
    """A live process is never silent for this many seconds."""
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


def limit_silence(driver: Any, _record: object) -> None:
    """Have Postgres end this new session if it is silent for a lease inside a transaction."""
    driver.execute(f"SET idle_in_transaction_session_timeout = {round(tasks.LEASE_S * 1000)}")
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
    """Byline's transactions that Postgres has waited on for so long: process id, and since when."""
    found = connection.execute(_SILENT_SESSIONS, {"application": APPLICATION, "seconds": seconds})
    return {(pid, since) for pid, since in found}


def is_blocked_from_outside(connection: Connection) -> bool:
    """Whether Byline has waited for a lease on a lock that another program holds in Postgres."""
    values = {"application": APPLICATION, "seconds": tasks.LEASE_S}
    return connection.execute(_BLOCKED_FROM_OUTSIDE, values).first() is not None


def touch(path: Path) -> None:
    """SQLite's writer shows that it is alive by the time of the database's file."""
    with suppress(OSError):
        os.utime(path)


def begin_on_sqlite(
    connection: Connection, path: Path, most_silence: float, most_wait: float = SQLITE_WAIT_S
) -> bool:
    """Take the write lock. Gives False once its holder has been silent for so many seconds.

    It also gives False when a live holder has kept the lock for `most_wait` seconds.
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
