"""Keep an upload while its user checks it, and then start it with their answers on who is who."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain

from application.decisions.decide import decide
from application.rosters.exports import ExportFile, is_clutter
from application.rosters.upload_check import PersonInDoubt, preview_changes
from application.rosters.uploads import RunOptions, Upload, start_upload
from byline.errors import BylineError, NotFoundError
from byline.sources.tables.reader import check_file
from models.rosters import researchers, runs, uploads
from models.rosters.appeals import DecisionRequest
from models.rosters.decisions import DecisionKind, Signature
from models.rosters.runs import Run
from workers.context import Context
from workers.pipeline.harvest import names_of

NamedFile = tuple[str, bytes]

MOST_QUESTIONS = 50
"""Any further people in doubt are asked about after the start, where their list has pages."""
_EXPIRED = (
    "These files are no longer waiting. If you started their run, it is under Rosters. "
    "Otherwise, upload them again."
)
_WHY_SAME = "Answered when the roster was uploaded"


def save_draft(
    context: Context,
    holder: str,
    roster: NamedFile,
    files: Iterable[NamedFile],
    papers: Iterable[NamedFile] = (),
) -> int:
    """Keep an upload, unless its roster is empty or no table, and return the draft's number."""
    check_file(roster[1], roster[0])
    papers = (file for file in papers if not is_clutter(file[0]))
    with context.database.writing() as connection:
        now = context.database.now()
        return uploads.keep(connection, holder, chain([roster], files), now, papers)


def open_draft(context: Context, holder: str, draft: int) -> Upload:
    def read(position: int) -> bytes:
        with context.database.reading() as connection:
            if (data := uploads.content(connection, draft, position)) is None:
                raise NotFoundError(_EXPIRED)
        return data

    with context.database.reading() as connection:
        names = uploads.names(connection, draft, holder, context.database.now())
        exported = uploads.export_names(connection, draft)
    if not names:
        raise NotFoundError(_EXPIRED)
    papers = [ExportFile(name, partial(read, at)) for at, name in exported.items()]
    return Upload(names[0], read(0), names[1:], lambda at: read(at + 1), papers)


def start_draft(
    context: Context,
    draft: int,
    upload: Upload,
    options: RunOptions,
    who: str,
    answers: Mapping[int, int | None],
) -> Run:
    """Start a run on an opened draft, and delete the draft.

    `answers` has, for the place of each row in doubt, the researcher whom it is, or None.
    """
    asked = preview_changes(context, upload).in_doubt[:MOST_QUESTIONS] if upload.target else []
    _check_answers(asked, answers)
    known = {one.place: one.candidates.get(answers[one.place] or 0) for one in asked}
    names = {place: names_of(found[:1]) for place, found in known.items() if found}
    run = start_upload(context, replace(upload, former_names=names), options, who)
    with context.database.writing() as connection:
        uploads.drop(connection, draft)
        ids = runs.researcher_ids(connection, run.id)
        formers = {ids[each.place]: answers[each.place] for each in asked}
        new_people = [number for number, former in formers.items() if former is None]
        researchers.dismiss_doubts(connection, run.roster_id, new_people)
        # A row may be known as that person already, from a version that was cancelled.
        still_open = {
            (d.researcher_id, d.other_id)
            for d in researchers.open_doubts(connection, run.roster_id)
        }
    for number, former in formers.items():
        if (number, former) in still_open:
            same = DecisionRequest(DecisionKind.SAME, former_id=former)
            decide(context, run, number, same, Signature(who, _WHY_SAME))
    return run


def _check_answers(asked: Iterable[PersonInDoubt], answers: Mapping[int, int | None]) -> None:
    taken: dict[int, str] = {}
    for each in asked:
        name, field = each.member.name, f"person_{each.place}"
        if each.place not in answers or answers[each.place] not in {None, *each.candidates}:
            raise BylineError(f"Say whether {name} is someone new.", field=field)
        if former := answers[each.place]:
            if former in taken:
                raise BylineError(f"{taken[former]} is that person already.", field=field)
            taken[former] = name
