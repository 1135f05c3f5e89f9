"""Store each run's selection for a national exercise."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    number = sa.BigInteger().with_variant(sa.Integer, "sqlite")
    op.create_table(
        "selections",
        sa.Column("run_id", number, primary_key=True, autoincrement=False),
        sa.Column("request", sa.LargeBinary, nullable=False),
        sa.Column("digest", number, nullable=False),
        sa.Column("data", sa.LargeBinary),
    )
