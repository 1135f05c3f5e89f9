"""Ask each service for a known paper, and say whether Byline can use what comes back."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import cast

from scrapy import signals
from scrapy.crawler import AsyncCrawlerProcess

from byline.errors import BylineError
from byline.sources.replies import BotCheck
from crawler.errors import Blocked, NeedsKey, Refused
from crawler.known_records import KnownRecord
from crawler.process import crawler_process, run_until_done
from crawler.scheduling.task_feeder import TaskFeeder
from crawler.spiders.service import ClosedToRobots
from crawler.spiders.source import SourceSpider
from models.db.database import Database
from models.settings import Settings

_WAIT_FOR_TURN_S = 30.0
"""The time allowed beyond the timeout, for the pauses before robots.txt and the request."""


class ServiceState(StrEnum):
    WORKS = "works"
    NEEDS_KEY = "needs a key"
    KEY_REFUSED = "refuses the key"
    BUDGET_SPENT = "has no budget left"
    CLOSED = "refuses programs"
    CHANGED = "has changed"
    UNREACHABLE = "does not answer"


@dataclass(frozen=True, slots=True)
class ServiceCheck:
    label: str
    state: ServiceState
    detail: str = ""
    is_usual: bool = False
    """Whether a sound installation can be in this state, so that nothing needs mending."""

    @property
    def works(self) -> bool:
        return self.state is ServiceState.WORKS


class _PacingOnly(TaskFeeder):
    """Keeps to the pace and the blocks that all crawlers share, and takes none of their tasks."""

    def _free_slots(self, host: str) -> int:
        return 0


def check_services(
    settings: Settings, database: Database, records: Sequence[KnownRecord]
) -> list[ServiceCheck]:
    """Check each record's service. A process can do this only once, as it runs Scrapy's reactor."""
    process = crawler_process(settings, RETRY_TIMES=1)
    feeder = _PacingOnly(settings, database)

    async def check_one_service(name: str) -> list[ServiceCheck]:
        spider, checks = await _started(process, feeder, name), list[ServiceCheck]()
        for record in records:
            if record.service == name and all(check.works for check in checks):
                checks.append(await _check(spider, record))
        return checks

    async def check_all() -> list[ServiceCheck]:
        pacing = asyncio.create_task(feeder.run())
        try:
            names = dict.fromkeys(record.service for record in records)
            found = await asyncio.gather(*map(check_one_service, names))
            return [check for checks in found for check in checks]
        finally:
            feeder.close()
            await pacing

    from twisted.internet import reactor

    try:
        return run_until_done(process, check_all())
    finally:
        # The threads that look up host names would keep the command from ending.
        reactor.getThreadPool().stop()


async def _started(process: AsyncCrawlerProcess, feeder: TaskFeeder, name: str) -> SourceSpider:
    crawler = process.create_crawler(name)
    opened = asyncio.ensure_future(crawler.signals.wait_for(signals.spider_opened))
    crawling = process.crawl(crawler, feeder=feeder)
    await asyncio.wait([opened, crawling], return_when=asyncio.FIRST_COMPLETED)
    if crawling.done():
        crawling.result()
    return cast(SourceSpider, crawler.spider)


async def _check(spider: SourceSpider, record: KnownRecord) -> ServiceCheck:
    label = f"{spider.label}, {record.part}" if record.part else spider.label
    try:
        async with asyncio.timeout(spider.feeder.settings.timeout + _WAIT_FOR_TURN_S):
            missing = record.lacks(await record.request(spider))
    except TimeoutError:
        return ServiceCheck(label, ServiceState.UNREACHABLE, "No reply came in time.")
    except (Refused, BylineError) as error:
        state = _state_after(error, spider)
        said = spider.explain(error)[0].message
        if state is ServiceState.CHANGED:
            # What follows the first sentence is advice on the user's own identifier or file.
            return _changed(label, f"{said.partition('. ')[0].rstrip('.')}.")
        # The services that are read as web pages are known to turn programs away at times.
        usual = state is ServiceState.NEEDS_KEY or (
            state is ServiceState.CLOSED and spider.obeys_robots
        )
        return ServiceCheck(label, state, said, usual)
    if missing is None:
        return _changed(label, f'Its reply lacks a paper that it used to have ("{record.title}").')
    if missing:
        return _changed(label, f"A known paper came without these: {', '.join(missing)}.")
    return ServiceCheck(label, ServiceState.WORKS, is_usual=True)


def _changed(label: str, how: str) -> ServiceCheck:
    advice = "Compare one person's results with the service's own pages before you rely on it."
    return ServiceCheck(label, ServiceState.CHANGED, f"{how} {advice}")


def _state_after(error: Refused | BylineError, spider: SourceSpider) -> ServiceState:
    if isinstance(error, BotCheck | ClosedToRobots):
        return ServiceState.CLOSED
    if isinstance(error, BylineError):
        return ServiceState.CHANGED
    if isinstance(error, Blocked) and error.block.key_digest is not None:
        if error.block.parks:
            return ServiceState.BUDGET_SPENT
        return ServiceState.KEY_REFUSED if spider.key else ServiceState.NEEDS_KEY
    if isinstance(error, Blocked) and not error.block.parks:
        return ServiceState.CLOSED
    takes_key = hasattr(spider.feeder.settings, f"{spider.name}_key")
    if isinstance(error, NeedsKey) or (error.status == 429 and takes_key and not spider.key):
        return ServiceState.NEEDS_KEY
    return ServiceState.CLOSED if error.status in {401, 403} else ServiceState.UNREACHABLE
