"""Keep the disk in bounds."""

import time

from models.papers import pages
from models.rosters import uploads
from workers.analysis import index_files
from workers.context import Context

_DROPPED_AT_ONCE = 2000
_EVERY_S = 3600.0


def prune(context: Context, days: float | None = None) -> int:
    """Drop what is no longer needed, and count the old pages' bodies. Their evidence stays."""
    index_files.sweep(context)
    with context.database.writing() as connection:
        uploads.drop_stale(connection, context.database.now())
    kept_s = 86400 * (context.settings.keep_pages_days if days is None else days)
    dropped = 0
    while True:
        with context.database.writing() as connection:
            some = pages.drop_bodies(connection, context.database.now() - kept_s, _DROPPED_AT_ONCE)
        dropped += some
        if some < _DROPPED_AT_ONCE:
            return dropped


class Pruner:
    """For a process that runs for long: it may ask at every tick."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._due = 0.0

    def prune_if_due(self) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + _EVERY_S
            prune(self._context)
