"""A run's results: the table, the distributions, and the files to download."""

from fastapi import APIRouter, Request, Response

from application.result_tables import (
    TableQuery,
    distributions_page,
    filtered_report,
    table_page,
    table_request,
)
from application.results import export_of
from byline.errors import NotFoundError
from byline.indices.catalogue import index_for
from interfaces.reports.export_tables import export_tables
from interfaces.reports.files.bibliography import write_works
from interfaces.reports.files.csv_files import csv_bytes
from interfaces.reports.html.pages import write_dossier
from interfaces.web.dependencies import (
    ContextDep,
    DossierDep,
    ExportDep,
    PageNumber,
    RunDep,
    TableQueryDep,
    Words,
)
from interfaces.web.rendering import download, fields_of, page
from interfaces.web.trends import direction
from interfaces.web.waiting import job_file, job_outputs
from models.queue.jobs import JobKind
from workers.context import Context

router = APIRouter(prefix="/runs/{run_id}")
distributions_router = APIRouter(prefix="/runs/{run_id}/distributions")


@router.get("")
def table(
    request: Request, context: ContextDep, query: TableQueryDep, number: PageNumber = 1
) -> Response:
    run, values = query.run, fields_of(table_page(context, query, number))
    values["indices"] = [index_for(key, run.method.rules) for key in run.method.keys]
    values["export"] = export_of(context, run)
    return page(request, "web/results.html", run=run, query=query, direction=direction, **values)


@distributions_router.get("")
def distributions(
    request: Request,
    context: ContextDep,
    run: RunDep,
    field: Words = "",
    index: Words = "h",
    number: PageNumber = 1,
) -> Response:
    found = distributions_page(context, run, field, index, number)
    indices = [index_for(key, run.method.rules) for key in run.method.keys]
    shown = [each for each in indices if each.key in found.keys]
    values = fields_of(found) | {"indices": indices, "shown": shown}
    values["export"] = export_of(context, run)
    return page(request, "web/distributions.html", run=run, field=field, **values)


@router.get("/export")
def beyond_the_roster(request: Request, run: RunDep, export: ExportDep) -> Response:
    return page(request, "web/export.html", run=run, export=export, tables=export_tables(export))


@router.get("/export/{name}.csv")
def export_table_csv(export: ExportDep, name: str) -> Response:
    if (table := next((t for t in export_tables(export) if t.name == name), None)) is None:
        raise NotFoundError("There is no such table.")
    data = csv_bytes([table.headings, *table.rows])
    return download(table.name, "csv", lambda path: path.write_bytes(data))


def _file(request: Request, context: Context, query: TableQuery, kind: JobKind) -> Response:
    report, suffix = filtered_report(context, query), request.scope["path"].rpartition(".")[2]
    asked = table_request(context, query, kind)
    outputs = job_outputs(request, asked, report.size, query.run, is_file=True)
    return job_file(outputs, report.title, suffix)


@router.get("/indices.csv")
def table_csv(request: Request, context: ContextDep, query: TableQueryDep) -> Response:
    return _file(request, context, query, JobKind.TABLE)


@router.get("/report.zip")
def full_report(request: Request, context: ContextDep, query: TableQueryDep) -> Response:
    return _file(request, context, query, JobKind.REPORT)


@router.get("/report.xlsx")
def workbook(request: Request, context: ContextDep, query: TableQueryDep) -> Response:
    return _file(request, context, query, JobKind.WORKBOOK)


@router.get("/works.bib")
def works(request: Request, context: ContextDep, query: TableQueryDep) -> Response:
    return _file(request, context, query, JobKind.WORKS)


@router.get("/people/{researcher_id}/works.bib")
def person_works(dossier: DossierDep) -> Response:
    name = dossier.person.assessment.member.name
    return download(name, "bib", lambda path: write_works(dossier.report, path, None))


@router.get("/people/{researcher_id}/dossier.html")
def printable(dossier: DossierDep) -> Response:
    report, person = dossier.report, dossier.person
    name = person.assessment.member.name
    return download(name, "html", lambda path: write_dossier(report, person, path))
