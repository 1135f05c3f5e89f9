"""Alembic migrations. Revisions are numbered, and `models.db.schema.REVISION` names the newest."""
