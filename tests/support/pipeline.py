"""The pipeline in this process, with the test itself in the crawler's place."""

from pathlib import Path

from application.results import report_of
from application.rosters.start import RosterSubmission, start_run
from application.runs import find_member
from byline.indices.rules import Rules
from byline.records import Listing, Member, PublicationList
from byline.results.lists import ListFailure
from byline.results.method import Method
from byline.sources.author_lists import author_list
from crawler.scheduling.task_store import Finished, Unanswered, store
from models.papers.answers import SourceAnswer
from models.papers.pages import Fetched, PageRequest, Unfetched
from models.papers.queries import Query
from models.queue import hosts, tasks
from models.queue.tasks import Stage, TaskOutcome, TaskState
from models.rosters import runs
from models.rosters.decisions import Signature
from models.rosters.runs import RunState
from models.settings import Settings
from tests.support.databases import create_sqlite
from tests.support.decider import Decider
from workers.context import Context
from workers.pipeline.run_lifecycle import advance_run
from workers.runtime.run_tasks import work_once

SIGNED = Signature("the officer", "checked against the paper")


def listing(title, citations, authors="Ada Bruni; Carlo Dalla", source="openalex", **others):
    others = {"year": 2020, "native_id": title} | others
    return Listing(source, title, author_list(authors.split("; ")), citations=citations, **others)


def member(name, **ids):
    return Member(name, ids=tuple(f"{scheme}:{value}" for scheme, value in ids.items()))


class Bench:
    """`answers` has listings or a failure for each (source, value); `pages` has HTML by URL."""

    def __init__(self, database_url, home):
        settings = Settings.load(home=home, database_url=database_url)
        if settings.database.startswith("sqlite:///"):
            create_sqlite(Path(settings.database.removeprefix("sqlite:///")))
        self.context = Context.open(settings)
        self.database = self.context.database
        self.answers, self.pages, self.files, self.asked = {}, {}, {}, []

    def submit(self, *members, roster="staff", refresh=False, **method):
        people = [(one, None) for one in members]
        method = Method(Rules(2026), **method)
        return start_run(
            self.context, RosterSubmission(roster, people, self.files.get, method, refresh)
        )

    def evaluate(self, *members, **options):
        return self.finish(self.submit(*members, **options))

    def finish(self, run):
        for _ in range(1000):
            if (run := self.reread(run)).state is not RunState.RUNNING:
                self.run = run
                return self.people()
            if not (work_once(self.context) or self.crawl_once()):
                advance_run(self.context, run)
        raise AssertionError("The run does not end")

    def reread(self, run):
        with self.database.reading() as connection:
            return runs.by_id(connection, run.id)

    def people(self, run=None):
        found = report_of(self.context, run or self.run).people(with_items=True)
        return {person.assessment.member.name: person for person in found}

    def figure(self, name, key, run=None):
        value = self.people(run)[name].indices[key]
        return value and (value.low if value.exact else (value.low, value.high))

    def decider(self, name):
        return Decider(self.context, self.run, find_member(self.context, self.run, name), SIGNED)

    def crawl_once(self):
        now = self.database.now()
        with self.database.writing() as connection:
            claimed = [
                task
                for host in hosts.with_work(connection, "test", now, None)
                for task in tasks.claim(connection, tasks.most_urgent(host, 100), now)
            ]
            store(connection, list(map(self._answer, claimed)), now)
        return bool(claimed)

    def _answer(self, task):
        if task.stage is Stage.FETCH:
            url = task.read(PageRequest).url
            self.asked.append(url)
            if url not in self.pages:
                return Finished(
                    task, Unfetched(url, "gone", True), TaskOutcome(TaskState.FAILED, "gone")
                )
            return Finished(task, Fetched.of(url, url, self.pages[url].encode(), (None,) * 3))
        query = task.read(Query)
        self.asked.append((query.source, query.value))
        found = self.answers.get((query.source, query.value), ())
        if isinstance(found, ListFailure):
            return Finished(
                task, Unanswered(query, found), TaskOutcome(TaskState.FAILED, found.message)
            )
        if not isinstance(found, PublicationList):
            found = PublicationList(query.source, tuple(found))
        return Finished(task, SourceAnswer(query, found))


def page(title, *authors):
    tags = "".join(f'<meta name="citation_author" content="{name}">' for name in authors)
    head = f'<title>{title}</title><meta name="citation_title" content="{title}">{tags}'
    return (
        f"<html><head>{head}</head><body><h1>{title}</h1><p>{', '.join(authors)}</p></body></html>"
    )
