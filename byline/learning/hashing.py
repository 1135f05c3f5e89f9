"""Hash features and words, so that model files hold numbers and no text.

The hashes are the same in every process. Changing one makes the saved models useless.
"""

from hashlib import blake2b
from zlib import crc32


def hash32(text: str) -> int:
    """Return a 32-bit hash. Each model reduces it to the size of its own table."""
    return crc32(text.encode(errors="replace"))


def hash64(text: str) -> int:
    """Return a 64-bit hash, for vocabularies in which no two words may share a hash."""
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest(), "little")
