"""The versions of a roster, and the files that came with each. Its runs hold its members."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from byline.sources.reading import ReadingOptions
from models.db.dialects import among, upsert
from models.db.serialization import compress, decompress, pack, unpack
from models.db.tables import file_contents, roster_versions, version_files


@dataclass(frozen=True, slots=True)
class VersionOrigin:
    """Where a version came from. Byline 0.2 recorded none of this."""

    filename: str = ""
    who: str = ""
    options: ReadingOptions = ReadingOptions()
    """How the roster's own file was read."""
    discovery: int | None = None
    """The digest of the address whose discovery gave this version, if one did."""
    title: str = ""
    """The roster's title at the time, if a later version gave the roster another."""


@dataclass(frozen=True, slots=True)
class Version:
    id: int
    number: int
    """Its place among the versions of its roster, from 1."""
    created_at: float
    origin: VersionOrigin


@dataclass(frozen=True, slots=True)
class VersionFile:
    researcher_id: int | None
    """The member whose row names the file, or None for a file of the whole roster."""
    name: str
    content_id: int
    """The digest of the file's bytes, under which they are stored once."""
    given_at: float
    """When the user gave the file. A later version that reuses it keeps this time."""
    options: ReadingOptions


def add(connection: Connection, roster_id: int, origin: VersionOrigin, now: float) -> int:
    """Add a roster's next version, and return its id."""
    last = select(func.max(roster_versions.c.number))
    number = (connection.scalar(last.where(roster_versions.c.roster_id == roster_id)) or 0) + 1
    new = insert(roster_versions).values(
        roster_id=roster_id, number=number, created_at=now, data=pack(origin)
    )
    added: int = connection.scalars(new.returning(roster_versions.c.id)).one()
    return added


def of_roster(connection: Connection, roster_id: int) -> dict[int, Version]:
    """Return a roster's versions by their ids, the newest first."""
    query = select(roster_versions).where(roster_versions.c.roster_id == roster_id)
    return {
        row.id: Version(row.id, row.number, row.created_at, unpack(row.data, VersionOrigin))
        for row in connection.execute(query.order_by(roster_versions.c.id.desc()))
    }


def keep_title(connection: Connection, roster_id: int, title: str, current_id: int | None) -> None:
    """Let last year's runs stay "staff 2026" when the current version renames their roster."""
    for version in of_roster(connection, roster_id).values():
        if version.id != current_id and not version.origin.title:
            _set_title(connection, version, title)


def forget_titles(connection: Connection, roster_id: int) -> None:
    for version in of_roster(connection, roster_id).values():
        if version.origin.title:
            _set_title(connection, version, "")


def _set_title(connection: Connection, version: Version, title: str) -> None:
    row = update(roster_versions).where(roster_versions.c.id == version.id)
    connection.execute(row.values(data=pack(replace(version.origin, title=title))))


def files(connection: Connection, version_id: int | None) -> list[VersionFile]:
    columns = version_files.c["researcher_id", "name", "content_id", "given_at", "options"]
    query = select(*columns).where(version_files.c.version_id == version_id)
    return [
        VersionFile(who, name, content_id, at, unpack(options, ReadingOptions))
        for who, name, content_id, at, options in connection.execute(
            query.order_by(version_files.c.position)
        )
    ]


def store_files(connection: Connection, version_id: int, given: Sequence[VersionFile]) -> None:
    connection.execute(delete(version_files).where(version_files.c.version_id == version_id))
    rows = [
        {"version_id": version_id, "position": position, "researcher_id": file.researcher_id}
        | {"name": file.name, "content_id": file.content_id, "given_at": file.given_at}
        | {"options": pack(file.options)}
        for position, file in enumerate(given)
    ]
    upsert(connection, version_files, rows)


def stored_contents(connection: Connection, ids: Iterable[int]) -> set[int]:
    return set(connection.scalars(select(file_contents.c.id).where(among(file_contents.c.id, ids))))


def store_contents(connection: Connection, contents: Mapping[int, bytes], now: float) -> None:
    for number in contents.keys() - stored_contents(connection, contents):
        row = {"id": number, "stored_at": now, "data": compress(contents[number])}
        upsert(connection, file_contents, [row], replace=False)


def content(connection: Connection, content_id: int) -> bytes | None:
    data = connection.scalar(select(file_contents.c.data).where(file_contents.c.id == content_id))
    return None if data is None else decompress(data)


def file_counts(connection: Connection, version_ids: Iterable[int]) -> dict[int, int]:
    query = select(version_files.c.version_id, func.count(version_files.c.name.distinct()))
    query = query.where(among(version_files.c.version_id, version_ids))
    return dict(connection.execute(query.group_by(version_files.c.version_id)).all())


def drop(connection: Connection, version_id: int) -> None:
    drop_files(connection, version_files.c.version_id == version_id)
    connection.execute(delete(roster_versions).where(roster_versions.c.id == version_id))


def drop_files(connection: Connection, which: ColumnElement[bool]) -> None:
    """Delete some files of versions, and their bytes unless another version has them too."""
    gone = delete(version_files).where(which).returning(version_files.c.content_id)
    _drop_unused(connection, among(file_contents.c.id, set(connection.scalars(gone))))


def drop_abandoned_contents(connection: Connection, before: float) -> None:
    """Delete the bytes of files whose run was never started, as when its command was killed."""
    _drop_unused(connection, file_contents.c.stored_at < before)


def _drop_unused(connection: Connection, which: ColumnElement[bool]) -> None:
    used = select(1).where(version_files.c.content_id == file_contents.c.id).exists()
    connection.execute(delete(file_contents).where(which, ~used))
