"""Databases that have today's tables and no rows, made without migrating each one."""

import tempfile
from contextlib import closing
from functools import cache
from pathlib import Path

import psycopg

from models.db.schema import METADATA, open_address

_END_OTHER_SESSIONS = """
SELECT pg_terminate_backend(pid) FROM pg_stat_activity
WHERE datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend'
"""
_RESTART_SEQUENCES = "SELECT setval(oid, 1, false) FROM pg_class WHERE relkind = 'S'"
# `xmin` changes whenever a row is rewritten, as by ALTER TABLE.
_DESCRIBE_SCHEMA = """
SELECT oid, xmin::text, (SELECT version_num FROM alembic_version) FROM pg_class
WHERE relnamespace = 'public'::regnamespace ORDER BY oid
"""


@cache
def _migrated_sqlite_file():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "byline.db")
        open_address(f"sqlite:///{path}").close()
        return path.read_bytes()


def create_sqlite(path):
    """Create the file unless it exists."""
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
        path.write_bytes(_migrated_sqlite_file())


class ReusedPostgres:
    """One database that is emptied for each test, since that is far quicker than making one."""

    def __init__(self, server):
        self._server = server
        self._url = self._schema = None

    def emptied(self):
        """Return its address. A database whose tables a test has changed is replaced."""
        if not (self._url and self._empty()):
            self._url = self._server.new_database()
            open_address(self._url).close()
            with closing(psycopg.connect(self._url)) as connection:
                self._schema = connection.execute(_DESCRIBE_SCHEMA).fetchall()
        return self._url

    def _empty(self):
        deletions = [f'DELETE FROM "{table.name}"' for table in reversed(METADATA.sorted_tables)]
        try:
            with psycopg.connect(self._url) as connection:
                connection.execute(";".join([_END_OTHER_SESSIONS, *deletions, _RESTART_SEQUENCES]))
                return connection.execute(_DESCRIBE_SCHEMA).fetchall() == self._schema
        except psycopg.ProgrammingError:
            return False
