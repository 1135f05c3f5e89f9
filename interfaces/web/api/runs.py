"""The JSON API: queue runs, follow them and control them."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Query, Security, UploadFile
from fastapi.security import HTTPBearer

from application.runs import Action, run_status
from application.runs import control_run as steer
from byline.sources.roster import read_roster
from interfaces.reports.terminal.decisions import doubt_sentence
from interfaces.reports.terminal.run_progress import status_fields
from interfaces.web.api.schemas import ApiError, ApiPage, ApiQueued, ApiRunStatus, Json
from interfaces.web.dependencies import ContextDep, RunDep
from interfaces.web.queueing import Options, Upload, queue
from models.rosters import researchers, runs
from models.rosters.runs import Run, title_of
from workers.context import Context

Limit = Annotated[int, Query(ge=1, le=500)]
Offset = Annotated[int, Query(ge=0, le=10**9)]


def api_router() -> APIRouter:
    """The gate checks the token. The scheme is named here for the OpenAPI document."""
    refused: dict[int | str, dict[str, Any]] = {
        "4XX": {"model": ApiError, "description": "Refused"}
    }
    token = Security(HTTPBearer(auto_error=False, description="From `byline token add`."))
    return APIRouter(
        prefix="/api/runs",
        dependencies=[token],
        responses=refused,
        generate_unique_id_function=lambda route: route.name,
    )


router = api_router()


def _status(context: Context, run: Run) -> Json:
    """A roster that is known by its path gives away only its file's name."""
    return status_fields(run_status(context, run)) | {"roster": title_of(run)}


class Submitted(Options):
    """A roster, the files that it names, and the options of `byline evaluate`."""

    roster: UploadFile
    files: list[UploadFile] = []  # noqa: RUF012


@router.get("", response_model=ApiPage[ApiRunStatus])
def list_runs(context: ContextDep, limit: Limit = 20, offset: Offset = 0) -> Json:
    """The newest first."""
    with context.database.reading() as connection:
        total, found = (
            runs.count_runs(connection),
            runs.latest(connection, limit, offset),
        )
    return {"total": total, "items": [_status(context, run) for run in found]}


@router.post("", response_model=ApiQueued, status_code=202)
def queue_roster(
    context: ContextDep, sent: Annotated[Submitted, Form(media_type="multipart/form-data")]
) -> Json:
    """Returns at once. A name that is known updates that roster."""

    def read(place: int) -> bytes:
        file = sent.files[place].file
        file.seek(0)
        return file.read()

    roster = read_roster(sent.roster.file.read(), sent.roster.filename or "roster")
    upload = Upload(roster, [each.filename or "" for each in sent.files], read)
    run = queue(context, upload, sent)
    with context.database.reading() as connection:
        doubts = researchers.open_doubts(connection, run.roster_id, only_new=True)
    in_doubt = [
        {"researcher": each.researcher_id, "name": each.member.name}
        | {"may_be": each.other_id, "text": doubt_sentence(each)}
        for each in doubts
    ]
    problems = [*roster.problems, *upload.missing()]
    return _status(context, run) | {"problems": problems, "in_doubt": in_doubt}


@router.get("/{run_id}", response_model=ApiRunStatus)
def read_run(context: ContextDep, run: RunDep) -> Json:
    """Its state, its stages, and its failures by cause."""
    return _status(context, run)


@router.post("/{run_id}/control/{action}", response_model=ApiRunStatus)
def control_run(context: ContextDep, run: RunDep, action: Action) -> Json:
    """`refresh`, and `retry` on a finished run, start a new run and give that one."""
    return _status(context, steer(context, run, action))
