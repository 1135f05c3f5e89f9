"""The order of an analysis's stages. Each stage is queued when the one before has finished."""

from collections.abc import Callable, Iterable

from sqlalchemy import Connection

from models.analysis import analyses, papers, people
from models.analysis.analyses import StoredAnalysis
from models.db.dialects import chunks
from models.db.serialization import hashed
from models.queue import progress
from models.queue.tasks import NewTask, Stage
from models.rosters import runs
from models.rosters.runs import Run
from workers.batch import LeaseLost, TaskBatch

_PEOPLE_PER_TASK = 50
_PAPERS_PER_TASK = 200
_ASSIGNED_PER_TASK = 2000

_TaskIds = Iterable[list[int]]
"""For each task, the ids of the people or works that it handles."""


def _to_collect(connection: Connection, analysis: StoredAnalysis) -> _TaskIds:
    roster_id, source = analysis.roster_id, analysis.options.source_run
    people.drop_non_members(connection, roster_id, source)
    if analysis.options.contexts:
        return chunks(runs.researcher_ids(connection, source), _PEOPLE_PER_TASK)
    due = people.changed(connection, roster_id, source)
    due += people.with_merged_works(connection, roster_id)
    return chunks(sorted(set(due)), _PEOPLE_PER_TASK)


def _to_read(connection: Connection, analysis: StoredAnalysis) -> _TaskIds:
    papers.drop_uncounted(connection, analysis.roster_id)
    return chunks(people.work_ids(connection, analysis.roster_id), _PAPERS_PER_TASK)


def _to_assign(connection: Connection, analysis: StoredAnalysis) -> _TaskIds:
    unplaced = papers.needing_topics(connection, analysis.roster_id, analysis.models_digest)
    return chunks(unplaced, _PAPERS_PER_TASK if analysis.options.embedding else _ASSIGNED_PER_TASK)


def _to_profile(connection: Connection, analysis: StoredAnalysis) -> _TaskIds:
    return chunks(runs.researcher_ids(connection, analysis.options.source_run), _PEOPLE_PER_TASK)


def _once(_connection: Connection, _analysis: StoredAnalysis) -> _TaskIds:
    return [[]]


_STEPS: dict[Stage, Callable[[Connection, StoredAnalysis], _TaskIds]] = {
    Stage.COLLECT: _to_collect,
    Stage.KEYPHRASES: _to_read,
    Stage.TRAIN: _once,
    Stage.PLACE: _to_assign,
    Stage.PROFILE: _to_profile,
    Stage.INDEX: _once,
}


def begin(connection: Connection, job: Run) -> None:
    progress.drop(connection, job.id)
    if analysis := analyses.of_job(connection, job.id):
        analyses.store_step(connection, analysis.roster_id, None)
        advance(connection, job)


def advance(connection: Connection, job: Run) -> bool:
    """Queue the next stage that has anything to do, and return whether there was one."""
    if (analysis := analyses.of_job(connection, job.id)) is None:
        return False
    stages = list(_STEPS)
    for stage in stages[stages.index(Stage(analysis.step)) + 1 if analysis.step else 0 :]:
        shares = _STEPS[stage](connection, analysis)
        if tasks := [NewTask(hashed(job.id, stage, ids), stage, ids) for ids in shares]:
            analyses.store_step(connection, analysis.roster_id, stage.value)
            job.enqueue(connection, tasks)
            return True
    return False


def batch_inputs(connection: Connection, batch: TaskBatch) -> tuple[StoredAnalysis, list[int]]:
    """Return the analysis that a batch is part of, and the ids of its people or works."""
    if (analysis := analyses.of_job(connection, batch.run.id)) is None:
        raise LeaseLost
    return analysis, [number for task in batch.tasks for number in task.read(list[int])]
