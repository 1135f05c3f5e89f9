"""Cluster listings into works."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from itertools import combinations, product
from operator import attrgetter
from typing import NamedTuple

from byline.identity.works.agreement import has_page
from byline.identity.works.match_record import MatchRecord, in_each_language
from byline.identity.works.pairs import (
    doi_misplaced,
    linked,
    ordered_pair,
    resemblance,
    share_identifier,
)
from byline.identity.works.titles import is_generic, looks_retracted, word_set
from byline.identity.works.venues import VenueType, is_preprint
from byline.identity.works.vetoes import VETOES, Veto, byline_differs, doi_differs, wording_differs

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
            for objection in VETOES
        )

    def _differ(self, first: Unit, second: Unit, objection: Veto) -> bool:
        """One listing's wrong year or old title yields to another in its unit that agrees."""
        differ = False
        for a, b in product(first, second):
            verdict = objection(*ordered_pair(self.items[a], self.items[b]))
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


# Hundreds of a collaboration's titles share these words, under the same first author.
_COMMON_PHYSICS_WORDS = word_set(
    "search searches measurement measurements observation study evidence new proton pp pb "
    "collisions s nn tev gev fb 1 detector experiment lhc final states events"
)
_OPENING_LETTERS = 40
_HEAD_LETTERS = 16
# The longest of these that leaves the head alone is used, since long titles end in stock phrases.
_TAIL_LETTERS = (72, 48, 24, 12)
_FEWEST_LETTERS_ALONE = 20
_MAX_AUTHORS_IN_KEY = 6


def blocking_keys(s: MatchRecord) -> frozenset[str]:
    """The listing's identifiers, and about five keys, of which one fault seldom spoils all."""
    identifiers = [*s.ids, s.native_id] if s.native_id else s.ids
    return frozenset((*identifiers, *description_keys(s)))


def description_keys(s: MatchRecord) -> list[str]:
    """The keys that come from the title and the byline."""
    if s.parallel:
        return list({key for each in (s, *in_each_language(s)) for key in _keys(each)})
    return _keys(s)


def _keys(s: MatchRecord) -> list[str]:
    lead = _initialled(s.authors[0]) if s.authors else "".join(s.groups)
    words = s.title.split()
    letters = "".join(words)
    # Some sources list the authors in no order.
    leads = {lead, _initialled(min(s.authors))} if s.authors else {lead}
    if is_generic(s.title):
        known = lead and s.year and (words or s.role)
        return [f"g {letters} {name} {s.year}" for name in leads] if known else []
    keys = []
    if len(letters) >= _FEWEST_LETTERS_ALONE:
        keys.append(f"t {letters[:_OPENING_LETTERS]}")
    else:
        keys.append(f"t {letters} {s.year if len(words) > 1 else s.venue[:4] + str(s.year)}")
    if lead:
        head, others = _parts(words, s.breaks)
        keys += [f"a {name} {head}" for name in leads]
        keys += [f"a {lead} {part}" for part in others - {head}]
        if s.volume and has_page(s):
            keys.append(f"p {lead} {s.volume} {s.page}")
    if 2 <= s.author_count <= _MAX_AUTHORS_IN_KEY and not s.authors_cut and not s.groups:
        team = " ".join(sorted(map(_initialled, s.authors)))
        keys.append(f"b {team} {max(words, key=len)[:4]}")
    return keys


def _parts(words: list[str], breaks: tuple[int, ...]) -> tuple[str, set[str]]:
    """The head survives truncation, the tail an early typo, the main title a dropped subtitle."""
    letters = "".join(word for word in words if word not in _COMMON_PHYSICS_WORDS) or "".join(words)
    parts = set()
    room = len(letters) - _HEAD_LETTERS
    if tail := next((size for size in _TAIL_LETTERS if size <= room), None):
        parts.add(f"-{letters[-tail:]}")
    else:
        parts |= {letters[:7], f"-{letters[-7:]}"}
    main = (
        [word for word in words[: breaks[0]] if word not in _COMMON_PHYSICS_WORDS] if breaks else []
    )
    if not is_generic(" ".join(main)):
        parts.add("".join(main)[:_HEAD_LETTERS])
    return letters[:_HEAD_LETTERS], parts


def _initialled(person: str) -> str:
    return person[: person.index(" ") + 2]


__all__ = ["cluster", "is_preprint", "linked", "looks_retracted"]

