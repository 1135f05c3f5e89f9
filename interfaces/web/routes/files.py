"""The files of `byline report`, `dossier` and `export`, as downloads."""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, Response

from application.results import report_of
from byline.errors import BylineError
from byline.results.report import Report
from interfaces.reports.files.bibliography import write_works
from interfaces.reports.files.csv_files import write_indices
from interfaces.reports.files.folder import write_folder
from interfaces.reports.html.pages import write_dossier
from interfaces.web.dependencies import ContextDep, DossierDep, TableQueryDep
from interfaces.web.limits import within_limit
from interfaces.web.rendering import download
from models.results.results_table import ResultFilter

router = APIRouter(prefix="/runs/{run_id}")


def _sifted(context: ContextDep, sifting: TableQueryDep) -> Report:
    if sifting.sieve == ResultFilter():
        return report_of(context, sifting.run)
    with context.database.reading() as connection:
        ids = sifting.ids(connection)
    if not ids:
        raise BylineError("Nobody fits these filters, so there is nothing to download.")
    report = report_of(context, sifting.run, researcher_ids=ids)
    return replace(report, notices=(*report.notices, "This is a part of the roster."))


Sifted = Annotated[Report, Depends(_sifted)]


@router.get("/indices.csv")
def table(report: Sifted) -> Response:
    return download(report.title, "csv", lambda path: write_indices(report, path))


@router.get("/report.zip")
def in_full(report: Sifted) -> Response:
    within_limit(report, "Filter the table, or run `byline report --out DIR`.")

    def write(path: Path) -> None:
        write_folder(report, folder := path.with_name("report"))
        shutil.make_archive(str(path.with_suffix("")), "zip", folder)

    return download(report.title, "zip", write)


@router.get("/works.bib")
def works(report: Sifted) -> Response:
    within_limit(report, "Filter the table, or run `byline export`.")
    return download(report.title, "bib", lambda path: write_works(report, path, None))


@router.get("/people/{researcher_id}/works.bib")
def own_works(dossier: DossierDep) -> Response:
    return works(replace(dossier.report, title=dossier.person.assessment.member.name))


@router.get("/people/{researcher_id}/dossier.html")
def printable(dossier: DossierDep) -> Response:
    report, person = dossier.report, dossier.person
    name = person.assessment.member.name
    return download(name, "html", lambda path: write_dossier(report, person, path))
