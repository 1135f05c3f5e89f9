"""Leases, priorities, pausing and schedules."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from sqlalchemy import update

from application import run_control
from application.run_control import list_schedules, set_schedule
from byline.errors import BylineError
from models.db import tables
from models.queue import hosts, tasks
from models.queue.hosts import HostLease
from models.queue.tasks import LEASE_S, NewTask, Stage
from models.results import person_results
from models.rosters.runs import RunState
from tests.support.pipeline import listing, member
from workers.pipeline.run_lifecycle import advance_run
from workers.runtime import maintenance

ADA = member("Ada Bruni", openalex="A1")


@pytest.fixture
def bench(bench):
    bench.answers["openalex", "A1"] = [listing("Tidal heating of icy moons", 30)]
    return bench


def test_a_lease_runs_out_and_only_the_current_one_can_write(bench):
    with bench.database.writing() as connection:
        tasks.enqueue(connection, [NewTask(1, Stage.SCORE, 0)], run_id=1, priority=0, since=0)
        first = tasks.claim(connection, tasks.exactly([1]), 100)
        tasks.renew(connection, first, 110)
        assert not tasks.claim(connection, tasks.exactly([1]), 100 + LEASE_S + 1)
        second = tasks.claim(connection, tasks.exactly([1]), 110 + LEASE_S + 1)
        assert (tasks.still_held(connection, first), tasks.still_held(connection, second)) == (
            set(),
            {1},
        )


def test_a_task_whose_process_died_is_run_alone(bench):
    orders = [NewTask(number, Stage.EXTRACT, 0) for number in range(4)]
    with bench.database.writing() as connection:
        tasks.enqueue(connection, orders, run_id=1, priority=0, since=0)
        tasks.claim(connection, tasks.exactly([0, 1]), 0)
        assert sorted(map(sorted, tasks.next_batches(connection, LEASE_S + 1, 9))) == [
            [0],
            [1],
            [2, 3],
        ]


def test_one_process_holds_a_host_at_a_time_and_hands_on_its_next_free_time(bench):
    with bench.database.writing() as connection:
        assert hosts.acquire(connection, ["press.example"], "one", 100)
        assert not hosts.acquire(connection, ["press.example"], "two", 101)
        hosts.release(connection, {"press.example": HostLease(130)}, "one", ["press.example"])
        assert hosts.acquire(connection, ["press.example"], "two", 102) == {
            "press.example": HostLease(130)
        }
        assert hosts.acquire(connection, ["press.example"], "one", 102 + LEASE_S)


def test_a_department_passes_a_national_run(bench):
    nation = [member(f"Person {n}", openalex=f"A{n}") for n in range(1, 300)]
    bench.submit(*nation, roster="nation")
    department = bench.submit(ADA, member("Carlo Dalla", openalex="A999"))
    with bench.database.writing() as connection:
        first = tasks.claim(connection, tasks.most_urgent("api.openalex.org", 2), 0)
    assert {task.run_id for task in first} == {department.id}


def test_a_paused_run_does_nothing_until_it_is_resumed(bench):
    run = bench.submit(ADA)
    run_control.pause(bench.context, run)
    assert not bench.crawl_once()
    run_control.resume(bench.context, run)
    assert bench.finish(run)["Ada Bruni"].indices["h"].low == 1
    with pytest.raises(BylineError, match="is done, so it cannot be paused"):
        run_control.pause(bench.context, run)


@pytest.mark.parametrize("stop", [run_control.pause, run_control.cancel])
@pytest.mark.parametrize("before", [True, False])
def test_stopping_one_run_does_not_stall_another_that_needs_the_same_list(bench, stop, before):
    first = bench.submit(ADA, roster="first")
    if before:
        stop(bench.context, first)
    second = bench.submit(ADA, roster="second")
    if not before:
        stop(bench.context, first)
    advance_run(bench.context, bench.reread(first))
    assert bench.finish(second)["Ada Bruni"].indices["h"].low == 1
    assert bench.asked == [("openalex", "A1")]


def test_a_schedule_fires_once_for_many_schedulers_and_many_missed_times(bench):
    researcher_id = bench.evaluate(ADA)["Ada Bruni"].researcher_id
    set_schedule(bench.context, bench.run.roster_id, "0 3 * * *", "Europe/Rome")
    assert not maintenance.start_due_recrawls(bench.context)
    with bench.database.writing() as connection:
        connection.execute(update(tables.rosters).values(next_due=bench.database.now() - 9 * 86400))
    with ThreadPoolExecutor(4) as pool:
        (run,) = [
            run
            for fired in pool.map(maintenance.start_due_recrawls, [bench.context] * 4)
            for run in fired
        ]
    bench.answers["openalex", "A1"] = [listing("Tidal heating of icy moons", 33)]
    bench.finish(run)
    assert bench.run.state is RunState.DONE
    assert list_schedules(bench.context)[0].next_due > bench.database.now()
    with bench.database.reading() as connection:
        history = person_results.history(connection, researcher_id)
    assert [score.low for score in history if score.key == "citations"] == [30, 33]


def test_a_schedule_keeps_its_zones_time():
    january = datetime(2026, 1, 1, 12, tzinfo=UTC).timestamp()
    due = maintenance.next_time("0 3 1 7 *", "Europe/Rome", january)
    assert datetime.fromtimestamp(due, UTC) == datetime(2026, 7, 1, 1, tzinfo=UTC)


@pytest.mark.parametrize(
    ("cron", "zone"),
    [("daily", "UTC"), ("0 3 31 2 *", "UTC"), ("0 3 * * *", "Rome"), ("* * * * * *", "UTC")],
)
def test_a_bad_schedule_is_refused(cron, zone):
    with pytest.raises(BylineError, match="is not a"):
        maintenance.next_time(cron, zone, 0)
