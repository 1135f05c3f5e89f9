"""How fast are rosters and exports read?

The files are simulated. Byline parses names and builds records, as bibtexparser does; the other
libraries only split the file.
"""

import csv
import io
import json
import time
from functools import partial

import bibtexparser
import rispy
from bibtexparser import middlewares
from openpyxl import load_workbook

from benchmarks.inputs import simulated
from benchmarks.rig import Figure, costs, duration
from byline.sources.files import read_files
from byline.sources.roster import read_roster

PEOPLE, PAPERS = 20_000, 3_000


def split_csv(data, by=","):
    return list(csv.DictReader(io.StringIO(data.decode()), delimiter=by))


def split_xlsx(data):
    return list(load_workbook(io.BytesIO(data), read_only=True).worksheets[0].values)


def split_bibtex(data):
    steps = [
        middlewares.LatexDecodingMiddleware(),
        middlewares.SeparateCoAuthors(),
        middlewares.SplitNameParts(),
    ]
    return bibtexparser.parse_string(data.decode(), append_middleware=steps).entries


def split_ris(data):
    return rispy.loads(data.decode())


PEERS = {
    "Publish or Perish CSV": ("csv.DictReader", split_csv),
    "Scopus CSV": ("csv.DictReader", split_csv),
    "Web of Science, tabs": ("csv.DictReader", partial(split_csv, by="\t")),
    "BibTeX": ("bibtexparser", split_bibtex),
    "RIS": ("rispy", split_ris),
    "CSL-JSON": ("json.loads", json.loads),
}


def members(data):
    return read_roster(data, "roster").members


def listings(data):
    return read_files([("file", data)])[0].listings


def scopus_export(size):
    return next(data for label, data in simulated.exports(size) if label == "Scopus CSV")


def timed(what, data, ours, size, name, peer):
    start = time.process_time()
    assert len(ours(data)) == size, what
    middle = time.process_time()
    peer(data)
    mine, theirs = middle - start, time.process_time() - middle
    return Figure(what, duration(mine), f"{name} {duration(theirs)}")


def measure():
    for label, data in simulated.exports(20):  # Imports are paid once, whatever the size.
        listings(data), PEERS[label][1](data)
    rows = simulated.roster(PEOPLE)
    for label, data, *peer in (
        ("CSV", simulated.table(rows), "csv.DictReader", split_csv),
        ("xlsx", simulated.workbook(rows), "openpyxl", split_xlsx),
    ):
        yield timed(f"Roster of {PEOPLE:,}, {label}", data, members, PEOPLE, *peer)
    for label, data in simulated.exports(PAPERS):
        yield timed(f"{PAPERS:,} papers, {label}", data, listings, PAPERS, *PEERS[label])
    yield costs.growth("{} papers, Scopus CSV", scopus_export, listings, 1000)
