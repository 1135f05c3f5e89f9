"""Start the analysis of a run, or carry on with it."""

from dataclasses import replace

from sqlalchemy import Connection

from byline.errors import BylineError, Extra
from models.analysis import analyses
from models.analysis.values import AnalysisOptions
from models.queue import progress
from models.queue.tasks import Stage
from models.rosters import runs
from models.rosters.runs import Phase, Run, RunState, title_of
from workers.analysis import expert_index as embedding
from workers.context import Context
from workers.pipeline.run_lifecycle import ROSTERS_LOCK, restart

MOST_TOPICS = 500

_AFTER_EVERY_EVALUATION = 100_000


def start_analysis(
    context: Context,
    source: Run,
    *,
    count: int | None = None,
    contexts: bool = False,
    retrain: bool = False,
    embeddings: bool | None = None,
) -> Run:
    """Queue the work, and give the run that does it.

    `count` and `embeddings` hold until they are changed. A `count` of 0 follows the size.
    """
    if count is not None and not 0 <= count <= MOST_TOPICS:
        raise BylineError(f"{count} topics cannot be found. Ask for 1 to {MOST_TOPICS}.")
    if count or retrain:
        Extra.TOPICS.require("Finding topics")
    former = last_options(context, source)
    brief = AnalysisOptions(source.id, former.topics if count is None else count or None, contexts)
    if embeddings or (embeddings is None and former.embedding):
        # Outside the transaction, since a model may have to be downloaded.
        brief = replace(
            brief, embedding=embedding.local_embedding(context.settings, former.embedding)
        )
    with context.database.writing(ROSTERS_LOCK) as connection:
        source = runs.by_id(connection, source.id) or source
        if source.state not in runs.WITH_RESULTS:
            raise BylineError(f"Run {source.id} is {source.state}. Analyse one that has finished.")
        earlier = analyses.of_roster(connection, source.roster_id)
        job = runs.by_id(connection, earlier.run_id) if earlier else None
        job = job or _new_run(connection, source, context.database.now())
        if earlier and earlier.brief == brief and job.state is RunState.RUNNING and not retrain:
            return job
        analyses.store_options(connection, source.roster_id, job.id, brief)
        if retrain or brief.topics != former.topics:
            analyses.drop_model(connection, source.roster_id)
        return restart(context, connection, job)


def _new_run(connection: Connection, source: Run, now: float) -> Run:
    """A run of its own leaves the evaluation's state and dates as they are."""
    name = f"the analysis of {title_of(source)} (roster {source.roster_id})"
    job = runs.start(
        connection, runs.roster_id(connection, name), source.method, 1, now, refresh=False
    )
    priority = source.priority + _AFTER_EVERY_EVALUATION
    runs.change(connection, job.id, phase=Phase.ANALYSE.value, priority=priority)
    return job


def last_options(context: Context, source: Run) -> AnalysisOptions:
    """What was last asked of this roster's analysis."""
    with context.database.reading() as connection:
        stored = analyses.of_roster(connection, source.roster_id)
    return stored.brief if stored else AnalysisOptions(source.id)


def analysis_job(context: Context, source: Run) -> Run | None:
    """The run that does, or last did, this roster's analysis."""
    with context.database.reading() as connection:
        stored = analyses.of_roster(connection, source.roster_id)
        return runs.by_id(connection, stored.run_id) if stored else None


def check_outcome(context: Context, job: Run) -> None:
    """Raises unless the analysis is whole. It is whole without some of its contexts."""
    if job.state not in {RunState.DONE, RunState.PARKED}:
        raise BylineError(f"The analysis is {job.state}. The same command carries on.")
    with context.database.reading() as connection:
        counted = progress.stored(connection, job.id)
    if counted and any(trouble.stage is not Stage.CONTEXTS for trouble in counted.troubles):
        raise BylineError("Part of the analysis failed: see Byline's log, and analyse again.")
