"""The runs over rosters, and who takes part in each."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import PurePath
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    Select,
    bindparam,
    case,
    delete,
    func,
    insert,
    select,
    update,
)

from byline.records import Listing, Member
from byline.results.method import Method
from byline.sources.costs import Forecast
from models.db.dialects import among, upsert
from models.db.serialization import pack, unpack
from models.db.tables import exports, members, roster_versions, rosters, runs
from models.papers.queries import Query
from models.queue import tasks
from models.rosters.versions import VersionOrigin

_PRIORITY_STEP = 1000
_PAGE = 2000


class RunState(StrEnum):
    RUNNING = "running"
    PAUSED = "paused"
    PARKED = "parked"
    """Scored on the data so far. It starts again when a budget or a host allows."""
    DONE = "done"
    FAILED = "failed"
    """A discovery whose start page could not be read."""
    CANCELLED = "cancelled"
    SUPERSEDED = "superseded"
    """A newer run took its place before all its lists came. It keeps the results that it had."""


UNFINISHED = (RunState.RUNNING, RunState.PAUSED, RunState.PARKED)
WITH_RESULTS = (RunState.DONE, RunState.PARKED, RunState.SUPERSEDED)


class Phase(StrEnum):
    """A phase starts when the one before is over, so no figure depends on who finished first."""

    LIST = "list"
    LOCATE = "locate"
    SCORE = "score"
    DISCOVER = "discover"
    """The only phase of a focused crawl, which has no members and gives no figures."""
    ANALYSE = "analyse"
    """The only phase of the run that analyses what another run's papers are about."""


EVALUATING = (Phase.LIST, Phase.LOCATE, Phase.SCORE)
IS_EVALUATION = runs.c.phase.in_([phase.value for phase in EVALUATING])
IS_DISCOVERY = runs.c.phase == Phase.DISCOVER.value
NOT_CANCELLED = runs.c.state != RunState.CANCELLED.value


@dataclass(frozen=True, slots=True)
class ExportUse:
    """An institution's export, and its sharing out among the members of one roster."""

    export_id: int
    attribution_id: int
    papers_before: int = 0
    """The size of the export that this one replaced on the roster, or 0 if it is the first."""
    earlier: "ExportUse | None" = None
    """For a new harvest, the last one of the same institutions. It serves if the new one fails."""


@dataclass(frozen=True, slots=True)
class Enrolment:
    """A member of a run, and where their papers come from."""

    member: Member
    files: tuple[Query, ...] = ()
    problem: str | None = None
    """Why the row cannot be used."""
    file_versions: tuple[int, ...] = ()
    """For each of `files`, the id of the content that the run was given."""
    dropped: tuple[Query, ...] = ()
    """Those of `files` whose source the row no longer has. Each counts until that is accepted."""
    export: ExportUse | None = None
    """It is the same for all the members of a run."""
    export_lists: tuple[Query, ...] = ()
    """The member's part of the export, from each of its sources."""
    known_papers: tuple[Listing, ...] = ()
    """Some of the papers that were read from their homepage, by which to find their profile."""
    former_names: tuple[str, ...] = ()
    """In a run with an export, the names of the rows that were decided to be this person."""

    @property
    def with_every_name(self) -> Member:
        member, former = self.member, self.former_names
        return replace(member, other_names=(*member.other_names, *former)) if former else member


Enrolled = list[tuple[int, Enrolment]]
"""A roster's members in order, each with their researcher's id."""


@dataclass(frozen=True, slots=True)
class Run:
    id: int
    roster_id: int
    roster: str
    state: RunState
    phase: Phase
    priority: int
    method: Method
    fresh_since: float
    """A list fetched before then is asked for again."""
    started_at: float
    finished_at: float | None
    resume_at: float | None
    parked_because: str | None
    version_id: int | None = None
    """The version of the roster that it evaluates. A discovery or an analysis has none."""
    rereads_pages: bool = False
    """Whether the user asked to fetch again each page on which an author count alone rests."""
    forecast: Forecast = Forecast()
    """What the lists were expected to cost when they were last queued."""
    former_title: str = ""
    """The title that the roster had for this run's version, if a later version changed it."""

    def enqueue(self, connection: Connection, new_tasks: Iterable[tasks.NewTask]) -> None:
        tasks.enqueue(
            connection, new_tasks, run_id=self.id, priority=self.priority, since=self.started_at
        )


