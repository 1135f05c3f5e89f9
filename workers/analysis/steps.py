"""The order of an analysis. Each step's tasks are ordered when the step before is over."""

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
"""The ids that each task is about."""


def _to_collect(connection: Connection, analysis: StoredAnalysis) -> _TaskIds:
    roster_id, source = analysis.roster_id, analysis.brief.source_run
    people.drop_non_members(connection, roster_id, source)
    if analysis.brief.contexts:
        return chunks(runs.researcher_ids(connection, source), _PEOPLE_PER_TASK)
    due = people.changed(connection, roster_id, source)
    due += people.with_merged_works(connection, roster_id)
    return chunks(sorted(set(due)), _PEOPLE_PER_TASK)


def _to_read(connection: Connection, analysis: StoredAnalysis) -> _TaskIds:
    papers.drop_uncounted(connection, analysis.roster_id)
    return chunks(people.work_ids(connection, analysis.roster_id), _PAPERS_PER_TASK)


def _to_assign(connection: Connection, analysis: StoredAnalysis) -> _TaskIds:
    unplaced = papers.needing_topics(connection, analysis.roster_id, analysis.placing)
    return chunks(unplaced, _PAPERS_PER_TASK if analysis.brief.embedding else _ASSIGNED_PER_TASK)


def _to_profile(connection: Connection, analysis: StoredAnalysis) -> _TaskIds:
    return chunks(runs.researcher_ids(connection, analysis.brief.source_run), _PEOPLE_PER_TASK)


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
    """Order the next step that has anything to do, and say whether there was one."""
    if (analysis := analyses.of_job(connection, job.id)) is None:
        return False
    stages = list(_STEPS)
    for stage in stages[stages.index(Stage(analysis.step)) + 1 if analysis.step else 0 :]:
        shares = _STEPS[stage](connection, analysis)
        if orders := [NewTask(hashed(job.id, stage, ids), stage, ids) for ids in shares]:
            analyses.store_step(connection, analysis.roster_id, stage.value)
            job.enqueue(connection, orders)
            return True
    return False


def batch_inputs(connection: Connection, batch: TaskBatch) -> tuple[StoredAnalysis, list[int]]:
    """The analysis that a batch is part of, and the people or works that it is about."""
    if (analysis := analyses.of_job(connection, batch.run.id)) is None:
        raise LeaseLost
    return analysis, [number for task in batch.tasks for number in task.read(list[int])]
