"""Are units' indicators right, and what do they cost?

Real exports' figures are compared with separate counts of their columns. The cost is for every
indicator and interval of 120 simulated departments, already in memory. The target is scaled from
120 s for 2 million papers.
"""

import json
import lzma
import random
import tempfile
import time
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from benchmarks.rig import Figure, data, duration
from byline.indices.rules import Rules
from byline.indices.values import Paper, Record
from byline.records import Appointment, Count, Kind, Member
from byline.results.assessment import Assessment, CountedPaper, Status
from byline.results.method import Method
from byline.results.report import PersonResult, Report
from byline.results.work import Work
from byline.units.compare import compare_units
from byline.units.options import Counting, UnitOptions
from byline.units.traits import Traits
from tests.support.commands import Office

DEPARTMENTS, PEOPLE_EACH = 120, 20
STATED = {
    "papers": ("papers", 1),
    "citations": ("citations", 1),
    "fwci": ("mean_fwci", 1),
    "top10": ("top10_share", 100),
    "open_access": ("open_access_share", 100),
    "international": ("international_share", 100),
}


def differences(folder):
    """Yield each figure of a set, with a description if Byline's is another."""
    stated = json.loads((folder / "unit.json").read_text(encoding="utf-8"))
    [packed] = folder.glob("export.*.xz")
    with tempfile.TemporaryDirectory() as home:
        Path(home, packed.stem).write_bytes(lzma.decompress(packed.read_bytes()))
        result = Office(home).json("evaluate", folder / "roster-ids.csv", "--papers", packed.stem)
    [ours] = (unit["indicators"] for unit in result["units"] if unit["level"] == "export")
    for key, (name, scale) in STATED.items():
        found = ours[key] and {round(end / scale, 4) for end in ours[key].values()}
        if found or stated[name] is not None:
            yield found != {stated[name]} and f"{folder.name} {key}: {found} for {stated[name]}"


class SimulatedNation:
    """Makes people's results as they are read, and keeps the time that this takes."""

    def __init__(self):
        self.spent, self._keys, self._rng = 0.0, count(), random.Random(1)
        self._work = Work("", None, Kind.ARTICLE, None, None, (), False, Count(1, 1), (), (), ())

    def report(self, counting):
        method = Method(Rules(2026), units=UnitOptions(counting=counting))
        size = DEPARTMENTS * PEOPLE_EACH

        def read(_with_items):
            return (self._person(number, method) for number in range(size))

        return Report("Simulated", method, datetime(2026, 6, 1, tzinfo=UTC), size, read, None)

    def _person(self, number, method):
        started, department = time.process_time(), number // PEOPLE_EACH
        post = Appointment(f"Department {department}", f"Faculty {department // 20}")
        # Departments differ in size, from about 400 to 3,600 papers.
        written = 21 + department % 40 * 4 + department // 40 % 3 + (number % 25 == 0)
        papers, items = zip(*(self._paper() for _ in range(written)), strict=True)
        member = Member(f"Person {number}", stated_appointments=(post,))
        assessment = Assessment(member, Status.OK, Record(papers))
        self.spent += time.process_time() - started
        return PersonResult(number, assessment, items, None, method)

    def _paper(self):
        """One paper in fifty is only possible, and one in fifty has an open author list."""
        key, draw = str(next(self._keys)), self._rng.random
        impact, authors = self._rng.lognormvariate(-0.5, 1), 1 + int(12 * draw())
        cited = int(8 * impact)
        counts = Count(cited, cited), Count(authors, None if draw() < 0.02 else authors)
        paper = Paper(key, *counts, 2015 + int(10 * draw()), doubtful=draw() < 0.02)
        marks = draw() < 0.5, draw() < 0.3, draw() < 0.05
        traits = (Traits((), (), *marks, round(impact, 3), draw()),)
        about = key, key, "", self._work, "scopus", (("scopus", cited),), ()
        return paper, CountedPaper(*about, traits=traits)


def seconds_for_intervals(tables):
    started = time.process_time()
    assert sum(bool(one.interval) for table in tables for one in table.values() if one)
    return time.process_time() - started


def measure():
    sets = sorted(path.parent for path in data("attribution").glob("*/unit.json"))
    found = [each for folder in sets for each in differences(folder)]
    yield Figure(
        "Figures equal to four decimals",
        f"{found.count(False)} of {len(found)}",
        "; ".join(filter(None, found)).replace("{", "").replace("}", ""),
    )
    for counting in Counting:
        nation, started = SimulatedNation(), time.process_time()
        comparison = compare_units(nation.report(counting))
        spent = time.process_time() - started - nation.spent
        spent += seconds_for_intervals(unit.indicators for unit in comparison.units)
        yield Figure(f"240,000 papers, {counting} counting", duration(spent), "target 14 s")
        del comparison