def title_of(run: Run) -> str:
    return run.former_title or shown_name(run.roster)


def shown_name(roster_name: str) -> str:
    """If a roster's name is a path, only the file's name is shown."""
    path = PurePath(roster_name)
    return path.stem if path.is_absolute() else roster_name


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


_EVERY_RUN = (
    select(*(column for column in runs.c if column.name != "progress"))
    .add_columns(rosters.c.name, roster_versions.c.data.label("origin"))
    .join_from(runs, rosters, rosters.c.id == runs.c.roster_id)
    .outerjoin(roster_versions, roster_versions.c.id == runs.c.version_id)
    .order_by(runs.c.id.desc())
)
_ONE_RUN = _EVERY_RUN.where(runs.c.id == bindparam("run_id"))
"""Every page and task reads its run, and building this query takes longer than running it."""


def find(
    connection: Connection, *which: ColumnElement[bool], limit: int | None = None
) -> list[Run]:
    """Runs, the latest first."""
    return _runs_in(connection.execute(_EVERY_RUN.where(*which).limit(limit)))


def _runs_in(rows: Iterable[Row[*tuple[Any, ...]]]) -> list[Run]:
    return [
        Run(
            row.id,
            row.roster_id,
            row.name,
            RunState(row.state),
            Phase(row.phase),
            row.priority,
            unpack(row.method, Method),
            row.fresh_since,
            row.started_at,
            row.finished_at,
            row.resume_at,
            row.parked_because,
            row.version_id,
            rereads_pages=bool(row.rereads_pages),
            forecast=unpack(row.forecast, Forecast) if row.forecast else Forecast(),
            former_title=unpack(row.origin, VersionOrigin).title if row.origin else "",
        )
        for row in rows
    ]


def by_id(connection: Connection, number: int) -> Run | None:
    return next(iter(_runs_in(connection.execute(_ONE_RUN, {"run_id": number}))), None)


def in_state(*states: RunState) -> ColumnElement[bool]:
    return runs.c.state.in_([state.value for state in states])


def start(
    connection: Connection, roster: int, method: Method, size: int, now: float, *, refresh: bool
) -> Run:
    """Create a run, or reopen the roster's unfinished run if that has the same method."""
    unfinished = unfinished_of_roster(connection, roster)
    earlier = next((run for run in unfinished if run.method == method), None)
    values = {
        # Smaller rosters go first: priority drops a step for each tenfold rise in size.
        "priority": len(str(size)) * _PRIORITY_STEP,
        "fresh_since": (earlier and earlier.fresh_since) or (now if refresh else 0.0),
    }
    if earlier:
        change(connection, earlier.id, **values)
        return reopen(connection, earlier.id, now)
    new = insert(runs).values(
        roster_id=roster, method=pack(method), **values, **_opening_values(now)
    )
    return find(connection, runs.c.id == connection.scalars(new.returning(runs.c.id)).one())[0]


def reopen(connection: Connection, run_id: int, now: float) -> Run:
    phase = case((IS_EVALUATION, Phase.LIST.value), else_=runs.c.phase)
    change(connection, run_id, **_opening_values(now) | {"phase": phase})
    return find(connection, runs.c.id == run_id)[0]


def _opening_values(now: float) -> dict[str, object]:
    cleared = dict.fromkeys(["finished_at", "resume_at", "parked_because", "progress"])
    return cleared | {"state": RunState.RUNNING.value, "phase": Phase.LIST.value, "started_at": now}


