"""Write the HTML report and the dossier. Each is a page that loads no other file."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from markupsafe import Markup

from byline.indices.catalogue import Index, index_for
from byline.results.assessment import Status
from byline.results.keys import unit_key
from byline.results.privacy import for_the_researcher
from byline.results.report import PersonResult, Report, Spool
from byline.results.units import MemberFigures, Ranks, RosterSummary
from interfaces.reports.export_tables import ExportTable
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
    """The facts that every page of a report states: its method, indices and exercise."""

    report: Report
    indices: list[Index]
    exercise: "Exercise | None"

    @property
    def corrections(self) -> str | None:
        """The sentence to show with the verdicts, if the exercise allows corrections for leave."""
        if (choice := self.report.method.exercise) is None:
            return None
        from byline.results.method import BEFORE_CORRECTION, allows_corrections

        return BEFORE_CORRECTION if allows_corrections(choice) else None

    @property
    def blocks(self) -> list[Sequence[Index]]:
        """The indices, in groups that each fit across a printed page."""
        return batches(self.indices, _COLUMNS_ACROSS) or [[]]


def frame_of(report: Report) -> ReportFrame:
    method, exercise = report.method, None
    if method.exercise:
        from byline.results.method import load_choice

        exercise = load_choice(method.exercise)[0]
    return ReportFrame(report, [index_for(key, method.rules) for key in method.keys], exercise)


@dataclass(slots=True)
class StatusCounts:
    """Counts that show how complete the data is. A shared paper counts once for each person."""

    papers: int = 0
    settled: int = 0
    """How many papers have an exact number of authors."""
    completed: int = 0
    """How many of those had an author list that a source had cut short."""
    flagged: int = 0
    statuses: Counter[str] = field(default_factory=Counter)
    outcomes: Counter[str] = field(default_factory=Counter)
    problems: list[tuple[int, str]] = field(default_factory=list)
    """The row number and the reason, for the first few people whose status is not ok."""

    def add(self, view: PersonView) -> None:
        assessment, verdict = view.person.assessment, view.person.verdict
        self.statuses[assessment.status] += 1
        self.outcomes.update([verdict.outcome] if verdict else [])
        if assessment.status is not Status.OK and len(self.problems) < _MOST_PROBLEMS:
            self.problems.append((view.place, " ".join(assessment.notes)))
        for each in view.papers:
            self.papers += 1
            self.settled += each.paper.authors.exact
            self.completed += each.basis in (CountBasis.SOURCE, CountBasis.PAGE)
            self.flagged += any(flag.doubt for flag in each.flags)


def in_rank_order(
    lines: Sequence[MemberFigures], ranks: Mapping[int, Ranks], key: str
) -> list[list[MemberFigures]]:
    """Sort each field's people by rank, with those whose figure is unknown last."""
    fields: dict[str, list[MemberFigures]] = {}
    for line in sorted(lines, key=lambda line: ranks[line.place][key] or (len(ranks) + 1, 0)):
        fields.setdefault(unit_key(line.member.field), []).append(line)
    return [fields[name] for name in sorted(fields, key=lambda name: (not name, name))]


def report_heading(title: str, lines: Sequence[MemberFigures]) -> str:
    """Name the unit that all the people share, since a roster's title is often a file name."""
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
    """Builds the HTML report, one person at a time.

    The overview comes first but needs everyone, so each person's section waits in a temporary file.
    A large report gets a separate page for each person.
    """

    def __init__(self, report: Report, spool: Spool) -> None:
        self._frame, self._spool = frame_of(report), spool
        self._counts = StatusCounts()
        self._section_keys: list[int] = []

    def add(self, place: int, person: PersonResult) -> None:
        view = person_view(place, person)
        self._counts.add(view)
        section = _section(view, whole=self._frame.report.size == 1)
        self._section_keys.append(self._spool.put(section.encode(errors="replace")))

    def save(
        self, path: Path, summary: RosterSummary, export_tables: Sequence[ExportTable] = ()
    ) -> None:
        lines, ranks = summary.lines, summary.ranks
        many = len(lines) > MOST_PEOPLE_IN_ONE_PAGE or self._counts.papers > MOST_PAPERS_IN_ONE_PAGE
        separate = many and len(lines) > 1
        tables = batches(lines, MOST_ROWS_IN_ONE_PAGE) if len(lines) > MOST_ROWS_IN_ONE_PAGE else []
        sections: Iterable[Markup] = (
            Markup(self._spool.get(t).decode()) for t in self._section_keys
        )
        if separate:
            self._save_separate_pages(path.parent / PAGES, lines, sections, tables, ranks)
        _write(
            path,
            "report.html",
            **self._table_values(lines, ranks if not tables else None),
            link=f"{PAGES}/person-{{}}.html" if separate else "#person-{}",
            heading=report_heading(self._frame.report.title, lines),
            counts=self._counts,
            units=summary.units,
            fields=summary.fields,
            export_tables=export_tables,
            tables=[(f"{PAGES}/table-{n}.html", table) for n, table in enumerate(tables, 1)],
            sections=() if separate else sections,
        )

    def _save_separate_pages(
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
            values = self._table_values(table, ranks)
            _write(folder / f"table-{number}.html", "table.html", link="person-{}.html", **values)

    def _table_values(
        self, lines: Sequence[MemberFigures], ranks: Mapping[int, Ranks] | None
    ) -> dict[str, object]:
        keys = self._frame.report.method.keys
        order = "h" if "h" in keys else next(iter(keys), "")
        ranking = in_rank_order(lines, ranks, order) if ranks and order else []
        return {"frame": self._frame, "lines": lines, "ranks": ranks, "ranking": ranking}


def write_dossier(report: Report, person: PersonResult, path: Path) -> None:
    """Write one person's dossier. No part is collapsed, so that all of it prints."""
    section = _section(person_view(1, for_the_researcher(person).with_corrections()), whole=True)
    name = person.assessment.member.name
    with replacing(path) as draft:
        _write(draft, "alone.html", frame=frame_of(report), name=name, section=section, back=None)


def _section(view: PersonView, *, whole: bool) -> Markup:
    return Markup(environment().get_template("section.html").render(view=view, whole=whole))


def _write(path: Path, template: str, **values: object) -> None:
    with path.open("w", encoding="utf-8", errors="replace") as file:
        file.writelines(environment().get_template(template).generate(values))
