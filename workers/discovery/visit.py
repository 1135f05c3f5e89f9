"""Visit: read the pages and PDFs that a focused crawl fetched, and choose its next ones."""

from dataclasses import replace

from sqlalchemy import Connection

from byline.documents.homepages import canonical
from byline.errors import BylineError
from models.db.serialization import decompress, pack
from models.discovery import citations, crawls, frontier
from models.discovery.frontier import FetchResult, FrontierUrl, UrlPurpose, UrlState
from models.rosters.runs import Run
from workers.batch import TaskBatch
from workers.discovery.co_training import model_of
from workers.discovery.page_reader import PageFindings, PageReader
from workers.discovery.scheduler import queue_next_fetches, url_id
from workers.runtime.supervisor import PAGE_TIME_LIMIT_S, PDF_TIME_LIMIT_S, within_time_limit

_LOST = FetchResult("", failure="the reply could not be read", lasting=False)


def visit(batch: TaskBatch) -> None:
    database, run = batch.context.database, batch.run
    with database.reading() as connection:
        visitor = PageReader(run, crawls.load(connection, run.id).brief, model_of(connection, run))
        ours = frontier.by_id(connection, (task.read(int) for task in batch.tasks))
        arrivals = {
            number: frontier.fetch_result_of(connection, number) or _LOST for number in ours
        }
    harvests = {number: _read(visitor, lead, arrivals[number]) for number, lead in ours.items()}
    with batch.finishing() as connection:
        for number, harvest in harvests.items():
            if isinstance(harvest, PageFindings):
                _store(connection, run, ours[number], arrivals[number], harvest)
            else:
                fate = UrlState.DEAD if harvest.lasting else UrlState.FAILED
                frontier.mark(connection, number, fate, note=harvest.failure)
        queue_next_fetches(connection, run)


def _read(
    visitor: PageReader, lead: FrontierUrl, arrival: FetchResult
) -> PageFindings | FetchResult:
    """The arrival itself, with its failure, where it gives nothing."""
    if arrival.body is None:
        return arrival
    try:
        with within_time_limit(
            PDF_TIME_LIMIT_S if lead.aim is UrlPurpose.PDF else PAGE_TIME_LIMIT_S
        ):
            return visitor.read(lead, arrival.final_url, decompress(arrival.body), arrival.charset)
    except BylineError as error:
        return replace(arrival, failure=str(error).rstrip("."))


def _store(
    connection: Connection, run: Run, lead: FrontierUrl, arrival: FetchResult, harvest: PageFindings
) -> None:
    finding = harvest.finding
    packed = finding and pack(finding)
    frontier.mark(connection, lead.id, UrlState.READ, finding=packed, features=harvest.features)
    if finding and finding.homepage:
        frontier.mark_fruitful(connection, [lead.id, lead.parent_id or lead.id])
    citations.store(connection, run.id, lead.id, harvest.references)
    frontier.add(connection, run.id, harvest.onward)
    frontier.add(connection, run.id, harvest.outside, UrlState.OUTSIDE)
    elsewhere = [each.url for each in harvest.onward if each.aim is not UrlPurpose.SEARCH]
    covered = [canonical(arrival.final_url) or lead.url, *elsewhere]
    unwanted = (
        FrontierUrl(url_id(run, UrlPurpose.SEARCH, url), UrlPurpose.SEARCH, url) for url in covered
    )
    frontier.add(connection, run.id, unwanted, UrlState.COVERED)
