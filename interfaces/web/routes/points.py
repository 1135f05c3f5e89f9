"""A run's points, and the venues that match no journal list."""

from fastapi import APIRouter, Request, Response

from application.points import points_page
from byline.errors import NotFoundError
from interfaces.reports.files.csv_files import csv_bytes
from interfaces.reports.points_tables import points_notes, points_tables
from interfaces.web.dependencies import ContextDep, RunDep
from interfaces.web.rendering import download, page

router = APIRouter(prefix="/runs/{run_id}/points")


@router.get("")
def points(request: Request, context: ContextDep, run: RunDep) -> Response:
    if not run.method.journals:
        return page(request, "web/points.html", run=run, tables=[], notes=[])
    report, found = points_page(context, run)
    notes = list(points_notes(report, found))
    return page(request, "web/points.html", run=run, tables=points_tables(found), notes=notes)


@router.get("/{name}.csv")
def points_csv(context: ContextDep, run: RunDep, name: str) -> Response:
    tables = points_tables(points_page(context, run)[1])
    if (table := next((each for each in tables if each.name == name), None)) is None:
        raise NotFoundError("There is no such table.")
    data = csv_bytes([table.headings, *table.rows])
    return download(table.name, "csv", lambda path: path.write_bytes(data))
