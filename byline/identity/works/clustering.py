"""Group listings into works, by people's decisions, then by identifiers, then by resemblance.

Only listings that share a blocking key are compared, which keeps the number of pairs small.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from operator import attrgetter
from typing import NamedTuple

from byline.identity.works.blocking import description_keys
from byline.identity.works.crowds import pairs_in
from byline.identity.works.match_record import MatchRecord
from byline.identity.works.pairs import doi_misplaced, ordered_pair, resemblance, share_identifier
from byline.identity.works.venues import VenueType
from byline.identity.works.vetoes import VETOES, Veto, byline_differs, doi_differs, wording_differs

Unit = frozenset[int]
"""The descriptions of listings that a decision or an identifier has shown to be one work."""

_DESCRIPTION = attrgetter(*(name for name in MatchRecord.__struct_fields__ if name != "native_id"))


class Partition:
    """A union-find structure over numbered match records, which refuses joins that are vetoed.

    Records that differ only in their native id are copies, such as one paper on the profiles of its
    3,000 authors. The first copy's number stands for the description that they share.
    """

    def __init__(self, items: Sequence[MatchRecord], apart: Iterable[tuple[int, int]]) -> None:
        self.items = items
        self._parent = list(range(len(items)))
        first: dict[object, int] = {}
        self._description = [
            first.setdefault(_DESCRIPTION(record), n) for n, record in enumerate(items)
        ]
        self._copies: dict[int, list[int]] = {}
        for item, description in enumerate(self._description):
            if item != description:
                self._copies.setdefault(description, [description]).append(item)
        self._units: dict[int, set[Unit]] = {}
        self._decided: set[int] = set()
        self._kept_apart: dict[int, list[int]] = {}
        for a, b in apart:
            self._kept_apart.setdefault(a, []).append(b)
            self._kept_apart.setdefault(b, []).append(a)

    def description(self, item: int) -> int:
        return self._description[item]

    def descriptions(self) -> Iterable[int]:
        return (item for item, first in enumerate(self._description) if item == first)

    def repeated_descriptions(self) -> Iterable[int]:
        return self._copies.keys()

    def joined(self, a: int, b: int) -> bool:
        return self._root(a) == self._root(b)

    def all_joined(self, a: int, b: int) -> bool:
        """Whether every listing with either description is in one work."""
        return self.joined(a, b) and len(self._works_with(a)) == len(self._works_with(b)) == 1

    def join_by_decision(self, a: int, b: int) -> None:
        if self._may_join(a, b):
            self._decided.add(self._root(a))
            self._join(a, b)

    def join_by_identifier(self, a: int, b: int) -> bool:
        """Join two listings that share an identifier, and say whether they are now one work."""
        if self._may_join(a, b):
            first, second = self._whole(a), self._whole(b)
            if not any(self._differ(first, second, test) for test in (doi_differs, doi_misplaced)):
                self._join(a, b)
        return self.joined(a, b)

    def freeze_units(self) -> None:
        """Turn each work that has been formed so far into one unit."""
        self._units = {root: {self._whole(root)} for root in self._units}

    def join_by_resemblance(self, a: int, b: int) -> None:
        """Join the listings that have these two descriptions, unless a veto applies."""
        checked = {(frozenset({a}), frozenset({b})), (frozenset({b}), frozenset({a}))}
        targets = [] if a == b else list(self._works_with(a))
        for item in self._works_with(b):
            for target in targets:
                if self._may_join(target, item) and self._no_veto(target, item, checked):
                    self._join(target, item)
            if a == b and not any(self.joined(target, item) for target in targets):
                targets.append(item)

    def members(self) -> Iterable[list[int]]:
        works: dict[int, list[int]] = {}
        for item in range(len(self.items)):
            works.setdefault(self._root(item), []).append(item)
        return works.values()

    def _root(self, item: int) -> int:
        parent = self._parent
        while parent[item] != item:
            parent[item] = parent[parent[item]]
            item = parent[item]
        return item

    def _works_with(self, description: int) -> list[int]:
        """Return one copy from each work that has the description, and forget the others."""
        if description not in self._copies:
            return [description]
        firsts: dict[int, int] = {}
        for item in self._copies[description]:
            firsts.setdefault(self._root(item), item)
        kept = self._copies[description] = list(firsts.values())
        return kept

    def _units_of(self, item: int) -> set[Unit]:
        root = self._root(item)
        return self._units.get(root) or {frozenset({self._description[root]})}

    def _whole(self, item: int) -> Unit:
        return frozenset().union(*self._units_of(item))

    def _may_join(self, a: int, b: int) -> bool:
        a, b = self._root(a), self._root(b)
        return a != b and all(self._root(other) != b for other in self._kept_apart.get(a, ()))

    def _no_veto(self, a: int, b: int, checked: set[tuple[Unit, Unit]]) -> bool:
        return not any(
            self._differ(*units, veto)
            for units in product(self._units_of(a), self._units_of(b))
            if units not in checked
            for veto in VETOES
        )

    def _differ(self, first: Unit, second: Unit, veto: Veto) -> bool:
        """Apply a veto to two units. One pair that agrees overrules any that differ."""
        differ = False
        for a, b in product(first, second):
            verdict = veto(*ordered_pair(self.items[a], self.items[b]))
            if verdict is False:
                return False
            differ = differ or bool(verdict)
        return differ

    def _join(self, a: int, b: int) -> None:
        a, b = sorted((self._root(a), self._root(b)))
        self._units[a] = self._units_of(a) | self._units_of(b)
        self._units.pop(b, None)
        if b in self._kept_apart:
            self._kept_apart.setdefault(a, []).extend(self._kept_apart.pop(b))
        self._parent[b] = a
        # Later copies of two listings that someone decided are one must not veto each other.
        if not self._decided.isdisjoint((a, b)):
            self._decided.add(a)
            self._units[a] = {self._whole(a)}


# Scores are log-odds, so a rival within this is at least a third as likely as the best.
_NEAR_TIE = 1.1


class _Link(NamedTuple):
    """Two descriptions that resemble each other. Links sort from the surest down."""

    titles_differ: bool
    deposited_late: bool
    negative_score: float
    a: int
    b: int


def cluster(
    records: Mapping[str, MatchRecord],
    *,
    together: Iterable[tuple[str, str]] = (),
    apart: Iterable[tuple[str, str]] = (),
) -> list[tuple[str, ...]]:
    """Group the keys of `records` by work. `together` and `apart` are people's decisions.

    If decisions conflict, `apart` wins. One that names an absent key is ignored. Each step looks
    only at the listings that it joins and at their direct links, so a connected component of the
    link graph can be clustered by itself with the same result.
    """
    keys = sorted(records)
    place = {key: number for number, key in enumerate(keys)}

    def numbered(decisions: Iterable[tuple[str, str]]) -> list[tuple[int, int]]:
        known = [(place[a], place[b]) for a, b in decisions if a in place and b in place and a != b]
        return sorted((min(pair), max(pair)) for pair in known)

    works = Partition([records[key] for key in keys], numbered(apart))
    for a, b in numbered(together):
        works.join_by_decision(a, b)
    _join_identified(works)
    works.freeze_units()
    for link in _unambiguous(works, _resembling(works)):
        works.join_by_resemblance(link.a, link.b)
    return sorted(tuple(keys[number] for number in work) for work in works.members())


def _join_identified(works: Partition) -> None:
    items = works.items
    blocks = _blocks(
        (number, {*record.ids, record.native_id} - {""}) for number, record in enumerate(items)
    )
    # A DOI's own listings are joined before links to other versions are followed.
    for identifier in sorted(blocks, key=lambda each: (not each.startswith("doi:"), each)):
        # Copies are compared only with the first of them, which keeps a large block linear.
        firsts: dict[int, int] = {}
        for b in blocks[identifier]:
            first_copy = firsts.setdefault(works.description(b), b)
            if first_copy != b and works.join_by_identifier(first_copy, b):
                continue
            for a in firsts.values():
                if not works.joined(a, b) and share_identifier(items[a], items[b]):
                    works.join_by_identifier(a, b)


def _resembling(works: Partition) -> list[_Link]:
    items = works.items
    keyed = ((d, description_keys(items[d])) for d in works.descriptions())
    blocks = set(map(tuple, _blocks(keyed).values()))
    pairs = {(one[a], one[b]) for one in blocks for a, b in pairs_in([items[n] for n in one])}
    pairs.update((d, d) for d in works.repeated_descriptions() if description_keys(items[d]))
    return sorted(
        _Link(_titles_differ(items[a], items[b]), _deposited_late(items[a], items[b]), -score, a, b)
        for a, b in pairs
        if not works.all_joined(a, b) and (score := resemblance(items[a], items[b]))
    )


def _titles_differ(a: MatchRecord, b: MatchRecord) -> bool:
    """Whether the titles differ in anything other than spaces."""
    a, b = ordered_pair(a, b)
    return a.title.replace(" ", "") != b.title.replace(" ", "")


def _deposited_late(a: MatchRecord, b: MatchRecord) -> bool:
    """A preprint between a conference paper and its journal version belongs to the later one."""
    early, late = (a, b) if a.year < b.year else (b, a)
    return 0 < early.year < late.year and late.form == VenueType.PREPRINT != early.form


def _unambiguous(works: Partition, links: list[_Link]) -> list[_Link]:
    """Drop the links of a listing, such as a cut title, that fits two papers about equally well."""
    best: dict[int, tuple[_Link, int]] = {}
    ambiguous = set()
    for link in links:
        for one, other in ((link.a, link.b), (link.b, link.a)) if link.a != link.b else ():
            first, rival = best.setdefault(one, (link, other))
            if rival != other and _tied(first, link) and _rivals(works, one, rival, other):
                ambiguous.add(one)
    return [link for link in links if link.a == link.b or ambiguous.isdisjoint((link.a, link.b))]


def _tied(best: _Link, other: _Link) -> bool:
    return best[:2] == other[:2] and other.negative_score - best.negative_score < _NEAR_TIE


def _rivals(works: Partition, one: int, a: int, b: int) -> bool:
    """Whether `a` and `b` are different papers that fit the same title of `one`."""
    if works.joined(a, b):
        return False
    with_a, with_b = (
        {record.title for record in ordered_pair(works.items[one], works.items[n])} for n in (a, b)
    )
    if with_a.isdisjoint(with_b):
        return False
    pair = ordered_pair(works.items[a], works.items[b])
    return bool(wording_differs(*pair) or byline_differs(*pair))


def _blocks(keyed: Iterable[tuple[int, Iterable[str]]]) -> dict[str, list[int]]:
    """For each key that several items have, their numbers in order."""
    first: dict[str, int] = {}
    blocks: dict[str, list[int]] = {}
    for number, keys in keyed:
        for key in keys:
            if (earliest := first.setdefault(key, number)) != number:
                blocks.setdefault(key, [earliest]).append(number)
    return blocks
