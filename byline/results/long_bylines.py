"""Hold the bylines of large collaborations in little memory, and find a person in them quickly.

A collaboration signs thousands of papers with nearly the same thousands of people. So each author
is kept once, under a number, and a byline is searched for numbers instead of being read through.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, fields

import msgspec

from byline.names.comparing import blocking_keys
from byline.names.parsing import Name
from byline.records import Author, AuthorList


@dataclass(frozen=True, slots=True)
class _Undecoded(AuthorList):
    people: tuple[msgspec.Raw, ...] = ()  # type: ignore[assignment]


_decode_byline = msgspec.json.Decoder(_Undecoded).decode
_decode_author = msgspec.json.Decoder(Author).decode


class AuthorPool:
    """The distinct authors of some bylines. An author's number is held as one character."""

    def __init__(self) -> None:
        self.authors: dict[str, Author] = {}
        self.by_id: dict[str, list[str]] = {}
        self.by_name_key: dict[str, list[str]] = {}
        self._numbers: dict[bytes, str] = {}

    def read(self, json: bytes) -> "IndexedByline":
        """Read an `AuthorList` from JSON. Only the authors who are new are decoded."""
        byline, known = _decode_byline(json), self._numbers.get
        numbers = "".join([known(each) or self._add(each) for each in map(bytes, byline.people)])
        same = {each.name: getattr(byline, each.name) for each in fields(AuthorList)}
        same["people"] = tuple(map(self.authors.__getitem__, numbers))
        return IndexedByline(**same, pool=self, numbers=numbers)

    def _add(self, json: bytes) -> str:
        number = self._numbers[json] = chr(len(self.authors))
        author = self.authors[number] = _decode_author(json)
        for identifier in author.ids:
            self.by_id.setdefault(identifier, []).append(number)
        for key in blocking_keys(author.name):
            self.by_name_key.setdefault(key, []).append(number)
        return number


@dataclass(frozen=True, slots=True, kw_only=True)
class IndexedByline(AuthorList):
    pool: AuthorPool
    numbers: str
    """The number of each of `people`."""

    def candidates(self, names: Iterable[Name], ids: Collection[str]) -> list[int]:
        """Return the positions, from 1, that have one of these ids, or else a similar name."""
        by_id, by_key = self.pool.by_id, self.pool.by_name_key
        keys = (key for name in names for key in blocking_keys(name))
        with_id = self._positions({number for one in ids for number in by_id.get(one, ())})
        return with_id or self._positions({n for key in keys for n in by_key.get(key, ())})

    def _positions(self, wanted: set[str]) -> list[int]:
        found = []
        for number in wanted:
            position = 0
            while position := self.numbers.find(number, position) + 1:
                found.append(position)
        return sorted(found)
