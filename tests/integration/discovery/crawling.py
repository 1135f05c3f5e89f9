"""Discovery in this process, with the test in the crawler's place."""

from application.discovery import discoveries
from crawler.scheduling.task_store import Finished
from interfaces.demo.server import HttpRequest
from models.db.serialization import compress
from models.discovery.frontier import FetchResult
from models.papers.pages import Fetched, PageRequest
from models.queue.tasks import Stage, TaskOutcome, TaskState
from models.rosters.runs import RunState
from tests.integration.discovery.department import Department
from tests.support.pipeline import Bench
from workers.pipeline.run_lifecycle import advance_run
from workers.runtime.run_tasks import work_once

ORIGIN = "http://earth.example.edu"


class Crawling(Bench):
    """`replies` changes the department's pages by path. No socket is opened."""

    def __init__(self, database_url, home):
        super().__init__(database_url, home)
        self.department = Department()
        self.department.outside.origin = "http://elsewhere.example.org"
        self.replies = self.department.changed

    def __enter__(self):
        return self

    def __exit__(self, *_raised):
        self.database.close()

    def start(self, path="/", budget=100, *, model=None, refresh=False, **options):
        crawl_options = discoveries.crawl_options(ORIGIN + path, budget=budget, **options)
        return discoveries.start_discovery(self.context, crawl_options, model, refresh=refresh)

    def discover(self, *arguments, **options):
        return self.see_through(self.start(*arguments, **options))

    def see_through(self, run):
        """The proposals, by name."""
        while (run := self.reread(run)).state is RunState.RUNNING:
            if not (work_once(self.context) or self.crawl_once()):
                advance_run(self.context, run)
        self.run = run
        return {each.proposal.name: each.proposal for each in self.proposed()}

    def proposed(self):
        return discoveries.list_proposals(self.context, self.run)

    def survey(self):
        return discoveries.crawl_status(self.context, self.run)

    def _answer(self, task):
        if task.stage not in {Stage.CRAWL, Stage.FETCH}:
            return super()._answer(task)
        url = task.read(PageRequest).url
        self.asked.append(path := url.removeprefix(ORIGIN))
        reply = self.department.site.handler(HttpRequest(path, {}))
        if task.stage is Stage.FETCH:
            return Finished(task, Fetched.of(url, url, reply.body, (None,) * 3))
        if reply.status == 200:
            return Finished(task, FetchResult(url, body=compress(reply.body)))
        cause = f"HTTP status {reply.status}"
        return Finished(
            task,
            FetchResult(url, None, cause, reply.status < 500),
            TaskOutcome(TaskState.FAILED, cause),
        )
