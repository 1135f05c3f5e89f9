"""Give rosters their versions and files. Runs in a row with the same members share a version."""

from hashlib import sha256

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

_RUNS = sa.text("""
SELECT id, roster_id, started_at FROM runs WHERE phase IN ('list', 'locate', 'score')
ORDER BY roster_id, id
""")
_MEMBERS = sa.text("SELECT researcher_id, data FROM members WHERE run_id = :run ORDER BY position")
_ADD_VERSION = sa.text("""
INSERT INTO roster_versions (roster_id, number, created_at, data)
VALUES (:roster, :number, :at, :data) RETURNING id
""")
_SET_VERSION = sa.text("UPDATE runs SET version_id = :version WHERE id = :run")


def upgrade() -> None:
    # SQLite would give a deleted roster's id to the next one, unless the table is made anew.
    recreate = op.get_bind().dialect.name == "sqlite"
    with op.batch_alter_table(
        "rosters",
        recreate="always" if recreate else "auto",
        table_kwargs={"sqlite_autoincrement": True},
    ) as rosters:
        rosters.add_column(sa.Column("path", sa.Text))
        rosters.add_column(sa.Column("archived_at", sa.Double))
    op.add_column("runs", sa.Column("version_id", ID))
    op.create_table(
        "roster_versions",
        sa.Column("id", ID, primary_key=True),
        sa.Column("roster_id", ID, nullable=False, index=True),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "version_files",
        sa.Column("version_id", ID, primary_key=True, autoincrement=False),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("researcher_id", ID, index=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("content_id", ID, nullable=False, index=True),
        sa.Column("given_at", sa.Double, nullable=False),
        sa.Column("options", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "file_contents",
        sa.Column("id", ID, primary_key=True, autoincrement=False),
        sa.Column("stored_at", sa.Double, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    _add_versions(op.get_bind())


def _add_versions(connection: sa.Connection) -> None:
    last, number, version = None, 0, None
    for run, roster, started_at in connection.execute(_RUNS).all():
        people = sha256()
        for researcher, data in connection.execute(_MEMBERS, {"run": run}):
            people.update(b"%d:%b" % (researcher, data))
        if last != (roster, people.digest()):
            number = number + 1 if last and last[0] == roster else 1
            values = {"roster": roster, "number": number, "at": started_at, "data": b"{}"}
            version = connection.scalar(_ADD_VERSION, values)
            last = roster, people.digest()
        connection.execute(_SET_VERSION, {"version": version, "run": run})
