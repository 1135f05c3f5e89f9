"""Store the rows of a list as one value, which is smaller and quicker to read."""

import sqlalchemy as sa
import zstandard
from alembic import op

revision = "0013"
down_revision = "0012"

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_ENTRIES = sa.text("SELECT listing_id, data FROM entries WHERE list_id = :id ORDER BY position")
_STORE = sa.text('UPDATE lists SET "rows" = :rows WHERE id = :id')


def upgrade() -> None:
    op.add_column("lists", sa.Column("rows", sa.LargeBinary))
    connection = op.get_bind()
    compressor, decompressor = zstandard.ZstdCompressor(), zstandard.ZstdDecompressor()
    for number in connection.scalars(sa.text("SELECT DISTINCT list_id FROM entries")).all():
        pairs = (
            b"[%d,%s]" % (listing, decompressor.decompress(row) if row[:4] == _ZSTD_MAGIC else row)
            for listing, row in connection.execute(_ENTRIES, {"id": number})
        )
        rows = compressor.compress(b"[%s]" % b",".join(pairs))
        connection.execute(_STORE, {"id": number, "rows": rows})
    op.execute("ALTER TABLE entries DROP COLUMN data")
