"""The routes of the JSON API: queue runs, follow and control them, and read their results."""

from typing import Annotated

import msgspec
from fastapi import APIRouter, Depends, Form, Query, Request, Security, UploadFile
from fastapi.security import HTTPBearer
from pydantic import Field

from application import result_tables, run_control, runs
from application.analysis import finished, questions
from application.decisions.review import count_questions, review_queue
from application.results import export_of
from application.rosters import deletion
from application.rosters.exports import ExportFile
from application.rosters.overview import roster_named
from application.rosters.start import new_doubts
from application.rosters.uploads import (
    RosterExists,
    Upload,
    method_to_keep,
    prepare_upload,
    start_upload,
)
from byline.results.review import QuestionKind
from interfaces.reports.files import json_result
from interfaces.reports.terminal.decisions import doubt_sentence
from interfaces.reports.terminal.run_progress import status_fields
from interfaces.web.api.schemas import (
    ApiError,
    ApiExperts,
    ApiExport,
    ApiPage,
    ApiQuestion,
    ApiQueued,
    ApiResearcher,
    ApiResultRows,
    ApiRunStatus,
    ApiWork,
    Json,
)
from interfaces.web.dependencies import (
    ContextDep,
    DossierDep,
    ExportDep,
    RunDep,
    Staff,
    TableQueryDep,
)
from interfaces.web.method_form import MethodForm, ReadingForm, RunForm
from models.rosters.runs import Run, title_of
from workers.context import Context

Limit = Annotated[int, Query(ge=1, le=500)]
Offset = Annotated[int, Query(ge=0, le=10**9)]

_PERSON = "/{run_id}/researchers/{researcher_id}"


def api_router(prefix: str) -> APIRouter:
    token = HTTPBearer(auto_error=False, description="From `byline token add`.")
    return APIRouter(
        prefix=prefix,
        # The middleware checks the token. This only names the scheme for the OpenAPI document.
        dependencies=[Security(token)],
        responses={"4XX": {"model": ApiError, "description": "Refused"}},
        generate_unique_id_function=lambda route: route.name,
    )


router = api_router("/api/runs")


def _status(context: Context, run: Run) -> Json:
    """Return a run's status. It shows a roster's file name, and never its path on the server."""
    return status_fields(runs.run_status(context, run)) | {"roster": title_of(run)}


class Submitted(RunForm, ReadingForm):
    """A roster, the files that it names, and the options of `byline evaluate`."""

    name: Annotated[str, Field(max_length=200, description="The roster's name.")]
    update: Annotated[bool, Field(description="Make this a new version of that roster.")] = False
    roster: UploadFile
    files: list[UploadFile] = []  # noqa: RUF012
    papers: list[UploadFile] = []  # noqa: RUF012
    """The institution's export, in one or more files that hold everyone's papers."""


@router.get("", response_model=ApiPage[ApiRunStatus])
def list_runs(context: ContextDep, limit: Limit = 20, offset: Offset = 0) -> Json:
    """List the runs, the newest first."""
    found = runs.list_runs(context, limit, offset)
    return {"total": found.total, "items": [_status(context, run) for run in found.runs]}


async def _sent_fields(request: Request) -> set[str]:
    return set(await request.form())


@router.post("", response_model=ApiQueued, status_code=202)
def queue_roster(
    context: ContextDep,
    who: Staff,
    sent: Annotated[Submitted, Form(media_type="multipart/form-data")],
    given: Annotated[set[str], Depends(_sent_fields)],
) -> Json:
    """Queue a roster and return at once. A name that is already known is refused without `update`.

    A new version keeps the files that are not sent again, and the options that are left out.
    """

    def read(place: int) -> bytes:
        file = sent.files[place].file
        file.seek(0)
        return file.read()

    target, before = roster_named(context, sent.name.strip()), None
    if target and not sent.update:
        raise RosterExists("A roster has this name already. Send update=true to replace it.")
    if target:
        before = method_to_keep(context, target)
        kept = {name: value for name, value in MethodForm.of(before) if name not in given}
        sent = sent.model_copy(update=kept)
    names = [each.filename or "" for each in sent.files]
    papers = [ExportFile(each.filename or "export", each.file.read) for each in sent.papers]
    upload = Upload(sent.roster.filename or "roster", sent.roster.file.read(), names, read, papers)
    upload = prepare_upload(context, upload, target, sent.choices())
    run = start_upload(context, upload, sent.options(before), who)
    in_doubt = [
        {"researcher": each.researcher_id, "name": each.member.name}
        | {"may_be": each.other_id, "text": doubt_sentence(each)}
        for each in new_doubts(context, run)
    ]
    return _status(context, run) | {"problems": upload.problems(), "in_doubt": in_doubt}


