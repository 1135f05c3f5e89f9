"""Start a run on a roster's next version: identify its members, and store their files."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from sqlalchemy import Connection

from application.permissions import NotPermitted
from application.rosters.exports import (
    ExportFile,
    ExportReader,
    GivenExport,
    check_encodings,
    export_files,
    store_export,
    with_export_sources,
)
from application.rosters.overview import roster_named
from application.rosters.recognition import Resemblance, resembled_roster
from application.rosters.replaced_files import Fall, sudden_falls
from application.rosters.version_files import FileOpener, GivenFile, KeptFiles, MemberFiles
from application.run_control import fall_back
from byline.errors import BylineError, NotFoundError
from byline.names.folding import fold
from byline.records import Member, PublicationList
from byline.results.method import Method
from byline.results.ownership import with_shared_files
from byline.sources.encodings import unknown_encoding
from byline.sources.reading import ReadingOptions
from byline.sources.roster import Roster
from models.access import rosters_in_scope
from models.db.dialects import chunks
from models.db.serialization import pack
from models.papers import snapshots
from models.papers.answers import SourceAnswer
from models.papers.queries import Query, QueryKind
from models.rosters import researchers, rosters, runs, versions
from models.rosters.researchers import OpenDoubt
from models.rosters.runs import Enrolled, Enrolment, Run
from models.rosters.versions import VersionFile, VersionOrigin
from workers.context import Context
from workers.pipeline.harvest import former_names, with_former_names, with_harvest
from workers.pipeline.member_data import reads_files, take_missing_snapshots, versions_of
from workers.pipeline.run_lifecycle import ROSTERS_LOCK, end_replaced_runs, start
from workers.pipeline.source_queries import known_papers_in

_FILES_PER_TRANSACTION = 20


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
    origin: VersionOrigin = VersionOrigin()
    options: ReadingOptions = ReadingOptions()
    """How to read the files that `open_file` returns."""
    kept: KeptFiles | None = None
    reused: Collection[str] = ()
    """The files that are taken from `kept`, since they were not given again."""
    papers: Sequence[ExportFile] | None = None
    """The files that hold everyone's papers. If None, those of the current version are kept."""
    new_path: str | None = None
    """Where the roster's file is now, if it was recognised in a new place."""
    guessed_names: Sequence[str] = ()
    """The names with accents, if the encoding of the roster's file had to be guessed."""
    former_names: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    """By a row's place, the names of the known person whom it is about to be decided to be."""

    @property
    def members(self) -> list[Member]:
        return [member for member, _ in self.people]

    def check_encodings(self, files: Sequence[GivenFile], read: ExportReader) -> None:
        """Raise `BylineError` if misread names may miss their papers in the export or harvest."""
        if self.guessed_names and self.method.institutions:
            raise unknown_encoding(self.origin.filename, self.guessed_names[0])
        check_encodings(self.origin.filename, self.members, self.guessed_names, files, read)

    def opener(self, now: float) -> FileOpener:
        return FileOpener(self.open_file, self.options, now, self.kept, self.reused)


def people_of(roster: Roster) -> list[RosterRow]:
    """Return everyone that a roster names, in row order. Refused rows are reported as failed."""
    people = [*((member, None) for member in roster.members), *roster.refused]
    return sorted(people, key=lambda person: person[0].row or 0)


def roster_names(context: Context) -> list[str]:
    with context.database.reading() as connection:
        return rosters.evaluated_names(connection)


def recognised(
    context: Context, submission: RosterSubmission, *, is_path: bool
) -> tuple[RosterSubmission, Resemblance | None]:
    """Return the roster that a new one is like, and submit to that if this is its next version.

    `is_path` says that the name is only the file's path. A name that a user chose is kept.
    """
    if roster_named(context, submission.roster):
        return submission, None
    like = resembled_roster(context, submission.origin.filename, submission.members)
    if like and like.is_next_version and is_path:
        return replace(submission, roster=like.roster.name, new_path=submission.roster), like
    return submission, like and replace(like, is_next_version=False)


def new_doubts(context: Context, run: Run) -> list[OpenDoubt]:
    """Return the rows of the roster's latest version that were taken as new but may be known."""
    with context.database.reading() as connection:
        return researchers.open_doubts(connection, run.roster_id, only_new=True)


