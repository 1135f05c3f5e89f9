"""Suggest referees from a roster, and leave out those who have a conflict of interest."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

from sqlalchemy import Connection

from application.analysis.finished import Analysis
from application.analysis.questions import ranked_experts
from byline import topics
from byline.errors import BylineError
from byline.records import AuthorList, Member
from byline.results.assessment import Flag, Status
from byline.results.keys import key_of, number_of
from byline.sources.encodings import check_encoding
from byline.topics.paper import Paper
from byline.topics.referees.values import ConflictKind, Referee, Suggestions
from models.analysis import people
from models.analysis.values import AnalysedPerson, PaperSummary
from models.db.serialization import unpack
from models.papers import works
from models.results import person_results
from models.rosters import runs
from models.rosters.runs import Run

_LATEST_RUNS = 20


class RecentPapers:
    """The members' recent papers, read on demand since reading all can take minutes."""

    def __init__(self, connection: Connection, analysis: Analysis, years: int) -> None:
        self._connection, self._years = connection, years
        self._year = analysis.run.method.rules.year
        self._analysed, self._run = analysis.run, _latest(connection, analysis.run)
        self.members = _members(connection, self._run)
        self.former: set[int] = set()
        """The people who have left the roster since, and whom an earlier run still offers."""
        if self._run.id != analysis.run.id:
            analysed = people.members_of(connection, self._run.roster_id)
            if analysis.asked_run_id < self._run.id:
                self.former = analysed.keys() - self.members.keys()
                self.members = analysed | self.members
            elif analysed.keys().isdisjoint(self.members):
                raise BylineError("Nobody now on this roster is in its analysis. Analyse again.")
        self.unread = set(self.members)
        self.lacking: set[int] = set()
        """The people already read whose list of papers is incomplete."""
        self._authors: dict[int, dict[int, bool]] = defaultdict(dict)
        """For each work, the people who list it, and whether it is certainly theirs."""
        self._year_of: dict[int, int] = {}

    @property
    def last_year(self) -> int:
        """The year from which recent years are counted back.

        Lists that ended years ago, as an old export's do, would otherwise show no co-author at all.
        """
        newest = max(self._year_of.values(), default=self._year)
        return newest if newest < self._year - 1 else self._year

    def read(self, researcher_ids: Iterable[int]) -> None:
        """Read these people's papers. Even one that the rules do not count makes a conflict."""
        connection, new = self._connection, self.unread.intersection(researcher_ids)
        self.unread -= new
        results = partial(person_results.of_run, connection, with_items=True)
        for stored in chain(
            results(self._run.id, researcher_ids=new - self.former),
            results(self._analysed.id, researcher_ids=new & self.former),
        ):
            if not stored.assessment or stored.assessment.status is not Status.OK:
                self.lacking.add(stored.researcher_id)
            for item in stored.items:
                work_id = number_of(item.work_key)
                is_certain = all(mark.flag is not Flag.POSSIBLE for mark in item.marks)
                self._authors[work_id][stored.researcher_id] = is_certain
                if item.work.year:
                    self._year_of[work_id] = item.work.year
        # A source that failed in the latest run must not hide what the analysis knows.
        known = people.works_of(connection, self._run.roster_id, self.lacking & new)
        for researcher_id, work_ids in known.items():
            for work_id in work_ids:
                self._authors[work_id].setdefault(researcher_id, True)

    def papers(self) -> list[Paper]:
        since = self.last_year - self._years
        recent = [one for one in self._authors if self._year_of.get(one, since) >= since]
        present: dict[int, dict[int, bool]] = defaultdict(dict)
        for former, work_id in works.of_listings(self._connection, recent).items():
            present[work_id] |= self._authors[former]
        bylines = works.packed_bylines(self._connection, present)
        return [
            Paper(
                key_of(number),
                work.title,
                year=work.year,
                people=tuple(map(str, sorted(present[number]))),
                authors=unpack(bylines[number], AuthorList),
                unconfirmed=tuple(
                    str(n) for n, sure in sorted(present[number].items()) if not sure
                ),
            )
            for number, work in works.load(self._connection, present).items()
        ]


def _latest(connection: Connection, run: Run) -> Run:
    """Return the roster's latest finished run, so that an old analysis hides no conflict."""
    later = runs.of_roster(connection, run.roster_id, limit=_LATEST_RUNS)
    ended = (each for each in later if each.state in runs.WITH_RESULTS)
    return max((run, *ended), key=lambda each: each.id)


def _members(connection: Connection, run: Run) -> dict[int, Member]:
    """Return the run's members. Unchanged ones are read from the analysis, which is faster."""
    members = people.members_of(connection, run.roster_id, runs.researcher_ids(connection, run.id))
    changed = people.changed(connection, run.roster_id, run.id)
    newer = person_results.of_run(connection, run.id, with_items=False, researcher_ids=changed)
    return members | {stored.researcher_id: people.member_of(stored) for stored in newer}