@router.get("/{run_id}", response_model=ApiRunStatus)
def read_run(context: ContextDep, run: RunDep) -> Json:
    """Read a run's state, its stages, and its failures by cause."""
    return _status(context, run)


@router.delete("/{run_id}", status_code=204)
def delete_run(context: ContextDep, run: RunDep) -> None:
    """Delete a run. The version before it is current again, and a roster goes with its only run."""
    deletion.delete_run(context, run)


@router.post("/{run_id}/control/{action}", response_model=ApiRunStatus)
def control_run(context: ContextDep, run: RunDep, action: run_control.Action) -> Json:
    """Control a run. `refresh`, and `retry` on a finished run, start and return a new run."""
    return _status(context, run_control.control_run(context, run, action))


@router.get("/{run_id}/researchers", response_model=ApiResultRows)
def list_researchers(
    context: ContextDep, query: TableQueryDep, limit: Limit = 100, offset: Offset = 0
) -> Json:
    """List the rows of the run's table, filtered and sorted."""
    run, table = query.run, result_tables.table_rows(context, query, limit, offset)
    items = [
        {"researcher": row.researcher_id, "name": row.name}
        | {"id": table.staff_ids[row.researcher_id]}
        | {"department": row.department or None, "status": row.status, "source": row.source}
        | {"as_of": row.as_of and row.as_of.isoformat(timespec="seconds"), "undated": row.undated}
        | {"indices": {key: json_result.range_fields(value) for key, value in row.figures.items()}}
        | {"outcome": row.outcome, "verdict": row.verdict}
        | {"contested": row.researcher_id in table.contested}
        for row in table.rows
    ]
    about: Json = {"state": run.state, "rules": run.method.rules.describe()}
    export = export_of(context, run)
    about["notices"] = export.contents.notices if export else ()
    counts = table.counts
    return {"total": counts.people, "items": items, "sources": sorted(counts.sources), **about}


@router.get("/{run_id}/export", response_model=ApiExport)
def read_export(export: ExportDep) -> Json:
    """Read what the institution's export holds beyond the roster: ids, authors and papers."""
    found: Json = msgspec.to_builtins(json_result.export_fields(export))
    return found


@router.get(_PERSON, response_model=ApiResearcher)
def read_researcher(dossier: DossierDep) -> Json:
    """Read one person's figures, notes and verdict."""
    entry: Json = msgspec.to_builtins(json_result.researcher_fields(dossier.person))
    entry["notes"] += dossier.report.notices
    return entry | {"researcher": dossier.person.researcher_id, "contested": dossier.contested}


@router.get(f"{_PERSON}/works", response_model=ApiPage[ApiWork])
def list_works(dossier: DossierDep, limit: Limit = 100, offset: Offset = 0) -> Json:
    """List a person's papers, the most cited first, with the evidence for each author count."""
    papers = list(dossier.person.papers)
    items = [json_result.work_fields(*pair) for pair in papers[offset : offset + limit]]
    return {"total": len(papers), "items": msgspec.to_builtins(items)}


@router.get(f"{_PERSON}/works/{{key}}", response_model=ApiWork)
def read_work(dossier: DossierDep, key: str) -> Json:
    """Read one paper, with its whole author list."""
    entry: Json = msgspec.to_builtins(json_result.work_fields(*dossier.paper(key)))
    return entry


@router.get("/{run_id}/review", response_model=ApiPage[ApiQuestion])
def list_questions(
    context: ContextDep,
    run: RunDep,
    topic: QuestionKind | None = None,
    limit: Limit = 100,
    offset: Offset = 0,
) -> Json:
    """List what needs a decision, in order of its effect on a result."""
    counts = count_questions(context, run)
    total = counts[topic] if topic else sum(counts.values())
    found = review_queue(context, run, limit, offset, topic).questions
    items = [msgspec.to_builtins(question) | {"researcher": who} for who, question in found]
    return {"total": total, "items": items}


@router.get("/{run_id}/experts", response_model=ApiExperts)
def find_experts(context: ContextDep, run: RunDep, q: str, limit: Limit = 10) -> Json:
    """Find experts on a topic, or on a title and abstract, in a run that has been analysed."""
    analysis = finished.open_analysis(context, run)
    found = questions.experts_on_topic(analysis, q, limit)
    return {"notices": analysis.notices, "experts": msgspec.to_builtins(found.experts)}
