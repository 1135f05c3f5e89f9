"""CPU time in the steps that more workers would not share. Linux only, with a local Postgres.

These are the transactions that hold a lock alone, and the rounds of the loop, which changes phases,
counts progress and hands out batches. Each counts with the CPU time of its Postgres sessions.
"""

import os
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path

_LOG = "SERIAL_TIMES"


class SerialTimer:
    """Times those steps in the processes that are given `environment`."""

    def __init__(self, folder: Path):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "sitecustomize.py").write_text(f"import {__name__}\n{__name__}.install()\n")
        self._log = folder / "times"
        self._log.touch()
        path = [str(folder), str(Path(__file__).parents[2])]
        self.environment = {"PYTHONPATH": os.pathsep.join(path), _LOG: str(self._log)}

    def seconds(self):
        """Return the CPU time so far of each kind of step."""
        found = Counter()
        for line in self._log.read_text().splitlines():
            step, _, spent = line.rpartition(" ")
            found[step] += float(spent)
        return found


class _Spent(threading.local):
    """The CPU time of this thread and its sessions that no timed step has counted yet."""

    sessions = counted = 0.0

    def uncounted(self):
        return time.thread_time() + self.sessions - self.counted


_spent = _Spent()


@contextmanager
def _timed(step):
    before = _spent.uncounted()
    try:
        yield
    finally:
        seconds = _spent.uncounted() - before
        _spent.counted += seconds
        with Path(os.environ[_LOG]).open("a") as log:
            log.write(f"{step} {seconds}\n")


def _session_seconds(driver):
    return int(Path(f"/proc/{driver.info.backend_pid}/schedstat").read_text().split()[0]) / 1e9


def install():
    from sqlalchemy import Pool, event

    from models.db.database import Database
    from workers.runtime.loop import _Loop

    @event.listens_for(Pool, "checkout")
    def taken(driver, record, _proxy):
        record.info["before"] = _session_seconds(driver)

    @event.listens_for(Pool, "checkin")
    def returned(driver, record):
        with suppress(Exception):  # The session may have been ended.
            _spent.sessions += _session_seconds(driver) - record.info["before"]

    writing, one_round = Database.writing, _Loop._round

    @contextmanager
    def under_lock(database, lock):
        with _timed(f"lock on {lock}"), writing(database, lock) as connection:
            yield connection

    def timed_writing(database, lock=None, *, shared=False):
        alone = lock and not shared
        return under_lock(database, lock) if alone else writing(database, lock, shared=shared)

    Database.writing, _Loop._round = timed_writing, _timed("loop")(one_round)
