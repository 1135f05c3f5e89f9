"""Does the cost of reading a file grow no faster than the file?

The files are simulated.
"""

from benchmarks.inputs import simulated
from benchmarks.inputs.files import listings, members
from benchmarks.rig import costs


def export(label):
    return lambda size: next(data for name, data in simulated.exports(size) if name == label)


def measure():

    def roster(size):
        return simulated.table(simulated.roster(size))

    yield costs.growth("Roster of {}", roster, members, 6000)
    for label in ("Scopus CSV", "BibTeX"):
        yield costs.growth(f"{{}} papers, {label}", export(label), listings, 1000)
