"""Match an uploaded roster's files to its rows, and start its run."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property

from application.permissions import Requirement, Target, require
from application.rosters.exports import ExportFile
from application.rosters.forecast import forecast
from application.rosters.overview import checked_name, rename_roster, roster_named
from application.rosters.start import RosterRow, RosterSubmission, people_of, start_run
from application.rosters.version_files import FileOpener, KeptFiles
from application.run_control import set_schedule
from byline.errors import BylineError
from byline.names.folding import words
from byline.records import Member
from byline.results.method import Method
from byline.sources.costs import Forecast
from byline.sources.reading import ReadingOptions
from byline.sources.roster import Roster, read_roster
from byline.sources.tables.reader import likely_headings
from models.access import Role
from models.db.serialization import digest
from models.rosters import runs, versions
from models.rosters.rosters import StoredRoster
from models.rosters.runs import Run
from models.rosters.versions import VersionOrigin
from workers.context import Context
from workers.runtime.maintenance import method_for_today, next_time

_PathParts = tuple[str, ...]


def _path_parts(path: str) -> _PathParts:
    # macOS and spreadsheets encode accented letters differently.
    plain = unicodedata.normalize("NFC", path).casefold().replace("\\", "/")
    return tuple(part for part in map(str.strip, plain.split("/")) if part not in {"", "."})


def _same_ending(one: _PathParts, other: _PathParts) -> bool:
    """A browser sends only a file's name, or its path from the folder that the user picked."""
    shorter = min(len(one), len(other))
    return one[-shorter:] == other[-shorter:]


class FileMatcher:
    """Finds the upload that a roster's row names. A file that fits two rows goes to neither."""

    def __init__(self, uploaded: Sequence[str], named: Iterable[str]) -> None:
        self._uploads: dict[_PathParts, list[tuple[int, _PathParts]]] = {}
        self._named: dict[_PathParts, set[_PathParts]] = {}
        for position, path in enumerate(map(_path_parts, uploaded)):
            self._uploads.setdefault(path[-1:], []).append((position, path))
        for path in map(_path_parts, named):
            self._named.setdefault(path[-1:], set()).add(path)

    def fitting(self, name: str) -> list[tuple[int, _PathParts]]:
        """Return the position and path of each upload that a row may mean by this name."""
        wanted = _path_parts(name)
        same_name = self._uploads.get(wanted[-1:], ()) if wanted else ()
        return [(position, path) for position, path in same_name if _same_ending(path, wanted)]

    def position_of(self, name: str) -> int:
        wanted = _path_parts(name)
        if not (found := self.fitting(name)):
            raise BylineError(f"{name} was not uploaded with the roster. Upload both again.")
        (position, path), *others = found
        if others or any(_same_ending(path, each) for each in self._named[wanted[-1:]] - {wanted}):
            raise BylineError(
                f"{name} cannot be told from another file of the same name. "
                "Upload the whole folder, or give each file a name of its own."
            )
        return position


@dataclass(frozen=True)
class Upload:
    """A roster and the files that came with it. Its rows can name only these and kept ones."""

    filename: str
    content: bytes
    file_names: Sequence[str]
    read: Callable[[int], bytes]
    """Returns the content of the file at a position in `file_names`."""
    papers: Sequence[ExportFile] = ()
    """The files that hold everyone's papers."""
    roster_options: ReadingOptions = ReadingOptions()
    file_options: ReadingOptions = ReadingOptions()
    target: StoredRoster | None = None
    """The roster that this is a new version of."""
    kept: KeptFiles | None = None
    former_names: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    """By a row's place, the names of the known person whom the user says that it is."""

    @cached_property
    def _renamed(self) -> dict[str, str]:
        """A heading stays in brackets after its new one, so that no two become the same."""
        pairs = self.roster_options.columns
        return {old: f"{new} ({' '.join(words(old))})" for old, new in pairs}

    @cached_property
    def roster(self) -> Roster:
        """Raises `BylineError` if the roster's file cannot be read."""
        data = self.roster_options.recoded(self.content, self.filename)
        return read_roster(data, self.filename, self._renamed)

    def columns(self) -> list[tuple[str, str | None]]:
        """Return each heading as the file has it, with its field, even if the file is refused."""
        try:
            original = {new: old for old, new in self._renamed.items()}
            return [
                (original.get(heading, heading), field) for heading, field in self.roster.columns
            ]
        except BylineError:
            with suppress(BylineError):
                data = self.roster_options.recoded(self.content, self.filename)
                return [(heading, None) for heading in likely_headings(data, self.filename)]
        return []

    @cached_property
    def people(self) -> list[RosterRow]:
        return people_of(self.roster)

    @property
    def members(self) -> list[Member]:
        return [member for member, _ in self.people]

    @cached_property
    def _named(self) -> set[str]:
        return {name for member, _ in self.people for name in member.files}

    @cached_property
    def _matcher(self) -> FileMatcher:
        return FileMatcher(self.file_names, self._named)

    @cached_property
    def reused(self) -> set[str]:
        """The files that rows name, that were not uploaded, and that the roster has already."""
        stored = self._named & self.kept.names if self.kept else set()
        return {name for name in stored if not self._matcher.fitting(name)}

    def open_file(self, name: str) -> bytes:
        return self.read(self._matcher.position_of(name))

    def opener(self, context: Context) -> FileOpener:
        now = context.database.now()
        return FileOpener(self.open_file, self.file_options, now, self.kept, self.reused)

    def replaces(self, name: str) -> bool:
        """Whether a file was uploaded in the place of a stored one that differs from it."""
        if not self.kept or name not in self.kept.names or name in self.reused:
            return False
        stored = self.kept.files.get(name)
        return stored is None or stored.content_id != digest(self.open_file(name))

    def unnamed_files(self) -> list[str]:
        used = {position for name in self._named for position, _ in self._matcher.fitting(name)}
        return [name for position, name in enumerate(self.file_names) if position not in used]

    def problems(self) -> list[str]:
        """Describe the roster's bad rows, and each file that a row names and that is missing."""
        found = list(self.roster.problems)
        for member in self.roster.members:
            for name in (each for each in member.files if each not in self.reused):
                try:
                    self._matcher.position_of(name)
                except BylineError as error:
                    found.append(f"{member.name}: {error}")
        return found


