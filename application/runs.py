"""Find the run or the member that a user means."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from sqlalchemy import ColumnElement, Connection, select, update

from byline.errors import BylineError
from models.db.tables import rosters
from models.db.tables import runs as runs_table
from models.papers import lists
from models.papers.matching import match_lists
from models.papers.works import WORKS_LOCK
from models.queue import progress
from models.queue.progress import Progress
from models.rosters import runs
from models.rosters.runs import EVALUATING, UNFINISHED, Phase, Run, RunState, title_of
from workers.context import Context
from workers.pipeline.member_data import restore_files
from workers.pipeline.run_lifecycle import ROSTERS_LOCK, close, restart, start
from workers.runtime.maintenance import next_time, recrawl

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
    from byline.results.keys import find_member_row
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


class Action(StrEnum):
    PAUSE = "pause"
    RESUME = "resume"
    CANCEL = "cancel"
    RETRY = "retry"
    REFRESH = "refresh"


def control_run(context: Context, run: Run, action: Action) -> Run:
    """A control by its name. Gives the run as it then stands, or the new one."""
    controls = {Action.PAUSE: pause, Action.RESUME: resume, Action.CANCEL: cancel}
    if action not in controls:
        return retry(context, run) if action is Action.RETRY else refresh(context, run)
    controls[action](context, run)
    with context.database.reading() as connection:
        return runs.by_id(connection, run.id) or run


def pause(context: Context, run: Run) -> None:
    with context.database.writing(ROSTERS_LOCK) as connection:
        _expect(connection, run, "paused", RunState.RUNNING, RunState.PAUSED)
        runs.change(connection, run.id, state=RunState.PAUSED.value)
        progress.pause_tasks(connection, run.id)


def resume(context: Context, run: Run) -> None:
    with context.database.writing(ROSTERS_LOCK) as connection:
        run = _expect(connection, run, "resumed", *UNFINISHED)
        runs.change(connection, run.id, state=RunState.RUNNING.value)
        progress.resume_tasks(connection, run.id)
        if run.state is RunState.PARKED or progress.first_due(connection, run.id) is not None:
            restart(context, connection, run)


def cancel(context: Context, run: Run) -> None:
    """What the run has gathered stays for other runs. The roster gets its former files back."""
    with context.database.writing(ROSTERS_LOCK) as connection:
        run = _expect(connection, run, "cancelled", *UNFINISHED)
        close(connection, run, RunState.CANCELLED, context.database.now())
        if not (standing := _standing_run(connection, run)):
            return
        restore_files(connection, standing)
    with context.database.writing(WORKS_LOCK) as connection:
        match_lists(connection, lists.files_of_roster(connection, run.roster_id))


def _standing_run(connection: Connection, cancelled: Run) -> Run | None:
    """The roster's latest run that is not cancelled."""
    others = (runs_table.c.roster_id == cancelled.roster_id, ~runs.in_state(RunState.CANCELLED))
    return next(iter(runs.find(connection, *others, runs.IS_EVALUATION, limit=1)), None)


def retry(context: Context, run: Run) -> Run:
    """Ask again for what failed in a roster's latest run. A finished evaluation gets a new run."""
    with context.database.writing(ROSTERS_LOCK) as connection:
        (latest,) = runs.of_roster(connection, run.roster_id, limit=1)
        if latest.id != run.id:
            raise BylineError(f"Run {latest.id} of this roster is newer. Retry that one.")
        if latest.state in UNFINISHED or latest.phase not in EVALUATING:
            progress.resume_tasks(connection, run.id)
            return restart(context, connection, latest)
        enrolled = list(runs.enrolments(connection, run.id).items())
        return start(
            context,
            connection,
            run.roster_id,
            latest.method,
            enrolled,
            refresh=False,
            fresh_since=latest.fresh_since,
        )


def refresh(context: Context, run: Run) -> Run:
    with context.database.writing(ROSTERS_LOCK) as connection:
        (latest,) = runs.of_roster(connection, run.roster_id, limit=1)
        if latest.id != run.id:
            raise BylineError(f"Run {latest.id} of this roster is newer. Recrawl that one.")
        if latest.state in {RunState.RUNNING, RunState.PAUSED}:
            raise BylineError(f"Run {run.id} is not over yet. Let it finish, or cancel it, first.")
        return recrawl(context, connection, latest)


def _expect(connection: Connection, run: Run, done: str, *states: RunState) -> Run:
    current = runs.by_id(connection, run.id) or run
    if current.state not in states:
        raise BylineError(f"Run {run.id} is {current.state}, so it cannot be {done}.")
    return current


@dataclass(frozen=True, slots=True)
class RunStatus:
    run: Run
    progress: Progress


def run_status(context: Context, run: Run) -> RunStatus:
    """Counted now where that is quick; a very large run shows the count that its workers keep."""
    with context.database.reading() as connection:
        run = runs.by_id(connection, run.id) or run
        return RunStatus(run, progress.current(connection, run, context.database.now()))


def count_members(context: Context, run: Run) -> int:
    with context.database.reading() as connection:
        return runs.member_counts(connection, [run.id]).get(run.id, 0)


def list_statuses(context: Context, *, latest: int | None) -> list[RunStatus]:
    """Every unfinished run and the `latest` few others, the newest first."""
    with context.database.reading() as connection:
        found = runs.find(connection, runs.in_state(*UNFINISHED))
        found += runs.find(connection, ~runs.in_state(*UNFINISHED), limit=latest)
    return [run_status(context, run) for run in sorted(found, key=lambda run: -run.id)]


@dataclass(frozen=True, slots=True)
class Schedule:
    roster: str
    cron: str
    timezone: str
    next_due: float


def set_schedule(
    context: Context, roster_id: int, cron: str | None, timezone: str | None = None
) -> None:
    """With no `cron`, the roster is no longer recrawled."""
    with context.database.writing(ROSTERS_LOCK) as connection:
        before = connection.scalar(select(rosters.c.timezone).where(rosters.c.id == roster_id))
        timezone = timezone or before or "UTC"
        due = None if cron is None else next_time(cron, timezone, context.database.now())
        values = {"cron": cron, "timezone": timezone, "next_due": due}
        connection.execute(update(rosters).where(rosters.c.id == roster_id).values(values))


def list_schedules(context: Context) -> list[Schedule]:
    query = select(*rosters.c["name", "cron", "timezone", "next_due"])
    with context.database.reading() as connection:
        rows = connection.execute(query.where(rosters.c.cron.is_not(None)).order_by(rosters.c.name))
        return [Schedule(*row) for row in rows]
