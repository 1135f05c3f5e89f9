"""Choose the pairs to compare among listings that share a blocking key.

Hundreds of titles can share one, as those do that begin "Measurement of the differential cross
section". Two long titles are therefore compared only if one has all the other's telling words, and
an index finds such pairs by each title's rarest word. Two whole titles of collaborations must each
have the other's, since any further word is vetoed there. The rule looks at the pair alone, so the
result does not depend on which other listings are there.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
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

_Index = dict[str, list[int]]
_Lists = list[Sequence[int]]


class _Marks(NamedTuple):
    """The parts of a record by which others find it, and those that it looks for in others."""

    shown: frozenset[str]
    words: tuple[tuple[str, str], ...]
    """The start and the end of each telling word. A typo or a lost space leaves one of them."""
    exceptions: tuple[str, ...]
    """The marks of records that are compared with this one, whatever their words."""
    fixed: bool = False
    """Whether it is a collaboration's title, with no cut and no subtitle that a copy may lack."""

    def near(self, other: "_Marks") -> bool:
        if self.fixed and other.fixed:
            return self.found_in(other) and other.found_in(self)
        return self.found_in(other) or other.found_in(self)

    def found_in(self, other: "_Marks") -> bool:
        shown = other.shown
        for start, end in self.words:
            if start not in shown and end not in shown:
                return not shown.isdisjoint(self.exceptions)
        return True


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
    fixed = bool(telling) and is_collaboration(record) and not (record.breaks or record.title_cut)
    return _Marks(frozenset(shown), tuple(telling), tuple(exceptions), fixed)


def worth_comparing(a: MatchRecord, b: MatchRecord) -> bool:
    return a.title == b.title or _marks(a).near(_marks(b))


class Crowd:
    """An index of many records that share a blocking key, by the words of their titles."""

    def __init__(self, records: Sequence[MatchRecord]) -> None:
        self._marks = list(map(_marks, records))
        self._fixed: _Index = defaultdict(list)
        self._others: _Index = defaultdict(list)
        for number, marks in enumerate(self._marks):
            showing = self._fixed if marks.fixed else self._others
            for mark in marks.shown:
                showing[mark].append(number)
        self._counts = Counter({mark: len(each) for mark, each in self._fixed.items()})
        self._counts.update({mark: len(each) for mark, each in self._others.items()})
        self._seeking: _Index = defaultdict(list)
        self._seeking_all = [n for n, marks in enumerate(self._marks) if not marks.words]
        for number, marks in enumerate(self._marks):
            for mark in self._sought(marks) if marks.words else ():
                self._seeking[mark].append(number)

    def near(self, record: MatchRecord) -> Iterator[int]:
        """Yield, perhaps twice, the place of each record that is worth comparing with this one."""
        ours = _marks(record)
        seeking = _lists(self._seeking, ours.shown)
        return self._near(ours, [*self._with_words_of(ours), self._seeking_all, *seeking])

    def pairs(self) -> set[tuple[int, int]]:
        return {
            (a, b) if a < b else (b, a)
            for a, marks in enumerate(self._marks)
            for b in self._near(marks, self._with_words_of(marks))
            if a != b
        }

    def _near(self, marks: _Marks, lists: _Lists) -> Iterator[int]:
        return (n for n in chain.from_iterable(lists) if marks.near(self._marks[n]))

    def _with_words_of(self, marks: _Marks) -> _Lists:
        """Return lists that hold every near record that these marks are found in."""
        if not marks.words:
            return [range(len(self._marks))]
        sought = self._sought(marks)
        fixed = _lists(self._fixed, sought)
        if marks.fixed and _length(fixed) > FEW:
            # Two fixed titles find each other, so the shorter of the two searches is enough.
            fixed = min(fixed, _lists(self._seeking, marks.shown), key=_length)
        return fixed + _lists(self._others, sought)

    def _sought(self, marks: _Marks) -> set[str]:
        """Return marks of which each record that these are found in shows at least one."""
        count = self._counts.get
        rarest = min(marks.words, key=lambda word: count(word[0], 0) + count(word[1], 0))
        return {*rarest, *marks.exceptions}


def _lists(index: _Index, marks: Iterable[str]) -> _Lists:
    return [index[mark] for mark in marks if mark in index]


def _length(lists: _Lists) -> int:
    return sum(map(len, lists))


def pairs_in(records: Sequence[MatchRecord]) -> set[tuple[int, int]]:
    """Return the places of the pairs that are worth comparing, the lower first."""
    if len(records) > FEW:
        return Crowd(records).pairs()
    pairs = combinations(range(len(records)), 2)
    return {(a, b) for a, b in pairs if worth_comparing(records[a], records[b])}
