"""What does a large page or PDF cost?

The inputs are generated, and oversize ones are cut short. Memory leaves out PDFium's process.
"""

from benchmarks.rig import Figure, costs, duration
from byline.documents.homepages import visit
from byline.documents.pdf import read_document
from byline.documents.pdf.engine_process import stop_engine
from byline.documents.profiles import read_profile
from byline.documents.publication_lists import read_publication_list
from byline.errors import BylineError
from tests.unit.documents.pdf.conftest import PROSE, Sheet, write_pdf

URL = "https://example.edu/~bruni/"


def word(number):
    return "".join("bdfgklmnrs"[int(digit)] + "a" for digit in f"{number:04}").capitalize()


def entry(number):
    return f"A. Bruni and G. {word(number)}. Tides and sand at {word(number)}. Coasts, 3:1-9, 2019."


def paper_list(count):
    return "<h2>Publications</h2>" + "".join(f"<li>{entry(n)}</li>" for n in range(count))


def directory(count):
    return "".join(f'<li><a href="/~{word(n)}/">Ada {word(n)}</a>, Lecturer' for n in range(count))


def long_pdf(pages):
    first = Sheet().title("Tides and Sand").line("Ada Bruni", 11).abstract().body()
    last = Sheet().line("References", 12, "bold").lines([f"[{n}] {entry(n)}" for n in range(1, 30)])
    return write_pdf(first, *(Sheet().lines([PROSE] * 30) for _ in range(pages - 2)), last)


def read_whole(pdf):
    """The library gives a problem where the command refuses."""
    problem = read_document(pdf).references_problem
    stop_engine()
    if problem:
        raise BylineError(problem)


def read_list(html):
    return read_publication_list(html, URL, owner="Ada Bruni")


def cheap(what, make, job):
    spent = costs.cost(make, job, seconds=20, megabytes=1024)
    assert not spent.refusal, spent.refusal
    return Figure(what, f"{duration(spent.seconds)}, {spent.megabytes:.0f} MB")


def measure():
    yield cheap(
        "A page of 10 MB and 200,000 links",
        lambda: directory(200_000),
        lambda html: (visit(URL, html), read_profile(html, URL)),
    )
    crowded = [" ".join([PROSE] * 30)] * 50
    what = "A PDF page of over 60,000 characters"
    yield cheap(what, lambda: write_pdf(Sheet().lines(crowded)), read_whole)
    yield costs.growth("A directory of {} people", directory, lambda html: visit(URL, html), 500)
    yield costs.growth("A list of {} publications", paper_list, read_list, 200)
    yield costs.growth("A PDF of {} pages", long_pdf, read_whole, 30)
