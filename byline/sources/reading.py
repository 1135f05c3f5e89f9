"""What a user can say about a file that the file does not say itself."""

import codecs
from dataclasses import dataclass
from datetime import date, timedelta

from byline.errors import BylineError
from byline.sources.tables.packed import unpacked

_NOT_LEGACY_TEXT = (
    b"PK\x03\x04",
    b"\xd0\xcf\x11\xe0",
    b"%PDF",
    b"\x1f\x8b",
    b"\xff\xfe",
    b"\xfe\xff",
)


@dataclass(frozen=True, slots=True)
class ReadingOptions:
    encoding: str | None = None
    """The encoding of the file, if it turns out not to be in Unicode."""
    columns: tuple[tuple[str, str], ...] = ()
    """Pairs of a heading in the file and the known heading that it is to be read as."""
    exported_on: date | None = None
    """The day on which the export was made, if the file does not state it."""

    def __post_init__(self) -> None:
        try:
            b"a".decode(self.encoding or "ascii", errors="ignore")
        except (LookupError, ValueError):
            raise BylineError(
                f"There is no encoding called {self.encoding!r}. Write it like windows-1250.",
                field="encoding",
            ) from None
        # A day ahead of UTC is allowed, since the user may live there.
        if self.exported_on and self.exported_on > date.today() + timedelta(days=1):
            raise BylineError("An export's date cannot be in the future.", field="exported_on")

    def recoded(self, data: bytes, filename: str) -> bytes:
        """Return a legacy text file, packed or not, in UTF-8. Any other is returned as it is."""
        if not self.encoding or not is_legacy_text(content := unpacked(data, filename)):
            return data
        try:
            return codecs.BOM_UTF8 + content.decode(self.encoding).encode()
        except UnicodeError:
            raise BylineError(f"{filename} is not in {self.encoding}. Choose another.") from None


def is_legacy_text(data: bytes) -> bool:
    """Whether a file is text in an encoding from before Unicode, which only its user can name."""
    try:
        data.decode()
    except UnicodeDecodeError:
        return not data.startswith(_NOT_LEGACY_TEXT)
    return False
