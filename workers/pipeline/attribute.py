"""The attribute stage: share a run's export out, so that each member has a stored list from it."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext

from byline.errors import BylineError
from byline.records import PublicationList
from byline.results.exports import share_out
from byline.results.lists import ListFailure
from models.db.dialects import chunks
from models.db.serialization import hashed
from models.papers import exports, lists
from models.papers.answers import PackedListings, SourceAnswer
from models.queue.tasks import NewTask, Stage
from models.rosters import runs
from models.rosters.runs import Enrolment, ExportUse, Run
from workers.batch import TaskBatch
from workers.pipeline.harvest import assemble_export
from workers.pipeline.match import joint_match_tasks
from workers.pipeline.member_data import drop_unused_files

_LISTS_PER_TRANSACTION = 100
_WORTH_COLLECTING = 10_000


def attribute_task(run: Run, use: ExportUse, after: Sequence[NewTask]) -> NewTask:
    waits_for = after[-1].id if after else None
    return NewTask(hashed(run.id, Stage.ATTRIBUTE), Stage.ATTRIBUTE, use, waits_for=waits_for)


def attribute(batch: TaskBatch) -> None:
    """Attribute the papers, unless an earlier run of the same people and export has done so."""
    use, run = batch.tasks[0].read(ExportUse), batch.run
    with batch.context.database.snapshot() as connection:
        enrolled = list(runs.enrolments(connection, run.id).values())
        list_ids = [query.id for each in enrolled for query in each.export_lists]
        is_done = exports.is_attributed(connection, use.attribution_id)
        is_done = is_done and len(lists.states(connection, list_ids)) == len(list_ids)
    failure = None if is_done else _share_out(batch, use, enrolled)
    with batch.finishing() as connection:
        if failure:
            for query in (query for each in enrolled for query in each.export_lists):
                lists.store_failure(connection, query, failure)
            if use.earlier is None:
                return
        # The former lists go only now, so that the papers which stay need no new matching.
        drop_unused_files(connection, run, enrolled)
        run.enqueue(connection, list(joint_match_tasks(connection, run, list_ids)))


def _share_out(batch: TaskBatch, use: ExportUse, enrolled: list[Enrolment]) -> ListFailure | None:
    """Return why a harvest failed, if it did. The earlier one then stays, as any list does."""
    try:
        found = _papers_of(batch, use)
    except BylineError as error:
        if use.earlier:
            _store_shares(batch, use.earlier, enrolled, _papers_of(batch, use.earlier))
        return ListFailure(str(error))
    _store_shares(batch, use, enrolled, found)
    return None


def _papers_of(batch: TaskBatch, use: ExportUse) -> list[PublicationList]:
    """Return the export's papers. A harvest becomes an export when it is first needed."""
    database = batch.context.database
    with database.snapshot() as connection:
        if exports.by_id(connection, use.export_id) or not batch.run.method.institutions:
            return exports.load_lists(connection, use.export_id)
    return assemble_export(database, batch.run, use.export_id)


@contextmanager
def _collecting_at_the_end() -> Iterator[None]:
    """Attribution needs its millions of objects until it ends, and then only cycles hold them."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
        gc.collect()


def _store_shares(
    batch: TaskBatch, use: ExportUse, enrolled: list[Enrolment], found: list[PublicationList]
) -> None:
    """Store each member's list. Storing it twice does no harm."""
    database = batch.context.database
    with database.snapshot() as connection:
        read_at = exports.read_at(connection, use.export_id)
    # Someone whose row cannot be used gets no list, but their papers must not go to a namesake.
    is_large = sum(len(each.listings) for each in found) > _WORTH_COLLECTING
    with _collecting_at_the_end() if is_large else nullcontext():
        shares, leftovers = share_out([each.with_every_name for each in enrolled], found)
    packed: PackedListings = {}
    answers = (
        SourceAnswer(query, share.found, share.attributions, packed)
        for share in shares
        for query in enrolled[share.member].export_lists
        if query.source == share.found.source
    )
    for some in chunks(answers, _LISTS_PER_TRANSACTION):
        with database.writing() as connection:
            lists.store_answers(connection, some, read_at, review=False)
    with database.writing() as connection:
        exports.store_leftovers(connection, use.attribution_id, leftovers)
