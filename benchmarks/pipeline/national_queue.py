"""Does the queue stay quick with a national run loaded?

60,000 researchers and 5 million works, generated inside Postgres. Three works in ten wait for a
page, on 5,000 hosts, and half as many are done. The slowest of three tries, by the clock.
"""

import tempfile
import time

from sqlalchemy import text

from benchmarks.rig import Figure, duration
from benchmarks.rig.cluster import servers
from byline.indices.rules import Rules
from byline.results.method import Method
from crawler.scheduling.task_store import SyncRequest, TaskStore
from models.queue import tasks
from models.rosters import runs
from tests.support.commands import Office
from workers.pipeline.run_lifecycle import advance_run

HOSTS = 5000

_TASKS = """
    INSERT INTO tasks (id, run_id, stage, host, spider, priority, state, due, attempts, payload,
                       waits_for)
    SELECT {first} + n, :run, '{stage}', {host}, 'pages', 5100 + n % 500, '{state}', 0, 0,
           convert_to(repeat('x', 120), 'UTF8'), {waits_for}
    FROM generate_series(1, {rows}) AS n
"""


def load(context, researchers, works):
    cut = works * 3 // 10
    # Half of the pages are at the twenty largest publishers.
    host = f"'host' || (n / 2 % CASE WHEN n % 2 = 0 THEN 20 ELSE {HOSTS} END) || '.example'"
    kinds = [
        ("fetch", host, "open", "NULL", cut),
        ("extract", "''", "waiting", "n", cut),
        ("fetch", host, "done", "NULL", cut // 2),
        ("extract", "''", "done", "NULL", cut // 2),
        ("plan", "''", "open", "NULL", researchers),
    ]
    with context.database.writing() as connection:
        roster, now = runs.roster_id(connection, "nation"), context.database.now()
        run = runs.start(connection, roster, Method(Rules(2026)), researchers, now, refresh=False)
        for place, (stage, where, state, waits_for, rows) in enumerate(kinds):
            fields = {"stage": stage, "host": where, "state": state, "waits_for": waits_for}
            statement = _TASKS.format(first=place * 10**9, rows=rows, **fields)
            connection.execute(text(statement), {"run": run.id})
        numbers = "FROM generate_series(1, :rows) AS n"
        rows = f"INSERT INTO works SELECT n, n, true, '', '' {numbers}"
        connection.execute(text(rows), {"rows": works})
        rows = f"INSERT INTO members SELECT :run, n, n, '' {numbers}"
        connection.execute(text(rows), {"rows": researchers, "run": run.id})
    with context.database.reading() as connection:
        connection.execute(text("ANALYZE"))
    # A worker counts the run's tasks from time to time, and `status` shows its count.
    advance_run(context, run)


def slowest(action):
    times = []
    for _ in range(3):
        started = time.perf_counter()
        assert action()
        times.append(time.perf_counter() - started)
    return max(times)


def timings(postgres, researchers, works):
    with (
        tempfile.TemporaryDirectory() as scratch,
        Office(scratch, BYLINE_DATABASE_URL=postgres.new_database()) as office,
    ):
        context = office.context()
        load(context, researchers, works)
        database, store = context.database, TaskStore(context.database, None)

        def worker_claims():
            with database.writing() as connection:
                (batch,) = tasks.next_batches(connection, database.now(), 1)
                return tasks.claim(connection, tasks.exactly(batch), database.now())

        def crawler_claims():
            return store.sync(SyncRequest(room=1000, free_slots=lambda _host: 3)).claimed

        return {
            "A worker claims a batch": slowest(worker_claims),
            "A crawler claims work for 100 hosts": slowest(crawler_claims),
            "`byline status`": slowest(lambda: "Fetching pages" in office.run("status").stdout),
        }


def measure():
    with servers() as (postgres, _):
        small, large = (timings(postgres, 60_000 // n, 5_000_000 // n) for n in (100, 1))
    for what, seconds in large.items():
        yield Figure(what, duration(seconds), f"a hundredth of the rows: {duration(small[what])}")
