"""End a worker process that hangs on one page. Its supervisor starts another."""

import faulthandler
import sys
from collections.abc import Iterator
from contextlib import contextmanager

PAGE_TIME_LIMIT_S = 20.0
PDF_TIME_LIMIT_S = 120.0
"""Longer than the PDF reader's own limits, which end in a sentence and not in a dead process."""

_armed = False


def arm() -> None:
    """Only a supervised process may be ended in this way."""
    global _armed
    _armed = True


@contextmanager
def within_time_limit(seconds: float) -> Iterator[None]:
    """The timer is a C thread, so it fires even while a C library holds the interpreter."""
    if not _armed:
        yield
        return
    faulthandler.dump_traceback_later(seconds, exit=True, file=sys.stderr)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()
