"""Keep each run's forecast, from which its expected end follows."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.add_column("runs", sa.Column("forecast", sa.LargeBinary))
