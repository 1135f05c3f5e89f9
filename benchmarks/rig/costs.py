"""What a job costs in CPU and memory, measured in a process of its own, under caps. Linux only."""

import multiprocessing
import re
import resource
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks.rig import Figure, duration
from byline.errors import BylineError


@dataclass(frozen=True)
class Cost:
    seconds: float
    """CPU time, with that of any process which the job started and waited for."""
    megabytes: float
    """The peak, above what the process held once the input was made."""
    refusal: str | None


def cost(make, job, *, seconds=600, megabytes=8192):
    """Of `job(make())`, without the making. Passing a cap, or any other crash, is an error."""
    forks = multiprocessing.get_context("fork")
    receiver, sender = forks.Pipe(duplex=False)
    child = forks.Process(target=lambda: sender.send(_measured(make(), job, seconds, megabytes)))
    child.start()
    sender.close()
    try:
        return receiver.recv()
    except EOFError:
        raise AssertionError(f"Crashed, or passed {seconds} s or {megabytes} MB.") from None
    finally:
        child.join()


def growth(what, make, job, size):
    """The row for `job(make(size))` beside ten times the size. `what` has a {} for the size."""

    def warmed(count):
        job(make(max(size // 10, 1)))  # Imports and models are loaded once, whatever the size.
        return make(count)

    small, large = (cost(lambda n=count: warmed(n), job) for count in (size, 10 * size))
    assert not (small.refusal or large.refusal), small.refusal or large.refusal
    return Figure(
        what.format(f"{10 * size:,}"),
        f"{duration(large.seconds)}, {large.megabytes:.0f} MB",
        f"a tenth: {duration(small.seconds)}, {small.megabytes:.0f} MB; "
        f"time {large.seconds / small.seconds:.1f}×",
    )


def _measured(given, job, seconds, megabytes):
    Path("/proc/self/clear_refs").write_text("5")  # Forgets the peak so far.
    held, started = _megabytes("VmRSS"), _cpu()
    resource.setrlimit(resource.RLIMIT_AS, (int((_megabytes("VmSize") + megabytes) * 2**20),) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + 1 + seconds,) * 2)
    said = None
    try:
        job(given)
    except BylineError as error:
        said = str(error)
    children = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    return Cost(_cpu() - started, max(_megabytes("VmHWM") - held, children - held, 0), said)


def _cpu():
    """Under a cap on CPU, `time.process_time` moves only at the kernel's ticks."""
    whose = (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    return sum(sum(resource.getrusage(each)[:2]) for each in whose)


def _megabytes(field):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024
