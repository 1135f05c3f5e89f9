"""Write the HTML report and the dossier. Each is a page that loads no other file."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from markupsafe import Markup

from byline.indices.catalogue import Index, index_for
from byline.results.keys import unit_key
from byline.results.privacy import for_the_researcher
from byline.results.report import PersonResult, Report
from byline.results.units import MemberFigures, Ranks, RosterSummary
from byline.units.values import Level, Unit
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

    def add(self, other: "StatusCounts") -> None:
        self.papers += other.papers
        self.settled += other.settled
        self.flagged += other.flagged
        self.statuses.update(other.statuses)
        self.outcomes.update(other.outcomes)


def status_counts(view: PersonView) -> StatusCounts:
    verdict = view.person.verdict
    return StatusCounts(
        len(view.papers),
        sum(each.paper.authors.exact for each in view.papers),
        sum(any(flag.doubt for flag in each.flags) for each in view.papers),
        Counter([view.person.assessment.status]),
        Counter([verdict.outcome] if verdict else []),
    )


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
    units = dict.fromkeys((line.member.department, line.member.affiliation) for line in lines)
    shared = [
        names[0]
        for names in zip(*units, strict=True)
        if len(set(map(unit_key, names))) == 1 and names[0]
    ]
    return ", ".join(shared) or title


def batches(things: Sequence[T], size: int) -> list[Sequence[T]]:
    return [things[start : start + size] for start in range(0, len(things), size)]


PAGES = "report-pages"

MOST_PEOPLE_IN_ONE_PAGE = 200
MOST_PAPERS_IN_ONE_PAGE = 20_000
MOST_ROWS_IN_ONE_PAGE = 2_000


class PersonSection(NamedTuple):
    name: str
    html: str
    counts: StatusCounts


def person_section(place: int, person: PersonResult, alone: Report | None) -> PersonSection:
    """`alone` is the report, if it has only this person."""
    view = person_view(place, person, alone.bylines(person) if alone else None)
    text = _section(view, whole=alone is not None)
    return PersonSection(person.assessment.member.name, str(text), status_counts(view))


class ReportPages:
    """Builds the HTML report at `path`, one person and one unit at a time.

    The overview comes first but needs everyone, so the people's sections wait for it. Once the
    report has grown large, each person and unit gets a separate page.
    """

    def __init__(self, report: Report, path: Path) -> None:
        self._frame, self._path, self._folder = frame_of(report), path, path.parent / PAGES
        self._counts = StatusCounts()
        self._names: list[str] = []
        self._sections: dict[int, Markup] = {}
        self._unit_sections: dict[str, Markup] = {}

    @property
    def _is_separate(self) -> bool:
        size, papers = self._frame.report.size, self._counts.papers
        return size > 1 and (size > MOST_PEOPLE_IN_ONE_PAGE or papers > MOST_PAPERS_IN_ONE_PAGE)

    def add(self, person: PersonSection) -> None:
        self._counts.add(person.counts)
        self._names.append(person.name)
        self._sections[len(self._names)] = Markup(person.html)
        while self._is_separate and self._sections:
            place, section = self._sections.popitem()
            about = {"name": self._names[place - 1], "section": section, "back": "../report.html"}
            self._write_page(f"person-{place}.html", "alone.html", about)

    def add_unit(self, overview: UnitOverview, unit: Unit) -> None:
        """Call this only after the last person was added."""
        person = "person-{}.html" if self._is_separate else "#person-{}"
        places = unit.members if unit.level is not Level.ROSTER else ()
        members = [(person.format(place), self._names[place - 1]) for place in places]
        values: dict[str, object] = {"overview": overview, "unit": unit}
        template, link = environment().get_template("unit_section.html"), partial(_unit_link, None)
        text = template.render(values, link=link, members=members, most=_MOST_PAPERS_OF_A_UNIT)
        if self._is_separate:
            self._write_page(
                f"unit-{unit.key}.html", "unit.html", values | {"section": Markup(text)}
            )
        else:
            self._unit_sections[unit.key] = Markup(text)

    def _write_page(self, name: str, template: str, values: Mapping[str, object]) -> None:
        self._folder.mkdir(exist_ok=True)
        _write(self._folder / name, template, **{"frame": self._frame, **values})

    def save(
        self,
        summary: RosterSummary,
        overview: UnitOverview | None,
        export_tables: Sequence[ExportTable],
    ) -> None:
        lines, ranks, separate = summary.lines, summary.ranks, self._is_separate
        tables = batches(lines, MOST_ROWS_IN_ONE_PAGE) if len(lines) > MOST_ROWS_IN_ONE_PAGE else []
        for number, table in enumerate(tables, 1):
            values = self._table_values(list(table), ranks) | {"link": "person-{}.html"}
            self._write_page(f"table-{number}.html", "table.html", values)
        if not tables:
            lines = list(lines)
        inline = overview.units if overview and not separate else []
        _write(
            self._path,
            "report.html",
            **self._table_values([] if tables else lines, ranks) | {"lines": lines},
            link=f"{PAGES}/person-{{}}.html" if separate else "#person-{}",
            heading=report_heading(self._frame.report.title, lines),
            counts=self._counts,
            overview=overview,
            unit_link=partial(_unit_link, f"{PAGES}/" if separate else None),
            unit_sections=[self._unit_sections[unit.key] for unit in inline],
            fields=summary.fields,
            export_tables=export_tables,
            tables=[(f"{PAGES}/table-{n}.html", table) for n, table in enumerate(tables, 1)],
            sections=self._sections.values(),
        )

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