def start_run(context: Context, submission: RosterSubmission) -> Run:
    """Queue the work and return. If the same submission has an unfinished run, that continues."""
    members = submission.members
    with context.database.writing(ROSTERS_LOCK) as connection:
        roster_id = rosters.find_or_add(connection, submission.roster)
        if (roster := rosters.by_id(connection, roster_id)).archived_at:
            raise BylineError(f"{roster.title} is archived. Restore it first, or use another name.")
        _check_people_in_scope(context, connection, roster_id, members)
        ids = researchers.identify(connection, roster_id, members)
        take_missing_snapshots(connection, roster_id, ids)
    try:
        return _start_version(context, submission, roster_id, ids)
    except BaseException:
        # A version that never got its run must not say who is on the roster.
        with context.database.writing(ROSTERS_LOCK) as connection:
            researchers.take_back(connection, roster_id, dict(zip(ids, members, strict=True)))
        fall_back(context, roster_id, ())
        raise


def _check_people_in_scope(
    context: Context, connection: Connection, roster_id: int, members: Sequence[Member]
) -> None:
    """Refuse someone from a roster out of scope, since their decisions would come with them."""
    if (scope := rosters_in_scope(connection, context.access)) is None:
        return
    reachable = set().union(*scope.values())
    known = researchers.preview(connection, roster_id, members).same
    if outside := [members[place].name for place, one in known.items() if one not in reachable]:
        raise NotPermitted(
            f"{outside[0]} is on a roster that your account cannot open. "
            "Ask an administrator to upload this version."
        )


def _given_export(
    context: Context, roster_id: int, submission: RosterSubmission
) -> GivenExport | None:
    """Store the export that the roster's next version has, if it has one."""
    given = submission.papers, submission.options, submission.method
    if files := export_files(context, roster_id, *given):
        return store_export(context, roster_id, files, partial(submission.check_encodings, files))
    submission.check_encodings((), list)
    return None


def _start_version(
    context: Context, submission: RosterSubmission, roster_id: int, ids: Sequence[int]
) -> Run:
    database = context.database
    method = with_export_sources(context, roster_id, submission.papers, submission.method)
    submission = replace(submission, method=method)
    export = _given_export(context, roster_id, submission)
    enrolled, files, falls = _enrol(context, submission, roster_id, ids)
    if export or method.institutions:
        with database.reading() as connection:
            names = former_names(connection, ids)
        answered = {ids[place]: each for place, each in submission.former_names.items()}
        enrolled = with_former_names(enrolled, answered | names)
    if export:
        enrolled, files = export.shared_among(roster_id, enrolled), [*files, *export.files]
    with database.writing(ROSTERS_LOCK) as connection:
        if method.institutions:
            now, refresh = database.now(), submission.refresh
            enrolled = with_harvest(connection, roster_id, enrolled, method, now, refresh=refresh)
        version_id = _same_version(connection, roster_id, enrolled, files)
        end_replaced_runs(context, connection, roster_id, version_id, method, enrolled)
    # `start` then finds these in use, and holds only the versions that would replace a `Fall`.
    held = {fall.query for fall in falls}
    counting = {n: q for n, q in versions_of(e for _, e in enrolled).items() if q not in held}
    counting |= {fall.version_id: fall.query for fall in falls}
    for some in chunks(counting.items(), _FILES_PER_TRANSACTION):
        with database.writing() as connection:
            snapshots.use_file_versions(connection, dict(some), review=False)
    with database.writing(ROSTERS_LOCK) as connection:
        contents = {file.content_id for file in files}
        read = versions_of(each for _, each in enrolled).keys()
        if contents - versions.stored_contents(connection, contents) or snapshots.lost(
            connection, read
        ):
            raise BylineError("A run with the same files was deleted just now. Start this again.")
        version_id = _same_version(connection, roster_id, enrolled, files) or versions.add(
            connection, roster_id, submission.origin, database.now()
        )
        versions.store_files(connection, version_id, files)
        refresh = submission.refresh
        run = start(context, connection, roster_id, version_id, method, enrolled, refresh)
        if refresh:
            runs.change(connection, run.id, rereads_pages=True)
        if submission.new_path and rosters.known_id(connection, submission.new_path) is None:
            roster = rosters.by_id(connection, roster_id)
            rosters.add_path(connection, roster, submission.new_path, version_id)
            run = runs.by_id(connection, run.id) or run
        return run


