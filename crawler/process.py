"""Run a crawler process. Its spiders share one feeder, and start when they get their first task."""

import asyncio
import gc
import sys
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings as ScrapySettings
from scrapy.utils.misc import load_object

from crawler.scheduling.task_feeder import TaskFeeder
from models.db.database import Database
from models.settings import Settings

T = TypeVar("T")
_OPEN_FILES = 4096


def crawl(
    settings: Settings, database: Database, on_stop: Callable[[Callable[[], object]], None]
) -> None:
    """Crawl until stopped. `on_stop` is given the stop function, which any thread may call."""
    _allow_many_connections()
    process = crawler_process(settings)
    _import_components(process.settings)
    # The modules stay for good, so the garbage collector need not look through them.
    gc.freeze()
    loop = asyncio.get_event_loop()
    feeder = TaskFeeder(settings, database)
    feeder.start_spider = lambda name: process.crawl(name, feeder=feeder)
    on_stop(lambda: loop.call_soon_threadsafe(feeder.close))
    run_until_done(process, feeder.run())


def crawler_process(settings: Settings, **overrides: int) -> AsyncCrawlerProcess:
    """Set Scrapy up. `overrides` are Scrapy's settings, and replace those of every spider."""
    # The module is named here because the working folder may hold some other scrapy.cfg.
    configuration = ScrapySettings()
    configuration.setmodule("crawler.settings", priority="project")
    configuration.set("BYLINE", settings)
    configuration.set("LOG_INSTALL_ROOT_HANDLER", False)
    configuration.setdict(overrides, priority="cmdline")
    return AsyncCrawlerProcess(configuration)


def run_until_done(process: AsyncCrawlerProcess, job: Coroutine[Any, Any, T]) -> T:
    from twisted.internet import reactor

    running = asyncio.get_event_loop().create_task(job)
    running.add_done_callback(lambda _: reactor.crash())  # type: ignore[misc]
    process.start(stop_after_crawl=False, install_signal_handlers=False)
    return running.result()


def _import_components(configuration: ScrapySettings) -> None:
    """Import what every spider needs now, so that it does not hold up the first requests."""
    paths = [configuration[name] for name in ("SCHEDULER_PRIORITY_QUEUE", "DUPEFILTER_CLASS")]
    for name in ("DOWNLOADER_MIDDLEWARES", "SPIDER_MIDDLEWARES"):
        paths += configuration.get_component_priority_dict_with_base(name)
    for path in (*paths, configuration["DOWNLOAD_HANDLERS"]["https"]):
        load_object(path)


def _allow_many_connections() -> None:
    """Raise the limit on open files, which is only 256 on macOS."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, _OPEN_FILES), hard))
