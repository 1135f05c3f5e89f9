"""The one loop that drives runs, and the ways in which the commands and the web app use it."""

import logging
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import IO

from sqlalchemy.exc import DBAPIError, OperationalError

from models.db.schema import cause
from models.queue import jobs, progress, tasks
from models.queue.progress import Progress
from models.queue.tasks import Stage
from models.rosters import runs
from models.rosters.runs import UNFINISHED, Run, RunState
from workers.context import Context
from workers.pipeline.run_lifecycle import advance_run
from workers.runtime import logs
from workers.runtime.maintenance import prune, start_due_recrawls
from workers.runtime.run_tasks import work_once
from workers.runtime.supervisor import ProcessRole, Supervisor, pool_size

logger = logging.getLogger(__name__)

Watcher = Callable[[Run, Progress], None]

_IDLE_TICK_S = 0.3
_TICK_WITHOUT_BATCHES_S = 0.6
_ADVANCE_EVERY_S = 2.0
_LONG_RUN_S = 10.0
_KEEP_IDLE_CHILDREN_S = 60.0
_PRUNE_EVERY_S = 3600.0
_COUNT_EVERY_S = 0.25
_LONGEST_OUTAGE_S = 120.0
_MEMBERS_PER_PROCESS = 25
"""A process takes half a second to start, which is not worth it for fewer members."""
_MOST_MEMBERS_IN_OWN_PROCESS = 300
_WITHOUT_NETWORK = frozenset(
    {Stage.ATTRIBUTE, Stage.MATCH, Stage.PLAN, Stage.SCORE, Stage.NORMALISE}
)
_LARGEST_LOG = 5_000_000


@dataclass
class _Loop:
    """In each round, it moves runs on and keeps the child processes that do their tasks running."""

    context: Context
    tick: float
    """The seconds between rounds."""
    workers: int = 0
    role: ProcessRole = ProcessRole.POOL
    crawls: bool = False
    on_demand: bool = False
    """Whether child processes run only while there is work, so that an idle laptop stays idle."""
    advances: bool = True
    maintains: bool = False
    """Whether it starts scheduled recrawls and deletes old data."""
    only_run: int | None = None
    """The run that someone is waiting for. Errors then go to that person, and not to the log."""
    after_round: Callable[[], object] | None = None
    dispatch: Callable[[], bool] | None = None
    """Hands out batches, and returns whether the workers have any."""

    def __post_init__(self) -> None:
        self._busy_at = self._pruned_at = self._advanced_at = float("-inf")
        self._started_at = self._succeeded_at = time.monotonic()

    def run_until(self, stop: threading.Event, log: IO[bytes] | None = None) -> None:
        with Supervisor(self.context, log) as children:
            while not stop.is_set():
                try:
                    pause = self._round(children)
                    self._succeeded_at = time.monotonic()
                except Exception as error:
                    pause = self._pause_after(error)
                stop.wait(pause)

    def _round(self, children: Supervisor) -> float:
        """Do each duty once, and return the seconds until the next round."""
        context, now = self.context, time.monotonic()
        busy = self._keep_children(children, now)
        if self.maintains:
            start_due_recrawls(context)
        # Workers cannot share the loop's work, so it does little while they have enough.
        has_batches = self.dispatch is not None and self.dispatch()
        if self.advances and (not has_batches or now - self._advanced_at > _ADVANCE_EVERY_S):
            self._advanced_at = now
            for run in self._runs():
                advance_run(context, run)
        if self.after_round:
            self.after_round()
        if self.maintains and now - self._pruned_at > _PRUNE_EVERY_S:
            self._pruned_at = now
            prune(context)
        if self.only_run is not None and now - self._started_at > _LONG_RUN_S:
            return _IDLE_TICK_S
        if self.dispatch and not has_batches and self.only_run is None:
            return _TICK_WITHOUT_BATCHES_S
        return self.tick if busy else _IDLE_TICK_S

    def _runs(self) -> list[Run]:
        with self.context.database.reading() as connection:
            if self.only_run is None:
                return runs.find(connection, runs.in_state(*UNFINISHED))
            return [run] if (run := runs.by_id(connection, self.only_run)) else []

    def _keep_children(self, children: Supervisor, now: float) -> bool:
        """Start or stop child processes as needed, and return whether they are needed now."""
        crawls, workers = self.crawls, self.workers
        if self.on_demand:
            with self.context.database.reading() as connection:
                busy = bool(runs.find(connection, runs.in_state(RunState.RUNNING), limit=1))
                if self.context.job_function and jobs.any_pending(connection):
                    # A job can take many minutes, and must not hold up all other work.
                    busy, workers = True, max(workers, 2)
                crawls = children.has(ProcessRole.CRAWLER) or tasks.any_for_crawlers(connection)
            if not busy:
                if now - self._busy_at > _KEEP_IDLE_CHILDREN_S:
                    children.stop_all()
                return False
            self._busy_at = now
        children.keep(self.role, workers)
        children.keep(ProcessRole.CRAWLER, int(crawls))
        return True

    def _pause_after(self, error: Exception) -> float:
        """Return the seconds to wait before trying again, or raise the error."""
        if self.only_run is not None:
            is_outage = isinstance(error, OperationalError) and not self.context.database.embedded
            if not is_outage or time.monotonic() - self._succeeded_at > _LONGEST_OUTAGE_S:
                raise error
            return self.tick
        if isinstance(error, DBAPIError):
            logger.warning("The database is out of reach (%s); trying again", cause(error))
            return 1.0
        logger.error("The background work met an error; trying again", exc_info=error)
        return 5.0


