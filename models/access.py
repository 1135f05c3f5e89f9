"""An account's role, and the rosters and people that are within its scope."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache
from sys import intern

from sqlalchemy import Connection

from byline.results.keys import unit_key
from models.db.serialization import unpack
from models.rosters import rosters, runs
from models.rosters.runs import Enrolment, Run

RosterScope = Mapping[int, set[int]] | None
"""For each roster within scope, the people on it who are. None stands for everything."""


class Role(StrEnum):
    """Each role may do all that the ones before it may."""

    VIEWER = "viewer"
    OFFICER = "officer"
    ADMINISTRATOR = "administrator"


@dataclass(frozen=True, slots=True)
class Access:
    """What an account may reach. An administrator reaches everything.

    The others reach the rosters that are named, or the people of the units that are named. With
    both, they reach those units within those rosters, and with neither they reach nothing.
    """

    role: Role
    roster_ids: tuple[int, ...] = ()
    units: tuple[str, ...] = ()

    def has_role(self, least: Role) -> bool:
        return list(Role).index(self.role) >= list(Role).index(least)

    @property
    def is_administrator(self) -> bool:
        return self.role is Role.ADMINISTRATOR

    def covers(self, roster_id: int) -> bool:
        """Whether everyone on this roster is within scope."""
        return self.is_administrator or (roster_id in self.roster_ids and not self.units)


EVERYTHING = Access(Role.ADMINISTRATOR)


def people_in_scope(
    connection: Connection, access: Access, run: Run, among: Iterable[int] | None = None
) -> set[int] | None:
    """Return the ids of a run's members who are within scope, or None if the whole run is.

    With `among`, only those people are tested, which is much quicker for a large roster.
    """
    if access.covers(run.roster_id):
        return None
    return set(_people_of_units(connection, access, run, among))


def has_people_in_scope(connection: Connection, access: Access, run: Run) -> bool:
    """Whether the whole run, or any of its members, is within scope."""
    people = _people_of_units(connection, access, run, None)
    return access.covers(run.roster_id) or next(people, None) is not None


def _people_of_units(
    connection: Connection, access: Access, run: Run, among: Iterable[int] | None
) -> Iterator[int]:
    if not access.units or (access.roster_ids and run.roster_id not in access.roster_ids):
        return
    wanted, year = set(map(unit_key, access.units)), run.method.rules.year

    @cache
    def is_wanted(units: tuple[str, ...]) -> bool:
        return not wanted.isdisjoint(map(unit_key, units))

    for number, enrolment in runs.packed_enrolments(connection, run.id, among):
        if is_wanted(_units_of(enrolment, year)):
            yield number


@lru_cache(maxsize=1 << 17)
def _units_of(enrolment: bytes, year: int) -> tuple[str, ...]:
    """Return the units of the posts that a member holds in a year, from their stored row.

    Each page of a unit's account asks this about everyone. The cache cannot be out of date, because
    its key is the row's content, which is read again each time.
    """
    posts = unpack(enrolment, Enrolment).member.appointments_in(year)
    units = (unit for post in posts for unit in (post.department, post.faculty, post.institution))
    return tuple(map(intern, filter(None, units)))


def is_roster_in_scope(connection: Connection, access: Access, roster_id: int) -> bool:
    """Whether the whole of an evaluated roster, or any of its present members, is within scope."""
    return access.covers(roster_id) or has_people_in_scope(
        connection, access, runs.current(connection, roster_id)
    )


def rosters_in_scope(connection: Connection, access: Access) -> RosterScope:
    """A whole roster includes those who have left it. A unit has only its present members."""
    if access.is_administrator:
        return None
    found = {}
    for roster in rosters.find(connection, rosters.IS_EVALUATED):
        if access.covers(roster.id):
            found[roster.id] = runs.members_ever(connection, roster.id)
        elif people := people_in_scope(connection, access, runs.current(connection, roster.id)):
            found[roster.id] = people
    return found


def unit_names(connection: Connection) -> list[str]:
    """Return the names of the units on all rosters, in alphabetical order."""
    names: dict[str, str] = {}
    for roster in rosters.find(connection, rosters.IS_EVALUATED):
        run = runs.current(connection, roster.id)
        rows, year = runs.packed_enrolments(connection, run.id), run.method.rules.year
        for name in dict.fromkeys(name for _, row in rows for name in _units_of(row, year)):
            names.setdefault(unit_key(name), name)
    return [names[key] for key in sorted(names)]
