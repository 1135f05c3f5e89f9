"""Store the lists of referees that were made on the web."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    number = sa.BigInteger().with_variant(sa.Integer, "sqlite")
    op.create_table(
        "referee_lists",
        sa.Column("id", number, primary_key=True),
        sa.Column("run_id", number, nullable=False),
        sa.Column("filename", sa.Text, nullable=False),
        sa.Column("submissions", sa.Integer, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "referee_list_people",
        sa.Column("researcher_id", number, primary_key=True, autoincrement=False),
        sa.Column("list_id", number, primary_key=True, autoincrement=False),
        sa.Column("run_id", number, nullable=False),
        sa.Column("times_suggested", sa.Integer, nullable=False),
    )
