"""Small results, made by the real assessment from listings written in a line each."""

from dataclasses import replace
from datetime import UTC, date, datetime
from hashlib import sha256

from byline.indices.rules import Rules
from byline.names.parsing import Name
from byline.records import Author, AuthorList, Kind, Listing, Member, PublicationList
from byline.results.assess import assess, inputs_from_lists
from byline.results.assessment import Assessment, Status
from byline.results.lists import MemberDecisions
from byline.results.method import ExerciseChoice, Method
from byline.results.report import PersonResult, Report

METHOD = Method(Rules(2026))
PROMOTION = """
name = "promotion"
title = "Promotion to reader"
dated = "From 2026"
leave_columns = ["leave"]

[settings.span]
default = 30
about = "The years that count"

[[tracks]]
needed = 1
official_sources = ["scopus"]

[[tracks.indicators]]
name = "impact"
index = "hm"
years = "$span"
"""


def judged(threshold, method=METHOD):
    table = f"sector,impact\nall,{threshold}\n".encode()
    return replace(method, exercise=ExerciseChoice(PROMOTION, date(2026, 12, 31), "bar.csv", table))


def title(number):
    """Titles so unlike that no two are taken for one work."""
    letters = (
        sha256(str(number).encode())
        .hexdigest()
        .translate(str.maketrans("0123456789", "ghijklmnop"))
    )
    return " ".join(letters[at : at + 8] for at in range(0, 40, 8)).capitalize()


def listing(number, citations, authors=2, *, cut=False, source="openalex", **rest):
    names = [
        Name("Ada", "Bruni"),
        *(Name("Li", f"Co{chr(97 + n % 26) * (1 + n // 26)}") for n in range(authors - 1)),
    ]
    byline = AuthorList(tuple(map(Author, names)), complete=not cut, cut=cut)
    fields = {"title": title(number), "year": 2020, "kind": Kind.ARTICLE, "authors": byline}
    return Listing(source, native_id=f"W{number}", citations=citations, **fields | rest)


def someone(*listings, name="Ada Bruni", rulings=None, about=None, **member):
    """`rulings` is given the works' keys by title. `about` has more fields of the list."""
    source = listings[0].source if listings else "openalex"
    inputs = inputs_from_lists(
        Member(name, **member), [PublicationList(source, listings, **about or {})]
    )
    keys = {work.title: key for key, work in inputs.works.items()}
    inputs = replace(inputs, decisions=rulings(keys) if rulings else MemberDecisions())
    return *assess(inputs), inputs.byline


def failed(name="Ugo Lost", status=Status.FAILED, options=(), **member):
    notes = ("The source refused.",)
    return Assessment(Member(name, **member), status, notes=notes, options=options), (), None


def report(*people, method=METHOD, **rest):
    results = [PersonResult(n, each[0], each[1], None, method) for n, each in enumerate(people)]
    return Report(
        "Faculty",
        method,
        datetime(2026, 5, 4, tzinfo=UTC),
        len(results),
        lambda _: iter(results),
        lambda person: people[person.researcher_id][2],
        **rest,
    )


def ada(**member):
    """h is 3. The second byline is cut, which leaves hm between 3/4 and 1."""
    papers = listing(1, 30), listing(2, 20, 3, cut=True), listing(3, 10, 4), listing(4, 0)
    return someone(*papers, **member)
