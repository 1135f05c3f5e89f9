"""What each kind of job computes and stores. Workers are handed `compute_job`."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from io import BytesIO
from pathlib import Path

from application.frozen import Verification, freeze_report, frozen_report, verify
from application.jobs import Outputs, kept_upload
from application.result_tables import filtered_report, table_query
from application.results import report_of
from application.runs import get_run
from application.submissions.actions import select_in_job
from application.units import store_units
from byline.errors import BylineError
from byline.results.comparison import Comparison
from byline.results.frozen import FrozenFile
from byline.results.points import points_of
from byline.results.report import Report
from byline.spooling import temporary_folder
from interfaces.reports.export_tables import ExportTable
from interfaces.reports.files.bibliography import write_works
from interfaces.reports.files.csv_files import csv_bytes, write_indices
from interfaces.reports.files.folder import STEPS_FOR_A_PERSON, write_files
from interfaces.reports.points_tables import points_notes, points_tables
from interfaces.web.comparison_pages import store_comparison
from models.db.serialization import pack
from models.queue.jobs import JobKind
from models.rosters.runs import Run
from workers.jobs import JobFunction, RunningJob

_POINTS_ROWS_SHOWN = 50


@dataclass(frozen=True, slots=True)
class Recomputed:
    title: str
    created_at: datetime
    found: Verification


@dataclass(frozen=True, slots=True)
class PointsPage:
    notes: list[str]
    tables: list[tuple[ExportTable, int]]
    """The first rows of each table, and how many rows it has."""


def compute_job(job: RunningJob) -> None:
    if job.request.kind not in _FUNCTIONS:
        raise BylineError("The upload was interrupted. Choose the file again.")
    _FUNCTIONS[job.request.kind](job)


def _run(job: RunningJob) -> Run:
    return get_run(job.context, job.request.run_id or 0)


def _report(job: RunningJob) -> Report:
    asked = job.request
    query = table_query(job.context, _run(job), asked.filter, asked.sort, reverse=asked.reverse)
    return filtered_report(job.context, query)


def _store(job: RunningJob, path: Path) -> None:
    with path.open("rb") as file:
        job.store_file(file)


def _one_file(write: Callable[[Report, Path], object], job: RunningJob) -> None:
    with temporary_folder() as folder:
        write(job.watching(_report(job)), folder / "file")
        _store(job, folder / "file")


def _full_report(job: RunningJob) -> None:
    is_zip = job.request.kind is JobKind.REPORT
    on_step = partial(job.advance, 1 / STEPS_FOR_A_PERSON)
    with temporary_folder() as folder:
        (out := folder / "report").mkdir()
        write_files(_report(job), out, with_pages=is_zip, on_step=on_step)
        made = shutil.make_archive(str(out), "zip", out) if is_zip else out / "report.xlsx"
        _store(job, Path(made))


def _freeze(job: RunningJob) -> None:
    with temporary_folder() as folder:
        with (folder / "file").open("wb") as file:
            summary = freeze_report(report_of(job.context, _run(job)), file, job.advance)
        _store(job, folder / "file")
    job.store([("summary", pack(summary))])


@contextmanager
def _uploaded(job: RunningJob) -> Iterator[tuple[FrozenFile, str]]:
    upload = kept_upload(job.context, job.request.upload_id or 0)
    with temporary_folder() as folder:
        with (folder / "file").open("wb") as file:
            file.writelines(Outputs(job.context, upload.id).file_pieces())
        yield FrozenFile(upload.name, lambda: (folder / "file").open("rb")), upload.name


def _recompute(job: RunningJob) -> None:
    with _uploaded(job) as (frozen, _):
        found, report = verify(frozen, job.request.text or None, job.advance), frozen.report()
    job.store([("found", pack(Recomputed(report.title, report.created_at, found)))])


def _compare(job: RunningJob) -> None:
    run = _run(job)
    # The new result is read twice and the old one once.
    new = job.watching(report_of(job.context, run), 1 / 3)
    if job.request.other_run_id:
        old = get_run(job.context, job.request.other_run_id)
        earlier = job.watching(report_of(job.context, old), 1 / 3)
        store_comparison(job, Comparison(earlier, new), run, old)
        return
    with _uploaded(job) as (frozen, name):
        earlier = job.watching(frozen_report(frozen, name), 1 / 3)
        store_comparison(job, Comparison(earlier, new), run, None)


def _points(job: RunningJob) -> None:
    report = report_of(job.context, _run(job))
    points = points_of(job.watching(report))
    page = PointsPage(list(points_notes(report, points)), [])
    for table in points_tables(points):
        job.store_file(BytesIO(csv_bytes([table.headings, *table.rows])), table.name)
        page.tables.append((replace(table, rows=table.rows[:_POINTS_ROWS_SHOWN]), len(table.rows)))
    job.store([("page", pack(page))])


_FUNCTIONS: dict[JobKind, JobFunction] = {
    JobKind.TABLE: partial(_one_file, write_indices),
    JobKind.WORKS: partial(_one_file, partial(write_works, form="bibtex")),
    JobKind.WORKBOOK: _full_report,
    JobKind.REPORT: _full_report,
    JobKind.FREEZE: _freeze,
    JobKind.RECOMPUTE: _recompute,
    JobKind.COMPARE: _compare,
    JobKind.UNITS: store_units,
    JobKind.POINTS: _points,
    JobKind.SELECT: select_in_job,
    JobKind.SELECT_AGAIN: select_in_job,
}
