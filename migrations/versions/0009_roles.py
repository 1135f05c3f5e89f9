"""Make the existing accounts administrators, and let stored tables sort by family name."""

import sqlalchemy as sa
from alembic import op

from byline.names.parsing import family_first

revision = "0009"
down_revision = "0008"

_LINES = sa.text("SELECT run_id, researcher_id, name, folded FROM lines")
_SET_FOLDED = sa.text(
    "UPDATE lines SET folded = :folded WHERE run_id = :run AND researcher_id = :researcher"
)


def upgrade() -> None:
    op.add_column("staff", sa.Column("access", sa.LargeBinary))
    connection = op.get_bind()
    administrator = {"access": b'{"role":"administrator"}'}
    connection.execute(sa.text("UPDATE staff SET access = :access"), administrator)
    rows = [
        {"run": run, "researcher": researcher, "folded": f"{family_first(name)} {folded}"}
        for run, researcher, name, folded in connection.execute(_LINES).all()
    ]
    if rows:
        connection.execute(_SET_FOLDED, rows)
