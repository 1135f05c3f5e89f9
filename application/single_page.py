"""Fetch a single page at once, under all the crawler's rules, and store nothing."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from byline.errors import BylineError
from models.papers import pages
from models.papers.pages import PageRequest, page_id
from models.queue import tasks
from models.queue.hosts import host_of
from models.queue.tasks import NewTask, Stage
from models.settings import Settings
from workers.context import Context
from workers.pipeline.author_lookup import page_url
from workers.runtime.supervisor import ProcessRole, Supervisor


def fetch_now(link: str) -> tuple[bytes, str | None]:
    """Return a page's bytes and charset, or raise `BylineError` with the cause of the failure."""
    with TemporaryDirectory(prefix="byline-") as folder:
        settings = Settings.load().apart(Path(folder))
        if (url := page_url(link, settings)) is None:
            raise BylineError(f"{link} is not the address of a web page.")
        context = Context.open(settings)
        database, number = context.database, page_id(url)
        task = NewTask(number, Stage.FETCH, PageRequest(url), host_of(url), "pages")
        with database.writing() as connection:
            tasks.enqueue(connection, [task], run_id=0, priority=0, since=0)
        with (Path(folder) / "log").open("ab") as log, Supervisor(context, log) as children:
            pending = True
            while pending:
                children.keep(ProcessRole.CRAWLER, 1)
                time.sleep(0.05)
                with database.reading() as connection:
                    pending = tasks.any_for_crawlers(connection)
                    page = pages.load(connection, [number]).get(number)
        database.close()
    if page is None or (body := page.body) is None:
        cause = page.failure if page else "the reply could not be read"
        raise BylineError(
            f"{link} was not fetched: {cause}. You can save the page and name the file."
        )
    return body, page.charset
