"""The bytes of a user's file as text."""

from byline.errors import BylineError


def decode_with_encoding(data: bytes, filename: str) -> tuple[str, str]:
    """The encoding and the text, of UTF-8, UTF-16 with a byte-order mark, or Windows-1252."""
    from charset_normalizer import from_bytes

    # Left free, the library takes short Western files for Baltic or Chinese ones, and turns down
    # tables full of codes as noise. So it gets three encodings and no threshold.
    matches = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        threshold=float("inf"),
        preemptive_behaviour=False,
    )
    if not matches:
        raise BylineError(f"{filename} is not text that can be read. Save it again as UTF-8.")
    # Bytes that are valid Unicode are never Windows-1252 by chance.
    best = min(matches, key=lambda match: match.encoding == "cp1252")
    return best.encoding, str(best)


def decode(data: bytes, filename: str = "The file") -> str:
    return decode_with_encoding(data, filename)[1]
