"""Values to bytes and back: JSON, compressed with zstd where that pays."""

import threading
from functools import cache
from hashlib import blake2b
from typing import Any, TypeVar

import msgspec
import zstandard

from models.db.dictionary import DICTIONARY

T = TypeVar("T")

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_WORTH_COMPRESSING = 200
_WORTH_A_DICTIONARY = 1 << 16
_FORMERLY_COMPRESSED = 600


class _Codecs(threading.local):
    """A zstd context is costly to make, and is not safe to share between threads."""

    def __init__(self) -> None:
        shared = zstandard.ZstdCompressionDict(DICTIONARY, zstandard.DICT_TYPE_RAWCONTENT)
        shared.precompute_compress(level=3)
        self.compressor = zstandard.ZstdCompressor(level=3)
        self.for_short = zstandard.ZstdCompressor(level=3, dict_data=shared)
        self.for_long = zstandard.ZstdCompressor(level=1)
        # It also reads what was compressed without the dictionary.
        self.decompressor = zstandard.ZstdDecompressor(dict_data=shared)


_codecs = _Codecs()


def compress(data: bytes) -> bytes:
    return _codecs.compressor.compress(data)


def decompress(data: bytes) -> bytes:
    return _codecs.decompressor.decompress(data)


def pack(value: object) -> bytes:
    data = msgspec.json.encode(value)
    if len(data) <= _WORTH_COMPRESSING:
        return data
    compressor = _codecs.for_short if len(data) < _WORTH_A_DICTIONARY else _codecs.for_long
    return compressor.compress(data)


def json_of(data: bytes) -> bytes:
    return decompress(data) if data[:4] == _ZSTD_MAGIC else data


def unpack(data: bytes, kind: type[T]) -> T:
    value: T = _decoder(kind).decode(json_of(data))  # type: ignore[arg-type]
    return value


def unpack_start(data: bytes, kind: type[T], *, before: str) -> T:
    """Decode only the fields that are stored before the field called `before`.

    This is quicker than `unpack`, which reads all the text of the fields that it skips. No object
    inside the earlier fields may have a field of that name.
    """
    text = json_of(data)
    end = text.find(f',"{before}":'.encode())
    return unpack(text if end < 0 else text[:end] + b"}", kind)


@cache
def _decoder(kind: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind)


def digest(data: bytes) -> int:
    """Return a hash of the bytes that fits a signed 64-bit column."""
    return int.from_bytes(blake2b(data, digest_size=8).digest()) >> 1


def former_digest(value: object) -> int:
    """Return the digest that a value had when it was packed without the dictionary."""
    # A listing had no details in version 0.2.0.
    data = msgspec.json.encode(value).replace(b',"details":{}', b"")
    return digest(compress(data) if len(data) > _FORMERLY_COMPRESSED else data)


def hashed(*parts: object) -> int:
    """Return an id that every process derives from the same values without asking the database."""
    return digest(msgspec.json.encode(parts))
