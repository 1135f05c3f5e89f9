"""Find the listings that must be clustered together with some new ones, and lock them."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from sqlalchemy import Connection

from byline.identity.works.crowds import FEW, Crowd
from byline.identity.works.pairs import linked
from models.papers import matching, works
from models.papers.matching import Indexed
from models.rosters import decisions


class ConnectedListings:
    """All listings that a match, a shared work or a decision connects with the given ones."""

    def __init__(
        self, connection: Connection, start: Collection[int], indexed: Mapping[int, Indexed]
    ) -> None:
        self._connection = connection
        self._indexed = indexed
        self._groups: list[Collection[int]] = []
        """Listings that may be connected, since they share a key, a work or a decision."""
        self.seen = {number: each.seen for number, each in indexed.items()}
        self.members: set[int] = set()
        self.sharing: set[int] = set()
        """The listings that share a key with another."""
        self.busy: set[int] = set()
        """The listings that another process had locked."""
        self.together: set[tuple[int, int]] = set()
        self.apart: set[tuple[int, int]] = set()
        new = set(start)
        while new := self._load(new) - self.members:
            self.members |= new
            new = self._linked(new) | self._in_same_works(new) | self._in_same_decisions(new)

    def lock(self) -> set[int]:
        """Lock the members. Remove and return those that cannot be regrouped now."""
        states = matching.lock_free(self._connection, self.members)
        self.busy = self.members - states.keys()
        left = self.busy | {
            number
            for number, state in states.items()
            if state != self.seen[number].state or not (state.matched or number in self._indexed)
        }
        if self.together or self.apart:
            # Another worker may have passed one of these decisions on to a new listing.
            together, apart = decisions.pairs(self._connection, self.members)
            changed = (together ^ self.together) | (apart ^ self.apart)
            left |= {number for pair in changed for number in pair} & self.members
        growing = left
        while growing:
            touching = (group for group in self._groups if not growing.isdisjoint(group))
            growing = set().union(*touching) & self.members - left
            left |= growing
        self.members -= left
        return left

    def alone(self) -> set[int]:
        """Return the new members that share no key and have no decision, as most do."""
        new = {n for n in self.members - self.sharing if not self.seen[n].state.work_id}
        decided = decisions.on_works(self._connection, new) if new else ()
        return new.difference(*(side for decision in decided for side in decision.sides))

    def _load(self, ids: set[int]) -> set[int]:
        self.seen |= matching.load(self._connection, ids - self.seen.keys())
        return ids & self.seen.keys()

    def _linked(self, ids: set[int]) -> set[int]:
        ours: dict[int, list[int]] = {}
        for number in ids:
            seen = self.seen[number]
            for key in seen.keys | seen.former_keys if seen.stored else seen.keys:
                ours.setdefault(key, []).append(number)
        blocks = [
            (ours[key], holders)
            for key, holders in matching.holders(self._connection, ours).items()
            if len(holders) > 1 or holders != ours[key]
        ]
        sharing = {number for block in blocks for side in block for number in side}
        self._groups += [{*own, *holders} for own, holders in blocks]
        self.sharing |= sharing
        outside = self._load(sharing - self.members)
        found: set[int] = set()
        # A crowd shares several keys, so one index serves them all. A needless member does no harm.
        our_crowd: set[int] = set()
        their_crowd: set[int] = set()
        for own, holders in blocks:
            others = outside.intersection(holders) - found
            if others and len(own) > FEW:
                our_crowd.update(own)
                their_crowd |= others
            elif others:
                found.update(self._linked_with(own, others))
        return found.union(self._linked_with(our_crowd, their_crowd - found))

    def _linked_with(self, own: Iterable[int], others: Iterable[int]) -> Iterator[int]:
        records = [record for number in own for record in self.seen[number].versions]
        crowd = Crowd(records) if len(records) > FEW else None
        for number in others:
            if any(
                linked(other, records[place])
                for other in self.seen[number].versions
                for place in (crowd.near(other) if crowd else range(len(records)))
            ):
                yield number

    def _in_same_works(self, ids: set[int]) -> set[int]:
        work_ids = {work for number in ids if (work := self.seen[number].state.work_id)}
        found = works.listings_of_each(self._connection, work_ids)
        # A listing that has left its work since it was read still belongs with the others.
        for number in ids:
            if work := self.seen[number].state.work_id:
                found.setdefault(work, []).append(number)
        self._groups += found.values()
        return set().union(*found.values())

    def _in_same_decisions(self, ids: set[int]) -> set[int]:
        together, apart = decisions.pairs(self._connection, ids)
        self.together |= together
        self.apart |= apart
        self._groups += together | apart
        return {number for pair in together | apart for number in pair}
