"""Withdraw certainty where the export shows two people under one name.

A rare name makes each cluster certain by itself, so this looks at all of a person's together.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from byline.attribution.clusters import build_cluster
from byline.attribution.context import PaperContext
from byline.attribution.decide import LINKED
from byline.attribution.export import IndexedExport, Signature
from byline.attribution.pairings import Doubt, Pairing
from byline.attribution.settled import Person
from byline.identity.people import ids_conflict

_FEWEST_PAPERS = 5
"""Many people have a few papers with strangers, so without ids these show no second person."""
_SAME_SUBJECTS = 0.05
"""Four in five pairs of colleagues have subjects less alike than this."""
_UNIQUE_NAME = 9.0
"""With a name of this weight, someone with two careers is likelier than two people."""
_FEWEST_TO_RIVAL = 3
_CLEAR_LEAD = 3
_MOST_USES = 10
"""A co-author or address that the export has this many times as often ties no papers together."""

Group = list[Signature]


def doubt_separate_work(
    person: Person, pairings: list[Pairing], export: IndexedExport, context: PaperContext
) -> list[Pairing]:
    """Return the standing pairings, with the papers that may be a namesake's made only possible."""
    certain = [each for each in pairings if each.certain]
    if not _can_divide(person, certain):
        return pairings
    known = {*person.settled.items(), *_vouched_for(person, certain)}
    groups = sorted(_groups(certain, context), key=lambda group: (-len(group), group))
    main = sorted(known.union(*(group for group in groups if not known.isdisjoint(group))))
    others = [group for group in groups if known.isdisjoint(group)]
    main = main or others.pop(0)
    unique = _has_unique_name(certain)
    separate = _apart_from(main, others, export, context, by_ids_alone=unique)
    if not separate:
        return pairings
    if not (known or unique) and _may_be_the_member(separate[0], main):
        separate = groups
    parts = [part for each in certain for part in _split(each, separate, export)]
    return sorted(parts, key=lambda each: not each.certain) + pairings[len(certain) :]


def _can_divide(person: Person, certain: Sequence[Pairing]) -> bool:
    """Test quickly whether there are ids or papers enough to show two people."""
    if any(each.cluster.identified for each in certain):
        return len(certain) > 1 or bool(person.by_id)
    papers = sum(len(each.cluster.signatures) for each in certain)
    if papers < _FEWEST_PAPERS * (1 if person.by_id else 2):
        return False
    return not _has_unique_name(certain)


def _has_unique_name(certain: Sequence[Pairing]) -> bool:
    return max(each.name.weight for each in certain) >= _UNIQUE_NAME


def _may_be_the_member(other: Group, main: Group) -> bool:
    """A much larger group is taken to be the member's, since staff write more than others."""
    return len(other) >= min(len(main), max(_FEWEST_TO_RIVAL, len(main) / _CLEAR_LEAD))


def _vouched_for(person: Person, certain: Sequence[Pairing]) -> Iterator[Signature]:
    """Yield the signatures of ids that stand with the person's own id, or in their department."""
    for each in certain:
        if each.cluster.ids & person.companion_ids or (each.unit and each.cluster.identified):
            yield from each.cluster.signatures


def _groups(certain: Sequence[Pairing], context: PaperContext) -> Iterator[Group]:
    """Yield each id's signatures, and those without an id as chains of co-authors join them."""
    holders: dict[str, list[Signature]] = defaultdict(list)
    coauthors = {}
    for cluster in (each.cluster for each in certain):
        if cluster.identified:
            yield cluster.signatures
            continue
        for signature in cluster.signatures:
            coauthors[signature] = context.circle(signature)
            for key in coauthors[signature]:
                holders[key].append(signature)
    while coauthors:
        first, keys = coauthors.popitem()
        group, waiting = [first], list(keys)
        while waiting:
            key = waiting.pop()
            own = holders.pop(key, ())
            for other in own if context.uses(key) <= _MOST_USES * len(own) else ():
                if other in coauthors:
                    group.append(other)
                    waiting += coauthors.pop(other)
        yield sorted(group)


def _apart_from(
    main: Group,
    others: Sequence[Group],
    export: IndexedExport,
    context: PaperContext,
    *,
    by_ids_alone: bool,
) -> list[Group]:
    """Return the groups that seem a namesake's.

    Each is compared with `main` alone, since stray papers would link any two groups by chance.
    """

    def ids(group: Group) -> set[str]:
        return {one for each in group if each[1] >= 0 for one in export.author(each).ids}

    own, known = ids(main), cache(lambda: context.profile(main))

    def is_apart(group: Group) -> bool:
        theirs = ids(group)
        has_other_id = ids_conflict(own, theirs)
        if not has_other_id and (by_ids_alone or own & theirs or len(group) < _FEWEST_PAPERS):
            return False
        profile = context.profile(group)
        if context.circle_link(known(), profile) >= LINKED:
            return False
        return has_other_id or context.subject_likeness(known(), profile) < _SAME_SUBJECTS

    return list(filter(is_apart, others))


def _split(pairing: Pairing, separate: Sequence[Group], export: IndexedExport) -> Iterator[Pairing]:
    """Yield a possible pairing for each separate group, so that it is reviewed by itself."""
    cluster = pairing.cluster
    left = set(cluster.signatures)
    key = cluster.key if cluster.identified else ""
    for group in separate:
        if part := left.intersection(group):
            left -= part
            own = build_cluster(export, list(part), key)
            yield replace(pairing, cluster=own, certain=False, doubt=Doubt.SEPARATE_WORK)
    if len(left) == len(cluster.signatures):
        yield pairing
    elif left:
        yield replace(pairing, cluster=build_cluster(export, list(left), key))
