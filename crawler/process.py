"""A crawler process: every spider on one desk, each started when its first task arrives."""

import asyncio
import sys
from collections.abc import Callable
from contextlib import suppress

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings as ScrapySettings

from crawler.scheduling.task_feeder import TaskFeeder
from models.db.database import Database
from models.settings import Settings

_OPEN_FILES = 4096


def crawl(
    settings: Settings, database: Database, on_stop: Callable[[Callable[[], object]], None]
) -> None:
    """Crawl until told to stop. `on_stop` is given the function, safe in any thread, that tells."""
    _allow_many_connections()
    # Named outright: the working folder may hold another project's scrapy.cfg.
    configuration = ScrapySettings()
    configuration.setmodule("crawler.settings", priority="project")
    configuration.set("BYLINE", settings)
    configuration.set("LOG_INSTALL_ROOT_HANDLER", False)
    process = AsyncCrawlerProcess(configuration)
    from twisted.internet import reactor

    loop = asyncio.get_event_loop()
    desk = TaskFeeder(settings, database)
    desk.summon = lambda name: process.crawl(name, desk=desk)
    serving = loop.create_task(desk.run())
    serving.add_done_callback(lambda _: reactor.crash())  # type: ignore[misc]
    on_stop(lambda: loop.call_soon_threadsafe(desk.close))
    process.start(stop_after_crawl=False, install_signal_handlers=False)
    serving.result()


def _allow_many_connections() -> None:
    """macOS starts a process with room for 256 open files."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, _OPEN_FILES), hard))
