"""What does a page cost beside a textbook pipeline?

60 simulated researchers with 50 papers each and pages of 150 KB; 30% of works are shared and 70%
are also in a batch API. The baseline has Scrapy's defaults and duplicate filter, an ORM commit for
each item, and a job for each page under RQ's `SimpleWorker`. Both use Byline's extractor, whose
time is left out, as is start-up; Postgres and Redis are counted.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psycopg

from benchmarks.rig import Figure
from benchmarks.rig.cluster import (
    Cluster,
    ExtractorTimer,
    cpu_seconds,
    servers,
    wait_until_idle,
    with_cpu_of_commands,
)
from interfaces.demo.generate import Route, World
from models.rosters.runs import Phase
from tests.support.expected import true_indices
from tests.support.services import wait_until
from tests.support.web_process import WebProcess

WORLD = {
    "researchers": 60,
    "papers_each": 50,
    "shared": 0.3,
    "in_batch_api": 0.7,
    "page_bytes": 150_000,
    "publishers": 6,
    "routes": [Route.FILE],
    "seed": 7,
    "dead_ends": 0,
    "long_profile": False,
    "big_collaboration": False,
}


def textbook(folder, web, postgres, redis):
    timer, address = ExtractorTimer(folder / "textbook"), postgres.new_database()
    environment = os.environ | timer.environment
    environment |= {"TEXTBOOK_DATABASE": address, "TEXTBOOK_REDIS": redis.url}
    command, quiet = [sys.executable, "-m"], {"env": environment, "stderr": subprocess.DEVNULL}
    worker = subprocess.Popen(
        [*command, "benchmarks.pipeline.textbook.worker"], stdout=subprocess.DEVNULL, **quiet
    )
    try:
        pids = (worker.pid, postgres.process.pid, redis.process.pid)
        wait_until_idle(*pids)
        asked, before, warm_up = len(web.log), cpu_seconds(*pids), len(timer.times())
        crawl = [*command, "benchmarks.pipeline.textbook.crawl", folder / "publications"]
        crawler_cpu = float(subprocess.check_output(crawl, **quiet))
        with psycopg.connect(address, autocommit=True) as connection:

            def count(table):
                time.sleep(0.5)
                return connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0]

            pages = count("pages")
            wait_until(lambda: count("results") == pages, 3600)
        cpu = cpu_seconds(*pids) - before + crawler_cpu - sum(timer.times()[warm_up:])
    finally:
        worker.terminate()
        worker.wait()
    return {"pages": pages, "ms_a_page": 1000 * cpu / pages, "requests": len(web.log) - asked}


def ours_by_pages(folder, web, postgres, redis):
    timer = ExtractorTimer(folder / "ours")
    with Cluster(folder, postgres, redis, **web.environment(), **timer.environment) as cluster:
        _, start_up = with_cpu_of_commands(lambda: cluster.run("status"))
        start = cpu_seconds(*cluster.pids)
        spent, last = dict.fromkeys(Phase, 0.0), start
        run_id, submitting = with_cpu_of_commands(
            lambda: cluster.submit("roster.csv", "--sources", "files")
        )
        for run in cluster.watch(run_id):
            now = cpu_seconds(*cluster.pids)
            spent[run.phase] += now - last
            last = now
    pages, extractor = len(timer.times()), sum(timer.times())
    return {
        "pages": pages,
        "ms_a_page": 1000 * (spent[Phase.LOCATE] - extractor) / pages,
        "whole_ms_a_page": 1000 * (last - start + submitting - start_up - extractor) / pages,
    }


def ours_to_settle(folder, web, postgres, redis):
    with Cluster(folder, postgres, redis, **web.environment()) as cluster:
        asked = len(web.log)
        *_, run = cluster.watch(cluster.submit("roster.csv", "--index", "hm", "--settle"))
        requests, people = len(web.log) - asked, cluster.people("report", run.id)
    world, settled = World.generate(**WORLD), 0
    for researcher in world.researchers:
        hm, truth = people[researcher.name]["indices"]["hm"], true_indices(world.truth(researcher))
        assert hm["low"] - 1e-9 <= truth["hm"] <= hm["high"] + 1e-9, researcher.name
        settled += hm["low"] == hm["high"]
    return {"requests": requests, "settled": settled, "people": len(people)}


def measure():
    with tempfile.TemporaryDirectory() as scratch, servers() as both, WebProcess(**WORLD) as web:
        web.write_roster(folder := Path(scratch))
        theirs, ours, settling = (
            side(folder, web, *both) for side in (textbook, ours_by_pages, ours_to_settle)
        )
    for what, cost in (
        ("CPU to queue, fetch and store a page, and write its result", ours["ms_a_page"]),
        ("The whole job, with reading files, matching and scoring", ours["whole_ms_a_page"]),
    ):
        times = theirs["ms_a_page"] / cost
        yield Figure(what, f"{cost:.1f} ms", f"textbook {theirs['ms_a_page']:.1f} ms, {times:.1f}×")
    yield Figure(
        "Requests to settle hm, with `--settle` and the batch API",
        f"{settling['requests']:,}, which settle {settling['settled']} of {settling['people']}",
        f"textbook {theirs['requests']:,}, {theirs['requests'] / settling['requests']:.1f}×",
    )
