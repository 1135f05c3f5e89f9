"""What does a whole nation cost?

One run by name, on Postgres and Redis with one crawler and two workers, against a stand-in for
OpenAlex. The people are simulated, with 35 works each, and names as unevenly common as real ones.
A work has 5 authors and 25 references on average, and three in five have an abstract of 150 words.
CPU includes both servers and `submit`, but not the stand-in. For another size, run
`python -m benchmarks.pipeline.nation PEOPLE`.
"""

import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from sqlalchemy import func, select, text

from application.results import report_of
from benchmarks.pipeline.simulated_nation import Nation, serve
from benchmarks.rig import Figure, duration
from benchmarks.rig.cluster import Cluster, cpu_seconds, servers, tree, with_cpu_of_commands
from benchmarks.rig.serial import SerialTimer
from byline.sources.apis import openalex_limits as limits
from models.db import tables

PEOPLE = 60_000
_SIZES = text("SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables ORDER BY 2")


def checked(nation, report):
    """Count the people whose figures are all exact and true, hold the truth, or do neither."""
    found = Counter()
    for number, person in enumerate(report.people()):
        if person.assessment.record is None:
            found[str(person.assessment.status)] += 1
            continue
        pairs = [(person.indices[key], v) for key, v in nation.truth(number).items()]
        if not all(one.low <= v and (one.high is None or v <= one.high) for one, v in pairs):
            found["wrong"] += 1
        else:
            found["exact" if all(one.low == one.high for one, _ in pairs) else "ranges"] += 1
    return found


def run_to_the_end(cluster, pids):
    """Return the run, the CPU of each part, and its peak memory."""
    peaks = Counter()
    before = {part: cpu_seconds(pid) for part, pid in pids.items()}
    run_id, submitted = with_cpu_of_commands(lambda: cluster.submit("roster.csv"))
    for run in cluster.watch(run_id, every=1):  # noqa: B007
        for part in cluster.services:
            peaks[part] = max(peaks[part], *(one.memory_info().rss for one in tree(pids[part])))
    cpu = {part: cpu_seconds(pid) - before[part] for part, pid in pids.items()}
    return run, cpu | {"submit": submitted}, peaks


def measure(people=PEOPLE):
    nation = Nation(people)
    server, host, stand_in = serve(nation)
    with servers() as (postgres, redis), server, tempfile.TemporaryDirectory() as scratch:
        nation.write_roster(Path(scratch, "roster.csv"))
        timer = SerialTimer(Path(scratch, "timer"))
        variables = timer.environment | {"BYLINE_OPENALEX_URL": host.origin}
        variables["BYLINE_OPENALEX_KEY"] = "simulated"
        with Cluster(scratch, postgres, redis, workers=2, **variables) as cluster:
            dry_run = cluster.json("evaluate", "roster.csv", "--dry-run")
            least, most = (dry_run[end]["openalex"] for end in ("least", "sources"))
            pids = dict(zip([*cluster.services, "Postgres", "Redis"], cluster.pids, strict=True))
            print(pids, cluster.environment["BYLINE_DATABASE_URL"], file=sys.stderr)
            began, idle = time.monotonic(), timer.seconds()
            run, cpu, peaks = run_to_the_end(cluster, pids)
            took, serial = time.monotonic() - began, timer.seconds() - idle
            with cluster.database.reading() as connection:
                sizes = dict(connection.execute(_SIZES).all())
                works = connection.scalar(select(func.count()).select_from(tables.works))
            found = checked(nation, report_of(cluster.context(), run))

    def parts(values, form):
        return ", ".join(f"{name} {form(value)}" for name, value in values.items())

    large = {name: size for name, size in reversed(sizes.items()) if size > 30 * works}
    yield Figure("People and works", f"{people:,} at {nation.homes} institutions, {works:,} works")
    yield Figure("Time", f"{took / 60:.1f} min")
    total, each = sum(cpu.values()), parts(cpu, lambda s: duration(s / works))
    yield Figure("CPU for each work", f"{duration(total / works)}: {each}", "target 1 ms")
    each = parts(serial, lambda seconds: f"{seconds / total:.1%}")
    yield Figure(
        "CPU in steps that workers cannot share",
        f"{serial.total() / total:.1%}: {each}",
        "target 3%",
    )
    crawling = f"{cpu['crawler'] / total:.0%}"
    yield Figure("Besides that, the crawler, since one at a time may ask OpenAlex", crawling)
    yield Figure("Peak memory of a process", parts(peaks, lambda size: f"{size / 1e6:.0f} MB"))
    total, each = sum(sizes.values()), parts(large, lambda size: f"{size / works:.0f}")
    yield Figure("Database", f"{total / 1e9:.2f} GB")
    yield Figure("Bytes for each work", f"{total / works:,.0f}: {each}", "target 3,000")
    yield Figure("Five figures of each person, beside the truth", parts(found, "{:,}".format))
    asked = f"{stand_in.requests:,}: {stand_in.pages:,} pages, {stand_in.searches:,} searches"
    yield Figure("Requests", asked, f"forecast {least['requests']:,} to {most['requests']:,}")
    dollars = stand_in.pages * limits.PAGE_DOLLARS + stand_in.searches * limits.SEARCH_DOLLARS
    days = f"{dollars / limits.DAILY_DOLLARS_WITH_KEY:.1f}"
    beside = f"forecast {least['days']:.1f} to {most['days']:.1f}; target 10"
    yield Figure("Days of a free key's budget", days, beside)


if __name__ == "__main__":
    for figure in measure(int(sys.argv[1])):
        print(f"{figure.what}: {figure.ours} ({figure.beside})")
