"""The publications on a roster member's homepage, and on the pages of them that it links to."""

import asyncio
from collections.abc import Iterable, Sequence

from byline.errors import BylineError
from byline.records import Listing, PublicationList
from byline.results.lists import ListFailure
from crawler.errors import Refused, status_refusal
from crawler.scheduling.task_store import Finished, Unanswered
from crawler.spiders.base import outcome_of
from crawler.spiders.pages import PagesSpider, charset_of
from models.discovery.crawls import site_of, within
from models.papers.answers import SourceAnswer
from models.papers.queries import Query
from models.queue.tasks import Task, TaskOutcome, TaskState


class HomepageSpider(PagesSpider):
    """A list from here has no citation counts, and is never taken to be whole."""

    name = "homepage"

    async def work(self, tasks: Sequence[Task]) -> Iterable[Finished]:
        (task,) = tasks
        query = task.read(Query)
        assert query.person and query.person.homepage
        url = query.person.homepage
        try:
            return [Finished(task, SourceAnswer(query, await self._papers(url, query.person.name)))]
        except Refused as refused:
            failure, outcome = f"{url} was not fetched: {refused}.", outcome_of(refused)
        except BylineError as error:
            failure = str(error)
            outcome = TaskOutcome(TaskState.FAILED, "no list was read from the homepage")
        return [Finished(task, Unanswered(query, ListFailure(failure)), outcome)]

    async def _papers(self, address: str, owner: str) -> PublicationList:
        # Every crawler loads every spider, and most runs need none of these.
        from byline.documents.homepages import visit
        from byline.documents.own_papers import MOST_LIST_PAGES, as_list, distinct, own_papers
        from byline.documents.publication_lists import read_publication_list

        def papers_on(url: str, body: bytes, charset: str | None) -> list[Listing]:
            found = read_publication_list(body, url, owner=owner, charset=charset)
            return own_papers(found.listings, owner)

        url, body, charset = await self._page(address)
        papers = await asyncio.to_thread(papers_on, url, body, charset)
        seen = await asyncio.to_thread(visit, url, body, charset=charset)
        links = [link.url for link in seen.publication_lists if within(link.url, [site_of(url)])]
        notes = []
        for link in links[:MOST_LIST_PAGES]:
            try:
                papers += await asyncio.to_thread(papers_on, *await self._page(link))
            except Refused as refused:
                # A temporary failure must not replace a stored list with a shorter one.
                if not refused.lasting:
                    raise
                notes.append(f"{link} was not fetched: {refused}.")
        if not papers:
            raise BylineError(" ".join([f"No list of publications was found at {url}.", *notes]))
        return as_list(distinct(papers), url, notes)

    async def _page(self, url: str) -> tuple[str, bytes, str | None]:
        response = await self.download(url)
        if response.status not in {200, 203}:
            raise status_refusal(response.status)
        return response.url, response.body, charset_of(response)
