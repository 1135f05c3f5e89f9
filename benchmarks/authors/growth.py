"""Does reading a page grow no faster than the page?

The pages are generated. An oversize page is refused with a note.
"""

from functools import partial

from benchmarks.authors.lists import members
from benchmarks.rig import Figure, costs, duration
from byline.authors.extract import LARGEST_PAGE, extract_authors
from tests.unit.authors.rendering import LAYOUTS, Paper, Person, render

TITLE = "Tides in shallow lakes"
FIRST, SECOND = Person("Ada", "Bruni"), Person("Carlo", "Dalla")
BYLINE = f"<h2>{TITLE}</h2><p>{FIRST}, {SECOND}</p>"


def listed(layout, size):
    people = [FIRST, *(Person(*name) for name in members()[: size - 1])]
    return render(LAYOUTS[layout], Paper(TITLE, people), [], [SECOND, SECOND]), size


def many_papers(size):
    entry = f"<li>{FIRST}, <a>Eva Fermo</a>. A study of something else. 2001.</li>"
    return f"<ul>{entry * size}<li>{FIRST}, {SECOND}. {TITLE}.</li></ul>", 2


def nested(size):
    return "<div>" * size + BYLINE, 2


def read(given):
    html, count = given
    found = extract_authors(html, [FIRST.seed], title=TITLE)
    assert len(found.authors) == count, found.evidence.note


def measure():
    yield costs.growth("{} authors with hover cards", partial(listed, "hover-cards"), read, 500)
    yield costs.growth("A page of {} papers", many_papers, read, 5000)
    yield costs.growth("A byline inside {} elements", nested, read, 200)
    spent = costs.cost(lambda: (BYLINE + " " * LARGEST_PAGE, 0), read, seconds=5, megabytes=512)
    yield Figure(
        f"A page over {LARGEST_PAGE // 2**20} MB",
        f"{duration(spent.seconds)}, {spent.megabytes:.0f} MB",
    )
