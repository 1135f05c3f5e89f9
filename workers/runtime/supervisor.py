"""Start child processes, restart them when they die or freeze, and limit their time on a page."""

import faulthandler
import json
import logging
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from enum import StrEnum
from typing import IO, Self

from sqlalchemy.exc import SQLAlchemyError

from byline.errors import BylineError
from byline.results.parts import usable_cores
from models.db import database
from models.db.database import end_session
from models.queue import tasks
from workers.context import Context

logger = logging.getLogger(__name__)

_STOP_S = 8.0
_MOST_EARLY_DEATHS = 5
_EARLY_S = 3.0
_LARGEST_POOL = 4
PAGE_TIME_LIMIT_S = 20.0
PDF_TIME_LIMIT_S = 120.0
"""This is longer than the PDF reader's own limits, which give a message instead of a crash."""
_time_limits_enabled = False


class ProcessRole(StrEnum):
    CRAWLER = "crawler"
    POOL = "pool"
    WORKER = "worker"
    """An RQ worker."""


def pool_size(*, spare_cores: int = 0) -> int:
    """Return the number of worker processes to start beside a command or a web server."""
    return max(1, min(_LARGEST_POOL, usable_cores() - spare_cores))


class Supervisor:
    """Keeps child processes running. With a `log` file, a child that cannot start is an error."""

    def __init__(self, context: Context, log: IO[bytes] | None = None) -> None:
        self._context = context
        self._log = log
        self._children: dict[tuple[ProcessRole, int], tuple[subprocess.Popen[bytes], float]] = {}
        self._early_deaths = 0
        self._watching = ExitStack()
        self._stopped_since: dict[subprocess.Popen[bytes], float] = {}
        self._silent: set[tuple[int, datetime]] = set()

    def __enter__(self) -> Self:
        # These run in threads, since this one may be waiting for the frozen process's lock.
        self._watching.enter_context(database.repeating(self._end_frozen_children))
        if not self._context.database.embedded:
            self._watching.enter_context(database.repeating(self._end_silent_sessions))
        return self

    def __exit__(self, *_error: object) -> None:
        self._watching.close()
        self.stop_all()

    def has(self, role: ProcessRole) -> bool:
        return (role, 0) in self._children

    def stop_all(self) -> None:
        children = [child for child, _ in self._children.values()]
        for child in children:
            _tell_to_stop(child)
        for child in children:
            try:
                child.wait(_STOP_S)
            except subprocess.TimeoutExpired:
                child.kill()
                child.wait()
        self._children.clear()

    def keep(self, role: ProcessRole, number: int) -> None:
        """Make sure that this many children of the role are running."""
        for slot in ((role, place) for place in range(number)):
            child, started = self._children.get(slot, (None, 0.0))
            if child is not None:
                if child.poll() is None or time.monotonic() - started < 1:
                    continue
                self._record_exit(role, child, early=time.monotonic() - started < _EARLY_S)
            self._children[slot] = self._start(role), time.monotonic()

    def _end_frozen_children(self) -> None:
        """End stopped children, since nothing else frees their lock on SQLite."""
        now = time.monotonic()
        stopped = [child for child, _ in list(self._children.values()) if _is_stopped(child)]
        self._stopped_since = {child: self._stopped_since.get(child, now) for child in stopped}
        for child, since in self._stopped_since.items():
            # It may have stopped a heartbeat before it was seen, and the next look is one later.
            if now - since > tasks.LEASE_S - database.two_heartbeats():
                logger.warning("Process %s is frozen; ending it", child.pid)
                child.kill()

    def _end_silent_sessions(self) -> None:
        """Postgres's own timeout misses a process that froze while it sent or received rows.

        A session must be seen twice, since a slow statement also waits for its client at times.
        """
        with suppress(SQLAlchemyError), self._context.database.reading() as connection:
            silent = database.silent_sessions(connection, tasks.LEASE_S - database.two_heartbeats())
            for pid, _ in silent & self._silent:
                logger.warning("Database session %s is frozen; ending it", pid)
                end_session(connection, pid)
            self._silent = silent

    def _record_exit(
        self, role: ProcessRole, child: "subprocess.Popen[bytes]", *, early: bool
    ) -> None:
        _tell_to_stop(child)
        logger.warning(
            "A %s process ended with status %s; starting another", role, child.returncode
        )
        with suppress(SQLAlchemyError), self._context.database.writing() as connection:
            # A child that held tasks did start properly. A page may have crashed it.
            early &= not tasks.expire_leases(connection, child.pid)
        self._early_deaths = self._early_deaths + 1 if early else 0
        if self._log and self._early_deaths >= _MOST_EARLY_DEATHS:
            raise BylineError(f"The {role} process does not start. See {self._log.name}.")

    def _start(self, role: ProcessRole) -> "subprocess.Popen[bytes]":
        # -P keeps the working folder, which may have a models.py of its own, off the path. In a
        # session of its own, the child is stopped by us and not by the terminal's Ctrl-C.
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", "workers.runtime.child", role.value],
            stdin=subprocess.PIPE,
            stdout=self._log or sys.stderr,
            stderr=self._log,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        if child.stdin:
            given = vars(self._context.settings) | {"job_function": self._context.job_function}
            with suppress(OSError):
                child.stdin.write(json.dumps(given, default=str).encode() + b"\n")
                child.stdin.flush()
        return child


def _is_stopped(child: "subprocess.Popen[bytes]") -> bool:
    if hasattr(os, "waitid"):
        with suppress(ChildProcessError):
            return bool(os.waitid(os.P_PID, child.pid, os.WSTOPPED | os.WNOHANG | os.WNOWAIT))
    return False


def _tell_to_stop(child: "subprocess.Popen[bytes]") -> None:
    if child.stdin:
        with suppress(OSError):
            child.stdin.close()


def enable_time_limits() -> None:
    """Let `within_time_limit` end this process. Only a supervised process may call this."""
    global _time_limits_enabled
    _time_limits_enabled = True


@contextmanager
def within_time_limit(seconds: float) -> Iterator[None]:
    """End the process if the block takes too long, even if it hangs in a C library."""
    if not _time_limits_enabled:
        yield
        return
    faulthandler.dump_traceback_later(seconds, exit=True, file=sys.stderr)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()
