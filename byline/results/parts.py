"""Work through a large report's people on all the cores of this machine."""

import gc
import os
import pickle
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from byline.errors import BylineError
from byline.results.report import PartOpener, Report
from byline.spooling import temporary_folder

if TYPE_CHECKING:
    from concurrent.futures import Future

T = TypeVar("T")

Work = Callable[[Report, int], Iterator[T]]
"""Takes a part of a report, and the position of its first person in the whole, from 1."""

_PEOPLE_IN_A_PART = 100
_PARTS_FOR_A_PROCESS = 3
"""A process takes a second to start, which is not worth it for less work."""
_MOST_PROCESSES = 8
"""The one process that joins the parts cannot keep up with more."""


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_parts(report: Report, work: Work[T]) -> Iterator[T]:
    """Yield what `work` yields for each part, in order. A small report is one part.

    `work` must be a function that can be pickled, and it may read only the part's people, their
    bylines and the method.
    """
    worthwhile = report.size // (_PEOPLE_IN_A_PART * _PARTS_FOR_A_PROCESS)
    processes = min(usable_cores(), _MOST_PROCESSES, worthwhile)
    if processes < 2 or report.parts is None:
        return work(report, 1)
    return _in_processes(report.parts(_PEOPLE_IN_A_PART), work, processes)


def _in_processes(parts: Iterator[PartOpener], work: Work[T], processes: int) -> Iterator[T]:
    """Each part's output waits in a file, and few parts are begun early, so memory stays flat."""
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import active_children, get_context

    with temporary_folder() as folder:
        pool = ProcessPoolExecutor(processes, get_context("spawn"), _prepare_process)
        others = set(active_children())
        tasks: Iterator[Future[Path]] = (
            pool.submit(_do_part, part, work, 1 + n * _PEOPLE_IN_A_PART, folder / str(n))
            for n, part in enumerate(parts)
        )
        try:
            begun = deque(islice(tasks, 2 * processes))
            while begun:
                path = begun.popleft().result()
                begun.extend(islice(tasks, 1))
                with path.open("rb") as file:
                    while file.peek(1):
                        yield pickle.load(file)
                path.unlink()
        except BrokenProcessPool:
            raise BylineError("A process ended early. The machine may lack memory.") from None
        except BaseException:
            # A worker that is told to stop has only seconds to hand its job back.
            for process in set(active_children()) - others:
                process.terminate()
            raise
        finally:
            pool.shutdown()


def _prepare_process() -> None:
    """Leave Ctrl-C to the parent, and end when the parent does, however that ends."""
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(50_000)
    threading.Thread(target=end_with_parent, daemon=True).start()


def _do_part(open_part: PartOpener, work: Work[T], first: int, path: Path) -> Path:
    with open_part() as part, path.open("wb") as file:
        for item in work(part, first):
            pickle.dump(item, file, pickle.HIGHEST_PROTOCOL)
    return path
