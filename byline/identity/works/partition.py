"""Works as they grow, and the checks that keep a chain of links from joining different works."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from itertools import product
from operator import attrgetter

from byline.identity.works.match_record import MatchRecord
from byline.identity.works.pairs import doi_misplaced, in_order
from byline.identity.works.vetoes import OBJECTIONS, Objection, doi_differs

Unit = frozenset[int]
"""The descriptions of listings known to be one work, by ruling or by identifier."""

_DESCRIPTION = attrgetter(
    *(field.name for field in fields(MatchRecord) if field.name != "native_id")
)


class Partition:
    """A union-find over numbered sketches.

    Sketches that differ in their native id alone are twins, such as one paper on the profiles of
    its 3,000 authors. The first twin's number stands for the description that they share.
    """

    def __init__(self, items: Sequence[MatchRecord], apart: Iterable[tuple[int, int]]) -> None:
        self.items = items
        self._parent = list(range(len(items)))
        first: dict[object, int] = {}
        self._description = [first.setdefault(_DESCRIPTION(s), n) for n, s in enumerate(items)]
        self._twins: dict[int, list[int]] = {}
        for item, description in enumerate(self._description):
            if item != description:
                self._twins.setdefault(description, [description]).append(item)
        self._units: dict[int, set[Unit]] = {}
        self._ruled: set[int] = set()
        self._barred: dict[int, list[int]] = {}
        for a, b in apart:
            self._barred.setdefault(a, []).append(b)
            self._barred.setdefault(b, []).append(a)

    def description(self, item: int) -> int:
        return self._description[item]

    def descriptions(self) -> Iterable[int]:
        return (item for item, first in enumerate(self._description) if item == first)

    def repeated_descriptions(self) -> Iterable[int]:
        return self._twins.keys()

    def joined(self, a: int, b: int) -> bool:
        return self._root(a) == self._root(b)

    def all_joined(self, a: int, b: int) -> bool:
        """Whether every listing with either description is in one work."""
        return self.joined(a, b) and len(self._works_with(a)) == len(self._works_with(b)) == 1

    def join_by_ruling(self, a: int, b: int) -> None:
        if self._may_join(a, b):
            self._ruled.add(self._root(a))
            self._join(a, b)

    def join_by_identifier(self, a: int, b: int) -> bool:
        """Join two listings that share an identifier, and say whether they are now one work."""
        if self._may_join(a, b):
            first, second = self._whole(a), self._whole(b)
            if not any(self._differ(first, second, test) for test in (doi_differs, doi_misplaced)):
                self._join(a, b)
        return self.joined(a, b)

    def settle_units(self) -> None:
        """Make each work so far one unit."""
        self._units = {root: {self._whole(root)} for root in self._units}

    def join_by_resemblance(self, a: int, b: int) -> None:
        """Join the listings that have two descriptions, wherever no unit objects."""
        vetted = {(frozenset({a}), frozenset({b})), (frozenset({b}), frozenset({a}))}
        hosts = [] if a == b else list(self._works_with(a))
        for item in self._works_with(b):
            for host in hosts:
                if self._may_join(host, item) and self._unopposed(host, item, vetted):
                    self._join(host, item)
            if a == b and not any(self.joined(host, item) for host in hosts):
                hosts.append(item)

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
        """One twin from each work that holds the description. Joined twins are dropped for good."""
        if description not in self._twins:
            return [description]
        firsts: dict[int, int] = {}
        for item in self._twins[description]:
            firsts.setdefault(self._root(item), item)
        kept = self._twins[description] = list(firsts.values())
        return kept

    def _units_of(self, item: int) -> set[Unit]:
        root = self._root(item)
        return self._units.get(root) or {frozenset({self._description[root]})}

    def _whole(self, item: int) -> Unit:
        return frozenset().union(*self._units_of(item))

    def _may_join(self, a: int, b: int) -> bool:
        a, b = self._root(a), self._root(b)
        return a != b and all(self._root(other) != b for other in self._barred.get(a, ()))

    def _unopposed(self, a: int, b: int, vetted: set[tuple[Unit, Unit]]) -> bool:
        return not any(
            self._differ(*units, objection)
            for units in product(self._units_of(a), self._units_of(b))
            if units not in vetted
            for objection in OBJECTIONS
        )

    def _differ(self, first: Unit, second: Unit, objection: Objection) -> bool:
        """One listing's wrong year or old title yields to another in its unit that agrees."""
        differ = False
        for a, b in product(first, second):
            verdict = objection(*in_order(self.items[a], self.items[b]))
            if verdict is False:
                return False
            differ = differ or bool(verdict)
        return differ

    def _join(self, a: int, b: int) -> None:
        a, b = sorted((self._root(a), self._root(b)))
        self._units[a] = self._units_of(a) | self._units_of(b)
        self._units.pop(b, None)
        if b in self._barred:
            self._barred.setdefault(a, []).extend(self._barred.pop(b))
        self._parent[b] = a
        # Later copies of two listings that were ruled to be one must not object to each other.
        if not self._ruled.isdisjoint((a, b)):
            self._ruled.add(a)
            self._units[a] = {self._whole(a)}
