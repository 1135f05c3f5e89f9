"""What does a large collaboration cost?

40 simulated people share 1,500 papers of 3,000 authors each. The stand-in for OpenAlex cuts author
lists at 100, as OpenAlex does, so each paper is also fetched alone. The run is on Postgres and
Redis with one crawler and one worker. CPU includes both servers, but not the stand-in.
"""

import tempfile
from pathlib import Path

import numpy as np

from application.results import report_of
from benchmarks.pipeline.nation import checked, run_to_the_end
from benchmarks.pipeline.simulated_nation import Nation, serve
from benchmarks.rig import Figure
from benchmarks.rig.cluster import Cluster, servers

MEMBERS, PAPERS, AUTHORS = 40, 1500, 3000
_EVER_SIGNED = 4500


class Collaboration(Nation):
    """The members sign every paper, in alphabetical order. The other authors come and go."""

    def __init__(self):
        super().__init__(_EVER_SIGNED // 5)
        self.staff, self.homes = MEMBERS, 1
        self.others[:], self.colleague[:] = AUTHORS - 1, -1
        self._order = np.argsort([name.split()[-1] + name for name in self.names])

    def works_of(self, _person):
        return np.arange(PAPERS)

    def authors_of(self, work):
        order, first = self._order, MEMBERS + work * (_EVER_SIGNED - AUTHORS) // PAPERS
        signing = (order >= first) & (order < first + AUTHORS - MEMBERS)
        return order[signing | (order < MEMBERS)].tolist()

    def place_of(self, person):
        return 0 if person < MEMBERS else 1 + person % 180


def measure():
    nation = Collaboration()
    server, host, _ = serve(nation)
    with servers() as both, server, tempfile.TemporaryDirectory() as scratch:
        nation.write_roster(Path(scratch, "roster.csv"))
        with Cluster(scratch, *both, BYLINE_OPENALEX_URL=host.origin) as cluster:
            pids = dict(zip([*cluster.services, "Postgres", "Redis"], cluster.pids, strict=True))
            run, cpu, peaks = run_to_the_end(cluster, pids)
            found = checked(nation, report_of(cluster.context(), run))
    each = ", ".join(f"{part} {seconds:.1f}" for part, seconds in cpu.items())
    yield Figure("CPU", f"{sum(cpu.values()):.0f} s: {each}", "target 60 s")
    each = ", ".join(f"{part} {size / 1e6:.0f} MB" for part, size in peaks.items())
    yield Figure("Peak memory of a process", each, "target 500 MB")
    each = ", ".join(f"{kind} {people}" for kind, people in found.items())
    yield Figure("Five figures of each person, beside the truth", each)
