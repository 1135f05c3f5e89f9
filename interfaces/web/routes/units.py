"""A run's units: the overview, a page for each, and the papers behind each figure."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response

from application.paging import Paging
from application.units import RunUnits, units_of
from byline.errors import NotFoundError
from byline.units.values import INDICATORS, Level, Unit
from interfaces.reports.files.csv_files import write_units
from interfaces.reports.units.overview import UnitOverview
from interfaces.web.dependencies import ContextDep, PageNumber, RunDep
from interfaces.web.rendering import download, page
from models.rosters.runs import Run

router = APIRouter(prefix="/runs/{run_id}/units")


def _units(context: ContextDep, run: RunDep) -> RunUnits:
    return units_of(context, run)


UnitsDep = Annotated[RunUnits, Depends(_units)]


@router.get("")
def overview(request: Request, run: RunDep, units: UnitsDep) -> Response:
    return _show(request, run, units, "overview")


@router.get("/units.csv")
def units_csv(units: UnitsDep) -> Response:
    write = partial(write_units, units.report, units.comparison)
    return download(f"{units.report.title} units", "csv", write)


@router.get("/{unit_key}")
def unit_page(request: Request, run: RunDep, units: UnitsDep, unit_key: str) -> Response:
    unit = units.unit(unit_key)
    people = [units.people[place - 1] for place in unit.members if unit.level is not Level.ROSTER]
    members = [(f"/runs/{run.id}/people/{number}", name) for number, name in people]
    return _show(request, run, units, "unit", unit=unit, members=members)


@router.get("/{unit_key}/{indicator}")
def papers_behind(
    request: Request,
    run: RunDep,
    units: UnitsDep,
    unit_key: str,
    indicator: str,
    number: PageNumber = 1,
) -> Response:
    unit = units.unit(unit_key)
    if indicator not in INDICATORS:
        raise NotFoundError("Units have no such figure.")
    papers = unit.papers().behind(indicator)
    paging = Paging(number, len(papers))
    values = {"unit": unit, "key": indicator, "papers": paging.of(papers), "paging": paging}
    return _show(request, run, units, "papers", **values)


def _show(request: Request, run: Run, units: RunUnits, name: str, **values: object) -> Response:
    def link(unit: Unit, key: str | None = None) -> str:
        return f"/runs/{run.id}/units/{unit.key}{f'/{key}' if key else ''}"

    values |= {"overview": UnitOverview(units.comparison), "report": units.report, "link": link}
    return page(request, f"web/units/{name}.html", run=run, **values)
