"""Make the files that hold personal data readable by their owner only."""

import os
import stat
from contextlib import suppress
from pathlib import Path


def make_private(file: Path | int) -> None:
    """Takes a path or a descriptor. A disk that has no permissions is left as it is."""
    # Windows takes no descriptor before Python 3.13.
    with suppress(OSError, TypeError):
        os.chmod(file, stat.S_IMODE(os.stat(file).st_mode) & ~0o077)  # noqa: PTH101, PTH116


def seal(draft: Path) -> None:
    """Make a draft private and flush it. Some disks report that they are full only then."""
    make_private(draft)
    with draft.open("r+b") as file:
        os.fsync(file.fileno())


def protect_installation(home: Path, database: Path | None) -> None:
    """Make private the files that all users can open. Access given only to a group is kept."""
    paths = [home / name for name in ("byline.log", "byline.log.1", "indexes")]
    if database:
        paths += [Path(f"{database}{suffix}") for suffix in ("", "-wal", "-shm")]
    with suppress(OSError):
        # BYLINE_HOME may name a folder that has other uses, such as /tmp.
        found = {path.name for path in home.iterdir()}
        if found and found <= {path.name for path in paths}:
            paths.append(home)
    for path in paths:
        with suppress(OSError):
            if path.stat().st_mode & stat.S_IRWXO:
                make_private(path)
