"""Open and read the files of a roster's new version: those just given, and those that it keeps."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from byline.errors import BylineError
from byline.records import PublicationList
from byline.sources.author_lists import checked_again
from byline.sources.files import read_files
from byline.sources.reading import ReadingOptions
from models.db.serialization import digest
from models.papers import lists, snapshots
from models.rosters import runs, versions
from models.rosters.runs import Enrolment, Run
from models.rosters.versions import VersionFile
from workers.context import Context


@dataclass(frozen=True, slots=True)
class GivenFile:
    name: str
    data: bytes
    options: ReadingOptions
    given_at: float

    def of(self, researcher_id: int | None) -> VersionFile:
        return VersionFile(researcher_id, self.name, digest(self.data), self.given_at, self.options)


@dataclass(frozen=True, slots=True)
class MemberFiles:
    """The files on one row, and the list that they give for each source."""

    files: Sequence[GivenFile]
    lists: Sequence[PublicationList]
    given_at: float
    """When the oldest of them was given. No count in it can be newer."""


def read_given(files: Sequence[GivenFile]) -> list[PublicationList]:
    """Read files as their options say. A date that a file states outranks the one given for it."""
    renamed = dict(pair for file in files for pair in file.options.columns)
    found = read_files([(f.name, f.options.recoded(f.data, f.name)) for f in files], renamed)
    days = {file.name: file.options.exported_on for file in files}

    def dated(one: PublicationList) -> PublicationList:
        # The saved pages of one profile are listed under their names joined by commas.
        joined = [f", {rows.name}, " for rows in one.files]
        own = [day for name, day in days.items() if any(f", {name}, " in each for each in joined)]
        known = [day for day in own if day]
        return replace(one, counted_on=max(known)) if known and known == own else one

    return [each if each.counted_on else dated(each) for each in found]


@dataclass(frozen=True)
class KeptFiles:
    """The files of the version that a run was made on, for the next version to reuse."""

    context: Context
    run: Run

    @cached_property
    def files(self) -> dict[str, VersionFile]:
        with self.context.database.reading() as connection:
            every = versions.files(connection, self.run.version_id)
        return {file.name: file for file in every if file.researcher_id}

    @cached_property
    def _rows(self) -> dict[tuple[str, ...], Enrolment]:
        with self.context.database.reading() as connection:
            enrolled = runs.enrolments(connection, self.run.id).values()
        return {each.member.files: each for each in enrolled if each.files}

    @cached_property
    def names(self) -> set[str]:
        return {*self.files, *(name for names in self._rows for name in names)}

    def open(self, name: str) -> GivenFile:
        with self.context.database.reading() as connection:
            file = self.files.get(name)
            data = versions.content(connection, file.content_id) if file else None
        if file is None or data is None:
            raise BylineError(
                f"{name} cannot be reused apart from its row's other files. Upload it."
            )
        return GivenFile(name, data, file.options, file.given_at)

    def lists_only(self, names: tuple[str, ...]) -> MemberFiles | None:
        """Return a row's lists if only they were kept, and not its files, as by Byline 0.2."""
        if all(name in self.files for name in names) or not (row := self._rows.get(names)):
            return None
        with self.context.database.reading() as connection:
            if row.file_versions:
                found = list(snapshots.dated_file_versions(connection, row.file_versions).values())
            else:
                states = lists.states(connection, (query.id for query in row.files))
                found = [
                    (each, states[query.id].fetched_at or self.run.started_at)
                    for query in row.files
                    if (each := lists.stored_list(connection, query))
                ]
        if not found:
            return None
        return MemberFiles((), [_checked(each) for each, _ in found], min(at for _, at in found))


def _checked(stored: PublicationList) -> PublicationList:
    listings = (replace(one, authors=checked_again(one.authors)) for one in stored.listings)
    return replace(stored, listings=tuple(listings))


@dataclass(frozen=True, slots=True)
class FileOpener:
    """Opens each file from the kept ones if it is among `reused`, and else from those given."""

    open_given: Callable[[str], bytes]
    options: ReadingOptions
    now: float
    kept: KeptFiles | None = None
    reused: Collection[str] = ()

    def open(self, name: str) -> GivenFile:
        if self.kept and name in self.reused:
            return self.kept.open(name)
        return GivenFile(name, self.open_given(name), self.options, self.now)

    def read(self, names: tuple[str, ...]) -> MemberFiles:
        """Read the files on one row. Raises `BylineError` if one is missing or unreadable."""
        all_reused = all(name in self.reused for name in names)
        if self.kept and all_reused and (found := self.kept.lists_only(names)):
            return found
        files = list(map(self.open, names))
        return MemberFiles(files, read_given(files), min(file.given_at for file in files))
