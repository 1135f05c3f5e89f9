"""Does a run ten times the size cost ten times as much?

Simulated researchers with 12 papers each, half by OpenAlex and half by files, on Postgres and Redis
with one crawler and one worker. CPU includes both servers. Before the recrawl, 1% of the people
have changed.
"""

import tempfile
import time
from pathlib import Path

from sqlalchemy import func, select

from benchmarks.rig import Figure, duration
from benchmarks.rig.cluster import Cluster, cpu_seconds, servers, tree
from interfaces.demo.generate import Route
from interfaces.demo.web import SOURCES
from models.db import tables
from tests.support.web_process import WebProcess

FEW = 200
WORLD = {"papers_each": 12, "routes": [Route.OPENALEX, Route.FILE], "publishers": 18, "seed": 11}
WORLD |= {"dead_ends": 0, "long_profile": False, "big_collaboration": False, "page_bytes": 20_000}


def page_requests(web):
    return sum(visit.host not in SOURCES and visit.path != "/robots.txt" for visit in web.log)


def written_since(cluster, column, moment):
    with cluster.database.reading() as connection:
        return connection.scalar(select(func.count()).where(column >= moment))


def one_pass(cluster, web, *options):
    peaks = dict.fromkeys(cluster.services, 0)
    began, cpu, pages = time.time(), cpu_seconds(*cluster.pids), page_requests(web)
    for _ in cluster.watch(cluster.submit("roster.csv", *options), every=0.5):
        for role, service in cluster.services.items():
            peaks[role] = max(peaks[role], *(each.memory_info().rss for each in tree(service.pid)))
    return {
        "cpu_s": cpu_seconds(*cluster.pids) - cpu,
        "fetches": page_requests(web) - pages,
        "rescored": written_since(cluster, tables.results.c.created_at, began),
    } | {f"{role}_mb": peak / 1e6 for role, peak in peaks.items()}


def crawls(researchers, both, *, recrawl):
    with (
        tempfile.TemporaryDirectory() as scratch,
        WebProcess(researchers=researchers, **WORLD) as web,
    ):
        web.write_roster(Path(scratch))
        with Cluster(scratch, *both, **web.environment()) as cluster:
            passes = [one_pass(cluster, web)]
            with cluster.database.reading() as connection:
                size = connection.scalar(select(func.pg_database_size(func.current_database())))
                works = connection.scalar(select(func.count()).select_from(tables.works))
            passes[0] |= {"works": works, "database_mb": size / 1e6}
            if recrawl:
                web.change(0.01, 1)
                web.write_roster(Path(scratch))
                passes.append(one_pass(cluster, web, "--refresh"))
    return passes


def measure():
    with servers() as both:
        small, again = crawls(FEW, both, recrawl=True)
        (large,) = crawls(10 * FEW, both, recrawl=False)
    for what, shown in (
        ("Works", lambda run, _: f"{run['works']:,}"),
        ("CPU for each researcher", lambda run, people: duration(run["cpu_s"] / people)),
        ("Peak memory of the worker", lambda run, _: f"{run['worker_mb']:.0f} MB"),
        ("Peak memory of the crawler", lambda run, _: f"{run['crawler_mb']:.0f} MB"),
        ("Size of the database", lambda run, _: f"{run['database_mb']:.0f} MB"),
    ):
        ours = shown(large, 10 * FEW)
        yield Figure(f"{what}, {10 * FEW:,} people", ours, f"{FEW} people: {shown(small, FEW)}")
    work = "pages fetched {fetches}, people scored {rescored}, CPU {cpu_s:.1f} s"
    yield Figure(f"A recrawl of the {FEW}", work.format(**again), "first: " + work.format(**small))
