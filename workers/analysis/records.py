"""A roster's people and their recent papers as they stand now, from which conflicts are told."""

from collections import defaultdict
from collections.abc import Iterable

from sqlalchemy import Connection

from byline.records import AuthorList, Member
from byline.results.assessment import Status
from byline.results.keys import key_of, number_of
from byline.topics.paper import Paper
from models.analysis import people
from models.db.serialization import unpack
from models.papers import works
from models.results import person_results
from models.rosters import run_history, runs
from models.rosters.runs import Run

_LATEST_RUNS = 20


class Records:
    """Papers are read only for the people asked about: a nation's would take minutes."""

    def __init__(self, connection: Connection, analysed: Run, since: int) -> None:
        self._connection, self._since = connection, since
        self._run = _latest(connection, analysed)
        self.members = _members(connection, self._run)
        self.unread = set(self.members)
        self.lacking: set[int] = set()
        """Of those who were read, the ones whose list of papers is not whole."""
        self._authors: dict[int, set[int]] = defaultdict(set)

    def read(self, researcher_ids: Iterable[int]) -> None:
        """Every paper makes a conflict, also one that the run's rules do not count."""
        connection, new = self._connection, self.unread.intersection(researcher_ids)
        self.unread -= new
        for stored in person_results.of_run(
            connection, self._run.id, with_items=True, researcher_ids=new
        ):
            if not stored.assessment or stored.assessment.status is not Status.OK:
                self.lacking.add(stored.researcher_id)
            for item in stored.items:
                if item.work.year is None or item.work.year >= self._since:
                    self._authors[number_of(item.work_key)].add(stored.researcher_id)
        # A source that failed in the latest run must not hide what the analysis knows.
        known = people.works_of(connection, self._run.roster_id, self.lacking & new)
        for researcher_id, work_ids in known.items():
            for work_id in work_ids:
                self._authors[work_id].add(researcher_id)

    def papers(self) -> list[Paper]:
        present: dict[int, set[int]] = defaultdict(set)
        for former, work_id in works.of_listings(self._connection, self._authors).items():
            present[work_id] |= self._authors[former]
        bylines = works.packed_bylines(self._connection, present)
        return [
            Paper(
                key_of(number),
                work.title,
                year=work.year,
                people=tuple(map(str, sorted(present[number]))),
                authors=unpack(bylines[number], AuthorList),
            )
            for number, work in works.load(self._connection, present).items()
        ]


def _latest(connection: Connection, run: Run) -> Run:
    """A conflict must not be missed because the analysis is older than the roster's papers."""
    later = run_history.of_roster(connection, run.roster_id, limit=_LATEST_RUNS)
    ended = (each for each in later if each.state in runs.WITH_RESULTS)
    return max((run, *ended), key=lambda each: each.id)


def _members(connection: Connection, run: Run) -> dict[int, Member]:
    """The analysis has each as their result does, and is far quicker to read."""
    members = people.members_of(connection, run.roster_id, runs.researcher_ids(connection, run.id))
    changed = people.changed(connection, run.roster_id, run.id)
    newer = person_results.of_run(connection, run.id, with_items=False, researcher_ids=changed)
    return members | {stored.researcher_id: people.member_of(stored) for stored in newer}