def change(connection: Connection, run_id: int, **values: object) -> None:
    connection.execute(update(runs).where(runs.c.id == run_id).values(values))


def enrol(connection: Connection, run_id: int, people: Sequence[tuple[int, Enrolment]]) -> None:
    connection.execute(delete(members).where(members.c.run_id == run_id))
    rows = [
        {"run_id": run_id, "researcher_id": number, "position": position, "data": pack(enrolment)}
        for position, (number, enrolment) in enumerate(people)
    ]
    upsert(connection, members, rows)


def enrolments(
    connection: Connection, run_id: int, researcher_ids: Iterable[int] | None = None
) -> dict[int, Enrolment]:
    """A run's members by researcher id, in the roster's order."""
    rows = packed_enrolments(connection, run_id, researcher_ids, page=None)
    return {number: unpack(data, Enrolment) for number, data in rows}


def packed_enrolments(
    connection: Connection,
    run_id: int,
    researcher_ids: Iterable[int] | None = None,
    page: int | None = _PAGE,
) -> Iterator[tuple[int, bytes]]:
    """Yield members' ids with their rows as stored, in the roster's order."""
    query = select(*members.c["position", "researcher_id", "data"])
    for _, number, data in in_roster_order(connection, query, run_id, researcher_ids, page):
        yield number, data


def in_roster_order(
    connection: Connection,
    query: Select[*tuple[Any, ...]],
    run_id: int,
    researcher_ids: Iterable[int] | None,
    page: int | None,
) -> Iterator[Row[*tuple[Any, ...]]]:
    """Yield the rows of a query on a run's members, reading `page` at a time or all at once.

    The query must select the members' `position`.
    """
    # For a few people, "+ 0" keeps the database from walking the whole run in its order.
    place = members.c.position if researcher_ids is None else members.c.position + 0
    query = query.where(members.c.run_id == run_id).order_by(place).limit(page)
    if researcher_ids is not None:
        query = query.where(among(members.c.researcher_id, researcher_ids))
    after = -1
    while rows := connection.execute(query.where(place > after)).all():
        yield from rows
        if page is None or len(rows) < page:
            return
        after = rows[-1].position


def members_of(connection: Connection, run_id: int) -> dict[int, Member]:
    return {number: each.member for number, each in enrolments(connection, run_id).items()}


def each_member(connection: Connection, run_id: int) -> Iterator[Member]:
    """Yield a run's members, for a caller that may need only the first few."""
    return (unpack(data, Enrolment).member for _, data in packed_enrolments(connection, run_id))


def last_enrolments(
    connection: Connection, roster_id: int, researcher_ids: Iterable[int]
) -> dict[int, Enrolment]:
    """Return these people's rows in the roster's last run that has each and was not cancelled."""
    found: dict[int, Enrolment] = {}
    wanted = set(researcher_ids)
    for run in find(connection, runs.c.roster_id == roster_id, NOT_CANCELLED):
        if missing := wanted - found.keys():
            found |= enrolments(connection, run.id, missing)
    return found


def export_of(connection: Connection, run_id: int) -> ExportUse | None:
    query = select(members.c.data).where(members.c.run_id == run_id).limit(1)
    data = connection.scalar(query)
    return None if data is None else unpack(data, Enrolment).export


def export_in_use(connection: Connection, run: Run) -> ExportUse | None:
    """Return the export on which a run's figures rest: an earlier harvest, if its own failed."""
    if (use := export_of(connection, run.id)) is None or use.earlier is None:
        return use
    stored_at = connection.scalar(select(exports.c.read_at).where(exports.c.id == use.export_id))
    # A later run may have finished the harvest that this one began.
    in_time = stored_at is not None and (run.finished_at is None or stored_at <= run.finished_at)
    return use if in_time else use.earlier


def researcher_ids(connection: Connection, run_id: int) -> list[int]:
    query = select(members.c.researcher_id).where(members.c.run_id == run_id)
    return list(connection.scalars(query.order_by(members.c.position)).all())


