"""Summarise a roster: each person's figures, and their spreads and ranks by field."""

import pickle
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from byline.indices.exercises import Verdict
from byline.indices.groups import (
    Distribution,
    distribution,
    rank_intervals,
)
from byline.indices.values import Range
from byline.records import Member
from byline.results.assessment import Status
from byline.results.keys import unit_key
from byline.results.method import Method
from byline.results.report import PersonResult
from byline.spooling import DiskList

FEWEST_FOR_QUARTILES = 3

Ranks = Mapping[str, tuple[int, int] | None]


@dataclass(frozen=True, slots=True)
class MemberFigures:
    """One person's figures without their papers."""

    place: int
    """The position in the roster, from 1."""
    member: Member
    status: Status
    source: str | None
    as_of: datetime | None
    undated: bool
    figures: Mapping[str, Range | None]
    verdict: Verdict | None
    notes: tuple[str, ...]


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
    fields: Sequence[FieldFigures]
    ranks: Mapping[int, Ranks] | None
    """None unless they were asked for."""


def member_figures(place: int, person: PersonResult) -> MemberFigures:
    assessment = person.assessment
    return MemberFigures(
        place,
        assessment.member,
        assessment.status,
        assessment.source,
        person.as_of,
        assessment.undated,
        person.indices,
        person.verdict,
        (*assessment.notes, *person.remarks),
    )


class SummaryBuilder:
    """Collects people one at a time in a temporary file, and then summarises them."""

    def __init__(self, method: Method) -> None:
        self._method, self._lines = method, DiskList()
        self._fields: dict[str, tuple[str | None, list[int]]] = {}
        """The first spelling of each field, and the rows of its people."""

    def add(self, line: MemberFigures) -> None:
        key = unit_key(name := line.member.field)
        self._fields.setdefault(key, (name if key else None, []))[1].append(len(self._lines))
        self._lines.append(pickle.dumps(line))

    def summary(self, *, rank: bool) -> RosterSummary:
        ranks = self.ranks() if rank else None
        return RosterSummary(self._lines.decoded(pickle.loads), list(self.fields()), ranks)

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

    def _by_field(self) -> Iterator[tuple[str | None, list[MemberFigures]]]:
        """Yield the fields in the order of their names, and the people with no field last."""
        for key in sorted(self._fields, key=lambda key: (not key, key)):
            name, rows = self._fields[key]
            yield name, [pickle.loads(self._lines.get(row)) for row in rows]


def sources_of(lines: Iterable[MemberFigures]) -> tuple[str, ...]:
    return tuple(sorted({line.source for line in lines if line.source}))
