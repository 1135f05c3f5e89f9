"""How each index is spread within each field."""

from fastapi import APIRouter, Request, Response

from application.paging import Paging
from byline.indices.catalogue import index_for
from interfaces.web.dependencies import ContextDep, PageNumber, RunDep, Words
from interfaces.web.rendering import page
from models.results import results_table

router = APIRouter()

_FIELDS_A_PAGE = 8
_MOST_FIGURES_A_PAGE = 25_000
"""Past this, a page shows one index at a time."""


@router.get("/runs/{run_id}/distributions")
def distributions(
    request: Request,
    context: ContextDep,
    run: RunDep,
    field: Words = "",
    index: Words = "h",
    number: PageNumber = 1,
) -> Response:
    indices = shown = [index_for(key, run.method.rules) for key in run.method.keys]
    with context.database.snapshot() as connection:
        fields = results_table.fields(connection, run)
        chosen = [each for each in fields if not field or each.name == field]
        paging = Paging(number, len(chosen), _FIELDS_A_PAGE)
        some = paging.of(chosen)
        if sum(each.people for each in some) * len(indices) > _MOST_FIGURES_A_PAGE:
            shown = [each for each in indices if each.key == index] or indices[:1]
        spread = results_table.with_spreads(connection, run, some, [each.key for each in shown])
    values = {"shown": shown, "indices": indices, "paging": paging}
    values |= {"fields": spread, "field": field, "names": [f.name for f in fields if f.name]}
    return page(request, "web/distributions.html", run=run, **values)
