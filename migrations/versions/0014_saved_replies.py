"""Keep paid replies until a roster's run is done."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "saved_replies",
        sa.Column("roster_id", ID, primary_key=True, autoincrement=False),
        sa.Column("id", ID, primary_key=True, autoincrement=False),
        sa.Column("fetched_at", sa.Double, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
