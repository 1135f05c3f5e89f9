"""Cluster listings into works."""

from collections.abc import Iterable, Mapping
from itertools import combinations
from typing import NamedTuple

from byline.identity.works.blocking import description_keys
from byline.identity.works.match_record import MatchRecord
from byline.identity.works.notices import looks_retracted
from byline.identity.works.pairs import identified, in_order, linked, resemblance
from byline.identity.works.partition import Partition
from byline.identity.works.venues import VenueType, is_preprint
from byline.identity.works.vetoes import byline_differs, wording_differs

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
                if not works.joined(a, b) and identified(items[a], items[b]):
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
    a, b = in_order(a, b)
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
    with_a, with_b = ({s.title for s in in_order(works.items[one], works.items[n])} for n in (a, b))
    if with_a.isdisjoint(with_b):
        return False
    pair = in_order(works.items[a], works.items[b])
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
