"""The HTML report and the dossier: pages that need nothing from anywhere else."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from markupsafe import Markup

from byline.indices.catalogue import Index, describe
from byline.results.assessment import Status
from byline.results.keys import unit_key
from byline.results.privacy import for_the_researcher
from byline.results.report import PersonResult, Report, Spool
from byline.results.units import MemberFigures, Ranks, RosterSummary
from interfaces.reports.files.safe_writing import replacing
from interfaces.reports.html.jinja import environment
from interfaces.reports.html.person_view import CountBasis, PersonView, person_view

if TYPE_CHECKING:
    from byline.indices.exercises import Exercise

T = TypeVar("T")

_COLUMNS_ACROSS = 8
_MOST_PROBLEMS = 50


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
        if assessment.status is not Status.OK and len(self.troubles) < _MOST_PROBLEMS:
            self.troubles.append((view.place, " ".join(assessment.notes)))
        for each in view.papers:
            self.papers += 1
            self.settled += each.paper.authors.exact
            self.completed += each.basis in (CountBasis.SOURCE, CountBasis.PAGE)
            self.flagged += any(flag.doubt for flag in each.flags)


def in_rank_order(
    lines: Sequence[MemberFigures], ranks: Mapping[int, Ranks], key: str
) -> list[list[MemberFigures]]:
    """One list a field, with those whose figure is unknown last."""
    fields: dict[str, list[MemberFigures]] = {}
    for line in sorted(lines, key=lambda line: ranks[line.place][key] or (len(ranks) + 1, 0)):
        fields.setdefault(unit_key(line.member.field), []).append(line)
    return [fields[name] for name in sorted(fields, key=lambda name: (not name, name))]


def report_heading(title: str, lines: Sequence[MemberFigures]) -> str:
    """A roster is often known by its file's name. The unit that all its people share says more."""
    shared = []
    for unit in ("department", "affiliation"):
        names = [getattr(line.member, unit) for line in lines]
        if len(set(map(unit_key, names))) == 1 and names[0]:
            shared.append(names[0])
    return ", ".join(shared) or title


def batches(things: Sequence[T], size: int) -> list[Sequence[T]]:
    return [things[start : start + size] for start in range(0, len(things), size)]


PAGES = "report-pages"

MOST_PEOPLE_IN_ONE_PAGE = 200
MOST_PAPERS_IN_ONE_PAGE = 20_000
MOST_ROWS_IN_ONE_PAGE = 2_000


class ReportPages:
    """Each person's section is set aside as they go by, since the overview must come first."""

    def __init__(self, report: Report, spool: Spool) -> None:
        self._frame, self._spool = frame_of(report), spool
        self._tally = StatusCounts()
        self._tickets: list[int] = []

    def add(self, place: int, person: PersonResult) -> None:
        view = person_view(place, person)
        self._tally.add(view)
        section = _section(view, whole=self._frame.report.size == 1)
        self._tickets.append(self._spool.put(section.encode(errors="replace")))

    def save(self, path: Path, summary: RosterSummary) -> None:
        lines, ranks = summary.lines, summary.ranks
        many = len(lines) > MOST_PEOPLE_IN_ONE_PAGE or self._tally.papers > MOST_PAPERS_IN_ONE_PAGE
        apart = many and len(lines) > 1
        tables = batches(lines, MOST_ROWS_IN_ONE_PAGE) if len(lines) > MOST_ROWS_IN_ONE_PAGE else []
        sections: Iterable[Markup] = (Markup(self._spool.get(t).decode()) for t in self._tickets)
        if apart:
            self._save_apart(path.parent / PAGES, lines, sections, tables, ranks)
        _write(
            path,
            "report.html",
            **self._roll(lines, ranks if not tables else None),
            link=f"{PAGES}/person-{{}}.html" if apart else "#person-{}",
            heading=report_heading(self._frame.report.title, lines),
            tally=self._tally,
            units=summary.units,
            fields=summary.fields,
            tables=[(f"{PAGES}/table-{n}.html", table) for n, table in enumerate(tables, 1)],
            sections=() if apart else sections,
        )

    def _save_apart(
        self,
        folder: Path,
        lines: Sequence[MemberFigures],
        sections: Iterable[Markup],
        tables: Sequence[Sequence[MemberFigures]],
        ranks: Mapping[int, Ranks] | None,
    ) -> None:
        folder.mkdir()
        for line, section in zip(lines, sections, strict=True):
            about = {"name": line.member.name, "section": section, "back": "../report.html"}
            _write(folder / f"person-{line.place}.html", "alone.html", frame=self._frame, **about)
        for number, table in enumerate(tables, 1):
            roll = self._roll(table, ranks)
            _write(folder / f"table-{number}.html", "table.html", link="person-{}.html", **roll)

    def _roll(
        self, lines: Sequence[MemberFigures], ranks: Mapping[int, Ranks] | None
    ) -> dict[str, object]:
        keys = self._frame.report.method.keys
        order = "h" if "h" in keys else next(iter(keys), "")
        ranking = in_rank_order(lines, ranks, order) if ranks and order else []
        return {"frame": self._frame, "lines": lines, "ranks": ranks, "ranking": ranking}


def write_dossier(report: Report, person: PersonResult, path: Path) -> None:
    """One person alone, with nothing folded away, so that all of it prints."""
    section = _section(person_view(1, for_the_researcher(person).in_private()), whole=True)
    name = person.assessment.member.name
    with replacing(path) as draft:
        _write(draft, "alone.html", frame=frame_of(report), name=name, section=section, back=None)


def _section(view: PersonView, *, whole: bool) -> Markup:
    return Markup(environment().get_template("section.html").render(view=view, whole=whole))


def _write(path: Path, template: str, **values: object) -> None:
    with path.open("w", encoding="utf-8", errors="replace") as file:
        file.writelines(environment().get_template(template).generate(values))
