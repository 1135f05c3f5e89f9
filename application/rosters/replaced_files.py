"""Compare a person's new files with those that last counted, and hold a sudden fall for review.

The comparison is with what was counted, and not with what was given. So a version that could not
be read hides no fall, and a file that was left out as someone else's causes none.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from byline.records import HOMEPAGE_SOURCE, PublicationList
from byline.results.lists import sudden_change
from models.papers import snapshots
from models.papers.queries import Query
from models.rosters import runs
from models.rosters.runs import Enrolment, RunState


@dataclass(frozen=True, slots=True)
class Fall:
    """A list that goes on counting until someone accepts what is to replace it."""

    query: Query
    version_id: int
    change: str


@dataclass(frozen=True, slots=True)
class _Counted:
    query: Query
    version_id: int
    rows: list[tuple[str, int | None]]
    """The title and citations of each row that counted."""


def sudden_falls(
    connection: Connection,
    roster_id: int,
    given: Mapping[int, tuple[Enrolment, Sequence[PublicationList]]],
) -> dict[int, list[Fall]]:
    """Return the falls of each researcher in `given`, which has their new row and lists."""
    new_versions = {number: enrolment.file_versions for number, (enrolment, _) in given.items()}
    return {
        number: [fall for each in counted if (fall := _fall(each, given[number][1]))]
        for number, counted in _last_counted(connection, roster_id, new_versions).items()
    }


def _fall(counted: _Counted, lists: Sequence[PublicationList]) -> Fall | None:
    if counted.query.source == HOMEPAGE_SOURCE:
        # A homepage's list was never taken to be whole, and staff shorten it on purpose.
        return None
    before = counted.rows
    if same := next((each for each in lists if each.source == counted.query.source), None):
        after = [(listing.title, listing.citations) for listing in same.listings]
    else:
        # Two sources count citations differently, so only their papers are compared.
        longest = max((each.listings for each in lists), key=len, default=())
        after = [(listing.title, None) for listing in longest]
        before = [(title, None) for title, _ in before]
    # The dates of two files are not known, so no growth between them is too fast.
    change = sudden_change(before, after, math.inf)
    return Fall(counted.query, counted.version_id, change) if change else None


def _last_counted(
    connection: Connection, roster_id: int, new_versions: Mapping[int, Sequence[int]]
) -> dict[int, list[_Counted]]:
    """Find the lists from files that last counted for each person, unless they are unchanged."""
    found: dict[int, list[_Counted]] = {}
    for run in runs.of_roster(connection, roster_id):
        if not (wanted := new_versions.keys() - found.keys()):
            break
        if run.state is RunState.CANCELLED:
            continue
        enrolled = runs.enrolments(connection, run.id, wanted)
        for number, snapshot in snapshots.load(connection, run.id, enrolled).items():
            enrolment = enrolled[number]
            used = {
                snapshots.file_version_id(query, snapshot.lists[query.id].digest): query
                for query in enrolment.files
                if query.id in snapshot.lists
            }
            if not enrolment.problem and used.keys() <= set(new_versions[number]):
                found[number] = []
            elif used and (counted := list(_counted(connection, snapshot, used))):
                found[number] = counted
    return found


def _counted(
    connection: Connection, snapshot: snapshots.Snapshot, used: Mapping[int, Query]
) -> Iterable[_Counted]:
    listings = {key for item in snapshots.items(connection, snapshot) for key in item.listings}
    for version_id, query in used.items():
        entries = snapshot.lists[query.id].gathered.entries
        if rows := [(e.row.title, e.row.citations) for e in entries if e.listing in listings]:
            yield _Counted(query, version_id, rows)
