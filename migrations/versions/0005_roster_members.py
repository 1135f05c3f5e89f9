"""Keep each roster's people and the doubts about them, starting from what the runs hold."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

_FROM_EACH_PERSONS_LAST_RUN = """
INSERT INTO roster_members (roster_id, researcher_id, position, data, withdrawn)
SELECT seen.roster_id, seen.researcher_id,
       CASE WHEN seen.run_id = seen.latest_run_id THEN members.position END, members.data,
       seen.run_id IS NULL
FROM (
    SELECT runs.roster_id, members.researcher_id, max(runs.id) AS any_run_id,
           max(CASE WHEN state <> 'cancelled' THEN runs.id END) AS run_id,
           max(max(CASE WHEN state <> 'cancelled' THEN runs.id END))
               OVER (PARTITION BY runs.roster_id) AS latest_run_id
    FROM members JOIN runs ON runs.id = members.run_id
    GROUP BY runs.roster_id, members.researcher_id
) AS seen
JOIN members ON members.run_id = coalesce(seen.run_id, seen.any_run_id)
            AND members.researcher_id = seen.researcher_id
"""


def upgrade() -> None:
    op.create_table(
        "roster_members",
        sa.Column("roster_id", ID, primary_key=True, autoincrement=False),
        sa.Column("researcher_id", ID, primary_key=True, autoincrement=False),
        sa.Column("position", sa.Integer),
        sa.Column("data", sa.LargeBinary, nullable=False),
        sa.Column("withdrawn", sa.Boolean, nullable=False),
    )
    op.create_index("ix_roster_members_researcher_id", "roster_members", ["researcher_id"])
    op.create_table(
        "identity_doubts",
        sa.Column("roster_id", ID, primary_key=True, autoincrement=False),
        sa.Column("researcher_id", ID, primary_key=True, autoincrement=False),
        sa.Column("other_id", ID, primary_key=True, autoincrement=False),
        sa.Column("shared", sa.Text, nullable=False),
        sa.Column("is_new", sa.Boolean, nullable=False),
    )
    op.execute(_FROM_EACH_PERSONS_LAST_RUN)
