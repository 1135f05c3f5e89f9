"""Note whether a run fetches again the pages on which an author count alone rests."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("runs", sa.Column("rereads_pages", sa.Boolean))
