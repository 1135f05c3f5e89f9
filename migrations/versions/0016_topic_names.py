"""Keep the names that staff give to topics."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.add_column("analyses", sa.Column("topic_names", sa.LargeBinary))