def _same_version(
    connection: Connection, roster_id: int, enrolled: Enrolled, files: Sequence[VersionFile]
) -> int | None:
    """Return the roster's newest or current version, if it has just these members and files."""

    def undated(some: Sequence[VersionFile]) -> list[VersionFile]:
        return [replace(file, given_at=0.0) for file in some]

    newest = runs.of_roster(connection, roster_id, limit=1)
    for run in filter(None, [*newest, runs.latest_not_cancelled(connection, roster_id)]):
        same_files = undated(versions.files(connection, run.version_id)) == undated(files)
        if same_files and pack(list(runs.enrolments(connection, run.id).items())) == pack(enrolled):
            return run.version_id
    return None


def mark_namesakes(people: Sequence[RosterRow]) -> Iterator[RosterRow]:
    """Mark rows with the same name and affiliation, since a search would give both one profile."""
    keys = [(fold(member.name), fold(member.affiliation or "")) for member, _ in people]
    rows = Counter(keys)
    for (member, problem), key in zip(people, keys, strict=True):
        yield (replace(member, has_namesake=True) if key[0] and rows[key] > 1 else member), problem


def _enrol(
    context: Context, submission: RosterSubmission, roster_id: int, ids: Sequence[int]
) -> tuple[Enrolled, list[VersionFile], list[Fall]]:
    """Read and store each member's files. Return the members, the files, and the sudden falls."""
    opener = submission.opener(context.database.now())
    people = zip(ids, mark_namesakes(with_shared_files(submission.people)), strict=True)
    enrolled = {number: Enrolment(member, (), problem) for number, (member, problem) in people}
    readable = [n for n, each in enrolled.items() if each.member.files and not each.problem]
    files: list[VersionFile] = []
    falls: list[Fall] = []
    for batch in chunks(readable if reads_files(submission.method) else (), _FILES_PER_TRANSACTION):
        read: dict[int, MemberFiles] = {}
        for number in batch:
            try:
                read[number] = opener.read(enrolled[number].member.files)
            except NotFoundError:
                # The whole upload has expired, which is no fault of this row.
                raise
            except BylineError as error:
                enrolled[number] = replace(enrolled[number], problem=str(error))
            else:
                enrolled[number] = _with_lists(
                    enrolled[number], roster_id, number, read[number].lists
                )
        with context.database.writing() as connection:
            given = {number: (enrolled[number], found.lists) for number, found in read.items()}
            fallen = sudden_falls(connection, roster_id, given)
            for number, found in read.items():
                falls += (own := fallen.get(number, []))
                # An empty list takes the place of a source that is gone, so that it can be held.
                dropped = [fall for fall in own if fall.query not in enrolled[number].files]
                empty = [PublicationList(f.query.source, (), notes=(f.change,)) for f in dropped]
                enrolment = _with_lists(enrolled[number], roster_id, number, empty)
                enrolled[number] = replace(enrolment, dropped=tuple(f.query for f in dropped))
                whole = replace(found, lists=[*found.lists, *empty])
                files += _store_files(connection, number, enrolled[number], whole, opener.now)
    return list(enrolled.items()), files, falls


def _with_lists(
    enrolment: Enrolment, roster_id: int, researcher_id: int, lists: Sequence[PublicationList]
) -> Enrolment:
    owner = f"{roster_id}:{researcher_id}"
    answers = [SourceAnswer(Query(one.source, QueryKind.FILE, owner), one) for one in lists]
    numbers = (snapshots.file_version_id(each.query, each.digest) for each in answers)
    queries = (*enrolment.files, *(each.query for each in answers))
    known = (*enrolment.known_papers, *known_papers_in(lists))
    file_versions = (*enrolment.file_versions, *numbers)
    return replace(enrolment, files=queries, file_versions=file_versions, known_papers=known)


def _store_files(
    connection: Connection, researcher_id: int, enrolment: Enrolment, found: MemberFiles, now: float
) -> list[VersionFile]:
    read = zip(enrolment.file_versions, found.lists, strict=True)
    own = [(number, researcher_id, each) for number, each in read]
    snapshots.store_file_versions(connection, own, found.given_at)
    files = {file.of(researcher_id): file.data for file in found.files}
    versions.store_contents(connection, {f.content_id: data for f, data in files.items()}, now)
    return list(files)
