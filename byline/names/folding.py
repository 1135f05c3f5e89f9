"""Reduce text to lower-case ASCII words, so that different spellings of it compare as equal."""

import re

from anyascii import anyascii

_WORD = re.compile(r"[a-z0-9]+")
_INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"


class _Transliteration(dict[int, str]):
    """A table for `str.translate` that asks anyascii once for each character."""

    def __missing__(self, code: int) -> str:
        plain = self[code] = anyascii(chr(code))
        return plain


_TO_ASCII = _Transliteration(dict.fromkeys(map(ord, _INVISIBLE), ""))


def words(text: str) -> list[str]:
    """Split text into folded words: "Dall'Aglio-Müller" gives ["dallaglio", "muller"]."""
    plain = text if text.isascii() else text.translate(_TO_ASCII)
    return _WORD.findall(plain.lower().replace("'", "").replace("`", ""))


def word_set(text: str) -> frozenset[str]:
    """Build a vocabulary from words that are separated by white space."""
    return frozenset(text.split())


def fold(text: str) -> str:
    """Return the folded words of `text`, joined by single spaces."""
    return " ".join(words(text))
