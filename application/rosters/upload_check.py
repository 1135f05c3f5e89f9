"""Check an upload before it starts: what its files hold, and how it changes its roster."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import PurePath

from application.rosters.exports import check_encodings, is_clutter, kept_export, read_export
from application.rosters.recognition import Resemblance, resembled_roster
from application.rosters.uploads import Upload
from application.rosters.version_files import FileOpener, GivenFile
from byline.errors import BylineError, NotFoundError
from byline.identity.members import Clue
from byline.records import Member, PublicationList
from byline.results.exports import ExportFit, export_fit
from byline.sources.files import unread_columns
from byline.sources.reading import is_legacy_text
from byline.sources.roster.duplicates import email_of
from byline.sources.tables.packed import unpacked
from byline.sources.tables.reader import likely_headings
from models.rosters import researchers, runs
from workers.context import Context

_MOST_FILES_READ = 1000
_MOST_BYTES_READ = 60_000_000
_TABLES = frozenset({".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods"})


@dataclass(frozen=True, slots=True)
class FileCheck:
    """What the files of one row, or those of the institution's export, were found to hold."""

    names: Sequence[str]
    whose: str | None
    """None for the institution's export."""
    kept: bool
    papers: Sequence[tuple[str, int]] = ()
    """The number of papers from each source."""
    problem: str | None = None
    notes: Sequence[str] = ()


@dataclass(slots=True)
class FilesCheck:
    checked: list[FileCheck] = field(default_factory=list)
    """Those with a problem come first."""
    unchecked: int = 0
    """How many rows' files were not read, since a page must not take too long."""
    unnamed: list[str] = field(default_factory=list)
    """The uploaded files that no row names."""
    unread_columns: dict[str, list[str]] = field(default_factory=dict)
    """The files that have each heading which was not understood."""
    legacy: list[str] = field(default_factory=list)
    """The uploaded files that are not in Unicode."""
    fits: list[ExportFit] = field(default_factory=list)
    """How well the institution's export fits the roster, for each of its sources."""


def check_files(context: Context, upload: Upload) -> FilesCheck:
    """Read the files as the run would read them, and store nothing."""
    opener, found = upload.opener(context), FilesCheck()
    export = [GivenFile(f.name, f.read(), upload.file_options, opener.now) for f in upload.papers]
    if not export and upload.target:
        export = kept_export(context, upload.target.id)
    if export:
        names = sorted(file.name for file in export)
        read_all = cache(partial(_export_for, upload, export))
        found.checked.append(whole := _check(names, None, not upload.papers, read_all))
        if not whole.problem:
            found.fits = [export_fit(upload.members, each) for each in read_all()]
        _note_columns(found, export if upload.papers else ())
    files_read = bytes_read = 0
    rows = [member for member, problem in upload.people if member.files and not problem]
    for member in sorted(rows, key=lambda member: upload.reused.issuperset(member.files)):
        if files_read >= _MOST_FILES_READ or bytes_read >= _MOST_BYTES_READ:
            found.unchecked += 1
            continue
        kept = upload.reused.issuperset(member.files)
        read = partial(_lists_of, opener, member)
        found.checked.append(_check(member.files, member.name, kept, read))
        for name in set(member.files) - upload.reused:
            with suppress(BylineError):
                _note_columns(found, [file := opener.open(name)])
                files_read, bytes_read = files_read + 1, bytes_read + len(file.data)
        files_read += kept
    found.checked.sort(key=lambda each: (not each.problem, not each.notes or each.kept, each.kept))
    found.unnamed = [name for name in upload.unnamed_files() if not is_clutter(name)]
    return found


def _export_for(upload: Upload, files: Sequence[GivenFile]) -> list[PublicationList]:
    papers, guessed = read_export(files), upload.roster.guessed_names
    check_encodings(upload.filename, upload.members, guessed, files, lambda: papers)
    return papers


def _lists_of(opener: FileOpener, member: Member) -> Sequence[PublicationList]:
    return opener.read(member.files).lists


def _check(
    names: Sequence[str],
    whose: str | None,
    kept: bool,
    read: Callable[[], Sequence[PublicationList]],
) -> FileCheck:
    try:
        lists = read()
    except NotFoundError:
        raise
    except BylineError as error:
        return FileCheck(names, whose, kept, problem=str(error))
    papers = [(each.source, len(each.listings)) for each in lists]
    notes = list(dict.fromkeys(note for each in lists for note in each.notes))
    return FileCheck(names, whose, kept, papers, notes=notes)


