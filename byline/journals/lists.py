"""Journal and publisher lists as values, and the look-up of a paper's venue in them."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import lru_cache
from hashlib import sha256

import msgspec

from byline.errors import BylineError
from byline.indices.values import Paper, Record, columns_in

LEVEL = "level"
"""The name of the value that Norway's register gives a journal or publisher: 0, 1 or 2."""
POINTS = "points"
"""The name of the value that Poland's list gives a journal."""
PUBLISHER_LEVEL = "publisherlevel"
"""The name of a publisher's level in Poland, which only an office's own table can give."""

LAST_YEAR = 9999
_MOST_BYTES = 200_000_000


class PointSystem(StrEnum):
    NORWAY = "norway"
    POLAND = "poland"


class ListOrigin(StrEnum):
    NORWAY = "Norway's register"
    POLAND = "Poland's list"
    ANVUR = "ANVUR's list"
    OWN = "the office's table"


class ListValue(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """A number that a list gives a venue from one year to another. `name` is a `column_key`."""

    name: str
    number: float
    first: int = 0
    last: int = LAST_YEAR


class Entry(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """One journal or publisher. An ISBN prefix has only digits, and starts with 978 or 979."""

    issn: tuple[str, ...]
    prefixes: tuple[str, ...]
    values: tuple[ListValue, ...]


class JournalList(msgspec.Struct, frozen=True):
    name: str
    origin: ListOrigin
    entries: tuple[Entry, ...]
    covers: tuple[tuple[str, int, int], ...]
    """Each value's name, with the first and last year for which the list has every journal."""
    since: int | None = None
    """The year of an edition that applies until the next edition does."""


@dataclass(frozen=True, slots=True)
class JournalFile:
    """A list as a method keeps it. It is compressed, because a list has some 30,000 rows."""

    name: str
    digest: str
    packed: bytes = field(compare=False, repr=False)

    @classmethod
    def of(cls, read: JournalList) -> "JournalFile":
        data = msgspec.msgpack.encode(read)
        return cls(read.name, sha256(data).hexdigest(), zlib.compress(data))

    def unpack(self) -> JournalList:
        try:
            data = zlib.decompressobj().decompress(self.packed, _MOST_BYTES)
            return msgspec.msgpack.decode(data, type=JournalList)
        except (zlib.error, ValueError):
            raise BylineError(f"The kept copy of {self.name} is damaged. Give it again.") from None


class Journals:
    """Several lists, searched together.

    A look-up returns the values that may apply. They are several if the lists disagree, and none if
    the journal is not listed. It returns None if the lists cannot tell.
    """

    def __init__(self, lists: Iterable[JournalList] = ()) -> None:
        self.lists = tuple(lists)
        self.names = frozenset(name for each in self.lists for name, _, _ in each.covers)
        self._covered: dict[tuple[str, int], bool] = {}
        self._entries: dict[str, list[tuple[JournalList, Entry]]] = {}
        for each in self.lists:
            for entry in each.entries:
                for key in (*entry.issn, *entry.prefixes):
                    self._entries.setdefault(key, []).append((each, entry))

    def by_issn(self, name: str, issn: Sequence[str], year: int | None) -> set[float] | None:
        if not issn or year is None:
            return None
        if found := self._values(name, issn, year):
            return found
        # A blank cell in the office's table is unknown, where a ministry's blank means "no".
        holders = (each for key in issn for each, _ in self._entries.get(key, ()))
        blank = any(
            each.origin is ListOrigin.OWN and each in self._deciding(name) for each in holders
        )
        return set() if self.covers(name, year) and not blank else None

    def by_isbn(self, name: str, isbn: Sequence[str], year: int | None) -> set[float] | None:
        """The longest prefix wins. No match gives None, as many listed publishers lack a prefix."""
        found: set[float] = set()
        for number in isbn if year else ():
            matches = (self._values(name, [prefix], year or 0) for prefix in _prefixes(number))
            found |= next(filter(None, matches), set())
        return found or None

    def lists_venue(self, issn: Sequence[str], isbn: Sequence[str]) -> bool:
        """Whether any list has the journal or the publisher, in any year."""
        keys = (*issn, *(prefix for number in isbn for prefix in _prefixes(number)))
        return any(key in self._entries for key in keys)

    def covers(self, name: str, year: int) -> bool:
        """Whether a list gives this value for all of a year's journals."""
        if (name, year) in self._covered:
            return self._covered[name, year]
        self._covered[name, year] = any(
            name == covered and first <= year <= last and self._in_force(each, year)
            for each in self._deciding(name)
            for covered, first, last in each.covers
        )
        return self._covered[name, year]

    def with_columns(self, record: Record, formulas: Iterable[str]) -> Record:
        """Give each paper the values that these formulas name. An unlisted journal has 0."""
        if not (names := sorted(columns_in(formulas) & self.names)):
            return record

        def columns(paper: Paper) -> Iterator[tuple[str, float]]:
            yield from (column for column in paper.columns if column[0] not in names)
            for name in names:
                found = self.by_issn(name, paper.issn, paper.year)
                if paper.isbn and not found:
                    found = self.by_isbn(name, paper.isbn, paper.year)
                if found is not None and len(found) < 2:
                    yield name, max(found, default=0.0)

        papers = (replace(paper, columns=tuple(columns(paper))) for paper in record.papers)
        return replace(record, papers=tuple(papers))

    def _deciding(self, name: str) -> list[JournalList]:
        """Return the lists that say what is unlisted. An office's table only corrects others."""
        having = [each for each in self.lists if any(name == n for n, _, _ in each.covers)]
        return [each for each in having if each.origin is not ListOrigin.OWN] or having

    def _in_force(self, one: JournalList, year: int) -> bool:
        if one.since is None:
            return True
        editions = (each.since or 0 for each in self.lists if each.origin is one.origin)
        return one.since == max((since for since in editions if since <= year), default=None)

    def _values(self, name: str, keys: Iterable[str], year: int) -> set[float]:
        """Return the values under these keys. The office's table overrides a ministry's list."""
        found = [
            (each.origin is ListOrigin.OWN, value.number)
            for key in keys
            for each, entry in self._entries.get(key, ())
            for value in entry.values
            if value.name == name and value.first <= year <= value.last
            if self._in_force(each, year)
        ]
        return {number for own, number in found if own} or {number for _, number in found}


NO_JOURNALS = Journals()


@lru_cache(maxsize=4)
def load_journals(files: tuple[JournalFile, ...]) -> Journals:
    return Journals(each.unpack() for each in files)


def class_a(sector: str) -> str:
    """Return the name of the value that is 1 for a journal of class A in a sector such as 11/A3."""
    return "classa" + "".join(filter(str.isalnum, sector.casefold()))


def scientific(area: int) -> str:
    """Return the name of the value that is 1 for a journal that is scientific in an area."""
    return f"scientific{area:02}"


def _prefixes(isbn: str) -> Iterator[str]:
    """Yield the prefixes of an ISBN in its form of 13 digits, the longest first."""
    digits = f"978{isbn[:9]}" if len(isbn) == 10 else isbn[:12]
    return (digits[:length] for length in range(12, 4, -1))
