"""What a byline's addresses show of the shares that Norway's points are divided by."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from byline.records import AuthorList, Count
from byline.sources.countries import country_of_address

MOST_INSTITUTIONS = 3
"""An author whose addresses are not known is taken to have at most this many institutions."""

IsHome = Callable[[str], bool]
"""Tells whether an address is at the institution whose points are counted."""


@dataclass(frozen=True, slots=True)
class Addresses:
    shares: Count
    """The number of pairs of an author and an institution."""
    international: bool | None
    home: frozenset[int]
    """The positions, from 1, of the authors who give an address at the institution."""
    abroad: frozenset[int]
    """The positions of those whose addresses are all in other countries than the institution."""
    unknown: int | None
    """The most authors whose addresses are not known. None if there is no limit."""
    elsewhere: Mapping[int, frozenset[str]]
    """By position, the addresses of the authors who were not recognised as the institution's."""

    def own_authors(self, members: Sequence[int | None]) -> Count:
        """Count the institution's authors, given its members' positions where they are known.

        A member's address may be a spelling of the institution, so all who share it may belong.
        """
        if self.unknown is None:
            return Count(len(self.home), None)
        spellings = {each for at in members for each in self.elsewhere.get(at or 0, ())}
        sharing = sum(not spellings.isdisjoint(each) for each in self.elsewhere.values())
        possible = len(self.elsewhere) if None in members else sharing
        return Count(len(self.home), len(self.home) + possible + self.unknown)


def read_addresses(byline: AuthorList, authors: Count, is_home: IsHome) -> Addresses:
    """Several addresses of one author may be of one institution, unless their countries differ."""
    given = {at: one.affiliations for at, one in enumerate(byline.people, 1) if one.affiliations}
    countries = {at: set(map(country_of_address, each)) for at, each in given.items()}
    at_home = {address for each in given.values() for address in each if is_home(address)}
    home = frozenset(at for at, each in given.items() if not at_home.isdisjoint(each))
    own_countries = set(map(country_of_address, at_home)) - {None}
    abroad = (at for at, each in countries.items() if each.isdisjoint({None, *own_countries}))

    least = most = 0
    for at, each in given.items():
        others = set(each) - at_home
        other_countries = set(map(country_of_address, others)) - {None}
        least += max(1, len(other_countries - own_countries) + (at in home))
        most += len(others) + (at in home)
    unknown = None if authors.high is None else max(0, authors.high - len(given))
    # If the sources disagree on the number of authors, the byline may name too many.
    least = least + authors.low - len(given) if authors.low >= len(given) else authors.low
    shares = Count(least, None if unknown is None else most + MOST_INSTITUTIONS * unknown)

    named = set[str | None]().union(*countries.values())
    all_known = unknown == 0 and None not in named
    international = True if len(named - {None}) > 1 else False if all_known else None
    away = frozenset(abroad if own_countries else ())
    elsewhere = {at: frozenset(each) for at, each in given.items() if at not in home | away}
    return Addresses(shares, international, home, away, unknown, elsewhere)
