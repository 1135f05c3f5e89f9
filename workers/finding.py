"""Find the run or the member that a user means."""

from pathlib import Path

from sqlalchemy import ColumnElement, select

from byline.errors import BylineError
from models.db.tables import rosters
from models.db.tables import runs as runs_table
from models.rosters import runs
from models.rosters.runs import Phase, Run, title_of
from workers.context import Context

_LONGEST_NUMBER = 18


def find_run(context: Context, text: str | None = None) -> Run:
    """As `find_any_run`, but one that has members and gives figures."""
    run = find_any_run(context, text, runs.IS_EVALUATION)
    if run.phase is Phase.DISCOVER:
        raise BylineError(
            f"Run {run.id} is a discovery. See `byline discovery show --run {run.id}`."
        )
    if run.phase is Phase.ANALYSE:
        raise BylineError(f"Run {run.id} is {run.roster}. Name the run that it analyses.")
    return run


def find_any_run(context: Context, text: str | None, *by_default: ColumnElement[bool]) -> Run:
    """By its number; or the latest of a roster, given by name or path; or the latest of all."""
    with context.database.reading() as connection:
        if text is None:
            found = runs.find(connection, *by_default, limit=1)
        elif text.isascii() and text.isdigit() and len(text) <= _LONGEST_NUMBER:
            found = runs.find(connection, runs_table.c.id == int(text))
        else:
            found = []
        if text and not found:
            known = dict(connection.execute(select(rosters.c.name, rosters.c.id)).all())
            if (roster_id := _roster_named(known, text)) is not None:
                found = runs.find(connection, runs_table.c.roster_id == roster_id, limit=1)
    if found:
        return found[0]
    if text is None:
        raise BylineError("Nothing has been evaluated yet. Start with `byline evaluate ROSTER`.")
    raise BylineError(f"There is no run or roster {text!r}. `byline status --all` lists them.")


def _roster_named(known: dict[str, int], text: str) -> int | None:
    for name in (text, str(Path(text).expanduser().resolve())):
        if name in known:
            return known[name]
    alike = [
        name for name in known if text in {Path(name).stem, Path(name).name, name.partition(":")[2]}
    ]
    if len(alike) > 1:
        raise BylineError(
            f"{text!r} fits several rosters: {', '.join(alike)}. Give the whole path."
        )
    return known[alike[0]] if alike else None


def find_member(context: Context, run: Run, text: str) -> int:
    """The researcher id of one of the run's members."""
    # Loaded here, since most commands need only a run.
    from byline.results.find import find_member_row
    from models.results import person_results

    with context.database.reading() as connection:
        members = {n: each.member for n, each in runs.enrolments(connection, run.id).items()}
        # Someone who was given by an identifier alone has the name that their source prints.
        nameless = [number for number, member in members.items() if not member.name]
        for stored in person_results.of_run(
            connection, run.id, with_items=False, researcher_ids=nameless
        ):
            if stored.assessment:
                members[stored.researcher_id] = stored.assessment.member
    try:
        return find_member_row(members, text)
    except BylineError as error:
        raise BylineError(f"In run {run.id}, of {title_of(run)}: {error}") from None
