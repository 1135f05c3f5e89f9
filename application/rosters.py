"""Start a run on a roster: identify its members, store their files, and queue the work."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from byline.errors import BylineError, NotFoundError
from byline.names.folding import fold
from byline.records import Member, PublicationList
from byline.results.method import Method
from byline.results.ownership import with_shared_files
from byline.sources.files import read_files
from byline.sources.roster import Roster
from models.db.dialects import chunks
from models.papers import snapshots
from models.papers.lists import Query, QueryKind, SourceAnswer
from models.rosters import researchers, runs
from models.rosters.researchers import OpenDoubt
from models.rosters.runs import Enrolment, Run
from workers.context import Context
from workers.pipeline.member_data import reads_files, versions_of
from workers.pipeline.run_lifecycle import ROSTERS_LOCK, end_replaced_runs, start

_FILES_PER_TRANSACTION = 20

_FileVersion = tuple[int, int, PublicationList]
"""A file version's id, the id of its researcher, and its content."""

RosterRow = tuple[Member, str | None]
"""A member, with the reason if their row cannot be used."""


@dataclass(frozen=True, slots=True)
class RosterSubmission:
    roster: str
    """The roster's name. A name that is already known updates that roster."""
    people: Sequence[RosterRow]
    open_file: Callable[[str], bytes]
    """Returns the content of a file that a row names, or raises `BylineError`."""
    method: Method
    refresh: bool = False


def people_of(roster: Roster) -> list[RosterRow]:
    """Return everyone that a roster names, in row order. Refused rows are reported as failed."""
    people = [*((member, None) for member in roster.members), *roster.refused]
    return sorted(people, key=lambda person: person[0].row or 0)


def roster_names(context: Context) -> list[str]:
    with context.database.reading() as connection:
        return runs.roster_names(connection)


def new_doubts(context: Context, run: Run) -> list[OpenDoubt]:
    """Return the rows of the roster's latest version that were taken as new but may be known."""
    with context.database.reading() as connection:
        return researchers.open_doubts(connection, run.roster_id, only_new=True)


def start_run(context: Context, submission: RosterSubmission) -> Run:
    """Queue the work and return. If the same submission has an unfinished run, that continues."""
    database = context.database
    with database.writing(ROSTERS_LOCK) as connection:
        roster_id = runs.roster_id(connection, submission.roster)
        ids = researchers.identify(connection, roster_id, [m for m, _ in submission.people])
    enrolled = []
    people = zip(ids, _mark_namesakes(with_shared_files(submission.people)), strict=True)
    for batch in chunks(people, _FILES_PER_TRANSACTION):
        versions: list[_FileVersion] = []
        for number, (member, problem) in batch:
            enrolment = Enrolment(member, (), problem)
            enrolment = _add_files(submission, roster_id, number, enrolment, versions)
            enrolled.append((number, enrolment))
        if versions:
            with database.writing() as connection:
                snapshots.store_file_versions(connection, versions, database.now())
    with database.writing(ROSTERS_LOCK) as connection:
        end_replaced_runs(context, connection, roster_id, submission.method, enrolled)
    # `start` would do this too, but in one long transaction under the lock.
    for files in chunks(versions_of(each for _, each in enrolled).items(), _FILES_PER_TRANSACTION):
        with database.writing() as connection:
            snapshots.use_file_versions(connection, dict(files))
    with database.writing(ROSTERS_LOCK) as connection:
        return start(
            context, connection, roster_id, submission.method, enrolled, submission.refresh
        )


def _mark_namesakes(people: Sequence[RosterRow]) -> Iterator[RosterRow]:
    """Mark rows with the same name and affiliation, since a search would give both one profile."""
    keys = [(fold(member.name), fold(member.affiliation or "")) for member, _ in people]
    rows = Counter(keys)
    for (member, problem), key in zip(people, keys, strict=True):
        yield (replace(member, has_namesake=True) if key[0] and rows[key] > 1 else member), problem


def _add_files(
    submission: RosterSubmission,
    roster_id: int,
    researcher_id: int,
    enrolment: Enrolment,
    versions: list[_FileVersion],
) -> Enrolment:
    """Read a member's files, and append their content to `versions` for the caller to store."""
    if enrolment.problem or not enrolment.member.files or not reads_files(submission.method):
        return enrolment
    try:
        found = read_files([(name, submission.open_file(name)) for name in enrolment.member.files])
    except NotFoundError:
        # The whole upload has expired, which is no fault of this row.
        raise
    except BylineError as error:
        return replace(enrolment, problem=str(error))
    queries = tuple(
        Query(each.source, QueryKind.FILE, f"{roster_id}:{researcher_id}") for each in found
    )
    own = [
        (snapshots.file_version_id(query, SourceAnswer(query, each).digest), researcher_id, each)
        for query, each in zip(queries, found, strict=True)
    ]
    versions += own
    return replace(enrolment, files=queries, file_versions=tuple(number for number, _, _ in own))
