"""A user's command tries a spent budget again, but never a host that showed a captcha."""

import pytest

from application.run_control import Action, control_run, pause
from byline.results.lists import ListFailure
from crawler.errors import Blocked, block_for_a_day
from crawler.scheduling.host_throttle import HostThrottle
from crawler.scheduling.task_store import Finished, Unanswered
from crawler.spiders.base import outcome_of
from models.db.serialization import hashed
from models.papers.queries import Query
from models.queue import hosts
from models.queue.hosts import Block, HostLease
from models.rosters.runs import RunState
from tests.support.pipeline import Bench, listing, member

ADA = member("Ada Bruni", openalex="A1")
OPENALEX, PUBLISHER = "api.openalex.org", "publisher.example"


class BlockedBench(Bench):
    """Like a crawler, it asks nothing of a host that has a block."""

    def blocks(self):
        with self.database.reading() as connection:
            return hosts.blocked(connection, self.database.now())

    def block(self, host, block):
        with self.database.writing() as connection:
            hosts.acquire(connection, [host], "test", self.database.now())
            hosts.release(connection, {host: HostLease(0, block)}, "test", [host])

    def _answer(self, task):
        if block := self.blocks().get(task.host):
            unanswered = Unanswered(task.read(Query), ListFailure(block.cause))
            return Finished(task, unanswered, outcome_of(Blocked(block)))
        return super()._answer(task)


def spent_budget(now):
    return Block(now + 30_000, "the daily budget is spent", key_digest=hashed(None))


@pytest.fixture
def bench(database_url, tmp_path):
    bench = BlockedBench(database_url, tmp_path)
    bench.answers["openalex", "A1"] = [listing("Tidal heating of icy moons", 5)]
    yield bench
    bench.database.close()


def started_on_a_spent_budget(bench):
    run = bench.submit(ADA)
    bench.block(OPENALEX, spent_budget(bench.database.now()))
    bench.block(PUBLISHER, block_for_a_day(bench.database.now()))
    return run


@pytest.mark.parametrize("command", ["evaluate", Action.RETRY, Action.RESUME, Action.REFRESH])
def test_a_command_on_a_parked_run_tries_the_budget_again(bench, command):
    bench.finish(started_on_a_spent_budget(bench))
    assert bench.run.state is RunState.PARKED
    if command == "evaluate":
        bench.evaluate(ADA)
    else:
        bench.finish(control_run(bench.context, bench.run, command))
    assert (bench.run.state, bench.figure("Ada Bruni", "citations")) == (RunState.DONE, 5)
    assert list(bench.blocks()) == [PUBLISHER]


def test_resuming_a_paused_run_tries_its_parked_lists_again(bench):
    run = started_on_a_spent_budget(bench)
    bench.crawl_once()
    pause(bench.context, run)
    bench.finish(control_run(bench.context, run, Action.RESUME))
    assert (bench.run.state, bench.figure("Ada Bruni", "citations")) == (RunState.DONE, 5)


def test_a_late_reply_about_the_budget_does_not_replace_a_captchas_block():
    throttle = HostThrottle(lambda: 0.0, lambda: None)
    throttle.granted({OPENALEX: HostLease(0)}, 0.0)
    throttle.block(OPENALEX, block_for_a_day(0))
    throttle.block(OPENALEX, spent_budget(0))
    assert throttle.held()[OPENALEX].block == block_for_a_day(0)