RECENT_YEARS = 5

_CANDIDATES_PER_REFEREE = 4
"""How many candidates' papers to read at first for each referee who is needed."""
_PARTIAL = "Papers are missing from their list, so a co-author may be hidden."
_FORMER = "They are no longer on this roster, so their newest papers were not checked."


@dataclass(frozen=True, slots=True)
class SuggestedReferee:
    person: AnalysedPerson
    score: float
    papers: tuple[PaperSummary, ...]
    doubts: tuple[str, ...]
    weak: bool = False


@dataclass(frozen=True, slots=True)
class ExcludedReferee:
    person: AnalysedPerson
    kind: ConflictKind
    reason: str
    certain: bool


@dataclass(frozen=True, slots=True)
class Panel:
    id: str
    title: str
    referees: list[SuggestedReferee]
    conflicts: list[ExcludedReferee]
    doubts: tuple[str, ...]
    authors: tuple[str, ...]
    institutions: tuple[str, ...]
    """These and the authors are as they were read from the file, so that users can check them."""
    covered: bool = True
    """False if nobody on the roster works on its subject."""


@dataclass(frozen=True, slots=True)
class Panels:
    since: int
    """Writing with an author in this year or later is a conflict."""
    notes: tuple[str, ...]
    submissions: list[Panel]
    most_each: int | None = None
    """The most submissions that one referee was given, if there was a cap."""
    notices: tuple[str, ...] = ()
    """The warnings that the analysis had at the time."""


def suggest_referees(
    analysis: Analysis,
    data: bytes,
    filename: str,
    top: int,
    years: int = RECENT_YEARS,
    *,
    most_each: int | None = None,
    most_submissions: int | None = None,
) -> Panels:
    file, year = topics.read_submissions(data, filename), analysis.run.method.rules.year
    if most_submissions and len(file.submissions) > most_submissions:
        raise BylineError(
            f"{filename} has over {most_submissions:,} submissions. Split it into smaller files."
        )
    index = analysis.index()
    with analysis.context.database.snapshot() as connection:
        records = RecentPapers(connection, analysis, years)
        pool = [Referee.of(str(number), member) for number, member in records.members.items()]
        ask = partial(
            topics.suggest_referees,
            file.submissions,
            pool,
            recent_years=years,
            index=index,
        )
        ahead, recent, last_year = top * _CANDIDATES_PER_REFEREE, records.papers(), year
        # An answer is final only if the papers of everyone whom it names had been read.
        while True:
            few = len(pool) <= ahead * len(file.submissions)
            likely = records.members if few else _named_in(ask(recent, year=last_year, top=ahead))
            records.read(likely)
            recent, last_year = records.papers(), records.last_year
            found = ask(recent, year=last_year, top=top, most_each=most_each)
            if records.unread.isdisjoint(_named_in(found)):
                break
            ahead *= _CANDIDATES_PER_REFEREE
    if file.guessed_authors:
        # A misread author would hide a conflict of interest.
        coauthors = (str(author) for paper in recent for author in paper.authors.people)
        known = chain((member.name for member in records.members.values()), coauthors)
        check_encoding(filename, file.guessed_authors, known, can_name=False)
    panels = [_panel(analysis, one, records) for one in found]
    ended = f"These people's lists end in {last_year}, so later joint papers could not be checked."
    notes = (*file.notes, *[ended] * (last_year < year))
    return Panels(last_year - years, notes, panels, most_each, analysis.notices)


def _named_in(found: Sequence[Suggestions]) -> set[int]:
    """Return everyone whom an answer names, including the authors of the submissions."""
    referees = {int(one.person) for each in found for one in each.referees}
    return referees | {int(one.person) for each in found for one in each.conflicts}


def _panel(analysis: Analysis, found: Suggestions, records: RecentPapers) -> Panel:
    def person(key: str | int) -> AnalysedPerson:
        return AnalysedPerson.of(int(key), records.members[int(key)])

    doubts = {
        int(one.person): one.doubts
        + (_PARTIAL,) * (int(one.person) in records.lacking)
        + (_FORMER,) * (int(one.person) in records.former)
        for one in found.referees
    }
    chosen = ranked_experts(
        analysis, [(one.person, one.score, one.papers) for one in found.referees]
    )
    return Panel(
        found.submission.id,
        found.submission.title,
        [
            SuggestedReferee(person(c.person.id), c.score, c.papers, doubts[c.person.id], c.weak)
            for c in chosen
        ],
        [ExcludedReferee(person(c.person), c.kind, c.reason, c.certain) for c in found.conflicts],
        found.doubts,
        tuple(map(str, found.submission.authors.people)),
        found.submission.institutions,
        found.covered,
    )
