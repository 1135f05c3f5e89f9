"""The files of `byline report`, `dossier` and `export`, as downloads."""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, Response

from application.results import check_size, filtered_report
from byline.results.report import Report
from interfaces.reports.files.bibliography import write_works
from interfaces.reports.files.csv_files import write_indices
from interfaces.reports.files.folder import write_folder
from interfaces.reports.html.pages import write_dossier
from interfaces.web.dependencies import ContextDep, DossierDep, TableQueryDep
from interfaces.web.rendering import download

router = APIRouter(prefix="/runs/{run_id}")


def _report(context: ContextDep, query: TableQueryDep) -> Report:
    return filtered_report(context, query)


FilteredReport = Annotated[Report, Depends(_report)]


@router.get("/indices.csv")
def table(report: FilteredReport) -> Response:
    return download(report.title, "csv", lambda path: write_indices(report, path))


@router.get("/report.zip")
def full_report(report: FilteredReport) -> Response:
    check_size(report, "Filter the table, or run `byline report --out DIR`.")

    def write(path: Path) -> None:
        write_folder(report, folder := path.with_name("report"))
        shutil.make_archive(str(path.with_suffix("")), "zip", folder)

    return download(report.title, "zip", write)


@router.get("/works.bib")
def works(report: FilteredReport) -> Response:
    check_size(report, "Filter the table, or run `byline export`.")
    return download(report.title, "bib", lambda path: write_works(report, path, None))


@router.get("/people/{researcher_id}/works.bib")
def person_works(dossier: DossierDep) -> Response:
    return works(replace(dossier.report, title=dossier.person.assessment.member.name))


@router.get("/people/{researcher_id}/dossier.html")
def printable(dossier: DossierDep) -> Response:
    report, person = dossier.report, dossier.person
    name = person.assessment.member.name
    return download(name, "html", lambda path: write_dossier(report, person, path))
