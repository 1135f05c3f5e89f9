"""What does a recrawl cost?

Simulated researchers with 12 papers each, on Postgres and Redis, whose CPU is counted. Before the
recrawl, 1% of the people change. It rereads each page on which an author count alone rests.
"""

import tempfile
import time

from sqlalchemy import func, select

from benchmarks.rig import Figure, duration
from benchmarks.rig.cluster import Cluster, cpu_seconds, servers
from interfaces.demo.generate import Route
from interfaces.demo.web import SOURCES
from models.db import tables
from tests.support.web_process import WebProcess

PEOPLE = 200
WORLD = {"papers_each": 12, "routes": [Route.OPENALEX, Route.FILE], "publishers": 18, "seed": 11}
WORLD |= {"dead_ends": 0, "long_profile": False, "big_collaboration": False, "page_bytes": 20_000}


def page_requests(web):
    return sum(visit.host not in SOURCES and visit.path != "/robots.txt" for visit in web.log)


def cost_of_a_run(cluster, web, *options):
    web.write_roster(cluster.folder)
    began, cpu, pages = time.time(), cpu_seconds(*cluster.pids), page_requests(web)
    list(cluster.watch(cluster.submit("roster.csv", *options), every=0.5))
    cpu, pages = cpu_seconds(*cluster.pids) - cpu, page_requests(web) - pages
    with cluster.database.reading() as connection:
        scored = connection.scalar(select(func.count()).where(tables.results.c.created_at >= began))
    return f"{duration(cpu)}, {pages} pages fetched, {scored} people scored"


def measure():
    with (
        servers() as both,
        tempfile.TemporaryDirectory() as scratch,
        WebProcess(researchers=PEOPLE, **WORLD) as web,
        Cluster(scratch, *both, **web.environment()) as cluster,
    ):
        first = cost_of_a_run(cluster, web)
        web.change(0.01, 1)
        again = cost_of_a_run(cluster, web, "--refresh")
    yield Figure(f"{PEOPLE} people", again, f"first run: {first}")
