"""A run's units: the overview, a page for each, and the papers behind each figure."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response

from application.paging import Paging
from application.results import report_of
from application.units import RunUnits, stored_units
from byline.errors import NotFoundError
from byline.units.values import INDICATORS, Unit
from interfaces.reports.files.csv_files import write_units
from interfaces.reports.units.overview import UnitOverview
from interfaces.web.dependencies import ContextDep, PageNumber, RunDep
from interfaces.web.rendering import download, page
from interfaces.web.waiting import job_outputs
from models.queue.jobs import JobKind, JobRequest
from models.rosters.runs import Run

router = APIRouter(prefix="/runs/{run_id}/units")


def _units(request: Request, context: ContextDep, run: RunDep) -> RunUnits:
    report, asked = report_of(context, run), JobRequest(JobKind.UNITS, context.access, run.id)
    is_file = request.scope["path"].endswith(".csv")
    return stored_units(report, job_outputs(request, asked, report.size, run, is_file=is_file))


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
    members = [(f"/runs/{run.id}/people/{number}", name) for number, name in units.members(unit)]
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
