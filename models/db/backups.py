"""Write and read backups. A backup is a SQLite file, whichever database it was made from."""

import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy.exc import DatabaseError, DBAPIError, OperationalError

from byline.errors import BylineError
from byline.spooling import temporary_folder
from models.db.database import Database
from models.db.private_files import seal
from models.db.schema import REVISION, cause, copy, open_address, revision

_SQLITE_HEADER = b"SQLite format 3\0"


def back_up(database: Database, path: Path) -> int:
    """Write a backup, and count its rows. The file gets its name only once it is verified."""
    if path.exists():
        raise BylineError(f"{path} exists, and would be lost. Move it, or write elsewhere.")
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".byline-", dir=path.parent) as folder:
        draft = Path(folder, "backup.db").resolve()
        try:
            counts = _write(database, draft)
            seal(draft)
            _verify(draft, counts)
        except (DBAPIError, sqlite3.Error, OSError) as error:
            reason = cause(error) if isinstance(error, DBAPIError) else error
            raise BylineError(
                f"No backup was written to {path}: {reason}. Check the disk's free space."
            ) from error
        draft.replace(path)
    return sum(counts.values())


def _write(source: Database, draft: Path) -> dict[str, int]:
    with closing(open_address(f"sqlite:///{draft}")) as target:
        # A write-ahead log would hold a second copy of every row, and a draft needs none.
        _set_journal(target, "MEMORY")
        counts = copy(source, target)
        # In any other mode, opening the backup to restore it would change the file.
        _set_journal(target, "WAL")
    return counts


def _set_journal(database: Database, mode: str) -> None:
    with database.reading() as connection:
        connection.exec_driver_sql(f"PRAGMA journal_mode = {mode}").all()


def _verify(draft: Path, counts: dict[str, int]) -> None:
    """Read the file alone, without its side files, as it will be once it is copied elsewhere."""
    with closing(sqlite3.connect(f"{draft.as_uri()}?immutable=1", uri=True)) as file:
        is_sound = file.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        held = {name: file.execute(f'SELECT count(*) FROM "{name}"').fetchone() for name in counts}
    if not is_sound or held != {name: (count,) for name, count in counts.items()}:
        raise sqlite3.DatabaseError("the copy did not read back whole")


def restore(database: Database, path: Path) -> int:
    """Fill an empty database from a backup, or from another installation's embedded database."""
    with temporary_folder() as folder:
        source = Database(f"sqlite:///{path.resolve(strict=True)}")
        if _revision_of(source, path) != REVISION:
            # Upgrade a copy, so that the version that wrote the backup can still read it.
            with source.reading() as connection:
                connection.exec_driver_sql("VACUUM INTO ?", (f"{folder}/older.db",))
            source.close()
            source = open_address(f"sqlite:///{folder}/older.db")
        with closing(source):
            return sum(copy(source, database).values())


def _revision_of(database: Database, path: Path) -> str:
    with path.open("rb") as file:
        is_sqlite = file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER
    if is_sqlite:
        damaged = BylineError(f"{path} is damaged, so nothing was restored. Use another backup.")
        try:
            with closing(database), database.reading() as connection:
                if connection.exec_driver_sql("PRAGMA quick_check").scalars().all() != ["ok"]:
                    raise damaged
                if found := revision(connection):
                    return found
        except OperationalError:
            raise
        except DatabaseError as error:
            raise damaged from error
    raise BylineError(f"{path} is not a backup of Byline's database.")
