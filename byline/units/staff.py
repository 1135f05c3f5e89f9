"""Find the units of a roster, and who belongs to each of them in which years."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar
from zlib import crc32

from byline.names.folding import fold
from byline.records import Appointment, Member
from byline.results.keys import unit_key
from byline.units.options import Credit
from byline.units.values import Level

K = TypeVar("K", bound=Hashable)

_ORDER = (Level.ROSTER, Level.INSTITUTION, Level.FACULTY, Level.DEPARTMENT, Level.FIELD)
_WITHIN_INSTITUTION = (Level.FACULTY, Level.DEPARTMENT)


def split_author(affiliations: Sequence[Sequence[K]]) -> dict[K, float]:
    """Split one author evenly over their affiliations, and each over the units that it names."""
    parts: dict[K, float] = defaultdict(float)
    for units in affiliations:
        for unit in units:
            parts[unit] += 1 / len(affiliations) / len(units)
    return parts


@dataclass(frozen=True, slots=True)
class Membership:
    """One person's place in one unit."""

    appointments: tuple[Appointment, ...]
    """All of the person's appointments that papers can be credited to."""
    here: tuple[Appointment, ...]

    @property
    def is_dated(self) -> bool:
        return any(one.start or one.end for one in self.appointments)

    def part(self, year: int | None) -> float:
        """Return the unit's part of this author, for a paper of this year."""
        return split_author([[one in self.here] for one in self._held(year)]).get(True, 0.0)

    def posts(self, year: int | None) -> float:
        """Appointments that state no share divide one post among them."""
        held = self._held(year)
        shares = (1 / len(held) if one.share is None else one.share for one in held)
        return sum(share for one, share in zip(held, shares, strict=True) if one in self.here)

    def _held(self, year: int | None) -> list[Appointment]:
        return [one for one in self.appointments if year is None or one.held_in(year)]


@dataclass(frozen=True, slots=True)
class Staff:
    """A unit's people."""

    level: Level
    name: str | None
    institution: str | None = None
    members: dict[int, Membership] = field(default_factory=dict)
    """By position in the roster, from 1."""

    @property
    def key(self) -> str:
        if self.level in (Level.ROSTER, Level.EXPORT):
            return self.level.value
        words = re.findall(r"[a-z0-9]+", fold(self.name or "none"))[:5]
        # The words alone are the same for namesakes, and for names in some scripts.
        exact = crc32(f"{unit_key(self.institution)}\n{unit_key(self.name)}".encode())
        return "-".join((self.level, *(word[:20] for word in words), f"{exact:08x}"))


def staff_of_units(members: Sequence[Member], credit: Credit, year: int) -> list[Staff]:
    """Return the roster and its units. People with no unit form one, where others have a unit."""
    found = {(Level.ROSTER, "", ""): Staff(Level.ROSTER, None)}
    for place, member in enumerate(members, 1):
        for unit, membership in _memberships(member, credit, year):
            if (identity := _identity(*unit)) not in found:
                level, name, institution = unit
                found[identity] = Staff(level, name if identity[2] else None, institution)
            found[identity].members[place] = membership
    named = {identity[:2] for identity in found if identity[2]} | {(Level.ROSTER, "")}
    kept = [identity for identity in found if identity[:2] in named]
    kept.sort(key=lambda each: (_ORDER.index(each[0]), not each[1], each[1], not each[2], each[2]))
    return [found[identity] for identity in kept]


def whole_units(
    units: Sequence[Staff], everyone: Iterable[Member], credit: Credit, year: int
) -> list[Staff]:
    """Return those units of a part of a roster that have no member outside the part.

    This stops reading `everyone` once each unit has been seen to have more members.
    """
    identities = [_identity(staff.level, staff.name, staff.institution) for staff in units]
    unseen = {each: len(staff.members) for each, staff in zip(identities, units, strict=True)}
    units_of: dict[Hashable, set[tuple[Level, str, str]]] = {}
    for member in everyone:
        if not unseen:
            break
        if (post := (member.field, member.appointments)) not in units_of:
            units_of[post] = {_identity(*unit) for unit, _ in _memberships(member, credit, year)}
        for identity in units_of[post] & unseen.keys():
            unseen[identity] -= 1
            if unseen[identity] < 0:
                del unseen[identity]
    return [staff for each, staff in zip(identities, units, strict=True) if unseen.get(each) == 0]


def _identity(level: Level, name: str | None, institution: str | None) -> tuple[Level, str, str]:
    return level, unit_key(institution), unit_key(name)


_Unit = tuple[Level, str | None, str | None]


def _memberships(member: Member, credit: Credit, year: int) -> Iterator[tuple[_Unit, Membership]]:
    current = tuple(replace(one, start=None, end=None) for one in member.appointments_in(year))
    yield (Level.ROSTER, None, None), Membership(current, current)
    yield (Level.FIELD, member.field, None), Membership(current, current)
    appointments = current if credit is Credit.CURRENT else member.appointments
    for level in (Level.INSTITUTION, *_WITHIN_INSTITUTION):
        own: dict[tuple[str, str], list[Appointment]] = defaultdict(list)
        for one in appointments:
            own[unit_key(one.institution), unit_key(getattr(one, level))].append(one)
        for here in own.values():
            institution = here[0].institution if level in _WITHIN_INSTITUTION else None
            unit = level, getattr(here[0], level), institution
            yield unit, Membership(appointments, tuple(here))
