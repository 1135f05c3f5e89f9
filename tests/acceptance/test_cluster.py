"""Real Postgres and Redis, several processes of each kind, and things going wrong."""

import csv
import io
import json
import os
import time
from collections import Counter
from contextlib import suppress
from itertools import pairwise
from urllib.request import urlopen

import psutil
import pytest

from interfaces.demo.generate import Route, World
from interfaces.demo.web import SOURCES
from models.queue import progress
from models.rosters import runs
from models.rosters.runs import RunState
from tests.support import services
from tests.support.commands import Office
from tests.support.expected import figures, judge
from tests.support.faults import Fault, FaultyWeb
from tests.support.services import free_port, wait_until

RESUMES_WITHIN_S = 30
SETTLING = {"dead_ends": 0, "long_profile": False, "big_collaboration": False}


def submit(office, roster, *options):
    return int(office.run("submit", roster, "--year", 2026, *options).stdout)


def state(context, run_id):
    with context.database.reading() as connection:
        return runs.by_id(connection, run_id).state


def results(office, context, run_id):
    wait_until(lambda: state(context, run_id) is RunState.DONE, 240, "the run to end")
    return office.people("report", run_id)


def ended(context, run_id):
    """How many of the run's pages have been fetched, and extracted."""
    with context.database.reading() as connection:
        counted = progress.count(connection, runs.by_id(connection, run_id), 0, None)
    done = {tally.stage: tally.done for tally in counted.tallies}
    return done.get("fetch", 0), done.get("extract", 0)


def kill_9(office, process):
    """The whole service at once, so that nothing can tidy up."""
    for member in list(office.family(process.pid)):
        with suppress(psutil.NoSuchProcess):
            member.kill()
    process.wait()


@pytest.fixture
def own_servers():
    if reason := services.Postgres.missing() or services.Redis.missing():
        pytest.skip(reason)
    with services.Postgres() as postgres, services.Redis() as redis:
        yield postgres, redis


def test_a_run_through_every_fault_gives_the_figures_of_a_calm_one(own_servers, tmp_path):
    postgres, redis = own_servers
    world = World.generate(researchers=30, papers_each=45, routes=[Route.FILE], **SETTLING)
    with FaultyWeb(world) as web:
        roster = web.write_roster(tmp_path)
        calm = Office(tmp_path / "calm", **web.environment())
        expected = figures(calm.people("evaluate", roster, "--year", 2026, "--sources", "files"))
        publishers = [host for name, host in web.hosts.items() if name not in SOURCES]
        for host, fault in zip(publishers, (Fault.HANG, Fault.RESET, Fault.TOO_MANY), strict=False):
            host.fail(fault, first=3, share=0.2)
        cluster = {"BYLINE_DATABASE_URL": postgres.new_database(), "BYLINE_REDIS_URL": redis.url}
        cluster |= {"BYLINE_HOST_DELAYS": "127.0.0.1=1.5", "BYLINE_TIMEOUT": "5"}
        with Office(tmp_path, **web.environment(), **cluster) as office:
            context = office.context()
            running = {role: office.start(role) for role in ("worker", "crawler", "scheduler")}
            run_id = submit(office, roster, "--sources", "files")

            def replace(role):
                kill_9(office, running[role])
                running[role] = office.start(role)

            def restart_postgres():
                postgres.stop(crash=True), time.sleep(2), postgres.start()
                context.database.close()

            def carries_on():
                before = ended(context, run_id)
                moved = lambda: all(map(int.__gt__, ended(context, run_id), before))  # noqa: E731
                wait_until(moved, RESUMES_WITHIN_S, "fetching and extracting to go on")

            wait_until(lambda: all(ended(context, run_id)), what="the first page")
            for fault in (
                lambda: replace("worker"),
                lambda: (replace("crawler"), replace("scheduler")),
                lambda: (redis.stop(), time.sleep(2), redis.start()),
                restart_postgres,
            ):
                fault()
                carries_on()
            # The rest of the run need not be slow.
            office.environment["BYLINE_HOST_DELAYS"] = "127.0.0.1=0"
            running["crawler"].terminate()
            office.start("crawler")
            assert figures(results(office, context, run_id)) == expected
    for line in (tmp_path / "services.log").read_text().splitlines():
        assert {"time", "level", "role", "message"} <= json.loads(line).keys()


