"""Collect: note which papers count for each person and, on request, ask for their contexts."""

from collections.abc import Iterator, Mapping

from sqlalchemy import Connection

from byline.indices.selection import admits
from byline.results.keys import number_of
from models.analysis import contexts, papers, people
from models.analysis.contexts import Sought
from models.analysis.people import PaperAuthor
from models.db.serialization import hashed
from models.papers import works
from models.queue.hosts import host_of
from models.queue.tasks import NewTask, Stage
from models.results import person_results
from models.results.person_results import StoredResult
from models.rosters import runs
from models.rosters.runs import Run
from workers.analysis.steps import assignment
from workers.batch import LeaseLost, TaskBatch

_SERVICE = "semanticscholar"
_PREFIXES = {"doi": "DOI:", _SERVICE: "", "arxiv": "ARXIV:", "pmid": "PMID:"}
"""The identifiers that the service takes, the surest first."""


def collect(batch: TaskBatch) -> None:
    with batch.context.database.snapshot() as connection:
        analysis, ids = assignment(connection, batch)
        if (source := runs.by_id(connection, analysis.brief.source_run)) is None:
            raise LeaseLost
        result_ids = people.result_ids(connection, source.id, ids)
        authors = [
            _author(connection, source, stored, result_ids)
            for stored in person_results.of_run(
                connection, source.id, with_items=True, researcher_ids=ids
            )
        ]
        wanted = set().union(*(author.work_ids for author in authors))
        sought = list(_unasked(connection, source, wanted)) if analysis.brief.contexts else []
    host = host_of(batch.context.settings.origin(_SERVICE))
    orders = [
        NewTask(hashed(Stage.CONTEXTS, one), Stage.CONTEXTS, one, host, _SERVICE) for one in sought
    ]
    with batch.finishing(changes_works=False) as connection:
        people.store(connection, analysis.roster_id, authors)
        batch.run.enqueue(connection, orders)


def _author(
    connection: Connection, source: Run, stored: StoredResult, result_ids: Mapping[int, int | None]
) -> PaperAuthor:
    assessment, number = stored.assessment, stored.researcher_id
    record = assessment.record if assessment else None
    counted = {
        number_of(item.work_key)
        for paper, item in zip(record.papers if record else (), stored.items, strict=True)
        if admits(source.method.rules, paper) is not False
    }
    present = frozenset(works.of_listings(connection, counted).values())
    return PaperAuthor(number, result_ids[number], people.member_of(stored), present)


def _unasked(connection: Connection, source: Run, work_ids: set[int]) -> Iterator[Sought]:
    """Contexts are asked for once, and again for a run that asked its sources anew."""
    listings_of = papers.listing_digests(connection, work_ids)
    fetched = contexts.fetched(connection, (n for own in listings_of.values() for n in own))
    fresh = {number for number, at in fetched.items() if at >= source.fresh_since}
    due = [work for work, own in listings_of.items() if fresh.isdisjoint(own)]
    for work_id, evidence in works.evidence(connection, due).items():
        known = {f"doi:{each.doi}" for each in evidence.listings.values() if each.doi}
        known.update(*(each.ids for each in evidence.listings.values()))
        ids = dict(one.split(":", 1) for one in sorted(known))
        if scheme := next((scheme for scheme in _PREFIXES if scheme in ids), None):
            yield Sought(work_id, _PREFIXES[scheme] + ids[scheme])
