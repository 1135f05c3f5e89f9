"""Unpack a compressed file, within limits that keep a small one from filling the memory."""

import gzip
import io
import zipfile
import zlib

from byline.errors import BylineError

MAX_UNPACKED_BYTES = 500_000_000
MAX_PACKING_RATIO = 200
"""Real workbooks and exports unpack to between 5 and 30 times their size."""


def unpacked(data: bytes, filename: str) -> bytes:
    """Return the content of a gzip file, or of a zip archive of one file, as Lattes gives.

    Any other data, such as a workbook, is returned as it is.
    """
    try:
        if data.startswith(b"\x1f\x8b"):
            most = _most_bytes(len(data))
            if len(content := gzip.GzipFile(fileobj=io.BytesIO(data)).read(most + 1)) > most:
                raise _too_large(filename, most)
            return content
        if data.startswith(b"PK") and zipfile.is_zipfile(io.BytesIO(data)):
            archive = zipfile.ZipFile(io.BytesIO(data))
            if len(members := archive.infolist()) == 1:
                check_packing(archive, len(data), filename)
                with archive.open(members[0]) as member:
                    return member.read(members[0].file_size)
    except (OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile):
        raise BylineError(
            f"{filename} is a compressed file that is damaged or has a password. Unpack it."
        ) from None
    return data


def check_packing(archive: zipfile.ZipFile, size: int, filename: str) -> None:
    """Refuse an archive of `size` bytes whose members are too large."""
    if sum(member.file_size for member in archive.infolist()) > _most_bytes(size):
        raise _too_large(filename, _most_bytes(size))


def _most_bytes(size: int) -> int:
    return min(MAX_UNPACKED_BYTES, 10_000_000 + MAX_PACKING_RATIO * size)


def _too_large(filename: str, most: int) -> BylineError:
    return BylineError(
        f"{filename} would unpack to more than {most // 10**6:,} MB, which is too much. "
        "Save the part that is needed as CSV."
    )
