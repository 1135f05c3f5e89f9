"""Number the notes of a table of people, so that each is marked on its rows and said once."""

import re
from collections.abc import Iterable

# In a table, the row's status and its ranges already say this. The person's own page keeps it.
_SHOWN_BY_THE_ROW = re.compile(
    r"The list is partial, so the ranges allow|The ranges allow for [\d,]+ papers? that may or may"
)


class Footnotes:
    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}

    def mark(self, notes: Iterable[str]) -> list[int]:
        """Return the numbers to put on a row that has these notes."""
        notes = list(dict.fromkeys(notes))
        needed = [note for note in notes if not _SHOWN_BY_THE_ROW.match(note)] or notes
        return sorted(self.numbers.setdefault(note, len(self.numbers) + 1) for note in needed)
