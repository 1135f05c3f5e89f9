"""Gather a name's papers into people: firm ties first, then the likeliest pairs of groups."""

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
    """No evidence joins Xia Lin to Xun Lin, even by way of "X Lin", or one ORCID to another."""
    if not a.ids.isdisjoint(b.ids):
        return True
    if ids_conflict(a.ids, b.ids):
        return False
    return all(compatible(x, y) for x in a.names - b.names for y in b.names - a.names)


def join_certain_groups(profiles: Sequence[AuthorEvidence]) -> list[AuthorEvidence]:
    """Join the papers that share an identifier or a rare co-author. The profiles are used up."""
    ties: dict[str, list[int]] = defaultdict(list)
    for place, profile in enumerate(profiles):
        for one in sorted(profile.ids):
            ties[one].append(place)
    for place, profile in enumerate(profiles):
        for key, rarity in profile.coauthors.items():
            if rarity >= _CERTAIN_RARITY:
                ties[key].append(place)
    home = list(range(len(profiles)))
    for first, *others in ties.values():
        for other in others:
            a, b = home[first], home[other]
            if a != b and can_be_one(profiles[a], profiles[b]):
                if len(profiles[a].members) < len(profiles[b].members):
                    a, b = b, a
                for member in profiles[b].members:
                    home[member] = a
                profiles[a].absorb(profiles[b])
    return [profiles[place] for place in sorted(set(home))]


def merge_likeliest(
    profiles: Sequence[AuthorEvidence],
    chance: Callable[[AuthorEvidence, AuthorEvidence], float],
    least: float,
) -> list[AuthorEvidence]:
    """Merge pairs of groups, best first, while their chance is at least `least`."""
    live = dict(enumerate(profiles))
    neighbours = _neighbours(profiles)
    queue: list[tuple[float, int, int]] = []

    def offer(a: int, b: int) -> None:
        if can_be_one(live[a], live[b]) and (found := chance(live[a], live[b])) >= least:
            heapq.heappush(queue, (-found, a, b))

    for a in live:
        for b in sorted(neighbours[a]):
            if a < b:
                offer(a, b)
    while queue:
        _, a, b = heapq.heappop(queue)
        if a not in live or b not in live:
            continue
        kept, used = sorted((live.pop(a), live.pop(b)), key=lambda p: -len(p.members))
        kept.absorb(used)
        merged = len(neighbours)
        live[merged] = kept
        neighbours.append({n for n in neighbours[a] | neighbours[b] if n in live})
        for other in sorted(neighbours[merged]):
            neighbours[other].add(merged)
            offer(other, merged)
    return list(live.values())


def grow_main_group(
    profiles: Sequence[AuthorEvidence],
    chance: Callable[[AuthorEvidence, AuthorEvidence], float],
    least: float,
) -> tuple[AuthorEvidence, list[AuthorEvidence]]:
    """On one person's list: their body of work, grown from the surest group, and what is left."""
    body, *rest = sorted(profiles, key=lambda group: (not group.ids, -len(group.members)))
    for turn in range(_PASSES):
        # The likeliest go in first, so that a stranger let in early cannot vouch for others.
        bar = max(least, _SURE) if turn == 0 else least
        apart = []
        for group in rest:
            if _shares_coauthor(group, body) or chance(group, body) >= bar:
                body.absorb(group)
            else:
                apart.append(group)
        settled, rest = turn and len(apart) == len(rest), apart
        if settled:
            break
    return body, rest


def _shares_coauthor(group: AuthorEvidence, body: AuthorEvidence) -> bool:
    """On a list that is already this person's, a weaker tie is enough; a "J Wang" is still none."""
    known = body.coauthors
    return (
        sum(rarity for key, rarity in group.coauthors.items() if key in known) >= _SUPPORTING_RARITY
    )


def _neighbours(profiles: Sequence[AuthorEvidence]) -> list[set[int]]:
    """The pairs worth weighing: among many groups, the most alike and the largest."""
    everyone = range(len(profiles))
    if len(profiles) <= _ALL_PAIRS_UP_TO:
        return [set(everyone) - {place} for place in everyone]
    postings: dict[tuple[str, str], list[int]] = defaultdict(list)
    for place, profile in enumerate(profiles):
        for key in _keys(profile):
            postings[key].append(place)
    largest = sorted(everyone, key=lambda place: -len(profiles[place].members))[:_LARGEST]
    neighbours: list[set[int]] = [set() for _ in everyone]
    for place, profile in enumerate(profiles):
        overlap: dict[int, float] = defaultdict(float)
        for posting in (postings[key][:_LONGEST_POSTING] for key in _keys(profile)):
            for other in posting:
                overlap[other] += 1 / len(posting)
        for other in {*heapq.nlargest(_NEIGHBOURS, overlap, overlap.__getitem__), *largest}:
            if other != place:
                neighbours[place].add(other)
                neighbours[other].add(place)
    return neighbours


def _keys(profile: AuthorEvidence) -> Iterator[tuple[str, str]]:
    yield from (("coauthor", key) for key in profile.coauthors)
    for kind in ("title", "outlet", "place"):
        yield from ((kind, key) for key in profile.bags[kind].weights)
