"""An account's role, and the rosters and people that are within its scope."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import Connection

from byline.records import Member
from byline.results.keys import unit_key
from models.rosters import rosters, runs
from models.rosters.runs import Run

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


def people_in_scope(connection: Connection, access: Access, run: Run) -> set[int] | None:
    """Return the ids of a run's members who are within scope, or None if the whole run is."""
    if access.covers(run.roster_id):
        return None
    if not access.units or (access.roster_ids and run.roster_id not in access.roster_ids):
        return set()
    wanted = set(map(unit_key, access.units))
    return {
        number
        for number, member in runs.members_of(connection, run.id).items()
        if not wanted.isdisjoint(map(unit_key, _units_of(member, run)))
    }


def _units_of(member: Member, run: Run) -> Iterator[str]:
    """Yield the units of the posts that a member holds in a run's reference year."""
    for post in member.appointments_in(run.method.rules.year):
        yield from filter(None, (post.department, post.faculty, post.institution))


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
        for member in runs.members_of(connection, run.id).values():
            for name in _units_of(member, run):
                names.setdefault(unit_key(name), name)
    return [names[key] for key in sorted(names)]
