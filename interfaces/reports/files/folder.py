"""Write all the files of `--out`, in one pass over a result's people."""

import re
from contextlib import ExitStack, suppress
from pathlib import Path

from byline.results.report import Report, Spool
from byline.results.units import SummaryBuilder
from byline.units.compare import UnitBuilder
from interfaces.reports.export_tables import TABLE_NAMES, export_tables
from interfaces.reports.files.csv_files import csv_bytes, csv_table, write_units
from interfaces.reports.files.safe_writing import (
    check_not_a_file,
    check_replaceable,
    move_into_place,
    scratch_folder,
)
from interfaces.reports.files.tables import PAPERS_LAYOUT, paper_rows, people_layout, person_row
from interfaces.reports.files.workbook import ReportWorkbook
from interfaces.reports.files.xlsx import open_workbook
from interfaces.reports.html.pages import PAGES, ReportPages

FILES = ("indices.csv", "papers.csv", "report.xlsx", "report.html")
UNITS_FILE = "units.csv"
EXPORT_FILES = tuple(f"{name}.csv" for name in TABLE_NAMES)
_PAGE_NAME = re.compile(r"((person|table)-\d+|unit-[a-z0-9-]+)\.html")


def check_folder(out: Path) -> None:
    check_not_a_file(out)
    for name in (*FILES, UNITS_FILE, *EXPORT_FILES):
        check_replaceable(out / name)


def write_folder(report: Report, out: Path, *, rank: bool = False) -> list[Path]:
    """Write the files and return their paths. Nothing in `out` changes until all are complete."""
    check_folder(out := out.expanduser())
    with scratch_folder(out) as scratch:
        _write_all(report, scratch, rank)
        has_pages = _swap_pages(scratch / PAGES, out / PAGES)
        names = [n for n in (*FILES, UNITS_FILE, *EXPORT_FILES) if (scratch / n).exists()]
        for name in names:
            move_into_place(scratch / name, out / name)
        # An earlier report's lists would otherwise pass for this one's.
        for name in {UNITS_FILE, *EXPORT_FILES}.difference(names):
            (out / name).unlink(missing_ok=True)
    return [out / name for name in (*names, *[PAGES] * has_pages)]


def _write_all(report: Report, folder: Path, rank: bool) -> None:
    people_path, papers_path, book_path, page_path = (folder / name for name in FILES)
    with ExitStack() as stack:
        spool = stack.enter_context(Spool())
        people = stack.enter_context(csv_table(people_path, people_layout(report.method), report))
        papers = stack.enter_context(csv_table(papers_path, PAPERS_LAYOUT, report))
        summary_builder, unit_builder = SummaryBuilder(report.method), UnitBuilder(report)
        book = ReportWorkbook(report, stack.enter_context(open_workbook(book_path)))
        pages = ReportPages(report, spool)
        for person in report.people(with_items=True):
            place = summary_builder.add(person).place
            row = person_row(place, person)
            people.add(row)
            book.add_person(row)
            for row in paper_rows(place, person):
                papers.add(row)
                book.add_paper(row)
            pages.add(place, person)
            unit_builder.add(person)
        summary = summary_builder.summary(rank=rank)
        book.add_summary(summary)
        comparison = unit_builder.comparison() if report.size > 1 else None
        if comparison:
            book.add_units(comparison)
            write_units(report, comparison, folder / UNITS_FILE)
        tables = export_tables(report.export) if report.export else []
        for table in tables:
            (folder / f"{table.name}.csv").write_bytes(csv_bytes([table.headings, *table.rows]))
            book.add_export_table(table)
        pages.save(page_path, summary, comparison, tables)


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
