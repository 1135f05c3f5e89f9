"""OpenAlex's replies for baselines, which all runs share, and the copy that each run keeps."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from sqlalchemy import Connection, delete, select

from byline.sources.costs import DAY_S
from byline.units.reference_sets import OpenAlexBaseline, OpenAlexCount
from models.db.dialects import among, upsert
from models.db.serialization import hashed, pack, unpack
from models.db.tables import baseline_replies, run_baselines

KEPT_S = 30 * DAY_S
"""Counts grow, so a paper's count and its histogram compare only if they are about equally old."""


@dataclass(frozen=True, slots=True)
class BaselineRequest:
    """Asks for the counts of some papers, or for one histogram."""

    dois: tuple[str, ...] = ()
    reference_set: str | None = None


@dataclass(frozen=True, slots=True)
class BaselineReply:
    """What is known of one DOI or one reference set. It is empty for a DOI that OpenAlex lacks."""

    asked: str
    count: OpenAlexCount | None = None
    histogram: Mapping[int, int] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class BaselineReplies:
    replies: tuple[BaselineReply, ...]


def store_replies(connection: Connection, found: BaselineReplies, now: float) -> None:
    rows = [{"id": hashed(e.asked), "fetched_at": now, "data": pack(e)} for e in found.replies]
    upsert(connection, baseline_replies, rows)


def replies(
    connection: Connection, asked: Collection[str], since: float
) -> list[tuple[BaselineReply, float]]:
    """Return the replies that were fetched since then, each with its time."""
    columns = baseline_replies.c
    query = select(columns.data, columns.fetched_at).where(
        among(columns.id, map(hashed, asked)), columns.fetched_at >= since
    )
    return [(unpack(data, BaselineReply), at) for data, at in connection.execute(query)]


def drop_replies(connection: Connection, before: float) -> None:
    connection.execute(delete(baseline_replies).where(baseline_replies.c.fetched_at < before))


def store_for_run(connection: Connection, run_id: int, baseline: OpenAlexBaseline) -> None:
    upsert(connection, run_baselines, [{"run_id": run_id, "data": pack(baseline)}])


def of_run(connection: Connection, run_id: int) -> OpenAlexBaseline | None:
    data = connection.scalar(select(run_baselines.c.data).where(run_baselines.c.run_id == run_id))
    return None if data is None else unpack(data, OpenAlexBaseline)
