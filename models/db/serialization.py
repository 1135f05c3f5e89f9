"""Values to bytes and back: JSON, compressed with zstd where that pays."""

import threading
from functools import cache
from hashlib import blake2b
from typing import Any, TypeVar

import msgspec
import zstandard

T = TypeVar("T")

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_WORTH_COMPRESSING = 600


class _Codecs(threading.local):
    """A zstd context is costly to make, and is not safe to share between threads."""

    def __init__(self) -> None:
        self.compressor = zstandard.ZstdCompressor(level=3)
        self.decompressor = zstandard.ZstdDecompressor()


_codecs = _Codecs()


def compress(data: bytes) -> bytes:
    return _codecs.compressor.compress(data)


def decompress(data: bytes) -> bytes:
    return _codecs.decompressor.decompress(data)


def _encode(value: object) -> bytes:
    # A listing without details keeps the bytes, and so the digest, that it had in version 0.2.0.
    return msgspec.json.encode(value).replace(b',"details":{}', b"")


def pack(value: object) -> bytes:
    data = _encode(value)
    return compress(data) if len(data) > _WORTH_COMPRESSING else data


def pack_plain(value: object) -> bytes:
    """Pack a small value that is read often. Compressing it would take longer than it is worth."""
    return _encode(value)


def unpack(data: bytes, kind: type[T]) -> T:
    value: T = _decoder(kind).decode(decompress(data) if data[:4] == _ZSTD_MAGIC else data)  # type: ignore[arg-type]
    return value


@cache
def _decoder(kind: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind)


def digest(data: bytes) -> int:
    """Return a hash of the bytes that fits a signed 64-bit column."""
    return int.from_bytes(blake2b(data, digest_size=8).digest()) >> 1


def hashed(*parts: object) -> int:
    """Return an id that every process derives from the same values without asking the database."""
    return digest(_encode(parts))
