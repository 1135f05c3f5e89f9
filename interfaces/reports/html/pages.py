"""Write the HTML report and the dossier. Each is a page that loads no other file."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from markupsafe import Markup

from byline.indices.catalogue import Index, index_for
from byline.results.keys import unit_key
from byline.results.privacy import for_the_researcher
from byline.results.report import PersonResult, Report, Spool
from byline.results.units import MemberFigures, Ranks, RosterSummary
from byline.units.values import Level, Unit, UnitComparison
from interfaces.reports.export_tables import ExportTable
from interfaces.reports.files.safe_writing import replacing
from interfaces.reports.html.jinja import environment
from interfaces.reports.html.person_view import PersonView, person_view
from interfaces.reports.notes import Footnotes
from interfaces.reports.units.overview import UnitOverview

if TYPE_CHECKING:
    from byline.indices.exercises import Exercise

T = TypeVar("T")

_COLUMNS_ACROSS = 8
_MOST_PAPERS_OF_A_UNIT = 2_000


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
    flagged: int = 0
    statuses: Counter[str] = field(default_factory=Counter)
    outcomes: Counter[str] = field(default_factory=Counter)

    def add(self, view: PersonView) -> None:
        assessment, verdict = view.person.assessment, view.person.verdict
        self.statuses[assessment.status] += 1
        self.outcomes.update([verdict.outcome] if verdict else [])
        for each in view.papers:
            self.papers += 1
            self.settled += each.paper.authors.exact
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
        report = self._frame.report
        view = person_view(place, person, report.bylines(person) if report.size == 1 else None)
        self._counts.add(view)
        section = _section(view, whole=report.size == 1)
        self._section_keys.append(self._spool.put(section.encode(errors="replace")))

    def save(
        self,
        path: Path,
        summary: RosterSummary,
        comparison: UnitComparison | None,
        export_tables: Sequence[ExportTable],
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
        overview = UnitOverview(comparison) if comparison else None
        unit_sections = _unit_sections(overview, lines, separate=separate) if overview else iter(())
        # This uses the sections up, so that the report itself has none.
        for unit, section in unit_sections if separate else ():
            page = path.parent / PAGES / f"unit-{unit.key}.html"
            _write(
                page, "unit.html", frame=self._frame, overview=overview, unit=unit, section=section
            )
        _write(
            path,
            "report.html",
            **self._table_values(lines, ranks if not tables else None),
            link=f"{PAGES}/person-{{}}.html" if separate else "#person-{}",
            heading=report_heading(self._frame.report.title, lines),
            counts=self._counts,
            overview=overview,
            unit_link=partial(_unit_link, f"{PAGES}/" if separate else None),
            unit_sections=(section for _, section in unit_sections),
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
        footnotes = Footnotes()
        marks = {line.place: footnotes.mark(line.notes) for line in lines}
        notes = {"marks": marks, "footnotes": footnotes.numbers}
        return {"frame": self._frame, "lines": lines, "ranks": ranks, "ranking": ranking, **notes}


def _unit_link(folder: str | None, unit: Unit, key: str = "unit") -> str:
    """Give the address of a unit or of one of its figures. `folder` has its page, if it has one."""
    anchor = f"#{key}-{unit.key}"
    return anchor if folder is None else f"{folder}unit-{unit.key}.html{anchor * (key != 'unit')}"


def _unit_sections(
    overview: UnitOverview, lines: Sequence[MemberFigures], *, separate: bool
) -> Iterator[tuple[Unit, Markup]]:
    template, link = environment().get_template("unit_section.html"), partial(_unit_link, None)
    person = "person-{}.html" if separate else "#person-{}"
    for unit in overview.units:
        places = unit.members if unit.level is not Level.ROSTER else ()
        members = [(person.format(place), lines[place - 1].member.name) for place in places]
        values = {"overview": overview, "unit": unit, "link": link, "members": members}
        yield unit, Markup(template.render(values, most=_MOST_PAPERS_OF_A_UNIT))


def write_dossier(report: Report, person: PersonResult, path: Path) -> None:
    """Write one person's dossier. No part is collapsed, so that all of it prints."""
    own = for_the_researcher(person).with_corrections()
    section = _section(person_view(1, own, report.bylines(person)), whole=True)
    name = person.assessment.member.name
    with replacing(path) as draft:
        _write(draft, "alone.html", frame=frame_of(report), name=name, section=section, back=None)


def _section(view: PersonView, *, whole: bool) -> Markup:
    return Markup(environment().get_template("section.html").render(view=view, whole=whole))


def _write(path: Path, template: str, **values: object) -> None:
    with path.open("w", encoding="utf-8", errors="replace") as file:
        file.writelines(environment().get_template(template).generate(values))
