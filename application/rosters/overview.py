"""List the rosters with their latest results, show one's history, and rename or archive it."""

from dataclasses import dataclass
from pathlib import PurePath

from sqlalchemy import Connection

from application.paging import Paging
from byline.errors import BylineError
from models.access import is_roster_in_scope, people_in_scope
from models.results import results_table, review
from models.results.results_table import ResultCounts, ResultFilter
from models.rosters import appeals, researchers, rosters, runs, versions
from models.rosters.rosters import StoredRoster
from models.rosters.runs import WITH_RESULTS, Run
from models.rosters.versions import Version
from workers.context import Context
from workers.pipeline.run_lifecycle import ROSTERS_LOCK
from workers.runtime.maintenance import next_time

LONGEST_NAME = 200
_ROSTERS_PER_PAGE = 20


@dataclass(frozen=True, slots=True)
class RosterStatus:
    roster: StoredRoster
    current: Run
    """Its latest run that was not cancelled. That run's method and people are the roster's."""
    result: Run | None
    """Its latest run that has results."""
    counts: ResultCounts
    """The statuses and verdicts in that result."""
    people: int
    questions: int
    open_appeals: int
    in_doubt: int


@dataclass(frozen=True, slots=True)
class VersionHistory:
    version: Version
    people: int
    files: int
    runs: list[Run]
    """The newest first."""


def get_roster(context: Context, roster_id: int) -> StoredRoster:
    with context.database.reading() as connection:
        return rosters.by_id(connection, roster_id, rosters.IS_EVALUATED)


def roster_named(context: Context, name: str) -> StoredRoster | None:
    with context.database.reading() as connection:
        number = rosters.known_id(connection, name)
        found = rosters.find(connection, rosters.IS_EVALUATED)
    return next((each for each in found if each.id == number), None)


def list_rosters(context: Context, *, archived: bool | None = None) -> list[StoredRoster]:
    """Return the rosters in the order of their names: all, or the archived ones, or the others."""
    with context.database.reading() as connection:
        every = rosters.find(connection, rosters.IS_EVALUATED)
        found = [each for each in every if is_roster_in_scope(connection, context.access, each.id)]
    wanted = (each for each in found if archived in {None, each.archived_at is not None})
    return sorted(wanted, key=lambda each: (each.title.casefold(), each.id))


def page_of_rosters(
    context: Context, page: int, *, archived: bool
) -> tuple[list[RosterStatus], Paging]:
    found = list_rosters(context, archived=archived)
    paging = Paging(page, len(found), _ROSTERS_PER_PAGE)
    return [summarise(context, each) for each in paging.of(found)], paging


def summarise(context: Context, roster: StoredRoster) -> RosterStatus:
    """Sum up a roster. Every count is of the people whom the context's account may see."""
    with context.database.snapshot() as connection:
        current = runs.current(connection, roster.id)
        result = (
            current if current.state in WITH_RESULTS else runs.previous_run(connection, current)
        )
        only = present = people_in_scope(connection, context.access, current)
        if result and result is not current:
            only = people_in_scope(connection, context.access, result)
        counts = result and results_table.count_results(connection, result, ResultFilter(only=only))
        doubts = researchers.open_doubts(connection, roster.id) if present is None else []
        people = runs.member_counts(connection, [current.id]).get(current.id, 0)
        scope = {roster.id: present} if present is not None else None
        return RosterStatus(
            roster,
            current,
            result,
            counts or ResultCounts(),
            people if present is None else len(present),
            review.length(connection, result.id, only) if result else 0,
            len(appeals.open_runs(connection, roster.id, scope)),
            len({each.researcher_id for each in doubts}),
        )


def roster_history(context: Context, roster: StoredRoster) -> list[VersionHistory]:
    """Return a roster's versions with their runs, the newest first."""
    with context.database.snapshot() as connection:
        made: dict[int | None, list[Run]] = {}
        for run in runs.of_roster(connection, roster.id):
            made.setdefault(run.version_id, []).append(run)
        sizes = runs.member_counts(connection, (some[0].id for some in made.values()))
        files = versions.file_counts(connection, filter(None, made))
        return [
            VersionHistory(version, sizes.get(made[n][0].id, 0), files.get(n, 0), made[n])
            for n, version in versions.of_roster(connection, roster.id).items()
            if n in made
        ]


def rename_roster(
    context: Context, roster: StoredRoster, name: str, *, from_version: int | None = None
) -> None:
    """Rename a roster. If it was named after its file, evaluating that file still updates it.

    With `from_version`, the runs of earlier versions keep their title.
    """
    name = checked_name(name)
    with context.database.writing(ROSTERS_LOCK) as connection:
        if rosters.known_id(connection, name) not in {None, roster.id}:
            raise BylineError("Another roster has this name already. Choose a different one.")
        path = roster.name if PurePath(roster.name).is_absolute() else roster.path
        rosters.change(connection, roster.id, name=name, path=path)
        if from_version:
            versions.keep_title(connection, roster.id, roster.title, from_version)
        else:
            versions.forget_titles(connection, roster.id)


def checked_name(name: str) -> str:
    if not (name := name.strip()):
        raise BylineError("The roster needs a name.")
    if len(name) > LONGEST_NAME or any(letter < " " for letter in name):
        raise BylineError(f"A roster's name is one line of at most {LONGEST_NAME} characters.")
    return name


def set_archived(context: Context, roster: StoredRoster, *, archived: bool) -> None:
    """An archived roster gets no new runs. Its results, private links and appeals still work."""
    now = context.database.now()
    with context.database.writing(ROSTERS_LOCK) as connection:
        if archived:
            _require_idle(connection, roster)
        # Recrawls that fell due in the archive are not made up for.
        due = next_time(roster.cron, roster.timezone or "UTC", now) if roster.cron else None
        rosters.change(connection, roster.id, archived_at=now if archived else None, next_due=due)


def _require_idle(connection: Connection, roster: StoredRoster) -> None:
    if busy := runs.unfinished_of_roster(connection, roster.id):
        raise BylineError(f"Run {busy[0].id} is not over yet. Let it finish, or cancel it, first.")
