"""Does matching grow with the listings, and stay cheap on oversize ones?

The listings are simulated: papers of labs and of 3,000-author collaborations, editorials, errata
and sequels, each in up to four sources, with typos and cuts. The time covers sketching and
clustering. A title or a byline past its limit is cut short, not refused.
"""

from dataclasses import replace
from functools import cache
from itertools import islice

from benchmarks.identity.literature import Literature
from benchmarks.rig import Figure, costs, duration
from byline.identity.namesakes import doubtful
from byline.identity.works.clustering import cluster
from byline.identity.works.match_record import AUTHORS_KEPT, match_record
from byline.identity.works.titles import LONGEST_TITLE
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
    yield costs.growth("Matching {} listings", listings, match, 20_000)
    yield costs.growth("Matching {} titles that open alike", opening_alike, match, 500)
    yield costs.growth(
        "Checking a list of {} papers for a namesake's",
        one_persons,
        lambda given: doubtful([given[0]], (), given[1]),
        200,
    )
    crowd = AuthorList(literature().collaborations[0].people * 30, complete=True)
    for what, fields in {
        f"Two titles of 10 MB ({LONGEST_TITLE:,} characters are read)": {
            "title": "tide " * 2 * 10**6
        },
        f"Two bylines of 90,000 ({AUTHORS_KEPT} names are read)": {"authors": crowd},
    }.items():
        spent = costs.cost(
            lambda fields=fields: oversize(**fields), match, seconds=5, megabytes=512
        )
        yield Figure(what, f"{duration(spent.seconds)}, {spent.megabytes:.0f} MB")
