"""The tables of discovery. Nothing in them counts towards a figure."""

from sqlalchemy import Boolean, Column, Double, Index, Integer, LargeBinary, Table, Text

from models.db.tables import Id, hashed_id, metadata, required

discoveries = Table(
    "discoveries",
    metadata,
    hashed_id("run_id"),
    required("data", LargeBinary),
    Column("model", LargeBinary),
    required("created_at", Double),
    required("crawled", Boolean),
)

leads = Table(
    "leads",
    metadata,
    hashed_id(),
    required("run_id", Id),
    required("aim", Text),
    required("url", Text),
    required("state", Text),
    required("priority", Double),
    required("place", Id),
    Column("parent_id", Id),
    Column("owner", Text),
    Column("turn", Integer),
    required("fruitful", Boolean),
    Column("note", Text),
    Column("arrival", LargeBinary),
    Column("body", LargeBinary),
    Column("finding", LargeBinary),
    Column("features", LargeBinary),
    Index("ix_leads_frontier", "run_id", "state", "aim", "priority"),
    Index("ix_leads_turn", "run_id", "turn"),
)

proposals = Table(
    "proposals",
    metadata,
    hashed_id("run_id"),
    hashed_id(),
    required("position", Integer),
    required("data", LargeBinary),
)

proposal_reviews = Table(
    "proposal_reviews",
    metadata,
    hashed_id("roster_id"),
    hashed_id("homepage_id"),
    required("review", Text),
    required("who", Text),
    required("made_at", Double),
)

proposal_edits = Table(
    "proposal_edits",
    metadata,
    hashed_id("roster_id"),
    hashed_id("homepage_id"),
    required("data", LargeBinary),
    required("made_at", Double),
)

citations = Table(
    "citations",
    metadata,
    hashed_id("document_id"),
    Column("position", Integer, primary_key=True),
    required("run_id", Id, index=True),
    required("data", LargeBinary),
    Column("cited_listing_id", Id, index=True),
    Column("cited_title", Text),
)
