"""Start a run: enrol a roster's members, store their files, and order their lists."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from byline.errors import BylineError
from byline.names.folding import fold
from byline.records import Member, PublicationList
from byline.results.method import Method
from byline.results.ownership import with_shared_files
from byline.sources.files import read_files
from models.db.dialects import chunks
from models.papers import snapshots
from models.papers.lists import Query, QueryKind, SourceAnswer
from models.rosters import researchers, runs
from models.rosters.runs import Enrolment, Run
from workers.context import Context
from workers.pipeline.member_data import reads_files, versions_of
from workers.pipeline.run_lifecycle import ROSTERS_LOCK, _make_way, start

_FILES_AT_ONCE = 20

_Version = tuple[int, int, PublicationList]


@dataclass(frozen=True, slots=True)
class RosterSubmission:
    roster: str
    """The name by which the roster is known again."""
    people: Sequence[tuple[Member, str | None]]
    """Each member, with the reason if their row cannot be used."""
    open_file: Callable[[str], bytes]
    """Gives the content of a file that a row names, or raises `BylineError`."""
    method: Method
    refresh: bool = False


def start_run(context: Context, submission: RosterSubmission) -> Run:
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
                snapshots.store_file_versions(connection, versions, database.now())
    with database.writing(ROSTERS_LOCK) as connection:
        _make_way(context, connection, roster_id, submission.method, enrolled)
    # `start` would do this too, but in one long transaction under the lock.
    for files in chunks(versions_of(each for _, each in enrolled).items(), _FILES_AT_ONCE):
        with database.writing() as connection:
            snapshots.use_file_versions(connection, dict(files))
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
    submission: RosterSubmission,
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
        (snapshots.file_version_id(query, SourceAnswer(query, each).digest), researcher_id, each)
        for query, each in zip(queries, found, strict=True)
    ]
    versions += own
    return replace(bare, files=queries, file_versions=tuple(number for number, _, _ in own))