# Scores are log-odds, so a rival within this is at least a third as likely as the best.
_NEAR_TIE = 1.1


class _Link(NamedTuple):
    """Two descriptions that resemble each other. Links sort from the surest down."""

    titles_differ: bool
    deposited_late: bool
    doubt: float
    a: int
    b: int


def cluster(
    sketches: Mapping[str, MatchRecord],
    *,
    together: Iterable[tuple[str, str]] = (),
    apart: Iterable[tuple[str, str]] = (),
) -> list[tuple[str, ...]]:
    """Group the keys of `sketches` by work: by rulings, then identifiers, then resemblance.

    Where rulings contradict each other, `apart` wins. One that names an absent key is ignored.
    Each step looks only at the listings that it joins and at their direct links, so clustering
    whole components of the link graph gives what clustering everything gives for them.
    """
    keys = sorted(sketches)
    place = {key: number for number, key in enumerate(keys)}

    def numbered(rulings: Iterable[tuple[str, str]]) -> list[tuple[int, int]]:
        known = [(place[a], place[b]) for a, b in rulings if a in place and b in place and a != b]
        return sorted((min(pair), max(pair)) for pair in known)

    works = Partition([sketches[key] for key in keys], numbered(apart))
    for a, b in numbered(together):
        works.join_by_ruling(a, b)
    _join_identified(works)
    works.settle_units()
    for link in _unambiguous(works, _resembling(works)):
        works.join_by_resemblance(link.a, link.b)
    return sorted(tuple(keys[number] for number in work) for work in works.members())


def _join_identified(works: Partition) -> None:
    items = works.items
    blocks = _blocks((number, {*s.ids, s.native_id} - {""}) for number, s in enumerate(items))
    # A DOI's own listings are joined before links to other versions are followed.
    for identifier in sorted(blocks, key=lambda each: (not each.startswith("doi:"), each)):
        # Twins are tried against the first of them alone, which keeps a large block linear.
        firsts: dict[int, int] = {}
        for b in blocks[identifier]:
            twin = firsts.setdefault(works.description(b), b)
            if twin != b and works.join_by_identifier(twin, b):
                continue
            for a in firsts.values():
                if not works.joined(a, b) and share_identifier(items[a], items[b]):
                    works.join_by_identifier(a, b)


def _resembling(works: Partition) -> list[_Link]:
    items = works.items
    keyed = ((d, description_keys(items[d])) for d in works.descriptions())
    pairs = {pair for block in _blocks(keyed).values() for pair in combinations(block, 2)}
    pairs.update((d, d) for d in works.repeated_descriptions() if description_keys(items[d]))
    return sorted(
        _Link(_titles_differ(items[a], items[b]), _deposited_late(items[a], items[b]), -score, a, b)
        for a, b in pairs
        if not works.all_joined(a, b) and (score := resemblance(items[a], items[b]))
    )


def _titles_differ(a: MatchRecord, b: MatchRecord) -> bool:
    """Lost spaces make no difference."""
    a, b = ordered_pair(a, b)
    return a.title.replace(" ", "") != b.title.replace(" ", "")


def _deposited_late(a: MatchRecord, b: MatchRecord) -> bool:
    """A preprint between a conference paper and its journal version belongs to the later one."""
    early, late = (a, b) if a.year < b.year else (b, a)
    return 0 < early.year < late.year and late.form == VenueType.PREPRINT != early.form


def _unambiguous(works: Partition, links: list[_Link]) -> list[_Link]:
    """A cut title that fits two different papers about equally well joins neither."""
    best: dict[int, tuple[_Link, int]] = {}
    torn = set()
    for link in links:
        for one, other in ((link.a, link.b), (link.b, link.a)) if link.a != link.b else ():
            first, rival = best.setdefault(one, (link, other))
            if rival != other and _tied(first, link) and _rivals(works, one, rival, other):
                torn.add(one)
    return [link for link in links if link.a == link.b or torn.isdisjoint((link.a, link.b))]


def _tied(best: _Link, other: _Link) -> bool:
    return best[:2] == other[:2] and other.doubt - best.doubt < _NEAR_TIE


def _rivals(works: Partition, one: int, a: int, b: int) -> bool:
    """Whether `a` and `b` are different papers that fit the same title of `one`."""
    if works.joined(a, b):
        return False
    with_a, with_b = (
        {s.title for s in ordered_pair(works.items[one], works.items[n])} for n in (a, b)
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
