"""Find runs and their members, and show how runs are going."""

from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import ColumnElement

from byline.errors import BylineError, NotFoundError
from byline.sources.costs import DAY_S
from models.access import rosters_in_scope
from models.queue import progress
from models.queue.progress import Progress
from models.queue.tasks import Stage
from models.rosters import rosters, runs
from models.rosters.runs import EVALUATING, Phase, Run, RunState, title_of
from workers.context import Context

_MAX_ID_DIGITS = 18


def get_run(context: Context, run_id: int) -> Run:
    """Return the evaluation run with this number."""
    with context.database.reading() as connection:
        if (run := runs.by_id(connection, run_id)) and run.phase in EVALUATING:
            return run
    raise NotFoundError(f"There is no run {run_id}.")


def find_run(context: Context, text: str | None = None) -> Run:
    """Find a run as `find_any_run` does, but refuse a discovery or an analysis.

    A cancelled run is found only by its number, or if its roster has no other.
    """
    run = find_any_run(context, text, runs.IS_EVALUATION)
    if run.state is RunState.CANCELLED and text != str(run.id):
        run = latest_run(context, run)
    if run.phase is Phase.DISCOVER:
        raise BylineError(
            f"Run {run.id} is a discovery. See `byline discovery show --run {run.id}`."
        )
    if run.phase is Phase.ANALYSE:
        raise BylineError(f"Run {run.id} is {run.roster}. Name the run that it analyses.")
    return run


def find_any_run(context: Context, text: str | None, *by_default: ColumnElement[bool]) -> Run:
    """Find a run by its number, or by its roster's name or path.

    Without `text`, return the latest run of the kind `by_default`, such as `runs.IS_DISCOVERY`.
    """
    with context.database.reading() as connection:
        if text is None:
            if latest := runs.find(connection, *by_default, limit=1):
                return latest[0]
            raise NotFoundError(
                "Nothing has been evaluated yet. Start with `byline evaluate ROSTER`."
            )
        is_number = text.isascii() and text.isdigit() and len(text) <= _MAX_ID_DIGITS
        if is_number and (run := runs.by_id(connection, int(text))):
            return run
        roster_id = text and _match_roster(rosters.ids_by_name(connection), text)
        if roster_id and (latest := runs.of_roster(connection, roster_id, limit=1)):
            return latest[0]
    raise NotFoundError(f"There is no run or roster {text!r}. `byline status --all` lists them.")


def _match_roster(ids: dict[str, int], text: str) -> int | None:
    """Match a roster's whole name or path, or else a short form that fits only one roster."""
    for name in (text, str(Path(text).expanduser().resolve())):
        if name in ids:
            return ids[name]
    matches = [
        name for name in ids if text in {Path(name).stem, Path(name).name, name.partition(":")[2]}
    ]
    if len({ids[name] for name in matches}) > 1:
        raise BylineError(
            f"{text!r} fits several rosters: {', '.join(matches)}. Give the whole path."
        )
    return ids[matches[0]] if matches else None


def find_member(context: Context, run: Run, text: str) -> int:
    """Return the researcher id of the member with this name, staff id or identifier."""
    # These are imported late because they are slow to load, and most commands need only a run.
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


def count_members(context: Context, run: Run) -> int:
    with context.database.reading() as connection:
        return runs.member_counts(connection, [run.id]).get(run.id, 0)


def roster_runs(context: Context, run: Run, limit: int) -> list[Run]:
    """Return the latest runs of this run's roster, the newest first."""
    with context.database.reading() as connection:
        return runs.of_roster(connection, run.roster_id, limit=limit)


def previous_run(context: Context, run: Run) -> Run | None:
    """Return the roster's last run before this one that has results."""
    with context.database.reading() as connection:
        return runs.previous_run(connection, run)


@dataclass(frozen=True, slots=True)
class RunList:
    runs: list[Run]
    total: int


def list_runs(context: Context, limit: int, offset: int) -> RunList:
    """List evaluation runs, the newest first."""
    with context.database.reading() as connection:
        if (scope := rosters_in_scope(connection, context.access)) is not None:
            found = [run for number in scope for run in runs.of_roster(connection, number)]
            found.sort(key=lambda run: -run.id)
            return RunList(found[offset : offset + limit], len(found))
        return RunList(runs.latest(connection, limit, offset), runs.count_runs(connection))


@dataclass(frozen=True, slots=True)
class RunStatus:
    run: Run
    progress: Progress
    read_at: float
    """The time on the database's clock when this status was read."""

    @property
    def expected_end(self) -> float | None:
        """The time at which the run should end, from its pace and the budgets that it needs."""
        run, is_parked = self.run, self.run.state is RunState.PARKED
        if not is_parked and run.state is not RunState.RUNNING:
            return None
        lists = [each for each in self.progress.tallies if each.stage is Stage.LIST]
        left = sum((each.pending + each.parked) / each.total for each in lists)
        seconds = max((cost.seconds_for(left) for cost in run.forecast.costs), default=0.0)
        if is_parked:
            return max(run.resume_at or 0, self.read_at) + seconds
        # A measured pace outranks the forecast, but it does not show the waits for a budget.
        if (measured := self.progress.seconds_left) is not None:
            seconds = max(measured, seconds if seconds >= DAY_S else 0)
        return self.read_at + seconds if seconds else None


def run_status(context: Context, run: Run) -> RunStatus:
    now = context.database.now()
    with context.database.reading() as connection:
        run = runs.by_id(connection, run.id) or run
        if not context.access.covers(run.roster_id):
            # The counts of tasks and failures are about the whole roster.
            return RunStatus(run, Progress(now), now)
        return RunStatus(run, progress.current(connection, run, now), now)


def list_statuses(context: Context, *, latest: int | None) -> list[RunStatus]:
    """Return the status of every unfinished run and of the `latest` finished ones."""
    with context.database.reading() as connection:
        found = runs.unfinished_and_latest(connection, latest)
    return [run_status(context, run) for run in found]


def latest_run(context: Context, run: Run) -> Run:
    """Return the current run of the same roster: its latest that was not cancelled."""
    with context.database.reading() as connection:
        return runs.current(connection, run.roster_id)
