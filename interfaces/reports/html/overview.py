"""What a page shows of a result as a whole, ready for a template."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

from byline.indices.catalogue import Index, describe
from byline.results.assessment import Status
from byline.results.keys import unit_key
from byline.results.report import Report
from byline.results.units import MemberFigures, Ranks
from interfaces.reports.html.person_view import Basis, PersonView

if TYPE_CHECKING:
    from byline.indices.exercises import Exercise

T = TypeVar("T")

_COLUMNS_ACROSS = 8
_MOST_TROUBLES = 50


@dataclass(frozen=True, slots=True)
class ReportFrame:
    """What every page of a report states, whoever it is about."""

    report: Report
    indices: list[Index]
    exercise: "Exercise | None"

    @property
    def corrections(self) -> str | None:
        """What to say beside the verdicts, if the exercise allows individual corrections."""
        if (choice := self.report.method.exercise) is None:
            return None
        from byline.results.method import BEFORE_CORRECTION, allows_corrections

        return BEFORE_CORRECTION if allows_corrections(choice) else None

    @property
    def blocks(self) -> list[Sequence[Index]]:
        """The indices in tables that each fit across a printed page."""
        return batches(self.indices, _COLUMNS_ACROSS) or [[]]


def frame_of(report: Report) -> ReportFrame:
    method, exercise = report.method, None
    if method.exercise:
        from byline.results.method import prepared

        exercise = prepared(method.exercise)[0]
    return ReportFrame(report, [describe(key, method.rules) for key in method.keys], exercise)


@dataclass(slots=True)
class StatusCounts:
    """How far the data can be relied on. A paper counts once on each person's list."""

    papers: int = 0
    settled: int = 0
    """Those with an exact number of authors."""
    completed: int = 0
    """Those of them that a source had cut short."""
    flagged: int = 0
    statuses: Counter[str] = field(default_factory=Counter)
    outcomes: Counter[str] = field(default_factory=Counter)
    troubles: list[tuple[int, str]] = field(default_factory=list)
    """The first few people whose status is not ok: their place, and the reason."""

    def add(self, view: PersonView) -> None:
        assessment, verdict = view.person.assessment, view.person.verdict
        self.statuses[assessment.status] += 1
        self.outcomes.update([verdict.outcome] if verdict else [])
        if assessment.status is not Status.OK and len(self.troubles) < _MOST_TROUBLES:
            self.troubles.append((view.place, " ".join(assessment.notes)))
        for each in view.papers:
            self.papers += 1
            self.settled += each.paper.authors.exact
            self.completed += each.basis in (Basis.SOURCE, Basis.PAGE)
            self.flagged += any(flag.doubt for flag in each.flags)


def in_rank_order(
    lines: Sequence[MemberFigures], ranks: Mapping[int, Ranks], key: str
) -> list[list[MemberFigures]]:
    """One list a field, with those whose figure is unknown last."""
    fields: dict[str, list[MemberFigures]] = {}
    for line in sorted(lines, key=lambda line: ranks[line.place][key] or (len(ranks) + 1, 0)):
        fields.setdefault(unit_key(line.member.field), []).append(line)
    return [fields[name] for name in sorted(fields, key=lambda name: (not name, name))]


def heading(title: str, lines: Sequence[MemberFigures]) -> str:
    """A roster is often known by its file's name. The unit that all its people share says more."""
    shared = []
    for unit in ("department", "affiliation"):
        names = [getattr(line.member, unit) for line in lines]
        if len(set(map(unit_key, names))) == 1 and names[0]:
            shared.append(names[0])
    return ", ".join(shared) or title


def batches(things: Sequence[T], size: int) -> list[Sequence[T]]:
    return [things[start : start + size] for start in range(0, len(things), size)]
