"""Alembic's entry point. `models.db.schema` hands it an open transaction."""

from alembic import context

from models.db.schema import METADATA, is_declared

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=METADATA,
    include_name=is_declared,
)
context.run_migrations()
