"""A run's results as a table, and each index's distribution in each field."""

from fastapi import APIRouter, Request, Response

from application.results import distributions_page, table_page
from byline.indices.catalogue import index_for
from interfaces.web.dependencies import ContextDep, PageNumber, RunDep, TableQueryDep, Words
from interfaces.web.rendering import fields_of, page
from interfaces.web.trends import direction

router = APIRouter(prefix="/runs/{run_id}")
distributions_router = APIRouter(prefix="/runs/{run_id}/distributions")


@router.get("")
def table(
    request: Request, context: ContextDep, query: TableQueryDep, number: PageNumber = 1
) -> Response:
    run, values = query.run, fields_of(table_page(context, query, number))
    values["indices"] = [index_for(key, run.method.rules) for key in run.method.keys]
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
    return page(request, "web/distributions.html", run=run, field=field, **values)
