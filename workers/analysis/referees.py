"""Referees from a roster for a file of submissions, and who was left out and why."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from byline import topics
from byline.errors import BylineError
from byline.topics.referees.values import ConflictKind, Referee, Suggestions
from models.analysis.values import AnalysedPerson, PaperSummary
from workers.analysis.experts import ranked
from workers.analysis.reading import Analysis
from workers.analysis.records import Records

RECENT_YEARS = 5

_AHEAD = 4
"""So many candidates' papers are read for each referee who is needed."""
_PARTIAL = "Papers are missing from their list, so a co-author may be hidden."


@dataclass(frozen=True, slots=True)
class Suggested:
    person: AnalysedPerson
    score: float
    papers: tuple[PaperSummary, ...]
    doubts: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class LeftOut:
    person: AnalysedPerson
    kind: ConflictKind
    reason: str
    certain: bool


@dataclass(frozen=True, slots=True)
class Panel:
    id: str
    title: str
    referees: list[Suggested]
    conflicts: list[LeftOut]
    doubts: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Panels:
    since: int
    """Writing with an author in this year or later is a conflict."""
    notes: tuple[str, ...]
    submissions: list[Panel]
    most_each: int | None = None
    """The most submissions that one referee was given, if there was a cap."""


def suggest(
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
            f"{filename} has over {most_submissions:,} submissions. Use `byline referees` for it."
        )
    index = analysis.index()
    with analysis.context.database.snapshot() as connection:
        records = Records(connection, analysis.run, year - years)
        pool = [Referee.of(str(number), member) for number, member in records.members.items()]
        ask = partial(
            topics.suggest_referees,
            file.submissions,
            pool,
            year=year,
            recent_years=years,
            index=index,
        )
        ahead, recent = top * _AHEAD, records.papers()
        # An answer stands once the papers of everyone whom it names were read for it.
        while True:
            few = len(pool) <= ahead * len(file.submissions)
            records.read(records.members if few else _named_in(ask(recent, top=ahead)))
            found = ask(recent := records.papers(), top=top, most_each=most_each)
            if records.unread.isdisjoint(_named_in(found)):
                break
            ahead *= _AHEAD
    panels = [_panel(analysis, one, records) for one in found]
    return Panels(year - years, file.notes, panels, most_each)


def _named_in(found: Sequence[Suggestions]) -> set[int]:
    """The conflicts name a submission's own authors too."""
    referees = {int(one.person) for each in found for one in each.referees}
    return referees | {int(one.person) for each in found for one in each.conflicts}


def _panel(analysis: Analysis, found: Suggestions, records: Records) -> Panel:
    def person(key: str | int) -> AnalysedPerson:
        return AnalysedPerson.of(int(key), records.members[int(key)])

    doubts = {
        int(one.person): one.doubts + (_PARTIAL,) * (int(one.person) in records.lacking)
        for one in found.referees
    }
    chosen = ranked(analysis, [(one.person, one.score, one.papers) for one in found.referees])
    return Panel(
        found.submission.id,
        found.submission.title,
        [Suggested(person(c.person.id), c.score, c.papers, doubts[c.person.id]) for c in chosen],
        [LeftOut(person(c.person), c.kind, c.reason, c.certain) for c in found.conflicts],
        found.doubts,
    )
