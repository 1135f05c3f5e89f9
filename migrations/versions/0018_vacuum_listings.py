"""Have Postgres reuse the space of replaced listings sooner. Matching rewrites each one once."""

from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    if op.get_bind().dialect.name == "postgresql":
        op.execute("ALTER TABLE listings SET (autovacuum_vacuum_scale_factor = 0.03)")
