"""Keep data that is too large for memory in temporary files."""

import shutil
import weakref
import zlib
from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import SpooledTemporaryFile, TemporaryDirectory, gettempdir
from typing import TypeVar, overload

T = TypeVar("T")

_IN_MEMORY = 4 * 2**20
_FOLDER_PREFIX = "byline-spool-"
_LOCK, _FILES = "lock", "files"


class LazySequence(Sequence[T]):
    """A sequence whose items are made when they are read. Its slices are lazy too."""

    def __init__(self, positions: range, item_at: Callable[[int], T]) -> None:
        self._positions, self._item_at = positions, item_at

    def __len__(self) -> int:
        return len(self._positions)

    def __iter__(self) -> Iterator[T]:
        return map(self._item_at, self._positions)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[T]: ...
    def __getitem__(self, index: int | slice) -> T | Sequence[T]:
        if isinstance(index, slice):
            return LazySequence(self._positions[index], self._item_at)
        return self._item_at(self._positions[index])


class DiskList:
    """A list of byte strings, which moves to a temporary file when it has grown large."""

    def __init__(self, *, compressed: bool = False) -> None:
        self._compressed = compressed
        self._file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._offsets, self._is_at_end = array("q", [0]), True

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def append(self, data: bytes) -> int:
        """Add the data, and return its position."""
        data = zlib.compress(data, 1) if self._compressed else data
        # A seek would flush the file's buffer each time.
        if not self._is_at_end:
            self._file.seek(self._offsets[-1])
            self._is_at_end = True
        self._offsets.append(self._offsets[-1] + self._file.write(data))
        return len(self._offsets) - 2

    def get(self, position: int) -> bytes:
        self._is_at_end = False
        self._file.seek(start := self._offsets[position])
        data = self._file.read(self._offsets[position + 1] - start)
        return zlib.decompress(data) if self._compressed else data

    def decoded(self, decode: Callable[[bytes], T]) -> Sequence[T]:
        """Return the items that it has now, each decoded when it is read."""
        return LazySequence(range(len(self)), lambda position: decode(self.get(position)))


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """Give a private folder, which is deleted when the block ends.

    The process holds a lock beside it, which the system frees if the process is killed.
    """
    from filelock import FileLock  # It is slow to import.

    delete_abandoned_folders()
    # Another process may try the lock at any time, which makes the lock's file again. So the files
    # are deleted while the lock is held, and failing to delete the empty folder is no error.
    outer = TemporaryDirectory(prefix=_FOLDER_PREFIX, ignore_cleanup_errors=True)
    with outer as folder, FileLock(Path(folder, _LOCK)):
        (files := Path(folder, _FILES)).mkdir()
        try:
            yield files
        finally:
            shutil.rmtree(files)


def delete_abandoned_folders() -> None:
    """Delete the temporary folders that killed processes left, since they hold personal data."""
    for folder in Path(gettempdir()).glob(f"{_FOLDER_PREFIX}*"):
        from filelock import FileLock

        # A lock that is held raises a timeout, which is an OSError.
        with suppress(OSError):
            if (folder / _FILES).exists() and not folder.is_symlink():
                with FileLock(folder / _LOCK, blocking=False):
                    shutil.rmtree(folder / _FILES, ignore_errors=True)
                shutil.rmtree(folder)
