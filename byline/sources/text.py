"""Decode the bytes of a user's file."""

import re
from itertools import islice

from byline.errors import BylineError

_WORD_BEYOND_ASCII = re.compile(r"[A-Za-z]{0,20}[^\0-\x7f](?:[A-Za-z]|[^\0-\x7f]){0,20}")


def decode_with_encoding(data: bytes, filename: str) -> tuple[str, str]:
    """Return the encoding and the text. It may be UTF-8, UTF-16 with a BOM, or Windows-1252."""
    from charset_normalizer import from_bytes

    # By default the library takes short Western files for Baltic or Chinese ones, and rejects
    # tables full of codes as noise. So it is limited to three encodings, with no threshold.
    matches = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        threshold=float("inf"),
        preemptive_behaviour=False,
    )
    if not matches:
        raise BylineError(
            f"{filename} is not text that can be read as UTF-8 or as Western European. "
            "Save it again as UTF-8."
        )
    # Windows-1252 text is almost never valid Unicode by chance, so Unicode is preferred.
    best = min(matches, key=lambda match: match.encoding == "cp1252")
    return best.encoding, str(best)


def decode(data: bytes, filename: str = "The file") -> str:
    return decode_with_encoding(data, filename)[1]


def guessed_words(text: str) -> str:
    """Return the first few words of a text that another encoding would spell differently."""
    lines = (line for line in text.splitlines() if not line.isascii())
    words = (found[0] for line in lines for found in _WORD_BEYOND_ASCII.finditer(line))
    return ", ".join(list(dict.fromkeys(islice(words, 50)))[:3])


def unknown_encoding(filename: str, text: str) -> BylineError:
    """Return the error for a file whose names must be exact, but were read in a guessed encoding.

    The bytes do not show the encoding, and a name with one wrong letter matches no paper.
    """
    return BylineError(
        f"{filename} is not in UTF-8, so its accents are not certain, and a wrong letter would "
        f"cost someone their papers. Read as Western European text, it has: {guessed_words(text)}. "
        "Name its encoding (--encoding): windows-1252 if that is right, or else one such as "
        "windows-1250, windows-1251 or windows-1254. Or save it as 'CSV UTF-8' or .xlsx.",
        field="encoding",
    )
