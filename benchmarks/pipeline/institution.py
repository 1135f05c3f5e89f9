"""What does `evaluate --papers` cost?

The CPU of all its processes, and the peak memory of the largest. `utb` is a real Scopus export
(best of three runs). The peer, biblium, runs in the Python that `BIBLIUM_PYTHON` names, and gives
its smallest set of statistics. The large export is simulated and attributed by name; one paper in a
thousand has 3,000 authors.
"""

import csv
import lzma
import os
import random
import subprocess
import tempfile
from pathlib import Path

from benchmarks.identity.simulated_institution import simulate
from benchmarks.inputs.simulated import word
from benchmarks.rig import Figure, data, duration
from tests.support.commands import program

BIBLIUM = """
from biblium.bibstats import BiblioStats
found = BiblioStats("export.csv", db="scopus", res_folder=None)
found.count_authors()
found.get_authors_stats(top_n=83, mode="core")
"""
HEADINGS = (
    *("Authors", "Author full names", "Authors with affiliations", "Title", "Year"),
    *("Source title", "Cited by", "DOI", "Abstract", "Document Type", "EID"),
)


def write_university(folder, papers, staff):
    members, listings, _ = simulate(papers, staff)
    rng = random.Random(1)
    words = [word(rng).lower() for _ in range(20_000)]
    with Path(folder, "staff.csv").open("w", encoding="utf-8", newline="") as file:
        rows = ([each.name, each.department] for each in members)
        csv.writer(file).writerows([["Name", "Department"], *rows])
    with Path(folder, "export.csv").open("w", encoding="utf-8", newline="") as file:
        (table := csv.writer(file)).writerow(HEADINGS)
        for number, listing in enumerate(listings):
            people = listing.authors.people
            short = [f"{each.name.family} {each.name.given[0]}." for each in people]
            full = [f"{each.name.family}, {each.name.given}" for each in people]
            placed = [f"{a}, {b.affiliations[0]}" for a, b in zip(short, people, strict=True)]
            title = " ".join([*rng.sample(words, 6), *listing.title.split()[:4]]).capitalize()
            venue, cited = f"Journal of {rng.choice(words[:3000])}", int(rng.lognormvariate(2, 1.3))
            abstract = " ".join(rng.choices(words, k=150))
            names, year = map("; ".join, (short, full, placed)), rng.randint(2000, 2025)
            doi, eid = f"10.5555/{number}", f"2-s2.0-{85 * 10**9 + number}"
            table.writerow([*names, title, year, venue, cited, doi, abstract, "Article", eid])


def cost_of(folder, *command):
    """Return the CPU seconds of a command with its children, and the megabytes of the largest."""
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"BYLINE_HOME": home}
        child = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
        _, status, used = os.wait4(child.pid, 0)
    assert status == 0, command
    return used.ru_utime + used.ru_stime, used.ru_maxrss / 1024


def evaluating(folder):
    return cost_of(folder, program("byline"), "evaluate", "staff.csv", "--papers", "export.csv")


def measure():
    utb, peer = data("attribution/utb"), os.environ.get("BIBLIUM_PYTHON")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "staff.csv").write_bytes((utb / "roster-ids.csv").read_bytes())
        Path(folder, "export.csv").write_bytes(
            lzma.decompress((utb / "export.csv.xz").read_bytes())
        )
        ours, theirs = [], []
        for _ in range(3):
            ours.append(evaluating(folder)[0])
            theirs += [cost_of(folder, peer, "-c", BIBLIUM)[0]] if peer else []
        beside = "biblium was not given"
        if theirs:
            beside = f"biblium: {duration(min(theirs))}; time {min(ours) / min(theirs):.2f}×"
        yield Figure(
            "`utb`: 1,688 papers, 83 people", duration(min(ours)), f"{beside}; target 0.5×"
        )
        write_university(folder, 100_000, 3_000)
        seconds, megabytes = evaluating(folder)
        used = f"{duration(seconds)}, {megabytes:,.0f} MB"
        yield Figure("100,000 papers, 3,000 people", used, "target: 120 s and 2,000 MB")
