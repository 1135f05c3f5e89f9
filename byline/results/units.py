"""Summarise a roster: totals for departments and institutions, and spreads and ranks by field."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

import msgspec

from byline.indices.exercises import Verdict
from byline.indices.groups import (
    Distribution,
    GroupTotals,
    distribution,
    group_totals,
    rank_intervals,
)
from byline.indices.values import Paper, Range, Record
from byline.records import Member
from byline.results.assessment import Status
from byline.results.keys import unit_key
from byline.results.method import Method
from byline.results.report import PersonResult, Spool

MOST_PAPERS_POOLED = 1_000_000
"""The limit for one unit, because counting each paper once needs all of them in memory."""

FEWEST_FOR_QUARTILES = 3

Ranks = Mapping[str, tuple[int, int] | None]


class Level(StrEnum):
    DEPARTMENT = "department"
    FACULTY = "faculty"
    INSTITUTION = "institution"
    ROSTER = "roster"


@dataclass(frozen=True, slots=True)
class MemberFigures:
    """One person's figures without their papers, small enough to keep for a whole roster."""

    place: int
    """The position in the roster, from 1."""
    member: Member
    status: Status
    source: str | None
    as_of: datetime | None
    undated: bool
    figures: Mapping[str, Range | None]
    verdict: Verdict | None
    papers: int


@dataclass(frozen=True, slots=True)
class UnitTotals:
    level: Level
    name: str | None
    """None for the whole roster, and for the people whose rows name no such unit."""
    institution: str | None
    people: int
    sources: tuple[str, ...]
    totals: GroupTotals | None
    """None if there are more than `MOST_PAPERS_POOLED` papers, or nobody's papers are known."""
    stale: int = 0
    """How many of its people have a list that could not be refreshed."""


@dataclass(frozen=True, slots=True)
class FieldFigures:
    name: str | None
    people: int
    sources: tuple[str, ...]
    spreads: Mapping[str, Distribution | None]
    """By index. Empty for a field of fewer than `FEWEST_FOR_QUARTILES`."""


@dataclass(frozen=True, slots=True)
class RosterSummary:
    lines: Sequence[MemberFigures]
    units: Sequence[UnitTotals]
    fields: Sequence[FieldFigures]
    ranks: Mapping[int, Ranks] | None
    """None unless they were asked for."""


class SummaryBuilder:
    """Collects people one at a time, and then summarises them."""

    def __init__(self, method: Method, spool: Spool) -> None:
        self.lines: list[MemberFigures] = []
        self._method, self._spool = method, spool
        self._offsets: dict[int, int] = {}

    def add(self, person: PersonResult) -> MemberFigures:
        assessment, record = person.assessment, person.assessment.record
        line = MemberFigures(
            len(self.lines) + 1,
            assessment.member,
            assessment.status,
            assessment.source,
            person.as_of,
            assessment.undated,
            person.indices,
            person.verdict,
            len(record.papers) if record else 0,
        )
        self.lines.append(line)
        if record:
            self._offsets[line.place] = self._spool.put(msgspec.json.encode(_for_totals(record)))
        return line

    def summary(self, *, rank: bool) -> RosterSummary:
        ranks = self.ranks() if rank else None
        return RosterSummary(self.lines, list(self.units()), list(self.fields()), ranks)

    def units(self) -> Iterator[UnitTotals]:
        """Yield each institution after its departments and faculties, and then the roster.

        Someone with a joint appointment is in each of their units. The roster is left out if it is
        one institution.
        """
        year = self._method.rules.year
        posts = [(one, line) for line in self.lines for one in line.member.appointments_in(year)]
        institutions = _grouped((one.institution, line) for one, line in posts)
        by_institution = defaultdict(list)
        for one, line in posts:
            by_institution[unit_key(one.institution)].append((one, line))
        for institution, staff in institutions:
            own = by_institution[unit_key(institution)]
            for level in (Level.DEPARTMENT, Level.FACULTY):
                groups = _grouped((getattr(one, level), line) for one, line in own)
                if any(name for name, _ in groups):
                    yield from (self._unit(level, name, institution, of) for name, of in groups)
            if institution or len(institutions) > 1:
                yield self._unit(Level.INSTITUTION, institution, institution, staff)
        if len(institutions) != 1 or institutions[0][0] is None:
            yield self._unit(Level.ROSTER, None, None, self.lines)

    def fields(self) -> Iterator[FieldFigures]:
        for name, lines in self._by_field():
            keys = self._method.keys if len(lines) >= FEWEST_FOR_QUARTILES else ()
            spreads = {key: distribution([line.figures[key] for line in lines]) for key in keys}
            yield FieldFigures(name, len(lines), sources_of(lines), spreads)

    def ranks(self) -> dict[int, Ranks]:
        """Return each person's best and worst possible rank in their field, by roster position."""
        found: dict[int, Ranks] = {}
        for _, lines in self._by_field():
            by_key = {
                key: rank_intervals({line.place: line.figures[key] for line in lines})
                for key in self._method.keys
            }
            for line in lines:
                found[line.place] = {key: ranks[line.place] for key, ranks in by_key.items()}
        return found

    def _by_field(self) -> list[tuple[str | None, list[MemberFigures]]]:
        return _grouped((line.member.field, line) for line in self.lines)

    def _unit(
        self,
        level: Level,
        name: str | None,
        institution: str | None,
        lines: Sequence[MemberFigures],
    ) -> UnitTotals:
        totals = None
        known = any(line.place in self._offsets for line in lines)
        if known and sum(line.papers for line in lines) <= MOST_PAPERS_POOLED:
            totals = group_totals([self._record(line) for line in lines], self._method.rules)
        stale = sum(line.status is Status.STALE for line in lines)
        return UnitTotals(level, name, institution, len(lines), sources_of(lines), totals, stale)

    def _record(self, line: MemberFigures) -> Record | None:
        offset = self._offsets.get(line.place)
        return None if offset is None else msgspec.json.decode(self._spool.get(offset), type=Record)


def sources_of(lines: Iterable[MemberFigures]) -> tuple[str, ...]:
    return tuple(sorted({line.source for line in lines if line.source}))


def _grouped(
    named: Iterable[tuple[str | None, MemberFigures]],
) -> list[tuple[str | None, list[MemberFigures]]]:
    """Group people by a name, using its first spelling. Sort by name, with no name last."""
    groups: dict[str, tuple[str | None, list[MemberFigures]]] = {}
    for name, line in named:
        key = unit_key(name)
        lines = groups.setdefault(key, (name if key else None, []))[1]
        if not lines or lines[-1] is not line:
            lines.append(line)
    return [groups[key] for key in sorted(groups, key=lambda key: (not key, key))]


def _for_totals(record: Record) -> Record:
    papers = (
        Paper(
            p.key,
            p.citations,
            p.authors,
            p.year,
            p.kind,
            named_authors=p.named_authors,
            work=p.work,
            doubtful=p.doubtful,
        )
        for p in record.papers
    )
    return Record(tuple(papers), record.unseen)
