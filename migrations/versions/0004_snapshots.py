"""Keep the files of each run, and the lists on which each of its members was scored."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.create_table(
        "file_versions",
        sa.Column("id", _ID, primary_key=True, autoincrement=False),
        sa.Column("researcher_id", _ID, nullable=False, index=True),
        sa.Column("read_at", sa.Double, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "list_copies",
        sa.Column("id", _ID, primary_key=True, autoincrement=False),
        sa.Column("researcher_id", _ID, nullable=False, index=True),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "snapshots",
        sa.Column("run_id", _ID, primary_key=True, autoincrement=False),
        sa.Column("researcher_id", _ID, primary_key=True, autoincrement=False, index=True),
        sa.Column("final", sa.Boolean, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
