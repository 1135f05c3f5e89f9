"""How long does a laptop's user wait for each command?

By the clock, on SQLite, for simulated researchers with 30 papers each, or simulated homepages with
ten. Every host answers at once; real hosts set a slower pace.
"""

import random
import tempfile

from benchmarks.inputs.simulated import word
from benchmarks.rig import Figure, duration
from benchmarks.rig.clock import waited
from interfaces.demo.server import NOT_FOUND, Host, Server
from tests.integration.discovery.department import homepage, links, page, papers
from tests.support.commands import Office
from tests.support.web_process import WebProcess

FEW, MANY = 30, 300
COMMANDS = {
    "`evaluate --dry-run`": "evaluate roster.csv --dry-run",
    "`evaluate`": "evaluate roster.csv",
    "The same again": "evaluate roster.csv",
    "With `--refresh`": "evaluate roster.csv --refresh",
    "`report --out`": "report --out results",
    "`freeze`": "freeze first.byline --from-year 2015",
    "`recompute`": "recompute first.byline",
    "`compare`": "compare first.byline roster.csv",
    "`select`, VQR": "select --exercise vqr-2020",
    "`database backup`": "database backup backup.db",
    "`status`": "status",
    "`--help`": "--help",
}


def department_site(people, papers_each=10):
    rng = random.Random(23)
    names = {f"/people/{n}/": f"{word(rng)} {word(rng)}" for n in range(people)}

    def entry(name):
        title = " ".join(word(rng).lower() for _ in range(7)).capitalize()
        return f"{name} and G. {word(rng)}. {title}. Journal of Coasts, 7:1-20, 2020."

    pages = {"/": page("Faculty and staff", "<h1>Faculty and staff</h1>" + links(names.items()))}
    for path, name in names.items():
        pages[path] = homepage(name, papers(*(entry(name) for _ in range(papers_each))))
    return Host("department", lambda request: pages.get(request.path, NOT_FOUND))


def discovery_seconds(people):
    with tempfile.TemporaryDirectory() as scratch, Server(site := department_site(people)):
        office = Office(scratch)
        seconds = waited(lambda: office.run("discover", site.origin, timeout=900), times=1)
        assert len(office.json("discovery", "show")["people"]) >= 0.9 * people
    return seconds


def timings(people):
    world = WebProcess(researchers=people, papers_each=30, seed=23, big_collaboration=False)
    with tempfile.TemporaryDirectory() as scratch, world as web:
        office = Office(scratch, **web.environment())
        web.write_roster(office.folder)
        found = {
            what: waited(lambda line=line: office.run(*line.split(), timeout=900), times=1)
            for what, line in COMMANDS.items()
        }
    return found | {"`discover`": discovery_seconds(people)}


def measure():
    small, large = timings(FEW), timings(MANY)
    yield Figure("People", str(MANY), str(FEW))
    for what, seconds in large.items():
        yield Figure(what, duration(seconds), duration(small[what]))
