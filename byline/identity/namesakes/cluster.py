"""Merge the papers under one name into people, by certain links first and then by likelihood."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from byline.identity.namesakes.evidence import AuthorEvidence
from byline.identity.people import ids_conflict
from byline.names.comparing import compatible

_CERTAIN_RARITY = 9.0
"""A shared co-author this rare is not a coincidence."""
_SUPPORTING_RARITY = 5.0
_PASSES = 4
_SURE = 0.8
_ALL_PAIRS_UP_TO = 60
_NEIGHBOURS = 20
_LARGEST = 10
_LONGEST_POSTING = 100


def can_be_one(a: AuthorEvidence, b: AuthorEvidence) -> bool:
    """Whether names and ids allow a merge. Xia Lin is never joined to Xun Lin through "X Lin"."""
    if not a.ids.isdisjoint(b.ids):
        return True
    if ids_conflict(a.ids, b.ids):
        return False
    return all(compatible(x, y) for x in a.names - b.names for y in b.names - a.names)


def join_certain_groups(groups: Sequence[AuthorEvidence]) -> list[AuthorEvidence]:
    """Join the papers that share an identifier or a rare co-author. This modifies `groups`."""
    links: dict[str, list[int]] = defaultdict(list)
    for place, group in enumerate(groups):
        for one in sorted(group.ids):
            links[one].append(place)
    for place, group in enumerate(groups):
        for key, rarity in group.coauthors.items():
            if rarity >= _CERTAIN_RARITY:
                links[key].append(place)
    group_of = list(range(len(groups)))
    for first, *others in links.values():
        for other in others:
            a, b = group_of[first], group_of[other]
            if a != b and can_be_one(groups[a], groups[b]):
                if len(groups[a].members) < len(groups[b].members):
                    a, b = b, a
                for member in groups[b].members:
                    group_of[member] = a
                groups[a].merge(groups[b])
    return [groups[place] for place in sorted(set(group_of))]


def merge_likeliest(
    groups: Sequence[AuthorEvidence],
    chance: Callable[[AuthorEvidence, AuthorEvidence], float],
    least: float,
) -> list[AuthorEvidence]:
    """Merge pairs of groups, best first, while their chance is at least `least`."""
    live = dict(enumerate(groups))
    neighbours = _neighbours(groups)
    queue: list[tuple[float, int, int]] = []

    def enqueue(a: int, b: int) -> None:
        if can_be_one(live[a], live[b]) and (found := chance(live[a], live[b])) >= least:
            heapq.heappush(queue, (-found, a, b))

    for a in live:
        for b in sorted(neighbours[a]):
            if a < b:
                enqueue(a, b)
    while queue:
        _, a, b = heapq.heappop(queue)
        if a not in live or b not in live:
            continue
        kept, used = sorted((live.pop(a), live.pop(b)), key=lambda p: -len(p.members))
        kept.merge(used)
        merged = len(neighbours)
        live[merged] = kept
        neighbours.append({n for n in neighbours[a] | neighbours[b] if n in live})
        for other in sorted(neighbours[merged]):
            neighbours[other].add(merged)
            enqueue(other, merged)
    return list(live.values())


def grow_main_group(
    groups: Sequence[AuthorEvidence],
    chance: Callable[[AuthorEvidence, AuthorEvidence], float],
    least: float,
) -> tuple[AuthorEvidence, list[AuthorEvidence]]:
    """Grow one person's main group of papers from the surest group. Return it and the rest."""
    main, *rest = _surest_first(groups)
    for turn in range(_PASSES):
        # The likeliest are added first, so that a namesake's paper does not attract others.
        threshold = max(least, _SURE) if turn == 0 else least
        apart = []
        for group in rest:
            if _shares_coauthor(group, main) or chance(group, main) >= threshold:
                main.merge(group)
            else:
                apart.append(group)
        settled, rest = turn and len(apart) == len(rest), apart
        if settled:
            break
    return main, rest


def sure_to_be_main(groups: Sequence[AuthorEvidence]) -> set[int]:
    """Return the papers that `grow_main_group` puts in the main group, whatever the model says."""
    main, *rest = _surest_first(groups)
    joining = (group.members for group in rest if _shares_coauthor(group, main))
    return set(main.members).union(*joining)


def _surest_first(groups: Sequence[AuthorEvidence]) -> list[AuthorEvidence]:
    return sorted(groups, key=lambda group: (not group.ids, -len(group.members)))


def _shares_coauthor(group: AuthorEvidence, main: AuthorEvidence) -> bool:
    """Whether they share fairly rare co-authors, which is enough within one person's own list."""
    known = main.coauthors
    return (
        sum(rarity for key, rarity in group.coauthors.items() if key in known) >= _SUPPORTING_RARITY
    )


def _neighbours(groups: Sequence[AuthorEvidence]) -> list[set[int]]:
    """Return the groups to compare with each group: the most similar ones and the largest."""
    everyone = range(len(groups))
    if len(groups) <= _ALL_PAIRS_UP_TO:
        return [set(everyone) - {place} for place in everyone]
    postings: dict[tuple[str, str], list[int]] = defaultdict(list)
    for place, group in enumerate(groups):
        for key in _keys(group):
            postings[key].append(place)
    largest = sorted(everyone, key=lambda place: -len(groups[place].members))[:_LARGEST]
    neighbours: list[set[int]] = [set() for _ in everyone]
    for place, group in enumerate(groups):
        overlap: dict[int, float] = defaultdict(float)
        for posting in (postings[key][:_LONGEST_POSTING] for key in _keys(group)):
            for other in posting:
                overlap[other] += 1 / len(posting)
        for other in {*heapq.nlargest(_NEIGHBOURS, overlap, overlap.__getitem__), *largest}:
            if other != place:
                neighbours[place].add(other)
                neighbours[other].add(place)
    return neighbours


def _keys(group: AuthorEvidence) -> Iterator[tuple[str, str]]:
    yield from (("coauthor", key) for key in group.coauthors)
    for kind in ("title", "outlet", "place"):
        yield from ((kind, key) for key in group.vectors[kind].weights)
