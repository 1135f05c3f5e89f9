"""The HTML report and the dossier: pages that need nothing from anywhere else."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from markupsafe import Markup

from byline.results.privacy import for_the_researcher
from byline.results.report import PersonResult, Report, Spool
from byline.results.units import MemberFigures, Ranks, RosterSummary
from interfaces.reports.files.safe_writing import replacing
from interfaces.reports.html.jinja import environment
from interfaces.reports.html.overview import StatusCounts, batches, frame_of, heading, in_rank_order
from interfaces.reports.html.person_view import PersonView, person_view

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
            heading=heading(self._frame.report.title, lines),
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
