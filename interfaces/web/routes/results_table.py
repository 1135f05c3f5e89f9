"""A run's results as a table."""

from dataclasses import replace

from fastapi import APIRouter, Request, Response

from application.paging import Paging
from byline.indices.catalogue import index_for
from interfaces.web.dependencies import ContextDep, PageNumber, TableQueryDep
from interfaces.web.rendering import page
from interfaces.web.trends import direction
from models.results import results_table, review
from models.results.results_table import UNITS, ResultFilter
from models.rosters import appeals, runs

router = APIRouter(prefix="/runs/{run_id}")


@router.get("")
def table(
    request: Request, context: ContextDep, sifting: TableQueryDep, number: PageNumber = 1
) -> Response:
    run = sifting.run
    with context.database.snapshot() as connection:
        census = results_table.count_results(connection, run, sifting.sieve)
        paging = Paging(number, census.people)
        ids = sifting.ids(connection, paging.size, paging.offset)
        earlier = runs.previous_run(connection, run)
        values = {
            "rows": results_table.rows(connection, run, ids).values(),
            "before": results_table.scored_rows(connection, earlier, ids) if earlier else {},
            "contested": appeals.contested(connection, run),
            "units": {level: results_table.units(connection, run, level) for level in UNITS},
            "questions": review.length(connection, run.id),
        }
    rules = run.method.rules
    other_rules = earlier and replace(earlier.method.rules, year=rules.year) != rules
    return page(
        request,
        "web/department.html",
        run=run,
        sifting=sifting,
        filtered=sifting.sieve != ResultFilter(),
        census=census,
        paging=paging,
        indices=[index_for(key, rules) for key in run.method.keys],
        earlier=earlier,
        other_rules=other_rules,
        direction=direction,
        **values,
    )
