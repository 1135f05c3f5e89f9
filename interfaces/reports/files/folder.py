"""Write all the files of `--out`, in one pass over a result's people."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from byline.results.parts import map_parts
from byline.results.report import Report
from byline.results.units import MemberFigures, SummaryBuilder, member_figures
from byline.units.compare import UnitBuilder
from byline.units.pool import OwnPapers, own_papers
from byline.units.values import UnitComparison
from interfaces.reports.export_tables import TABLE_NAMES, export_tables
from interfaces.reports.files.csv_files import CsvRows, csv_bytes, csv_rows, csv_table, write_units
from interfaces.reports.files.safe_writing import (
    check_not_a_file,
    check_replaceable,
    move_into_place,
    scratch_folder,
)
from interfaces.reports.files.tables import (
    PAPERS_LAYOUT,
    TableRow,
    paper_rows,
    people_layout,
    person_row,
)
from interfaces.reports.files.workbook import PaperCells, ReportWorkbook, paper_cells
from interfaces.reports.files.xlsx import open_workbook
from interfaces.reports.html.pages import PAGES, PersonSection, ReportPages, person_section
from interfaces.reports.units.overview import UnitOverview

FILES = ("indices.csv", "papers.csv", "report.xlsx", "report.html")
STEPS_FOR_A_PERSON = 2
UNITS_FILE = "units.csv"
EXPORT_FILES = tuple(f"{name}.csv" for name in TABLE_NAMES)
_PAGE_NAME = re.compile(r"((person|table)-\d+|unit-[a-z0-9-]+)\.html")


def check_folder(out: Path) -> None:
    check_not_a_file(out)
    for name in (*FILES, UNITS_FILE, *EXPORT_FILES):
        check_replaceable(out / name)


def write_folder(
    report: Report, out: Path, *, rank: bool = False, units: UnitComparison | None = None
) -> list[Path]:
    """Write the files and return their paths. Nothing in `out` changes until all are complete."""
    check_folder(out := out.expanduser())
    with scratch_folder(out) as scratch:
        write_files(report, scratch, rank=rank, units=units)
        has_pages = _swap_pages(scratch / PAGES, out / PAGES)
        names = [n for n in (*FILES, UNITS_FILE, *EXPORT_FILES) if (scratch / n).exists()]
        for name in names:
            move_into_place(scratch / name, out / name)
        # An earlier report's lists would otherwise pass for this one's.
        for name in {UNITS_FILE, *EXPORT_FILES}.difference(names):
            (out / name).unlink(missing_ok=True)
    return [out / name for name in (*names, *[PAGES] * has_pages)]


class _PersonOutput(NamedTuple):
    """All that one person adds to the files. Another process can make it."""

    figures: MemberFigures
    row: TableRow
    paper_rows: CsvRows
    paper_cells: PaperCells
    section: PersonSection | None
    own_papers: OwnPapers | None


def _people_outputs(
    part: Report, first: int, *, is_alone: bool, with_pages: bool, with_units: bool
) -> Iterator[_PersonOutput]:
    for place, person in enumerate(part.people(with_items=True), first):
        rows = list(paper_rows(place, person))
        yield _PersonOutput(
            member_figures(place, person),
            person_row(place, person),
            csv_rows(PAPERS_LAYOUT, rows),
            paper_cells(rows),
            person_section(place, person, part if is_alone else None) if with_pages else None,
            own_papers(person) if with_units else None,
        )


def write_files(
    report: Report,
    folder: Path,
    *,
    rank: bool = False,
    with_pages: bool = True,
    units: UnitComparison | None = None,
    on_step: Callable[[], object] = lambda: None,
) -> None:
    """Fill an empty folder. `on_step` is called up to `STEPS_FOR_A_PERSON` times a person.

    `units` is the report's comparison of units, if the caller has already computed it.
    """
    people_path, papers_path, book_path, page_path = (folder / name for name in FILES)
    with ExitStack() as stack:
        layout = people_layout(report.method)
        add_people = stack.enter_context(csv_table(people_path, layout, report))
        add_papers = stack.enter_context(csv_table(papers_path, PAPERS_LAYOUT, report))
        summary_builder, unit_builder = SummaryBuilder(report.method), UnitBuilder(report)
        book = ReportWorkbook(
            report, stack.enter_context(open_workbook(book_path, report.created_at))
        )
        pages = ReportPages(report, page_path)
        work = partial(
            _people_outputs,
            is_alone=report.size == 1,
            with_pages=with_pages,
            with_units=units is None,
        )
        for person in map_parts(report, work):
            summary_builder.add(person.figures)
            add_people(csv_rows(layout, [person.row]))
            add_papers(person.paper_rows)
            book.add_person(person.row, person.paper_cells)
            if person.section:
                pages.add(person.section)
            if person.own_papers:
                unit_builder.add(person.own_papers)
            on_step()
        book.write_papers(on_step)
        summary = summary_builder.summary(rank=rank)
        book.add_summary(summary)
        overview = UnitOverview(units or unit_builder.comparison()) if report.size > 1 else None
        if overview:
            _add_units(overview, book, pages if with_pages else None)
            write_units(report, overview.comparison, folder / UNITS_FILE)
        tables = export_tables(report.export) if report.export else []
        for table in tables:
            (folder / f"{table.name}.csv").write_bytes(csv_bytes([table.headings, *table.rows]))
            book.add_export_table(table)
        if with_pages:
            pages.save(summary, overview, tables)


def _add_units(overview: UnitOverview, book: ReportWorkbook, pages: ReportPages | None) -> None:
    """Each unit goes to both at once, since its figures by year are not kept for long."""
    comparison, shown = overview.comparison, {unit.key for unit in overview.units}
    book.describe_units(comparison)
    for unit in comparison.units:
        book.add_unit(comparison, unit)
        if pages and unit.key in shown:
            pages.add_unit(overview, unit)


def _swap_pages(new: Path, old: Path) -> bool:
    """Replace the pages of an earlier report, which may show people who have left the roster."""
    if old.is_dir():
        for page in old.iterdir():
            if _PAGE_NAME.fullmatch(page.name):
                page.unlink()
        with suppress(OSError):
            old.rmdir()
    if not new.is_dir():
        return False
    old.mkdir(exist_ok=True)
    for page in list(new.iterdir()):
        move_into_place(page, old / page.name)
    return True
