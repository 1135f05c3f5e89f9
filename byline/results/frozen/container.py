"""The container of a frozen file: gzipped lines, of which the last is a checksum of the others."""

import gzip
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from hashlib import sha256
from os import SEEK_END
from typing import BinaryIO

from byline.errors import BylineError

MOST_FILE_BYTES = 8 * 2**30
MOST_LINE_BYTES = 128 * 2**20
MOST_EXPANSION = 100
"""Beyond one longest line, the content may be this many times the file's size."""

_SHORTEST_LINE = 256
"""A shorter line counts as this long, or a small file of empty lines would take minutes to read."""

GZIP = b"\x1f\x8b"
_CHECKSUM_LINE = re.compile(rb'\{"sha256":"([0-9a-f]{64})"\}\s*')


def write_with_checksum(lines: Iterable[bytes], file: BinaryIO) -> str:
    """Write the lines and return their checksum. The same lines always give the same file."""
    digest = sha256()
    with gzip.GzipFile("", "wb", 4, file, mtime=0) as packed:
        for line in lines:
            if len(line) >= MOST_LINE_BYTES:
                raise BylineError("One person's data is too large for a frozen file.")
            digest.update(line + b"\n")
            packed.write(line + b"\n")
        packed.write(b'{"sha256":"%s"}\n' % digest.hexdigest().encode())
    return digest.hexdigest()


@dataclass(frozen=True, slots=True)
class ChecksummedFile:
    name: str
    open: Callable[[], BinaryIO]

    def opening(self, size: int) -> bytes:
        """Return the first bytes of the content, which show what kind of file this is."""
        return next(self.lines(size), b"")

    def checksums(self) -> tuple[str, str]:
        """Return the checksum that the file states, and the one that its content has."""
        digest, last = sha256(), b""
        for line in self.lines():
            digest.update(last)
            last = line
        if (stated := _CHECKSUM_LINE.fullmatch(last)) is None:
            raise self.damaged("it ends before its checksum")
        return stated[1].decode(), digest.hexdigest()

    def lines(self, at_most: int | None = None) -> Iterator[bytes]:
        with self.open() as file:
            size = file.seek(0, SEEK_END)
            if size > MOST_FILE_BYTES:
                raise self._oversized(f"larger than {MOST_FILE_BYTES // 2**30} GB")
            file.seek(0)
            # Some browsers unpack what they download.
            is_packed = file.read(len(GZIP)) == GZIP
            file.seek(0)
            content = gzip.GzipFile(fileobj=file, mode="rb") if is_packed else file
            room = MOST_LINE_BYTES + MOST_EXPANSION * size
            try:
                while line := content.readline(at_most or MOST_LINE_BYTES + 1):
                    room -= max(len(line), _SHORTEST_LINE)
                    if len(line) > MOST_LINE_BYTES or room < 0:
                        raise self._oversized("far larger inside than any real result")
                    yield line
            except EOFError:
                raise self.damaged("it is cut short") from None
            except (gzip.BadGzipFile, zlib.error):
                raise self.damaged("it cannot be unpacked") from None

    def damaged(self, how: str) -> BylineError:
        return BylineError(f"{self.name} is damaged: {how}. Get another copy, or freeze again.")

    def _oversized(self, how: str) -> BylineError:
        return BylineError(f"{self.name} is {how}, so it is not read. Check that it is the file.")
