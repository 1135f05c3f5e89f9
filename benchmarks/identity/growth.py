"""Does matching grow no faster than the listings?

The listings are simulated, with collaborations, errata, sequels and typos. Oversize fields are cut
short.
"""

from dataclasses import replace
from functools import cache
from itertools import islice

from benchmarks.identity.literature import Literature
from benchmarks.rig import Figure, costs, duration
from byline.identity.namesakes import doubtful
from byline.identity.works.clustering import cluster
from byline.identity.works.match_record import match_record
from byline.records import AuthorList, Listing


def listings(size):
    return [listing for _, listing in islice(literature().listings(), size)]


@cache
def literature():
    return Literature()


def match(given):
    return cluster({str(number): match_record(listing) for number, listing in enumerate(given)})


def opening_alike(size):
    """One collaboration's papers, without DOIs, whose titles differ in one to five words."""
    world = literature()
    stock = "Measurement of the differential production cross section of {} in pp collisions"
    subjects = (" ".join(world.words.draw(1 + n % 5)) for n in range(size))
    team = world.collaborations[0]
    return [Listing("scopus", stock.format(each), team, year=2020) for each in subjects]


def one_persons(size):
    """Papers of many labs, all signed by one person: the hardest list to check."""
    papers = list(islice(literature().papers(), size))
    owner = papers[0].authors.people[0]
    teams = (AuthorList((owner, *paper.authors.people[1:9]), complete=True) for paper in papers)
    return owner.name, [replace(p, authors=team) for p, team in zip(papers, teams, strict=True)]


def oversize(**fields):
    (first,) = listings(1)
    return [replace(first, source=source, doi=None, **fields) for source in "ab"]


def measure():
    match(listings(100))
    yield costs.growth("Matching {} listings", listings, match, 5_000)
    yield costs.growth("Matching {} titles that open alike", opening_alike, match, 500)
    yield costs.growth(
        "Seeking namesakes in {} papers",
        one_persons,
        lambda given: doubtful([given[0]], (), given[1]),
        200,
    )
    crowd = AuthorList(literature().collaborations[0].people * 30, complete=True)
    for what, fields in {
        "Two titles of 10 MB": {"title": "tide " * 2 * 10**6},
        "Two bylines of 90,000": {"authors": crowd},
    }.items():
        spent = costs.cost(
            lambda fields=fields: oversize(**fields), match, seconds=5, megabytes=512
        )
        yield Figure(what, f"{duration(spent.seconds)}, {spent.megabytes:.0f} MB")