def test_three_crawlers_keep_each_hosts_pace_also_through_the_resolver(postgres, redis, tmp_path):
    gap, world = 0.25, World.generate(researchers=14, routes=[Route.FILE], **SETTLING)
    with FaultyWeb(world) as web:
        roster = web.write_roster(tmp_path)
        for path in tmp_path.rglob("*.csv"):
            text = path.read_text(encoding="utf-8-sig")
            path.write_text(_without_links(text, web), encoding="utf-8")
        cluster = {"BYLINE_DATABASE_URL": postgres.new_database(), "BYLINE_REDIS_URL": redis.url}
        resolver = web.origins["doi"].removeprefix("http://")
        cluster["BYLINE_HOST_DELAYS"] = f"127.0.0.1={gap},{resolver}=0.1"
        with Office(tmp_path, **web.environment(), **cluster) as office:
            office.start("worker")
            for number in range(3):
                office.environment["BYLINE_CONTACT"] = f"crawler{number}@example.org"
                office.start("crawler")
            judge(
                results(office, office.context(), submit(office, roster, "--sources", "files")),
                world,
            )
        assert len(web.hosts["doi"].log) > 30
        assert len({visit.headers["user-agent"] for visit in web.log}) > 1
        for name, host in web.hosts.items():
            gaps = [b.time - a.time for a, b in pairwise(host.log)]
            assert min(gaps, default=gap) >= (0.1 if name == "doi" else gap), name
        served = Counter(
            (v.host, v.path) for v in web.log if v.status == 200 and "robots" not in v.path
        )
        assert max(served.values()) == 1


def _without_links(export, web):
    """Publish or Perish's rows with a link to the DOI resolver in place of the publisher's."""

    rows = list(csv.DictReader(io.StringIO(export)))
    dois = {paper.title: paper.doi for paper in web.world.papers}
    for row in rows:
        if dois.get(row.get("Title")):
            row["ArticleURL"] = f"https://doi.org/{dois[row['Title']]}"
    writer = csv.DictWriter(text := io.StringIO(), rows[0])
    writer.writeheader(), writer.writerows(rows)
    return text.getvalue()


def test_a_host_that_hangs_stalls_no_other_and_metrics_show_the_run(postgres, redis, tmp_path):
    world = World.generate(researchers=6, routes=[Route.FILE], **SETTLING)
    port = free_port()
    with FaultyWeb(world) as web:
        stuck = next(host for name, host in web.hosts.items() if name not in SOURCES)
        stuck.fail(Fault.HANG)
        cluster = {"BYLINE_DATABASE_URL": postgres.new_database(), "BYLINE_REDIS_URL": redis.url}
        with Office(tmp_path, **web.environment(), **cluster, BYLINE_TIMEOUT="600") as office:
            context = office.context()
            office.start("worker", "--metrics-port", port), office.start("crawler")
            run_id = submit(office, web.write_roster(tmp_path), "--sources", "files")

            def hosts_with_work():
                with context.database.reading() as connection:
                    query = "SELECT DISTINCT host FROM tasks WHERE state = 'open'"
                    return set(connection.exec_driver_sql(query).scalars())

            alone = {stuck.origin.removeprefix("http://")}
            wait_until(lambda: hosts_with_work() == alone and all(ended(context, run_id)))
            metrics = urlopen(f"http://127.0.0.1:{port}/metrics").read().decode()
            assert 'byline_runs{state="running"} 1.0' in metrics and "byline_workers 1.0" in metrics
            assert f'byline_tasks{{run="{run_id}",stage="fetch",state="pending"}}' in metrics
            assert json.load(urlopen(f"http://127.0.0.1:{port}/health"))["redis"] is True
            assert "tasks a second" in office.run("status").stdout
            assert office.run("health").stdout == "database: ok\nredis: ok\n"
            office.run("cancel")
            assert state(context, run_id) is RunState.CANCELLED and not hosts_with_work()


SABOTAGE = """
import os, sys, time
if "workers.runtime.child" in sys.orig_argv:
    import byline.authors, workers.runtime.supervisor
    workers.runtime.supervisor.PAGE_TIME_LIMIT_S = 3.0
    real = byline.authors.extract_authors
    def sabotaged(html, seeds, title, **options):
        if title == os.environ["CRASHES"]:
            os._exit(11)
        if title == os.environ["HANGS"]:
            time.sleep(600)
        return real(html, seeds, title=title, **options)
    byline.authors.extract_authors = sabotaged
"""


def test_a_page_that_crashes_or_hangs_the_extractor_is_set_aside_alone(tmp_path):
    world = World.generate(researchers=2, routes=[Route.FILE], **SETTLING)
    with FaultyWeb(world) as web:
        command = ("evaluate", web.write_roster(tmp_path), "--sources", "files", "--works")

        def completed(office):
            works = (work for one in office.people(*command).values() for work in one["works"])
            return {w["title"] for w in works if w["complete"] and len(w["evidence"]) > 1}

        crashes, hangs, *others = sorted(completed(Office(tmp_path / "calm", **web.environment())))
        (tmp_path / "sitecustomize.py").write_text(SABOTAGE)
        path = os.pathsep.join(filter(None, [str(tmp_path), os.getenv("PYTHONPATH")]))
        sabotage = {"PYTHONPATH": path, "CRASHES": crashes, "HANGS": hangs}
        office = Office(tmp_path, **web.environment(), **sabotage)
        assert others and completed(office) == set(others)
        failures = office.json("status")["runs"][0]["failures"]
        assert [each["tasks"] for each in failures if each["stage"] == "extract"] == [2]
