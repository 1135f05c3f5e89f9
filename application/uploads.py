"""Keep an uploaded roster and its files, match the files to its rows, and start its run."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain

from application.exports import ExportFile, is_clutter
from application.rosters import RosterRow, RosterSubmission, people_of, roster_names, start_run
from application.runs import set_schedule
from byline.errors import BylineError, NotFoundError
from byline.results.method import Method
from byline.sources.roster import Roster, read_roster
from models.rosters import uploads
from models.rosters.runs import Run
from workers.context import Context
from workers.runtime.maintenance import next_time

NamedFile = tuple[str, bytes]
_PathParts = tuple[str, ...]

_EXPIRED = "These files are no longer kept, or their run has started. Upload them again."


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

    def position_of(self, name: str) -> int:
        wanted = _path_parts(name)
        same_name = self._uploads.get(wanted[-1:], ())
        found = [(position, path) for position, path in same_name if _same_ending(path, wanted)]
        if not wanted or not found:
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
    """A roster and the files that came with it. Its rows can name no file outside the upload."""

    filename: str
    roster: Roster
    file_names: Sequence[str]
    read: Callable[[int], bytes]
    """Returns the content of the file at a position in `file_names`."""
    papers: Sequence[ExportFile] = ()
    """The files that hold everyone's papers."""

    @cached_property
    def people(self) -> list[RosterRow]:
        return people_of(self.roster)

    @cached_property
    def _matcher(self) -> FileMatcher:
        named = (name for member, _ in self.people for name in member.files)
        return FileMatcher(self.file_names, named)

    def open_file(self, name: str) -> bytes:
        return self.read(self._matcher.position_of(name))

    def problems(self) -> list[str]:
        """Describe the roster's bad rows, and each file that a row names and that is missing."""
        found = list(self.roster.problems)
        for member in self.roster.members:
            for name in member.files:
                try:
                    self._matcher.position_of(name)
                except BylineError as error:
                    found.append(f"{member.name}: {error}")
        return found


@dataclass(frozen=True, slots=True)
class RunOptions:
    name: str
    method: Method
    refresh: bool
    cron: str
    """When to recrawl the roster. If this is empty, its schedule does not change."""
    timezone: str


def start_upload(context: Context, upload: Upload, options: RunOptions) -> Run:
    """Start a run on an upload. Every option is checked before anything is stored."""
    if not options.name:
        raise BylineError("The roster needs a name.")
    if options.cron:
        next_time(options.cron, options.timezone, context.database.now())
    submission = RosterSubmission(
        options.name,
        upload.people,
        upload.open_file,
        options.method,
        options.refresh,
        papers=upload.papers or None,
    )
    run = start_run(context, submission)
    if options.cron:
        set_schedule(context, run.roster_id, options.cron, options.timezone)
    return run


def save_draft(
    context: Context,
    holder: str,
    roster: NamedFile,
    files: Iterable[NamedFile],
    papers: Iterable[NamedFile] = (),
) -> int:
    """Check that the roster can be read, keep it for a preview, and return the draft's number."""
    read_roster(roster[1], roster[0])
    papers = (file for file in papers if not is_clutter(file[0]))
    with context.database.writing() as connection:
        now = context.database.now()
        return uploads.keep(connection, holder, chain([roster], files), now, papers)


def open_draft(context: Context, holder: str, draft: int) -> Upload:
    def read(position: int) -> bytes:
        with context.database.reading() as connection:
            if (data := uploads.content(connection, draft, position)) is None:
                raise NotFoundError(_EXPIRED)
        return data

    with context.database.reading() as connection:
        names = uploads.names(connection, draft, holder, context.database.now())
        exported = uploads.export_names(connection, draft)
    if not names:
        raise NotFoundError(_EXPIRED)
    papers = [ExportFile(name, partial(read, at)) for at, name in exported.items()]
    roster = read_roster(read(0), names[0])
    return Upload(names[0], roster, names[1:], lambda at: read(at + 1), papers)


def start_draft(
    context: Context, draft: int, upload: Upload, options: RunOptions, *, update: bool
) -> Run:
    """Start a run on an opened draft, and delete the draft.

    Two offices' files are often both called roster.csv, so replacing a roster needs `update`.
    """
    if not update and options.name in roster_names(context):
        raise BylineError(
            "A roster has this name already. Choose another, or tick that this is a new version."
        )
    run = start_upload(context, upload, options)
    with context.database.writing() as connection:
        uploads.drop(connection, draft)
    return run
