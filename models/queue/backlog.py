"""The workers' side of the tasks table: what to do next, in which batches."""

from collections.abc import Iterable

from sqlalchemy import Connection, select, update

from models.db.dialects import among
from models.db.tables import tasks
from models.queue.tasks import NO_HOST, Stage, TaskState, is_in

BATCH_SIZES = {
    Stage.MATCH: 10,
    Stage.PLAN: 20,
    Stage.LOCATE: 100,
    Stage.EXTRACT: 100,
    Stage.SCORE: 20,
    Stage.VISIT: 8,
    Stage.PROPOSE: 1,
    Stage.COLLECT: 1,
    Stage.KEYPHRASES: 1,
    Stage.TRAIN: 1,
    Stage.PLACE: 1,
    Stage.PROFILE: 1,
    Stage.INDEX: 1,
}
OFFER_S = 10.0
"""A batch that was put on the queue and not taken up by then is put there again."""

_LOOK_AHEAD = 400


def next_batches(connection: Connection, now: float, most: int) -> list[list[int]]:
    """The ids of the most urgent batches. A task whose process once died goes alone."""
    query = select(*tasks.c["id", "run_id", "stage", "attempts"])
    query = query.where(is_in(TaskState.OPEN), tasks.c.host == NO_HOST, tasks.c.due <= now)
    batches: list[list[int]] = []
    filling: dict[tuple[int, str], list[int]] = {}
    for number, run_id, stage, attempts in connection.execute(
        query.order_by(tasks.c.priority).limit(max(_LOOK_AHEAD, most * max(BATCH_SIZES.values())))
    ):
        batch = None if attempts else filling.get((run_id, stage))
        if batch is None or len(batch) >= BATCH_SIZES[Stage(stage)]:
            batches.append(batch := [])
            if not attempts:
                filling[run_id, stage] = batch
        batch.append(number)
    return batches[:most]


def mark_offered(connection: Connection, ids: Iterable[int], now: float) -> set[int]:
    """Keep other dispatchers off these tasks for a while. Gives those that none had taken."""
    free = select(tasks.c.id).where(
        among(tasks.c.id, ids), is_in(TaskState.OPEN), tasks.c.due <= now
    )
    taken = set(connection.scalars(free.with_for_update(skip_locked=True)))
    offered = update(tasks).where(among(tasks.c.id, taken))
    connection.execute(offered.values(due=now + OFFER_S, lease=None))
    return taken
