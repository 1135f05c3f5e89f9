"""Choose the pairs to compare among listings that share a blocking key.

Hundreds of titles can share one, as those do that begin "Measurement of the differential cross
section". Two long titles are therefore compared only if one has all the other's telling words, and
an index finds such pairs by each title's rarest word. The rule looks at the pair alone, so the
result does not depend on which other listings are there.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, combinations
from typing import NamedTuple

from byline.identity.works.agreement import has_page, is_collaboration
from byline.identity.works.match_record import MatchRecord
from byline.identity.works.title_differences import significant
from byline.identity.works.venues import VenueType

FEW = 8
"""Up to this many records, an index costs more than it saves."""
_LONG_TITLE = 45
_MOST_LETTERS = 4


class _Marks(NamedTuple):
    """The parts of a record by which others find it, and those that it looks for in others."""

    shown: frozenset[str]
    words: tuple[tuple[str, str], ...]
    """The start and the end of each telling word. A typo or a lost space leaves one of them."""
    exceptions: tuple[str, ...]
    """The marks of records that are compared with this one, whatever their words."""

    def found_in(self, other: "_Marks") -> bool:
        shown = other.shown
        has_words = all(start in shown or end in shown for start, end in self.words)
        return has_words or not shown.isdisjoint(self.exceptions)


@lru_cache(maxsize=1 << 12)
def _marks(record: MatchRecord) -> _Marks:
    words = record.title.split()
    shown = {f"<{word[:size]}" for word in words for size in (2, 3, _MOST_LETTERS)}
    shown.update([f"{word[-size:]}>" for word in words for size in (2, 3, _MOST_LETTERS)], words)
    exceptions = [*record.ids, record.native_id] if record.native_id else [*record.ids]
    if record.volume and has_page(record):
        exceptions.append(f"{record.volume} {record.page}")
    shown.update(exceptions)
    if not is_collaboration(record):
        # A small team often rewords a preprint's title for the journal.
        published = [f"by {person.partition(' ')[0]}" for person in record.authors]
        if record.form == VenueType.PREPRINT:
            exceptions += published
        else:
            shown.update(published)
    # A listing without a year is often a garbled reference, with stray words in its title.
    if len(record.title) < _LONG_TITLE or record.parallel or not record.year:
        return _Marks(frozenset(shown), (), ())
    whole = tuple(words[:-1] if record.title_cut else words)
    telling = [(word, word) for word in whole if word.isdigit()]
    for word in significant(whole):
        if (size := min(len(word) // 2, _MOST_LETTERS)) > 1:
            telling.append((f"<{word[:size]}", f"{word[-size:]}>"))
    return _Marks(frozenset(shown), tuple(telling), tuple(exceptions))


def worth_comparing(a: MatchRecord, b: MatchRecord) -> bool:
    if a.title == b.title:
        return True
    return _marks(a).found_in(_marks(b)) or _marks(b).found_in(_marks(a))


class Crowd:
    """An index of many records that share a blocking key, by the words of their titles."""

    def __init__(self, records: Sequence[MatchRecord]) -> None:
        self._marks = list(map(_marks, records))
        self._showing: dict[str, list[int]] = {}
        for number, marks in enumerate(self._marks):
            for mark in marks.shown:
                self._showing.setdefault(mark, []).append(number)
        self._seeking: dict[str, list[int]] = {}
        self._seeking_all = [n for n, marks in enumerate(self._marks) if not marks.words]
        for number, marks in enumerate(self._marks):
            for mark in self._sought(marks) if marks.words else ():
                self._seeking.setdefault(mark, []).append(number)

    def near(self, record: MatchRecord) -> Iterator[int]:
        """Yield, perhaps twice, the place of each record that is worth comparing with this one."""
        ours = _marks(record)
        yield from self.having_words_of(ours)
        seeking = (self._seeking[mark] for mark in self._seeking.keys() & ours.shown)
        yield from (n for n in chain(self._seeking_all, *seeking) if self._marks[n].found_in(ours))

    def having_words_of(self, marks: _Marks) -> Iterator[int]:
        if not marks.words:
            return iter(range(len(self._marks)))
        showing = chain.from_iterable(self._showing.get(mark, ()) for mark in self._sought(marks))
        return (number for number in showing if marks.found_in(self._marks[number]))

    def _sought(self, marks: _Marks) -> set[str]:
        """Return marks of which each record that these are found in shows at least one."""
        showing = self._showing.get
        rarest = min(marks.words, key=lambda w: len(showing(w[0], ())) + len(showing(w[1], ())))
        return {*rarest, *marks.exceptions}


def pairs_in(records: Sequence[MatchRecord]) -> set[tuple[int, int]]:
    """Return the places of the pairs that are worth comparing, the lower first."""
    if len(records) <= FEW:
        pairs = combinations(range(len(records)), 2)
        return {(a, b) for a, b in pairs if worth_comparing(records[a], records[b])}
    crowd = Crowd(records)
    return {
        (a, b) if a < b else (b, a)
        for a, record in enumerate(records)
        for b in crowd.having_words_of(_marks(record))
        if a != b
    }
