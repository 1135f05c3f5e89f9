"""What does a large roster's table cost?

`byline report --csv` on SQLite, for 3,000 simulated researchers who repeat 300 lists of 100 papers.
The cost of each person leaves out start-up.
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

SMALL, LARGE = 300, 3000
TABLES = {
    f"{len(ALL_KEYS)} stored indices": [],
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
            what,
            f"{duration(many)}, {megabytes:.0f} MB; {each:.2f} ms each",
            "target 1 ms",
        )
    spent = median(one_person(context, run, number) for number in range(1, LARGE, 60))
    yield Figure("One person, computed anew", duration(spent), "target 20 ms")
