"""A spider whose work is rows in the database."""

import asyncio
import logging
from collections.abc import AsyncIterator, Coroutine, Iterable, Mapping, Sequence
from typing import Any, Self, cast

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response
from sqlalchemy.exc import DBAPIError

from byline import __version__
from byline.errors import BylineError
from crawler.errors import AlreadyStored, Blocked, Busy, Refused, refusal
from crawler.scheduling.host_throttle import Pace
from crawler.scheduling.task_feeder import TaskFeeder
from crawler.scheduling.task_store import Finished
from models.db.schema import open_database
from models.queue.hosts import Block
from models.queue.tasks import Task, TaskOutcome, TaskState
from models.settings import Settings

AGENT = "Byline"

logger = logging.getLogger(__name__)


class TaskSpider(Spider):
    """Takes tasks from the desk and hands in one `Finished` for each.

    Under `scrapy crawl` it has a desk of its own, and ends when none of its tasks is left.
    """

    desk: TaskFeeder
    obeys_robots = False
    outwaits_outages = False
    """Whether tasks are parked, and not failed, while their host is down."""
    pause_when_refused: float | None = None
    """Seconds to stay away after a 429 or 503 with no Retry-After; by default a growing pause."""

    _own_desk = False

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        if "desk" not in kwargs:
            settings = Settings.load()
            spider.desk, spider._own_desk = (
                TaskFeeder(settings, open_database(settings), cls.name),
                True,
            )
        settings = spider.desk.settings
        contact = f"; mailto:{settings.contact}" if settings.contact else ""
        agent = f"{AGENT}/{__version__} (research evaluation{contact})"
        crawler.settings.setdict(
            {"USER_AGENT": agent, "DOWNLOAD_TIMEOUT": settings.timeout}, "spider"
        )
        return spider

    def pace(self, request: Request) -> Pace:
        raise NotImplementedError

    def block_for(self, response: Response, now: float) -> Block | None:
        """The block that a reply calls for, such as a spent budget or a bot check."""
        raise NotImplementedError

    def stray_redirect(self, url: str) -> Exception | None:
        """What it means to be sent to this address, if it is not to be followed."""
        return None

    def groups(self, tasks: Sequence[Task]) -> Iterable[Sequence[Task]]:
        """The tasks that are done together."""
        return ([task] for task in tasks)

    async def work(self, tasks: Sequence[Task]) -> Iterable[Finished]:
        raise NotImplementedError

    async def start(self) -> AsyncIterator[Finished]:
        """Yields nothing. Scrapy takes one item in each turn of its loop, so a busy crawler's
        results would pile up here, and be lost at a stop. They go straight to the desk."""
        await self._serve()
        return
        yield

    async def _serve(self) -> None:
        inbox, running = self.desk.inboxes[self.name], set()

        def spawn(job: Coroutine[Any, Any, None]) -> None:
            running.add(started := asyncio.create_task(job))
            started.add_done_callback(running.discard)

        if self._own_desk:
            spawn(self.desk.run())
        try:
            while (claimed := await inbox.get()) is not None:
                for group in self.groups(claimed):
                    spawn(self._see_through(group))
        finally:
            for job in running:
                job.cancel()

    async def _see_through(self, tasks: Sequence[Task]) -> None:
        finished: list[Finished] = []
        while not finished:
            try:
                finished = list(await self.work(tasks))
            except DBAPIError:
                await asyncio.sleep(1)
            except Exception:
                logger.exception("The %s spider failed on a reply of %s", self.name, tasks[0].host)
                failed = TaskOutcome(TaskState.FAILED, "the reply could not be read")
                finished = [Finished(task, None, failed) for task in tasks]
        for item in finished:
            self.desk.hand_in(item)

    async def download(
        self,
        url: str,
        *,
        headers: Mapping[str, str] | None = None,
        meta: dict[str, Any] | None = None,
    ) -> Response:
        """The reply after redirects and retries, whatever its status. Raises `Refused`."""
        try:
            request = Request(url, headers=headers, meta=meta, dont_filter=True)
            return await self.crawler.engine.download_async(request)
        except (Busy, AlreadyStored, DBAPIError, BylineError):
            raise
        except Exception as error:
            raise refusal(error) from error


def outcome_of(refused: Refused) -> TaskOutcome:
    if isinstance(refused, Blocked) and refused.block.parks:
        return TaskOutcome(TaskState.PARKED, str(refused), refused.block.until)
    return TaskOutcome(TaskState.FAILED, str(refused))


class SpiderPolicy:
    """A downloader middleware that knows its spider, and through it the process's desk."""

    def __init__(self, spider: TaskSpider) -> None:
        self.spider = spider
        self.desk = spider.desk

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(cast(TaskSpider, crawler.spider))