def count_runs(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(runs).where(IS_EVALUATION)) or 0


def latest(connection: Connection, limit: int, offset: int) -> list[Run]:
    ids = (
        select(runs.c.id)
        .where(IS_EVALUATION)
        .order_by(runs.c.id.desc())
        .limit(limit)
        .offset(offset)
    )
    return find(connection, among(runs.c.id, connection.scalars(ids)))


def member_counts(connection: Connection, run_ids: Iterable[int]) -> dict[int, int]:
    query = select(members.c.run_id, func.count()).where(among(members.c.run_id, run_ids))
    return dict(connection.execute(query.group_by(members.c.run_id)).all())


def of_roster(connection: Connection, roster_id: int, *, limit: int | None = None) -> list[Run]:
    return find(connection, runs.c.roster_id == roster_id, limit=limit)


def current(connection: Connection, roster_id: int) -> Run:
    """Return the roster's latest run that was not cancelled or, if all were, the last of those."""
    standing = latest_not_cancelled(connection, roster_id)
    return standing or of_roster(connection, roster_id, limit=1)[0]


def previous_run(connection: Connection, run: Run) -> Run | None:
    """The roster's last run before this one that came to a result."""
    earlier = (runs.c.roster_id == run.roster_id, runs.c.id < run.id)
    ended = in_state(*WITH_RESULTS)
    return next(iter(find(connection, *earlier, ended, limit=1)), None)


def runs_that_scored(connection: Connection, roster_id: int, researcher_id: int) -> list[Run]:
    """The roster's runs that scored this person. The first is the one that decisions change."""
    theirs = (members.c.researcher_id == researcher_id, members.c.result_id.is_not(None))
    ids = connection.scalars(select(members.c.run_id).where(*theirs))
    return find(connection, runs.c.roster_id == roster_id, among(runs.c.id, ids), NOT_CANCELLED)


def latest_scoring(
    connection: Connection, researcher_ids: Iterable[int]
) -> list[tuple[Run, list[int]]]:
    """Return each roster's latest run that scored some of these people, with their ids."""
    query = (
        select(members.c.researcher_id, func.max(members.c.run_id))
        .join(runs, runs.c.id == members.c.run_id)
        .where(among(members.c.researcher_id, researcher_ids), members.c.result_id.is_not(None))
        .where(NOT_CANCELLED)
        .group_by(members.c.researcher_id, runs.c.roster_id)
    )
    by_run: dict[int, list[int]] = {}
    for researcher_id, run_id in connection.execute(query):
        by_run.setdefault(run_id, []).append(researcher_id)
    return [(run, by_run[run.id]) for run in find(connection, among(runs.c.id, by_run))]


def members_ever(connection: Connection, roster_id: int) -> set[int]:
    """The ids of the researchers in any run of this roster."""
    query = select(members.c.researcher_id).join(runs, runs.c.id == members.c.run_id)
    return set(connection.scalars(query.where(runs.c.roster_id == roster_id).distinct()))


def latest_not_cancelled(connection: Connection, roster_id: int) -> Run | None:
    which = (runs.c.roster_id == roster_id, NOT_CANCELLED)
    return next(iter(find(connection, *which, IS_EVALUATION, limit=1)), None)


def unfinished_and_latest(connection: Connection, finished: int | None) -> list[Run]:
    """Return every unfinished run and the latest `finished` others, the newest first."""
    unfinished = in_state(*UNFINISHED)
    found = find(connection, unfinished) + find(connection, ~unfinished, limit=finished)
    return sorted(found, key=lambda run: -run.id)


def count_by_state(connection: Connection) -> dict[str, int]:
    return dict(connection.execute(select(runs.c.state, func.count()).group_by(runs.c.state)).all())


def unfinished_of_roster(connection: Connection, roster_id: int) -> list[Run]:
    return find(connection, runs.c.roster_id == roster_id, in_state(*UNFINISHED))
