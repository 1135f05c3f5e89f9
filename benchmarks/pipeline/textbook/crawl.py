import csv
import os
import sys
import time
from pathlib import Path

import scrapy
from redis import Redis
from rq import Queue
from scrapy.crawler import AsyncCrawlerProcess
from sqlalchemy.orm import Session

from benchmarks.pipeline.textbook import store


class Pipeline:
    def open_spider(self):
        self.session = Session(store.engine)
        self.queue = Queue("textbook", connection=Redis.from_url(os.environ["TEXTBOOK_REDIS"]))

    def process_item(self, item):
        self.session.add(page := store.Page(**item))
        self.session.commit()
        self.queue.enqueue(store.extract, page.id)
        return item


class Spider(scrapy.Spider):
    name = "textbook"

    async def start(self):
        self.started = time.process_time()
        for path in sorted(Path(sys.argv[1]).glob("*.csv")):
            for row in csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()):
                if row["Authors"].endswith("…"):
                    seeds = row["Authors"].rstrip("…").split(", ")
                    known = {"title": row["Title"], "seeds": seeds}
                    yield scrapy.Request(row["ArticleURL"], cb_kwargs=known)

    def parse(self, response, **known):
        yield {"url": response.url, "html": response.text} | known

    def closed(self, reason):
        print(time.process_time() - self.started)


if __name__ == "__main__":
    listeners = {"TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False}
    process = AsyncCrawlerProcess(
        {"LOG_LEVEL": "INFO", "ITEM_PIPELINES": {Pipeline: 1}} | listeners
    )
    process.crawl(Spider)
    process.start()
