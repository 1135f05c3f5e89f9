"""A supervised process: `python -m workers.runtime.child ROLE`, with settings on standard input.

It ends when standard input closes, so it never outlives its supervisor, however that one ends.
"""

import _thread
import gc
import json
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from byline.spooling import delete_abandoned_folders
from models.settings import Settings
from workers.context import Context
from workers.runtime import logs, supervisor
from workers.runtime.supervisor import ProcessRole

_GRACE_S = 5.0

stopping = threading.Event()


def main() -> None:
    role = ProcessRole(sys.argv[1])
    stop: list[Callable[[], object]] = [_interrupt]
    given = json.loads(sys.stdin.readline())
    job_function = given.pop("job_function", None)
    settings = Settings.load({}, **given)
    logs.configure(settings, role)

    def stop_with_supervisor() -> None:
        sys.stdin.read()
        stop[-1]()
        time.sleep(_GRACE_S)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda *_: stop[-1]())
    threading.Thread(target=stop_with_supervisor, daemon=True).start()
    with suppress(KeyboardInterrupt):
        _serve(role, replace(Context.open(settings), job_function=job_function), stop.append)
    # Nothing is left to save, and tearing down the interpreter would only delay the supervisor.
    os._exit(0)


def _interrupt() -> None:
    """Interrupt the main thread, with a real signal if possible, which also ends a socket wait."""
    stopping.set()
    if sys.platform == "win32":
        _thread.interrupt_main()
    else:
        os.kill(os.getpid(), signal.SIGINT)


def _serve(
    role: ProcessRole, context: Context, on_stop: Callable[[Callable[[], object]], None]
) -> None:
    if role is ProcessRole.CRAWLER:
        from crawler.process import crawl

        # With the default threshold, a seventh of the time goes to looking through new listings.
        gc.set_threshold(10_000)
        crawl(context.settings, context.database, on_stop)
        return
    # This process may replace one that was killed in the middle of a job.
    delete_abandoned_folders()
    supervisor.enable_time_limits()
    gc.set_threshold(50_000)
    if role is ProcessRole.WORKER:
        from workers.runtime import rq_adapter

        rq_adapter.work(context, stopping)
    else:
        from workers.runtime import run_tasks

        run_tasks.work(context)


if __name__ == "__main__":
    main()
