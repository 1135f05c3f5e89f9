"""The tables. Times are seconds since 1970. A `data` column holds a `serialization.pack` value."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    text,
)

metadata = MetaData()

# SQLite makes a column the row's own key only if it is declared INTEGER.
Id = BigInteger().with_variant(Integer, "sqlite")


def hashed_id(name: str = "id") -> Column[Any]:
    """Return a key column whose value the program supplies, usually from `hashed`."""
    return Column(name, Id, primary_key=True, autoincrement=False)


def required(name: str, kind: Any, *, index: bool = False) -> Column[Any]:
    return Column(name, kind, nullable=False, index=index)


def _partial_index(name: str, *columns: str, where: str) -> Index:
    """Declare an index of some rows. Postgres gets its condition from the migrations.

    Only SQLite is created from these tables, and `postgresql_where` would have every command import
    the Postgres dialect.
    """
    return Index(name, *columns, sqlite_where=text(where))


rosters = Table(
    "rosters",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("cron", Text),
    Column("timezone", Text),
    Column("next_due", Double),
    # The file that a renamed roster was named after, by which the command line still finds it.
    Column("path", Text),
    Column("archived_at", Double),
    sqlite_autoincrement=True,
)

roster_versions = Table(
    "roster_versions",
    metadata,
    Column("id", Id, primary_key=True),
    required("roster_id", Id, index=True),
    required("number", Integer),
    required("created_at", Double),
    required("data", LargeBinary),
    sqlite_autoincrement=True,
)

version_files = Table(
    "version_files",
    metadata,
    hashed_id("version_id"),
    Column("position", Integer, primary_key=True),
    Column("researcher_id", Id, index=True),
    required("name", Text),
    required("content_id", Id, index=True),
    required("given_at", Double),
    required("options", LargeBinary),
)

file_contents = Table(
    "file_contents",
    metadata,
    hashed_id(),
    required("stored_at", Double),
    required("data", LargeBinary),
)

researchers = Table(
    "researchers", metadata, Column("id", Id, primary_key=True), required("name", Text)
)

researcher_keys = Table(
    "researcher_keys",
    metadata,
    hashed_id(),
    required("researcher_id", Id, index=True),
)

# Each researcher's last row in each roster. Someone who has left has no position, and nor
# has someone who is `withdrawn`: they were only in runs that were cancelled or deleted.
roster_members = Table(
    "roster_members",
    metadata,
    hashed_id("roster_id"),
    hashed_id("researcher_id"),
    Column("position", Integer),
    required("data", LargeBinary),
    required("withdrawn", Boolean),
    Index("ix_roster_members_researcher_id", "researcher_id"),
)

identity_doubts = Table(
    "identity_doubts",
    metadata,
    hashed_id("roster_id"),
    hashed_id("researcher_id"),
    hashed_id("other_id"),
    required("shared", Text),
    required("is_new", Boolean),
)

runs = Table(
    "runs",
    metadata,
    Column("id", Id, primary_key=True),
    required("roster_id", Id, index=True),
    required("state", Text, index=True),
    required("phase", Text),
    required("priority", Integer),
    required("method", LargeBinary),
    required("fresh_since", Double),
    required("started_at", Double),
    Column("finished_at", Double),
    Column("resume_at", Double),
    Column("parked_because", Text),
    Column("progress", LargeBinary),
    Column("rereads_pages", Boolean),
    Column("version_id", Id),
    Column("forecast", LargeBinary),
    sqlite_autoincrement=True,
)

members = Table(
    "members",
    metadata,
    hashed_id("run_id"),
    hashed_id("researcher_id"),
    required("position", Integer),
    required("data", LargeBinary),
    Column("result_id", Id, index=True),
    Column("as_of", Double),
    Index("ix_members_researcher_id", "researcher_id"),
    Index("ix_members_position", "run_id", "position"),
)

lists = Table(
    "lists",
    metadata,
    hashed_id(),
    required("source", Text),
    required("query", Text),
    Column("roster_id", Id, index=True),
    Column("data", LargeBinary),
    Column("digest", Id),
    Column("fetched_at", Double),
    Column("failure", LargeBinary),
    Column("held", LargeBinary),
    # Each listing's id, with what this list says of it. `entries` has the same ids, for joins.
    Column("rows", LargeBinary),
)

entries = Table(
    "entries",
    metadata,
    hashed_id("list_id"),
    Column("position", Integer, primary_key=True),
    required("listing_id", Id, index=True),
    sqlite_with_rowid=False,
)

file_versions = Table(
    "file_versions",
    metadata,
    hashed_id(),
    required("researcher_id", Id, index=True),
    required("read_at", Double),
    required("data", LargeBinary),
)

exports = Table(
    "exports", metadata, hashed_id(), required("read_at", Double), required("data", LargeBinary)
)

export_parts = Table(
    "export_parts",
    metadata,
    hashed_id("export_id"),
    Column("position", Integer, primary_key=True),
    required("data", LargeBinary),
)

attributions = Table("attributions", metadata, hashed_id(), required("data", LargeBinary))

saved_replies = Table(
    "saved_replies",
    metadata,
    hashed_id("roster_id"),
    hashed_id(),
    required("fetched_at", Double),
    required("data", LargeBinary),
)

baseline_replies = Table(
    "baseline_replies",
    metadata,
    hashed_id(),
    required("fetched_at", Double),
    required("data", LargeBinary),
)

run_baselines = Table("run_baselines", metadata, hashed_id("run_id"), required("data", LargeBinary))

list_copies = Table(
    "list_copies",
    metadata,
    hashed_id(),
    required("researcher_id", Id, index=True),
    required("data", LargeBinary),
)

snapshots = Table(
    "snapshots",
    metadata,
    hashed_id("run_id"),
    hashed_id("researcher_id"),
    required("final", Boolean),
    required("data", LargeBinary),
    Index("ix_snapshots_researcher_id", "researcher_id"),
)

listings = Table(
    "listings",
    metadata,
    hashed_id(),
    required("source", Text),
    required("digest", Id),
    required("seen_at", Double),
    required("retired", Boolean),
    required("matched", Boolean),
    Column("work_id", Id, index=True),
    Column("sketch", LargeBinary),
    required("data", LargeBinary),
    _partial_index("ix_listings_leaving", "id", where="retired AND NOT matched"),
)

listing_keys = Table(
    "listing_keys",
    metadata,
    hashed_id("key"),
    hashed_id("listing_id"),
    sqlite_with_rowid=False,
)

works = Table(
    "works",
    metadata,
    hashed_id(),
    required("digest", Id),
    required("settled", Boolean),
    required("data", LargeBinary),
    required("authors", LargeBinary),
)

authorships = Table(
    "authorships",
    metadata,
    hashed_id("researcher_id"),
    hashed_id("listing_id"),
    Column("position", Integer),
    Index("ix_authorships_listing_id", "listing_id"),
    sqlite_with_rowid=False,
)

pages = Table(
    "pages",
    metadata,
    hashed_id(),
    required("url", Text),
    required("fetched_at", Double, index=True),
    Column("final_url", Text),
    Column("final_id", Id, index=True),
    Column("charset", Text),
    Column("etag", Text),
    Column("last_modified", Text),
    Column("digest", Id),
    Column("failure", Text),
    required("lasting", Boolean),
    Column("body", LargeBinary),
)

extractions = Table(
    "extractions",
    metadata,
    hashed_id("listing_id"),
    hashed_id("page_id"),
    required("url", Text),
    Column("page_digest", Id),
    required("version", Integer),
    required("extracted_at", Double),
    required("method", Text),
    required("complete", Boolean),
    required("author_count", Integer),
    Column("xpath", Text),
    Column("ereg", Text),
    Column("greg", Text),
    Column("byline", Text),
    Column("note", Text),
    required("authors", LargeBinary),
    Index("ix_extractions_page_id", "page_id"),
)

# `data` is the selection as made from the results that have this `digest`.
selections = Table(
    "selections",
    metadata,
    hashed_id("run_id"),
    required("request", LargeBinary),
    required("digest", Id),
    Column("data", LargeBinary),
)

referee_lists = Table(
    "referee_lists",
    metadata,
    Column("id", Id, primary_key=True),
    required("run_id", Id),
    required("filename", Text),
    required("submissions", Integer),
    required("created_at", Double),
    required("data", LargeBinary),
    sqlite_autoincrement=True,
)

# Everyone whom a list names, whether it suggests them or leaves them out.
referee_list_people = Table(
    "referee_list_people",
    metadata,
    hashed_id("researcher_id"),
    hashed_id("list_id"),
    required("run_id", Id),
    required("times_suggested", Integer),
)

decisions = Table(
    "decisions",
    metadata,
    Column("id", Id, primary_key=True),
    required("kind", Text),
    Column("researcher_id", Id, index=True),
    required("subject", Text),
    Column("data", LargeBinary),
    required("who", Text),
    required("why", Text),
    required("made_at", Double),
    Column("undone_at", Double),
    Column("undone_by", Text),
    Column("undone_why", Text),
    sqlite_autoincrement=True,
)

decision_listings = Table(
    "decision_listings",
    metadata,
    hashed_id("listing_id"),
    hashed_id("decision_id"),
    required("side", Integer),
    Index("ix_decision_listings_decision_id", "decision_id"),
)

results = Table(
    "results",
    metadata,
    hashed_id(),
    required("researcher_id", Id, index=True),
    required("created_at", Double),
    required("data", LargeBinary),
    required("items", LargeBinary),
    required("questions", LargeBinary),
)

questions = Table(
    "questions",
    metadata,
    hashed_id("run_id"),
    hashed_id("researcher_id"),
    Column("position", Integer, primary_key=True),
    required("topic", Text),
    required("effect", Double),
    required("data", LargeBinary),
    Index("ix_questions_effect", "run_id", "effect"),
    Index("ix_questions_topic", "run_id", "topic", "effect"),
)

scores = Table(
    "scores",
    metadata,
    hashed_id("result_id"),
    Column("key", Text, primary_key=True),
    Column("low", Double),
    Column("high", Double),
    required("rule", Text),
    Column("source", Text),
    required("scored_at", Double),
    sqlite_with_rowid=False,
)

hosts = Table(
    "hosts",
    metadata,
    Column("name", Text, primary_key=True),
    Column("holder", Text),
    required("held_until", Double),
    required("next_free", Double),
    Column("block", LargeBinary),
)

robots = Table(
    "robots",
    metadata,
    Column("origin", Text, primary_key=True),
    required("fetched_at", Double),
    required("body", LargeBinary),
)

tasks = Table(
    "tasks",
    metadata,
    hashed_id(),
    required("run_id", Id),
    required("stage", Text),
    required("host", Text),
    Column("spider", Text),
    required("priority", Integer),
    required("state", Text),
    required("due", Double),
    required("attempts", Integer),
    required("payload", LargeBinary),
    Column("waits_for", Id),
    Column("lease", Text),
    Column("cause", Text),
    Column("finished_at", Double),
    _partial_index("ix_tasks_open", "host", "priority", where="state = 'open'"),
    _partial_index("ix_tasks_waiting", "waits_for", where="state = 'waiting'"),
    Index("ix_tasks_run", "run_id", "state", "stage"),
)

# `subject` is a hash of what was asked, and `id` of that and of the data at the time.
jobs = Table(
    "jobs",
    metadata,
    hashed_id(),
    required("subject", Id),
    Column("run_id", Id),
    Column("other_run_id", Id),
    required("has_upload", Boolean),
    required("request", LargeBinary),
    required("state", Text),
    required("size", Integer),
    Column("done", Integer),
    Column("error", Text),
    Column("ended_at", Double),
)

job_outputs = Table(
    "job_outputs",
    metadata,
    hashed_id("job_id"),
    Column("name", Text, primary_key=True),
    required("data", LargeBinary),
)

staff = Table(
    "staff",
    metadata,
    Column("name", Text, primary_key=True),
    Column("password_hash", Text),
    required("created_at", Double),
    Column("access", LargeBinary),
)

credentials = Table(
    "credentials",
    metadata,
    Column("id", Id, primary_key=True),
    Column("hash", Text, nullable=False, unique=True),
    required("kind", Text),
    required("holder", Text, index=True),
    required("label", Text),
    required("created_at", Double),
    required("expires_at", Double),
    Column("notice", LargeBinary),
    sqlite_autoincrement=True,
)

sign_in_attempts = Table(
    "sign_in_attempts",
    metadata,
    Column("id", Id, primary_key=True),
    required("name_hash", Id, index=True),
    required("address_hash", Id),
    required("made_at", Double, index=True),
)

uploads = Table(
    "uploads",
    metadata,
    hashed_id("draft_id"),
    Column("position", Integer, primary_key=True),
    required("holder", Text),
    required("name", Text),
    required("created_at", Double),
    required("data", LargeBinary),
)

links = Table(
    "links",
    metadata,
    Column("id", Id, primary_key=True),
    Column("hash", Text, nullable=False, unique=True),
    required("researcher_id", Id, index=True),
    required("roster_id", Id, index=True),
    required("made_by", Text),
    required("created_at", Double),
    required("expires_at", Double),
    Column("revoked_at", Double),
    sqlite_autoincrement=True,
)

appeals = Table(
    "appeals",
    metadata,
    Column("id", Id, primary_key=True),
    required("researcher_id", Id, index=True),
    required("roster_id", Id),
    required("run_id", Id),
    required("state", Text),
    required("subject", Text),
    required("grounds", Text),
    required("created_at", Double),
    Column("heard_since", Double),
    Column("ruled_at", Double),
    Column("ruled_by", Text),
    Column("ruled_why", Text),
    Column("decision_id", Id),
    required("data", LargeBinary),
    Index("ix_appeals_state", "state", "roster_id"),
    sqlite_autoincrement=True,
)

lines = Table(
    "lines",
    metadata,
    hashed_id("run_id"),
    hashed_id("researcher_id"),
    required("position", Integer),
    required("name", Text),
    required("folded", Text),
    required("institution", Text),
    required("department", Text),
    required("field", Text),
    required("status", Text),
    Column("source", Text),
    Column("outcome", Text),
    Column("verdict", Text),
    Column("digest", Id),
    sqlite_with_rowid=False,
)

line_figures = Table(
    "line_figures",
    metadata,
    hashed_id("run_id"),
    Column("key", Text, primary_key=True),
    hashed_id("researcher_id"),
    Column("low", Double),
    Column("high", Double),
    sqlite_with_rowid=False,
)
