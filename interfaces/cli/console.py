"""Results go to standard output; progress and messages go to standard error."""

import os
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress

from interfaces.reports.terminal.text import printable
from models.db.private_files import make_private


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def show(lines: Iterable[str]) -> None:
    sys.stdout.writelines(f"{printable(line)}\n" for line in lines)
    sys.stdout.flush()


def show_bytes(chunks: Iterable[bytes]) -> None:
    """Write bytes as they are, so that JSON is UTF-8 whatever the terminal's encoding."""
    sys.stdout.buffer.writelines(chunks)
    sys.stdout.buffer.flush()


def keep_output_private() -> None:
    """If the shell sends standard output to a file, let only its owner read that file."""
    with suppress(OSError):
        if stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode):
            make_private(sys.stdout.fileno())