@dataclass(frozen=True, slots=True)
class ReadingChoices:
    """How a user wants an upload read. What is None is as it was for the roster's last version."""

    encoding: str | None = None
    columns: Sequence[tuple[str, str]] | None = None
    file_columns: Sequence[tuple[str, str]] | None = None
    exported_on: date | None = None


def prepare_upload(
    context: Context, upload: Upload, target: StoredRoster | None, choices: ReadingChoices
) -> Upload:
    """Say how to read an upload and, with `target`, make it that roster's next version."""
    before, file_columns, kept = ReadingOptions(), dict[str, str](), None
    if target:
        with context.database.reading() as connection:
            current = runs.current(connection, target.id)
            version = versions.of_roster(connection, target.id).get(current.version_id or 0)
            stored = versions.files(connection, current.version_id)
        before, kept = version.origin.options if version else before, KeptFiles(context, current)
        file_columns = dict(pair for file in stored for pair in file.options.columns)
    encoding = choices.encoding or before.encoding
    own = before.columns if choices.columns is None else choices.columns
    theirs = file_columns.items() if choices.file_columns is None else choices.file_columns
    return replace(
        upload,
        roster_options=ReadingOptions(encoding, tuple(own)),
        file_options=ReadingOptions(encoding, tuple(theirs), choices.exported_on),
        target=target,
        kept=kept,
    )


def method_to_keep(context: Context, roster: StoredRoster) -> Method:
    """Return the method of a roster's next version: its present one, as a recrawl would use it."""
    with context.database.reading() as connection:
        return method_for_today(runs.current(connection, roster.id), context.database.now())


@dataclass(frozen=True, slots=True)
class RunOptions:
    name: str
    """The name of a new roster. A roster that gets a new version is renamed, if this is given."""
    method: Method
    refresh: bool
    cron: str
    """When to recrawl the roster. If this is empty, its schedule does not change."""
    timezone: str


class RosterExists(BylineError):
    """Two offices' files are often both called roster.csv, so a name alone replaces no roster."""


def start_upload(context: Context, upload: Upload, options: RunOptions, who: str) -> Run:
    """Start a run on an upload. Every option is checked before anything is stored."""
    target = upload.target
    keeps_name = target and options.name.strip() in {"", target.title}
    name = "" if keeps_name else _free_name(context, options.name, target)
    if options.cron:
        next_time(options.cron, options.timezone, context.database.now())
    stored_as = target.name if target else name
    run = start_run(context, _submission(upload, stored_as, options.method, options.refresh, who))
    if target and name:
        rename_roster(context, target, name, from_version=run.version_id)
        run = replace(run, roster=name)
    if options.cron:
        set_schedule(context, run.roster_id, options.cron, options.timezone)
    return run


def _free_name(context: Context, name: str, target: StoredRoster | None) -> str:
    require(context, Requirement(Role.ADMINISTRATOR), Target())
    if (holder := roster_named(context, name := checked_name(name))) and holder != target:
        raise RosterExists(
            "A roster has this name already. Choose another, or upload this as its new version.",
            field="name",
        )
    return name


def forecast_upload(context: Context, upload: Upload, method: Method, refresh: bool) -> Forecast:
    name = upload.target.name if upload.target else ""
    return forecast(context.settings, context, _submission(upload, name, method, refresh, ""))


def _submission(
    upload: Upload, name: str, method: Method, refresh: bool, who: str
) -> RosterSubmission:
    return RosterSubmission(
        name,
        upload.people,
        upload.open_file,
        method,
        refresh,
        VersionOrigin(upload.filename, who, upload.roster_options),
        upload.file_options,
        upload.kept,
        upload.reused,
        upload.papers or None,
        guessed_names=upload.roster.guessed_names,
        former_names=upload.former_names,
    )
