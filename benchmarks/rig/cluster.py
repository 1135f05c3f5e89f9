"""CPU and memory of whole process trees, and a cluster to measure them on."""

import os
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from benchmarks.rig import Unavailable
from models.rosters import runs
from tests.support import services
from tests.support.commands import Office

_TIMER = """
import os, sys, time
ours = sys.orig_argv[-2:] == ["workers.runtime.child", "worker"]
if ours or "textbook.worker" in sys.orig_argv[-1]:
    import byline.authors
    real = byline.authors.extract_authors
    log = open(os.environ["EXTRACTOR_TIMES"], "a", buffering=1)
    def timed(*arguments, **options):
        started = time.thread_time()
        found = real(*arguments, **options)
        log.write(f"{time.thread_time() - started}\\n")
        return found
    byline.authors.extract_authors = timed
"""


def tree(pid):
    return [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]


def cpu_seconds(*pids):
    """Of these processes and all their descendants, living or ended."""
    total = 0.0
    for process in (process for pid in pids for process in tree(pid)):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def with_cpu_of_commands(action):
    """Return what the action returns, and the CPU seconds of the commands that it ran."""
    own = psutil.Process()
    before, returned = sum(own.cpu_times()[2:4]), action()
    return returned, sum(own.cpu_times()[2:4]) - before


class ExtractorTimer:
    """Times each call of the extractor in the processes that are given `environment`."""

    def __init__(self, folder: Path):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "sitecustomize.py").write_text(_TIMER)
        self._log = folder / "times"
        self._log.touch()
        path = os.pathsep.join(filter(None, (str(folder), os.environ.get("PYTHONPATH"))))
        self.environment = {"PYTHONPATH": path, "EXTRACTOR_TIMES": str(self._log)}

    def times(self):
        return [float(line) for line in self._log.read_text().split()]


@contextmanager
def servers():
    if reason := services.Postgres.missing() or services.Redis.missing():
        raise Unavailable(reason)
    with services.Postgres(durable=True) as postgres, services.Redis() as redis:
        yield postgres, redis


class Cluster(Office):
    """Workers and one crawler on a new Postgres database, started and left to settle."""

    def __init__(self, folder, postgres, redis, *, workers=1, **variables):
        addresses = {"BYLINE_DATABASE_URL": postgres.new_database(), "BYLINE_REDIS_URL": redis.url}
        super().__init__(folder, **addresses, **variables)
        self.database = self.context().database
        self.services = {"worker": self.start("worker", "--processes", workers)}
        self.services["crawler"] = self.start("crawler")
        self.pids = [
            each.pid for each in (*self.services.values(), postgres.process, redis.process)
        ]
        wait_until_idle(*self.pids)

    def submit(self, *arguments):
        return int(self.run("submit", *arguments, "--year", 2026, timeout=3600).stdout)

    def watch(self, run_id, every=0.2):
        """The run as it stands, again and again until it is over."""
        while True:
            with self.database.reading() as connection:
                run = runs.by_id(connection, run_id)
            yield run
            if run.finished_at:
                return
            time.sleep(every)


def wait_until_idle(*pids):
    """Start-up is left out of every figure."""
    before = -1.0
    while (now := cpu_seconds(*pids)) - before > 0.1:
        before = now
        time.sleep(1.5)
