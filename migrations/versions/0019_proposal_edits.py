"""Keep what staff change in the proposals of a discovery."""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "proposal_edits",
        sa.Column("roster_id", ID, autoincrement=False, nullable=False),
        sa.Column("homepage_id", ID, autoincrement=False, nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.Column("made_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("roster_id", "homepage_id"),
    )
