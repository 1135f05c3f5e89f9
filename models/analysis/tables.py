"""The tables of content analysis. A roster has one analysis, which follows its runs."""

from sqlalchemy import Column, Double, Index, Integer, LargeBinary, Table, Text

from models.db.tables import Id, hashed_id, metadata, required

analyses = Table(
    "analyses",
    metadata,
    hashed_id("roster_id"),
    required("run_id", Id),
    required("brief", LargeBinary),
    Column("step", Text),
    Column("overview", LargeBinary),
    Column("index_digest", Id),
    Column("model_digest", Id),
    Column("trained_on", Integer),
    Column("no_model_because", Text),
    Column("model", LargeBinary),
    Column("topic_names", LargeBinary),
)

analysed_people = Table(
    "analysed_people",
    metadata,
    hashed_id("roster_id"),
    hashed_id("researcher_id"),
    Column("result_id", Id),
    Column("digest", Id),
    required("member", LargeBinary),
    Column("profile", LargeBinary),
)

analysed_authorships = Table(
    "analysed_authorships",
    metadata,
    hashed_id("roster_id"),
    hashed_id("researcher_id"),
    hashed_id("work_id"),
    Index("ix_analysed_authorships_work", "roster_id", "work_id"),
    sqlite_with_rowid=False,
)

analysed_papers = Table(
    "analysed_papers",
    metadata,
    hashed_id("roster_id"),
    hashed_id("work_id"),
    required("digest", Id),
    Column("model_digest", Id),
    Column("doi", Text, index=True),
    required("card", LargeBinary),
    Column("topics", LargeBinary),
    required("content", LargeBinary),
    Column("vector_digest", Id, index=True),
    Column("vector", LargeBinary),
)

analysed_units = Table(
    "analysed_units",
    metadata,
    hashed_id("roster_id"),
    hashed_id(),
    required("name", Text),
    required("data", LargeBinary),
)

index_parts = Table(
    "index_parts",
    metadata,
    hashed_id("roster_id"),
    Column("position", Integer, primary_key=True),
    required("data", LargeBinary),
)

citation_contexts = Table(
    "citation_contexts",
    metadata,
    hashed_id("listing_id"),
    required("fetched_at", Double),
    required("data", LargeBinary),
)

search_texts = Table(
    "search_texts",
    metadata,
    Column("id", Id, primary_key=True),
    required("roster_id", Id),
    required("kind", Text),
    required("subject_id", Id),
    required("heading", Text),
    required("body", Text),
    Index("ix_search_texts_subject", "roster_id", "kind", "subject_id"),
)

FULL_TEXT = "search_index"
"""The prefix of the tables, columns and indexes for full-text search."""

CREATE_FULL_TEXT = (
    "CREATE VIRTUAL TABLE search_index USING fts5"
    "(heading, body, content='search_texts', content_rowid='id', tokenize='ascii')",
    "CREATE TRIGGER search_index_add AFTER INSERT ON search_texts BEGIN "
    "INSERT INTO search_index(rowid, heading, body) VALUES (new.id, new.heading, new.body); "
    "END",
    "CREATE TRIGGER search_index_drop AFTER DELETE ON search_texts BEGIN "
    "INSERT INTO search_index(search_index, rowid, heading, body) "
    "VALUES ('delete', old.id, old.heading, old.body); END",
)
"""The statements that add them to a new SQLite database. SQLAlchemy cannot declare them."""
