"""Start a run: enrol a roster's members, store their files, and order their lists."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from byline.errors import BylineError
from byline.names.folding import fold
from byline.records import Member, PublicationList
from byline.results.method import Method
from byline.results.ownership import with_shared_files
from byline.sources.files import read_files
from models.db.dialects import chunks
from models.db.serialization import pack
from models.db.tables import runs as runs_table
from models.papers import file_versions, lists, snapshots
from models.papers.lists import SourceAnswer
from models.papers.queries import Query, QueryKind
from models.queue import hosts, progress
from models.results import results_table
from models.rosters import decisions, researchers, run_history, runs
from models.rosters.decisions import Decision
from models.rosters.runs import UNFINISHED, Enrolment, Run
from workers.context import Context
from workers.ending import supersede
from workers.preserving import reads_files, take_missing_snapshots, use_files, versions_of
from workers.sourcing import asking, queries_of
from workers.stages import match

ROSTERS_LOCK = "rosters"

_AT_ONCE = 500
_FILES_AT_ONCE = 20

_Version = tuple[int, int, PublicationList]


@dataclass(frozen=True, slots=True)
class Submission:
    roster: str
    """The name by which the roster is known again."""
    people: Sequence[tuple[Member, str | None]]
    """Each member, with the reason if their row cannot be used."""
    open_file: Callable[[str], bytes]
    """Gives the content of a file that a row names, or raises `BylineError`."""
    method: Method
    refresh: bool = False


def submit(context: Context, submission: Submission) -> Run:
    """Queue the work and return. An unfinished run of the very same submission carries on."""
    database = context.database
    with database.writing(ROSTERS_LOCK) as connection:
        roster_id = runs.roster_id(connection, submission.roster)
        ids = researchers.identify(connection, roster_id, [m for m, _ in submission.people])
    enrolled = []
    for some in chunks(
        zip(ids, _with_namesakes(with_shared_files(submission.people)), strict=True), _FILES_AT_ONCE
    ):
        versions: list[_Version] = []
        for number, (member, problem) in some:
            bare = Enrolment(member, (), problem)
            enrolled.append((number, _enrol(submission, roster_id, number, bare, versions)))
        if versions:
            with database.writing() as connection:
                file_versions.store(connection, versions, database.now())
    with database.writing(ROSTERS_LOCK) as connection:
        _make_way(context, connection, roster_id, submission.method, enrolled)
    # `start` would do this too, but in one long transaction under the lock.
    for files in chunks(versions_of(each for _, each in enrolled).items(), _FILES_AT_ONCE):
        with database.writing() as connection:
            file_versions.put_in_use(connection, dict(files))
    with database.writing(ROSTERS_LOCK) as connection:
        return start(
            context, connection, roster_id, submission.method, enrolled, submission.refresh
        )


def _with_namesakes(
    people: Sequence[tuple[Member, str | None]],
) -> Iterator[tuple[Member, str | None]]:
    """A search would give both of two namesakes the same profile."""
    sought = [(fold(member.name), fold(member.affiliation or "")) for member, _ in people]
    rows = Counter(sought)
    for (member, problem), key in zip(people, sought, strict=True):
        yield (replace(member, has_namesake=True) if key[0] and rows[key] > 1 else member), problem


def _enrol(
    submission: Submission,
    roster_id: int,
    researcher_id: int,
    bare: Enrolment,
    versions: list[_Version],
) -> Enrolment:
    if bare.problem or not bare.member.files or not reads_files(submission.method):
        return bare
    try:
        found = read_files([(name, submission.open_file(name)) for name in bare.member.files])
    except BylineError as error:
        return replace(bare, problem=str(error))
    queries = tuple(
        Query(each.source, QueryKind.FILE, f"{roster_id}:{researcher_id}") for each in found
    )
    own = [
        (file_versions.version_id(query, SourceAnswer(query, each).digest), researcher_id, each)
        for query, each in zip(queries, found, strict=True)
    ]
    versions += own
    return replace(bare, files=queries, file_versions=tuple(number for number, _, _ in own))


def start(
    context: Context,
    connection: Connection,
    roster_id: int,
    method: Method,
    enrolled: Sequence[tuple[int, Enrolment]],
    refresh: bool,
    *,
    fresh_since: float = 0.0,
) -> Run:
    """Start a new run, unless the roster's latest is unfinished and has just these inputs.

    Lists that were fetched before `fresh_since` are asked for again; with `refresh`, all are.
    """
    now = context.database.now()
    carries_on = _make_way(context, connection, roster_id, method, enrolled)
    run = runs.start(connection, roster_id, method, len(enrolled), now, refresh=refresh)
    if fresh_since > run.fresh_since:
        runs.change(connection, run.id, fresh_since=fresh_since)
        run = replace(run, fresh_since=fresh_since)
    if not carries_on:
        runs.enrol(connection, run.id, enrolled)
        results_table.add_members(connection, run.id, enrolled)
    progress.resume_tasks(connection, run.id)
    use_files(connection, run, dict(enrolled))
    order_lists(context, connection, run)
    return run


def _make_way(
    context: Context,
    connection: Connection,
    roster_id: int,
    method: Method,
    enrolled: Sequence[tuple[int, Enrolment]],
) -> bool:
    """End the unfinished runs that a run of these inputs replaces. Says whether one carries on.

    A run of the same people and files by another method goes on beside the new one.
    """
    ids = [number for number, _ in enrolled]
    take_missing_snapshots(connection, roster_id, ids)
    latest = run_history.of_roster(connection, roster_id, limit=1)
    carries_on = False
    for run in runs.find(
        connection, runs_table.c.roster_id == roster_id, runs.in_state(*UNFINISHED)
    ):
        same = pack(list(runs.enrolments(connection, run.id).items())) == pack(enrolled)
        if same and run.method != method:
            continue
        if same and run in latest and not snapshots.final(connection, run.id, ids):
            carries_on = True
        else:
            supersede(connection, run, context.database.now())
    return carries_on


def order_lists(context: Context, connection: Connection, run: Run) -> None:
    """Ask for each list that is missing, failed or stale, and have all of them matched."""
    hosts.lift_key_blocks(connection, context.database.now())
    for some in chunks(runs.enrolments(connection, run.id).items(), _AT_ONCE):
        decided: dict[int | None, list[Decision]] = {}
        for decision in decisions.of_researchers(connection, (number for number, _ in some)):
            decided.setdefault(decision.researcher_id, []).append(decision)
        queries = [
            query
            for number, enrolment in some
            for query in queries_of(enrolment, run.method, decided.get(number, ()))
        ]
        states = lists.states(connection, (query.id for query in queries))
        orders = []
        for query in queries:
            state = states.get(query.id, lists.UNASKED)
            if query.ask is not QueryKind.FILE and state.due(run.fresh_since):
                orders += [
                    asking(query, context.settings),
                    match.order(run, query.id, after_crawl=True),
                ]
            elif query.ask is QueryKind.FILE or state.unmatched:
                orders.append(match.order(run, query.id, after_crawl=False))
        run.enqueue(connection, orders)
