"""Give a run the exports that hold everyone's papers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from sqlalchemy import Connection

from application.rosters.version_files import GivenFile, read_given
from byline import __version__
from byline.errors import BylineError
from byline.records import Member, PublicationList
from byline.results.exports import without_repeats
from byline.results.method import FILES, Method
from byline.sources.encodings import check_encoding, check_lost_letters
from byline.sources.reading import ReadingOptions, is_legacy_text
from byline.sources.tables.packed import unpacked
from byline.sources.text import decode
from models.db.serialization import digest, hashed
from models.papers import exports
from models.papers.exports import StoredExport
from models.rosters import runs, versions
from models.rosters.runs import Enrolled, RunState
from models.rosters.versions import VersionFile
from workers.context import Context
from workers.pipeline.harvest import names_of, with_export
from workers.pipeline.member_data import reads_files

ExportReader = Callable[[], list[PublicationList]]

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


def with_export_sources(
    context: Context | None, roster_id: int, papers: Sequence[ExportFile] | None, method: Method
) -> Method:
    """Return the method that the run will have. With an export, it asks only named services."""
    has_export = bool(papers or method.institutions)
    if context and papers is None and _can_keep(method):
        with context.database.snapshot() as connection:
            has_export = bool(_kept_files(connection, roster_id))
    sources = tuple(sorted({*method.sources, FILES}))
    return replace(method, sources=sources) if has_export else method


def check_encodings(
    roster_file: str,
    members: Sequence[Member],
    guessed_names: Sequence[str],
    files: Sequence[GivenFile],
    read: ExportReader,
) -> None:
    """Refuse a roster or an export whose names were misread, since no match gives zero papers.

    Two files can be misread alike, so a guessed name is no evidence about the other file.
    """
    names = set(names_of(members))
    is_guessed = False
    for file in files:
        if not file.options.encoding and is_legacy_text(data := unpacked(file.data, file.name)):
            text, known = decode(data, file.name), names.difference(guessed_names)
            check_encoding(file.name, [text], known)
            check_lost_letters(file.name, text, known)
            is_guessed = True
    if guessed_names and files:
        listings = (listing for each in read() for listing in each.listings)
        authors = {str(author) for listing in listings for author in listing.authors.people}
        certain = filter(str.isascii, authors) if is_guessed else authors
        check_encoding(roster_file, guessed_names, certain)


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
    lists = list(map(without_repeats, read_given(files)))
    if not any(each.listings for each in lists):
        names = ", ".join(file.name for file in files)
        raise BylineError(f"There are no papers in {names}. Export them again.")
    return lists


def store_export(
    context: Context,
    roster_id: int,
    given: Sequence[GivenFile],
    check: Callable[[ExportReader], None],
) -> GivenExport:
    """Keep the files, and the papers in them. Files that were read before are not read again.

    `check` can refuse the export before anything is stored, and shares its one reading.
    """
    database = context.database
    # A copy of a file under another name adds nothing.
    distinct = {digest(file.data): file for file in sorted(given, key=lambda file: file.name)}
    files = sorted((f.of(None) for f in distinct.values()), key=lambda f: (f.name, f.content_id))
    read = cache(lambda: read_export([distinct[file.content_id] for file in files]))
    check(read)
    export_id = hashed(__version__, [(f.name, f.content_id, f.options) for f in files])
    with database.reading() as connection:
        stored = exports.by_id(connection, export_id)
    if stored is None:
        lists = read()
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
