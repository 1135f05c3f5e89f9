"""Do the limits refuse quickly, and do the jobs grow no faster than their input?

Each row is measured in a process of its own, under caps on memory and CPU time. The people are
simulated, with 100 papers each, and are read from SQLite.
"""

import gzip
import io
import os
import random
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp

from application.frozen import open_frozen, verify
from application.results import report_of
from benchmarks.figures.simulated import RULES, load, simulated
from benchmarks.rig import Figure, costs, duration
from byline.indices import selection
from byline.indices.catalogue import ALL_KEYS
from byline.indices.compute import compute
from byline.indices.exercises import definition as loading
from byline.indices.exercises import load_exercise
from byline.indices.formulas import expressions, parsing
from byline.indices.values import Paper, Record
from byline.records import Count
from byline.results import frozen, units
from byline.results.comparison import Comparison
from byline.results.frozen import FrozenFile
from byline.results.report import Spool
from interfaces.cli.results import write_frozen
from interfaces.reports.files.folder import write_folder
from interfaces.reports.terminal import comparison

OPENING = b'{"format":"byline-frozen","version":1,'
MB = 2**20


def folder():
    return Path(mkdtemp(dir=os.environ["BYLINE_HOME"]))


def formulas():
    many = [(f"f{n}", "citations") for n in range(100_000)]
    for limit, given in {
        f"Over {parsing.MOST_FORMULAS} formulas": many,
        f"A formula over {expressions.MOST_CHARACTERS} characters": [("f", "1+" * 10**6 + "1")],
        f"A formula nested over {expressions.MOST_DEPTH} deep": [
            ("f", "(" * 200 + "1" + ")" * 200)
        ],
        f"A power over {parsing.MOST_POWER}": [("f", "citations ** 9 ** 9 ** 9")],
    }.items():
        yield costs.refusal(limit, lambda given=given: given, parsing.check_formulas)


def exercises():
    head = 'name = "a"\ntitle = "a"\ndated = "a"\n'
    track, indicator = (
        "[[tracks]]\nneeded = 1\n",
        '[[tracks.indicators]]\nname = "{}"\nindex = "h"\n',
    )
    indicators = "".join(map(indicator.format, range(3000)))
    for limit, text in {
        f"An exercise over {loading.MOST_CHARACTERS:,} characters": head + "#" * 10**7,
        "An exercise of over 20 tracks": head + (track + indicator) * 2000,
        "A track of over 50 indicators": head + track + indicators,
    }.items():
        yield costs.refusal(limit, lambda text=text: text, load_exercise)


def papers():
    one, beyond = Count(1, 1), Count(10**13, 10**13)
    for limit, paper in {
        f"A paper of over {selection.MOST_CITATIONS:,} citations": Paper("a", beyond, one),
        f"A paper of over {selection.MOST_AUTHORS:,} authors": Paper("a", one, beyond),
    }.items():
        record = Record((paper,))
        yield costs.refusal(limit, lambda r=record: r, lambda r: compute(r, ALL_KEYS, RULES))


def frozen_files():
    def sparse():
        with (path := folder() / "huge.byline").open("wb") as file:
            file.truncate(frozen.MOST_FILE_BYTES + 1)
        return path

    def packed(filling):
        return lambda: gzip.compress(OPENING) + gzip.compress(filling * MB) * 400

    def read(data):
        FrozenFile("a.byline", lambda: io.BytesIO(data))

    line, times = frozen.MOST_LINE_BYTES // MB, frozen.MOST_EXPANSION
    yield costs.refusal(
        f"A frozen file over {frozen.MOST_FILE_BYTES >> 30} GB", sparse, open_frozen
    )
    yield costs.refusal(f"One with a line over {line} MB", packed(b" "), read)
    yield costs.refusal(f"One that unpacks to over {line} MB and {times}×", packed(b"\n"), read)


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


def too_large_to_pool():
    (person,) = stored(1).people()
    roll = units.SummaryBuilder(person.method, Spool())
    for _ in range(units.MOST_PAPERS_POOLED // 100 + 1):
        roll.add(person)
    return roll


def measure():
    yield from (*formulas(), *exercises(), *papers(), *frozen_files())
    spent = costs.cost(too_large_to_pool, lambda roll: list(roll.units()))
    what = f"A unit of over {units.MOST_PAPERS_POOLED:,} papers"
    yield Figure(what, f"totals left unknown in {duration(spent.seconds)}")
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
