"""Decode the bytes of a user's file."""

from byline.errors import BylineError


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
        raise BylineError(f"{filename} is not text that can be read. Save it again as UTF-8.")
    # Windows-1252 text is almost never valid Unicode by chance, so Unicode is preferred.
    best = min(matches, key=lambda match: match.encoding == "cp1252")
    return best.encoding, str(best)


def decode(data: bytes, filename: str = "The file") -> str:
    return decode_with_encoding(data, filename)[1]