def drive_run(
    context: Context, run: Run, size: int, watch: Watcher, warn: Callable[[str], None]
) -> Run:
    """Drive a run of `size` members until it is no longer running, and return it as it then is."""
    stop, counted = threading.Event(), Progress(run.started_at)

    def report() -> None:
        nonlocal run, counted
        with context.database.reading() as connection:
            run, now = runs.by_id(connection, run.id) or run, context.database.now()
            if run.finished_at:
                counted = progress.stored(connection, run.id) or counted
            elif now - counted.at > max(_COUNT_EVERY_S, 50 * counted.cost):
                counted = progress.count(connection, run, now, counted)
        watch(run, counted)
        if run.state is not RunState.RUNNING:
            stop.set()

    loop = _Loop(context, 0.05, on_demand=True, only_run=run.id, after_round=report)
    if context.settings.redis_url:
        from workers.runtime.rq_adapter import Dispatcher, queue_status

        if not queue_status(context).workers:
            warn("No worker is running yet. Start `byline worker` with the same settings.")
        loop.dispatch = Dispatcher(context).dispatch
    else:
        loop.workers = min(pool_size(), 1 + size // _MEMBERS_PER_PROCESS)
        with context.database.reading() as connection:
            has_export = runs.export_of(connection, run.id) is not None
        # Most of the work on an export cannot be divided, so a pool would only add to its cost.
        if has_export or size <= _MOST_MEMBERS_IN_OWN_PROCESS:
            while run.state is RunState.RUNNING and _step_in_own_process(context, run):
                report()
    if run.state is RunState.RUNNING:
        with _open_log(context) as log:
            loop.run_until(stop, log)
    # On a laptop no scheduler runs to do this.
    prune(context)
    return run


def _step_in_own_process(context: Context, run: Run) -> bool:
    """Do the run's next batch or phase here. Returns False once other processes are needed.

    Reading pages needs them, because only a supervised process can be ended if it hangs.
    """
    with context.database.reading() as connection:
        stages = progress.open_stages(connection, run.id)
    if stages:
        return stages <= _WITHOUT_NETWORK and work_once(context, run.id)
    advance_run(context, run)
    with context.database.reading() as connection:
        return runs.by_id(connection, run.id) != run


def _open_log(context: Context) -> IO[bytes]:
    home = context.settings.home.expanduser()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = home / logs.FILE_NAME
    with suppress(OSError):
        if path.stat().st_size > _LARGEST_LOG:
            path.replace(path.with_suffix(".log.1"))
    path.touch(mode=0o600)
    return path.open("ab")


def _single_machine_loop(context: Context) -> _Loop:
    """Return a loop that does all the work, leaving one core for the web pages."""
    return _Loop(context, 0.05, pool_size(spare_cores=1), on_demand=True, maintains=True)


@contextmanager
def drive_in_background(context: Context) -> Iterator[None]:
    """Drive all runs from a thread while the block lasts, including runs left unfinished."""
    stop = threading.Event()
    thread = threading.Thread(target=_single_machine_loop(context).run_until, args=(stop,))
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def serve_worker(context: Context, processes: int) -> None:
    """Run RQ workers if Redis is set, and otherwise a local pool."""
    loop = _Loop(context, 0.2, processes)
    if context.settings.redis_url:
        from workers.runtime.rq_adapter import Dispatcher

        loop.role, loop.dispatch = ProcessRole.WORKER, Dispatcher(context, processes).dispatch
    _serve(loop)


def serve_crawler(context: Context) -> None:
    _serve(_Loop(context, 1.0, crawls=True, advances=False))


def serve_scheduler(context: Context) -> None:
    """Start scheduled recrawls. With SQLite there is no cluster, so it also does their work."""
    embedded = context.database.embedded
    _serve(_single_machine_loop(context) if embedded else _Loop(context, 1.0, maintains=True))


def _serve(loop: _Loop) -> None:
    """Run the loop until SIGTERM or Ctrl-C."""
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    logger.info("Started")
    loop.run_until(stop)
    logger.info("Stopping")
