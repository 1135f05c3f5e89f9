"""How long does a laptop's user wait for each command?

By the clock, on SQLite, for simulated researchers with 30 papers each whose sources and pages
answer at once. On the real web, each host's pace sets the length of a first run.
"""

import tempfile

from benchmarks.rig import Figure, duration
from benchmarks.rig.clock import waited
from tests.support.commands import Office
from tests.support.web_process import WebProcess

FEW = 30
COMMANDS = {
    "A first `byline evaluate`": "evaluate roster.csv",
    "The same again": "evaluate roster.csv",
    "With `--refresh`": "evaluate roster.csv --refresh",
    "`byline status`": "status",
    "`byline database backup`": "database backup backup.db",
    "`byline --help`": "--help",
}


def timings(people):
    world = WebProcess(researchers=people, papers_each=30, seed=23, big_collaboration=False)
    with tempfile.TemporaryDirectory() as scratch, world as web:
        office = Office(scratch, **web.environment())
        web.write_roster(office.folder)
        return [
            waited(lambda line=line: office.run(*line.split(), timeout=900), times=1)
            for line in COMMANDS.values()
        ]


def measure():
    for what, small, large in zip(COMMANDS, timings(FEW), timings(10 * FEW), strict=True):
        beside = f"{FEW} people: {duration(small)}; time {large / small:.1f}×"
        yield Figure(f"{what}, {10 * FEW} people", duration(large), beside)