def _note_columns(found: FilesCheck, files: Sequence[GivenFile]) -> None:
    for file in files:
        with suppress(BylineError):
            if is_legacy_text(unpacked(file.data, file.name)):
                found.legacy.append(file.name)
            for heading in filter(None, _unread(file)):
                found.unread_columns.setdefault(heading, []).append(file.name)


def _unread(file: GivenFile) -> Sequence[str]:
    data = file.options.recoded(file.data, file.name)
    try:
        return unread_columns(file.name, data, dict(file.options.columns))
    except BylineError:
        # It may be a table whose column of titles has a heading that Byline does not know.
        is_table = PurePath(file.name).suffix.lower() in _TABLES
        return (
            headings if is_table and len(headings := likely_headings(data, file.name)) > 1 else ()
        )


@dataclass(frozen=True, slots=True)
class PersonInDoubt:
    """A row that is not proved to be anyone known, but resembles someone."""

    place: int
    member: Member
    candidates: dict[int, tuple[Member, Clue]]
    """Each researcher whom the row may be, with what the two share."""


@dataclass(frozen=True, slots=True)
class RosterChanges:
    joining: list[Member]
    leaving: list[Member]
    changing: list[tuple[Member, list[str]]]
    """Each member whose row or files change, with a phrase for each change."""
    unchanged: int
    in_doubt: list[PersonInDoubt]


def resembled_by(context: Context, upload: Upload) -> Resemblance | None:
    """Return the roster that an upload is like. One that cannot be read yet is like none."""
    try:
        return resembled_roster(context, upload.filename, upload.members)
    except BylineError:
        return None


def preview_changes(context: Context, upload: Upload) -> RosterChanges:
    """Compare the upload's people with its roster's current version, and store nothing."""
    members, roster_id = upload.members, upload.target.id if upload.target else 0
    with context.database.snapshot() as connection:
        matching = researchers.preview(connection, roster_id, members)
        current = runs.latest_not_cancelled(connection, roster_id)
        before = runs.members_of(connection, current.id) if current else {}
        doubted = {doubt.researcher_id for some in matching.doubts.values() for doubt in some}
        known = researchers.last_rows(connection, doubted) | before
    staying = {place: before[n] for place, n in matching.same.items() if n in before}
    in_doubt = [
        PersonInDoubt(
            place,
            members[place],
            {d.researcher_id: (known[d.researcher_id], d.shared) for d in some},
        )
        for place, some in sorted(matching.doubts.items())
    ]
    changing = [
        (members[place], changes)
        for place, old in sorted(staying.items())
        if (changes := [*_changes(old, members[place]), *_replaced(upload, members[place])])
    ]
    present = {*matching.same.values(), *doubted}
    return RosterChanges(
        [m for at, m in enumerate(members) if at not in staying and at not in matching.doubts],
        [member for number, member in before.items() if number not in present],
        changing,
        len(staying) - len(changing),
        in_doubt,
    )


def _cells(member: Member) -> dict[str, str | None]:
    posts = [" in ".join(filter(None, (a.department, a.faculty))) for a in member.appointments]
    return {heading: value for heading, value in member.extra if value != email_of(member)} | {
        "name": member.name,
        "other names": ", ".join(member.other_names),
        "staff id": member.staff_id,
        "e-mail address": email_of(member),
        "identifiers": ", ".join(member.ids),
        "files": ", ".join(member.files),
        "homepage": member.homepage,
        "institution": member.affiliation,
        "department": member.department,
        "appointments": ", ".join(posts) if posts[1:] else None,
        "field": member.field,
        "subfield": member.subfield,
        "rank": member.rank,
    }


def _changes(old: Member, new: Member) -> Iterator[str]:
    before, after = _cells(old), _cells(new)
    for label in before | after:
        if (was := before.get(label) or "none") != (now := after.get(label) or "none"):
            yield f"{label}: {was} → {now}"


def _replaced(upload: Upload, member: Member) -> Iterator[str]:
    for name in member.files:
        with suppress(BylineError):
            if upload.replaces(name):
                yield f"{name} is replaced"
