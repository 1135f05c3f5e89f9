"""The normalise stage: gather OpenAlex's counts for a scored run's papers, and their histograms."""

from collections.abc import Iterable
from enum import IntEnum

from sqlalchemy import Connection

from byline.sources.costs import LOOKUPS_IN_A_REQUEST
from byline.units.options import Baseline
from byline.units.reference_sets import OpenAlexBaseline
from models.db.dialects import chunks
from models.db.serialization import hashed
from models.papers import baselines, exports
from models.papers.baselines import BaselineRequest
from models.queue import progress, tasks
from models.queue.hosts import host_of
from models.queue.tasks import NewTask, Stage
from models.results import person_results
from models.rosters import runs
from models.rosters.runs import Run, moment
from workers.batch import TaskBatch


class _Step(IntEnum):
    ASK_FOR_COUNTS = 0
    ASK_FOR_HISTOGRAMS = 1
    KEEP = 2


def queue_next_step(connection: Connection, run: Run) -> bool:
    """Queue the next step of a run that has no open tasks. Returns False if there is none."""
    if run.method.units.baseline is not Baseline.OPENALEX:
        return False
    step = len(tasks.payloads(connection, run.id, Stage.NORMALISE, int))
    # A run that is opened again for a decision keeps the baseline that it had.
    if step > _Step.KEEP or ((kept := baselines.of_run(connection, run.id)) and kept.whole):
        return False
    run.enqueue(connection, [NewTask(hashed(run.id, Stage.NORMALISE, step), Stage.NORMALISE, step)])
    return True


def normalise(batch: TaskBatch) -> None:
    run, step = batch.run, batch.tasks[0].read(_Step)
    since = max(run.fresh_since, run.started_at - baselines.KEPT_S)
    with batch.context.database.snapshot() as connection:
        dois = _dois_of(connection, run)
        counted = baselines.replies(connection, dois, since)
        papers = {reply.asked: reply.count for reply, _ in counted if reply.count}
        sets = {count.reference_set for count in papers.values()}
        grouped = baselines.replies(connection, sets, since)
    histograms = {reply.asked: reply.histogram for reply, _ in grouped}
    uncounted = sorted(dois.difference(reply.asked for reply, _ in counted))
    lacking = sorted(sets.difference(histograms))
    with batch.finishing(changes_works=False) as connection:
        if step is _Step.ASK_FOR_COUNTS:
            batches = chunks(uncounted, LOOKUPS_IN_A_REQUEST)
            _ask(connection, batch, (BaselineRequest(tuple(some)) for some in batches))
        elif step is _Step.ASK_FOR_HISTOGRAMS:
            _ask(connection, batch, (BaselineRequest(reference_set=name) for name in lacking))
        else:
            oldest = min((at for _, at in (*counted, *grouped)), default=run.started_at)
            found = dict(sorted(papers.items())), dict(sorted(histograms.items()))
            # A run that waits for a list will have more papers when it goes on.
            whole = not (uncounted or lacking or progress.first_due(connection, run.id))
            kept = OpenAlexBaseline(moment(oldest).date(), *found, whole)
            baselines.store_for_run(connection, run.id, kept)


def _dois_of(connection: Connection, run: Run) -> set[str]:
    """Return the DOIs of all years, since a report can be made again for other years."""
    people = person_results.of_run(connection, run.id, with_items=True)
    dois = {item.work.doi for person in people for item in person.items}
    if use := runs.export_in_use(connection, run):
        lists = exports.load_lists(connection, use.export_id)
        dois.update(one.doi for each in lists for one in each.listings)
    # These two characters separate the parts of a filter, and cannot be escaped.
    return {doi for doi in dois if doi and "," not in doi and "|" not in doi}


def _ask(connection: Connection, batch: TaskBatch, requests: Iterable[BaselineRequest]) -> None:
    run, host = batch.run, host_of(batch.context.settings.origin("openalex"))
    new_tasks = (NewTask(hashed(run.id, r), Stage.BASELINE, r, host, "openalex") for r in requests)
    run.enqueue(connection, new_tasks)
