"""The base classes of Byline's spiders and middlewares. A spider's work is the database's tasks."""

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
    """Takes tasks from the feeder, and gives back one `Finished` for each.

    Under `scrapy crawl` it has a feeder of its own, and ends when none of its tasks is left.
    """

    feeder: TaskFeeder
    obeys_robots = False
    waits_out_outages = False
    """Whether tasks are parked, and not failed, while their host is down."""
    pause_when_refused: float | None = None
    """Seconds to wait after a 429 or 503 with no Retry-After. By default the pause grows."""

    _own_feeder = False

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        if "feeder" not in kwargs:
            settings = Settings.load()
            spider.feeder = TaskFeeder(settings, open_database(settings), cls.name)
            spider._own_feeder = True
        settings = spider.feeder.settings
        contact = f"; mailto:{settings.contact}" if settings.contact else ""
        agent = f"{AGENT}/{__version__} (research evaluation{contact})"
        crawler.settings.setdict(
            {"USER_AGENT": agent, "DOWNLOAD_TIMEOUT": settings.timeout}, "spider"
        )
        return spider

    def pace(self, request: Request) -> Pace:
        raise NotImplementedError

    def block_for(self, response: Response, now: float) -> Block | None:
        """Return the block that a reply calls for, such as a spent budget or a bot check."""
        raise NotImplementedError

    def is_busy(self, response: Response) -> bool:
        """Return whether the reply means "ask again later", although its status does not."""
        return False

    def redirect_error(self, url: str) -> Exception | None:
        """Return the error to raise if a redirect to this URL must not be followed."""
        return None

    def groups(self, tasks: Sequence[Task]) -> Iterable[Sequence[Task]]:
        """Split the tasks into the groups that are done together."""
        return ([task] for task in tasks)

    async def work(self, tasks: Sequence[Task]) -> Iterable[Finished]:
        raise NotImplementedError

    async def start(self) -> AsyncIterator[Finished]:
        """Do the tasks, and yield nothing: their results go straight to the feeder.

        Scrapy takes one item in each turn of its loop, so the results of a busy crawler would pile
        up here and be lost when it stops.
        """
        await self._serve()
        return
        yield

    async def _serve(self) -> None:
        inbox, running = self.feeder.inboxes[self.name], set()

        def spawn(job: Coroutine[Any, Any, None]) -> None:
            running.add(started := asyncio.create_task(job))
            started.add_done_callback(running.discard)

        if self._own_feeder:
            spawn(self.feeder.run())
        try:
            while (claimed := await inbox.get()) is not None:
                for group in self.groups(claimed):
                    spawn(self._do_tasks(group))
        finally:
            for job in running:
                job.cancel()

    async def _do_tasks(self, tasks: Sequence[Task]) -> None:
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
            self.feeder.submit_result(item)

    async def download(
        self,
        url: str,
        *,
        headers: Mapping[str, str] | None = None,
        meta: dict[str, Any] | None = None,
    ) -> Response:
        """Return the reply after redirects and retries, whatever its status. Raises `Refused`."""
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


class TaskMiddleware:
    """A downloader middleware that has access to its spider and to the feeder."""

    def __init__(self, spider: TaskSpider) -> None:
        self.spider = spider
        self.feeder = spider.feeder

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(cast(TaskSpider, crawler.spider))
