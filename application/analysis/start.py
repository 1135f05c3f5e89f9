"""Start or continue the analysis of a run."""

from dataclasses import replace

from sqlalchemy import Connection

from byline.errors import BylineError, Extra
from models.analysis import analyses
from models.analysis.values import AnalysisOptions
from models.queue import progress
from models.queue.tasks import Stage
from models.rosters import rosters, runs
from models.rosters.runs import Phase, Run, RunState, title_of
from workers.analysis.expert_index import local_embedding
from workers.context import Context
from workers.pipeline.run_lifecycle import ROSTERS_LOCK, restart

MAX_TOPICS = 500

_AFTER_EVERY_EVALUATION = 100_000
"""Added to the priority number, so that an analysis waits for every evaluation."""


def start_analysis(
    context: Context,
    source: Run,
    *,
    count: int | None = None,
    contexts: bool = False,
    retrain: bool = False,
    embeddings: bool | None = None,
) -> Run:
    """Queue the analysis, and return the run that does the work.

    `count` is the number of topics, and 0 chooses it from the number of papers. `count` and
    `embeddings` are remembered until they are changed.
    """
    if count is not None and not 0 <= count <= MAX_TOPICS:
        raise BylineError(f"{count} topics cannot be found. Ask for 1 to {MAX_TOPICS}.")
    if count or retrain:
        Extra.TOPICS.require("Finding topics")
    former = last_options(context, source)
    options = AnalysisOptions(
        source.id, former.topics if count is None else count or None, contexts
    )
    if embeddings or (embeddings is None and former.embedding):
        # Outside the transaction, since a model may have to be downloaded.
        options = replace(options, embedding=local_embedding(context.settings, former.embedding))
    with context.database.writing(ROSTERS_LOCK) as connection:
        source = runs.by_id(connection, source.id) or source
        if source.state not in runs.WITH_RESULTS:
            raise BylineError(f"Run {source.id} is {source.state}. Analyse one that has finished.")
        earlier = analyses.of_roster(connection, source.roster_id)
        job = runs.by_id(connection, earlier.run_id) if earlier else None
        job = job or _new_run(connection, source, context.database.now())
        if earlier and earlier.options == options and job.state is RunState.RUNNING and not retrain:
            return job
        analyses.store_options(connection, source.roster_id, job.id, options)
        if retrain or options.topics != former.topics:
            analyses.drop_model(connection, source.roster_id)
        return restart(context, connection, job)


def _new_run(connection: Connection, source: Run, now: float) -> Run:
    """Give the analysis a run of its own, so that the evaluation keeps its state and dates."""
    name = f"the analysis of {title_of(source)} (roster {source.roster_id})"
    job = runs.start(
        connection, rosters.find_or_add(connection, name), source.method, 1, now, refresh=False
    )
    priority = source.priority + _AFTER_EVERY_EVALUATION
    runs.change(connection, job.id, phase=Phase.ANALYSE.value, priority=priority)
    return job


def last_options(context: Context, source: Run) -> AnalysisOptions:
    """Return the options with which this roster was last analysed."""
    with context.database.reading() as connection:
        stored = analyses.of_roster(connection, source.roster_id)
    return stored.options if stored else AnalysisOptions(source.id)


def analysis_job(context: Context, source: Run) -> Run | None:
    """Return the run that does, or last did, this roster's analysis."""
    with context.database.reading() as connection:
        stored = analyses.of_roster(connection, source.roster_id)
        return runs.by_id(connection, stored.run_id) if stored else None


def check_outcome(context: Context, job: Run) -> None:
    """Raise `BylineError` unless the analysis succeeded. Missing citation contexts are allowed."""
    if job.state not in {RunState.DONE, RunState.PARKED}:
        raise BylineError(f"The analysis is {job.state}. The same command carries on.")
    with context.database.reading() as connection:
        counted = progress.stored(connection, job.id)
    if counted and any(trouble.stage is not Stage.CONTEXTS for trouble in counted.troubles):
        raise BylineError("Part of the analysis failed: see Byline's log, and analyse again.")
