"""Give a run the exports that hold everyone's papers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from application.rosters.version_files import GivenFile, read_given
from byline import __version__
from byline.errors import BylineError
from byline.records import PublicationList
from byline.results.exports import without_repeats
from byline.results.method import FILES, Method
from byline.sources.reading import ReadingOptions
from byline.sources.text import unknown_encoding
from models.db.serialization import digest, hashed
from models.papers import exports
from models.papers.exports import StoredExport
from models.rosters import runs, versions
from models.rosters.runs import Enrolled, RunState
from models.rosters.versions import VersionFile
from workers.context import Context
from workers.pipeline.harvest import with_export
from workers.pipeline.member_data import reads_files

_SYSTEM_FILES = frozenset({"Thumbs.db", "desktop.ini", "__MACOSX"})


@dataclass(frozen=True, slots=True)
class ExportFile:
    name: str
    read: Callable[[], bytes]
    """Returns the content. Files can be large, so they are held only while they are parsed."""


def is_clutter(path: str) -> bool:
    """Whether a file in a folder of exports is one that a system or an open spreadsheet made."""
    return any(part.startswith((".", "~$")) or part in _SYSTEM_FILES for part in path.split("/"))


@dataclass(frozen=True, slots=True)
class GivenExport:
    """The stored export of a roster's new version."""

    id: int
    files: Sequence[VersionFile]
    sources: Sequence[str]
    papers_before: int

    def shared_among(self, roster_id: int, enrolled: Enrolled) -> Enrolled:
        return with_export(roster_id, enrolled, self.id, self.sources, self.papers_before)


def given_export(
    context: Context,
    roster_id: int,
    papers: Sequence[ExportFile] | None,
    options: ReadingOptions,
    method: Method,
) -> GivenExport | None:
    """Store the export that the roster's next version has, if it has one."""
    given = export_files(context, roster_id, papers, options, method)
    return _store(context, roster_id, given) if given else None


def export_files(
    context: Context | None,
    roster_id: int,
    papers: Sequence[ExportFile] | None,
    options: ReadingOptions,
    method: Method,
) -> list[GivenFile]:
    """Return the files that were given, or else the roster's own if files are a source."""
    if papers is None:
        return kept_export(context, roster_id) if context and _can_keep(method) else []
    if method.institutions:
        both = "Give either the institution's export or its id, but not both."
        raise BylineError(both, field="institutions")
    now = context.database.now() if context else 0.0
    return [GivenFile(each.name, each.read(), options, now) for each in papers]


def has_export(
    context: Context | None, roster_id: int, papers: Sequence[ExportFile] | None, method: Method
) -> bool:
    """Whether the roster's next version has an export: given, kept or to be harvested."""
    if context and papers is None and _can_keep(method):
        with context.database.snapshot() as connection:
            return bool(_kept_files(connection, roster_id))
    return bool(papers or method.institutions)


def with_export_sources(
    context: Context | None, roster_id: int, papers: Sequence[ExportFile] | None, method: Method
) -> Method:
    """Return the method that the run will have. With an export, it asks only named services."""
    if not has_export(context, roster_id, papers, method):
        return method
    return replace(method, sources=tuple(sorted({*method.sources, FILES})))


def check_names_are_exact(filename: str, guessed_names: Sequence[str]) -> None:
    """Refuse to share out an export by names that may be garbled, since no match gives zero."""
    if guessed_names:
        raise unknown_encoding(filename, "\n".join(guessed_names))


def _can_keep(method: Method) -> bool:
    return reads_files(method) and not method.institutions


def _kept_files(connection: Connection, roster_id: int) -> list[VersionFile]:
    current = runs.latest_not_cancelled(connection, roster_id)
    files = versions.files(connection, current.version_id) if current else ()
    return [file for file in files if file.researcher_id is None]


def kept_export(context: Context, roster_id: int) -> list[GivenFile]:
    """Return the files of the export that the roster's current version has, if it has one."""
    with context.database.snapshot() as connection:
        return [
            GivenFile(file.name, data, file.options, file.given_at)
            for file in _kept_files(connection, roster_id)
            if (data := versions.content(connection, file.content_id))
        ]


def read_export(files: Sequence[GivenFile]) -> list[PublicationList]:
    """Return the papers of each source. Raises `BylineError` if the files hold none."""
    lists = list(map(without_repeats, read_given(files, only_unicode=True)))
    if not any(each.listings for each in lists):
        names = ", ".join(file.name for file in files)
        raise BylineError(f"There are no papers in {names}. Export them again.")
    return lists


def _store(context: Context, roster_id: int, given: Sequence[GivenFile]) -> GivenExport:
    """Keep the files, and the papers in them. Files that were read before are not read again."""
    database = context.database
    # A copy of a file under another name adds nothing.
    distinct = {digest(file.data): file for file in sorted(given, key=lambda file: file.name)}
    files = sorted((f.of(None) for f in distinct.values()), key=lambda f: (f.name, f.content_id))
    export_id = hashed(__version__, [(f.name, f.content_id, f.options) for f in files])
    with database.reading() as connection:
        stored = exports.by_id(connection, export_id)
    if stored is None:
        lists = read_export([distinct[file.content_id] for file in files])
        stored = StoredExport.of([file.name for file in files], lists)
        parts = list(exports.packed_parts(lists))
        with database.writing() as connection:
            exports.store(connection, export_id, stored, parts, min(f.given_at for f in files))
    with database.writing() as connection:
        contents = {number: file.data for number, file in distinct.items()}
        versions.store_contents(connection, contents, database.now())
        before = _papers_before(connection, roster_id, stored.contents.size)
    return GivenExport(export_id, files, [each.source for each in stored.lists], before)


def _papers_before(connection: Connection, roster_id: int, size: int) -> int:
    """Return the size of the export that one of this size replaces on the roster.

    Giving the same export again replaces nothing, so the notice of a fall stays with it.
    """
    for run in runs.of_roster(connection, roster_id):
        use = None if run.state is RunState.CANCELLED else runs.export_of(connection, run.id)
        if use and (earlier := exports.by_id(connection, use.export_id)):
            return use.papers_before if earlier.contents.size == size else earlier.contents.size
    return 0
