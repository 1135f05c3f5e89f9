"""What does a large roster's table cost, from the database to a file?

CPU time and peak memory of `byline report --csv FILE` on SQLite, start-up included, for simulated
researchers with 100 papers each, a quarter of them with cut bylines. The cost of each person is the
difference between the two sizes. A run's own figures are stored as it is scored; under other rules
they are computed anew. The target, 60 s for 60,000 people, is 1 ms for each.
"""

import csv
import json
import os
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from statistics import median

from application.results import report_of
from benchmarks.figures.simulated import RULES, load
from benchmarks.rig import Figure, duration
from byline.indices.catalogue import ALL_KEYS
from interfaces.reports.files import json_result

SMALL, LARGE = 600, 6000
TABLES = {
    f"The run's own {len(ALL_KEYS)} indices": [],
    f"All {len(ALL_KEYS)}, computed anew": ["--year", "2027"],
    "The default indices, computed anew": ["--index", "default"],
}
# A child's own account of its peak would start from its parent's.
COMMAND = """
import atexit, re, time
from interfaces.cli.main import main
peak = lambda: re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
atexit.register(lambda: print(time.process_time(), peak()))
main()
"""


def table(home, size, options):
    """CPU-seconds and peak megabytes."""
    path = home / "indices.csv"
    command = [sys.executable, "-c", COMMAND, "report", *options, "--csv", path]
    said = subprocess.check_output(command, env=os.environ | {"BYLINE_HOME": str(home)})
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert sum(row["h"].isdigit() for row in csv.DictReader(file)) == size
    seconds, kilobytes = map(float, said.split())
    return seconds, kilobytes / 1024


def one_person(context, run, number):
    method, started = replace(run.method, rules=replace(RULES, year=2027)), time.process_time()
    written = b"".join(
        json_result.result_json(report_of(context, run, method, [number]), with_works=False)
    )
    spent = time.process_time() - started
    assert len(json.loads(written)["researchers"][0]["indices"]) == len(ALL_KEYS)
    return spent


def measure():
    homes = {size: Path(os.environ["BYLINE_HOME"], str(size)) for size in (SMALL, LARGE)}
    _, (context, run) = (load(home, size, ALL_KEYS, 300) for size, home in homes.items())
    for what, options in TABLES.items():
        (few, _), (many, megabytes) = (table(home, size, options) for size, home in homes.items())
        each = 1000 * (many - few) / (LARGE - SMALL)
        yield Figure(
            f"{what}, {LARGE:,} people",
            f"{duration(many)}, {megabytes:.0f} MB; {each:.2f} ms each",
            f"{SMALL} people: {duration(few)}; target 1 ms each",
        )
    spent = median(one_person(context, run, number) for number in range(1, LARGE, 60))
    yield Figure("One of them, all computed anew, as JSON", duration(spent), "target 20 ms")
