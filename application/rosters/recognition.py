"""Find the stored roster that a staff list resembles, and whether it is its next version."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from sqlalchemy import Connection

from application.rosters.overview import roster_named
from byline.identity.members import FEWEST_IN_A_COPY
from byline.records import Member
from models.rosters import researchers, rosters, runs, versions
from models.rosters.rosters import StoredRoster
from workers.context import Context

_YEAR_OR_DATE = re.compile(r"(19|20)\d\d([-_.]?\d\d){0,2}")
_MOST_COMPARED = 5


@dataclass(frozen=True, slots=True)
class Resemblance:
    roster: StoredRoster
    shared: int
    """How many rows of the list are, or may be, people of the roster's current version."""
    is_next_version: bool
    """Whether the evidence is enough to take the list as that roster's, without being told."""


def resembled_roster(
    context: Context, filename: str, members: Sequence[Member]
) -> Resemblance | None:
    """Return the roster that a list with no roster of its own is most like, if it is like any."""
    with context.database.snapshot() as connection:
        numbers = researchers.rosters_sharing(connection, members)[:_MOST_COMPARED]
        stored = (rosters.by_id(connection, number) for number in numbers)
        compared = (_compare(connection, r, filename, members) for r in stored if not r.archived_at)
        found = list(filter(None, compared))
    best = max(found, key=lambda r: (r.is_next_version, r.shared, r.roster.id), default=None)
    if best and sum(each.is_next_version for each in found) > 1:
        return replace(best, is_next_version=False)
    return best


def _compare(
    connection: Connection, roster: StoredRoster, filename: str, members: Sequence[Member]
) -> Resemblance | None:
    """A next version has the file's name, but for a date, and two thirds of each list's people.

    People alone are not enough, since an office also lists some of its staff for other purposes.
    """
    if not (current := runs.latest_not_cancelled(connection, roster.id)):
        return None
    present = set(runs.researcher_ids(connection, current.id))
    matching = researchers.preview(connection, roster.id, members)
    proved = len(present.intersection(matching.same.values()))
    doubts = matching.doubts.values()
    shared = proved + sum(any(d.researcher_id in present for d in some) for some in doubts)
    version = versions.of_roster(connection, roster.id).get(current.version_id or 0)
    former = (version and PurePath(version.origin.filename).stem) or roster.title
    same_file = _undated(PurePath(filename).stem) == _undated(former)
    smaller, larger = sorted((len(present), len(members)))
    if shared < FEWEST_IN_A_COPY or 2 * shared <= (smaller if same_file else larger):
        return None
    is_proved = proved >= FEWEST_IN_A_COPY and 3 * proved >= 2 * larger
    return Resemblance(roster, shared, same_file and is_proved)


def next_name(context: Context, roster: StoredRoster, stem: str) -> str:
    """Propose "staff 2027" for the next version of "staff 2026", if its file is called that."""
    follows = _undated(stem) == _undated(roster.title) and not roster_named(context, stem)
    return stem if follows else roster.title


def _undated(stem: str) -> list[str]:
    return re.findall(r"[^\W_]+", _YEAR_OR_DATE.sub(" ", stem.casefold()))
