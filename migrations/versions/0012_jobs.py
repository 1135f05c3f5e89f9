"""Store background jobs and their outputs."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    number = sa.BigInteger().with_variant(sa.Integer, "sqlite")
    op.create_table(
        "jobs",
        sa.Column("id", number, primary_key=True, autoincrement=False),
        sa.Column("subject", number, nullable=False),
        sa.Column("run_id", number),
        sa.Column("other_run_id", number),
        sa.Column("has_upload", sa.Boolean, nullable=False),
        sa.Column("request", sa.LargeBinary, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("done", sa.Integer),
        sa.Column("error", sa.Text),
        sa.Column("ended_at", sa.Double),
    )
    op.create_table(
        "job_outputs",
        sa.Column("job_id", number, primary_key=True, autoincrement=False),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
