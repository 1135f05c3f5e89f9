"""Does the cost of indices and reports grow no faster than their input?

Each row is measured in a process of its own. The people are simulated, with 100 papers each, and
are read from SQLite.
"""

import os
import random
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp

from application.frozen import verify
from application.results import report_of
from benchmarks.figures.simulated import RULES, load, simulated
from benchmarks.rig import costs
from byline.indices.catalogue import ALL_KEYS
from byline.indices.compute import compute
from byline.results.comparison import Comparison
from byline.results.frozen import open_frozen
from interfaces.cli.results import write_frozen
from interfaces.reports.files.folder import write_folder
from interfaces.reports.terminal import comparison


def folder():
    return Path(mkdtemp(dir=os.environ["BYLINE_HOME"]))


def stored(size):
    return report_of(*load(folder(), size))


def frozen_file(size):
    write_frozen(stored(size), path := folder() / "a.byline")
    return path


def compare(report):
    later = replace(report.method, rules=replace(RULES, first_year=2010))
    moved = replace(
        report,
        method=later,
        read=lambda items: (replace(p, method=later) for p in report.read(items)),
    )
    list(comparison.comparison_lines(Comparison(report, moved)))


def measure():
    yield costs.growth(
        "All indices of {} papers, with up to 3,000 authors each",
        lambda size: simulated(random.Random(7), size, 3000),
        lambda record: compute(record, ALL_KEYS, RULES),
        500,
    )
    for what, make, job in [
        ("`--out`, {} people", stored, lambda report: write_folder(report, folder())),
        ("`freeze`, {} people", stored, lambda report: write_frozen(report, folder() / "a.byline")),
        ("`recompute`, {} people", frozen_file, lambda path: verify(open_frozen(path))),
        ("`compare`, {} people", stored, compare),
    ]:
        yield costs.growth(what, make, job, 60)
