"""A made-up faculty of three groups, whose papers are each on their group's subject."""

import csv
from dataclasses import replace
from random import Random

from application.analysis import start
from application.analysis.finished import open_analysis
from byline.records import Member
from tests.support.pipeline import listing

SUBJECTS = {
    "Geology": "barchan dunes, sand transport, wind erosion, desert sediment, ripple migration",
    "Biology": "protein folding, enzyme kinetics, peptide binding, amino acids, cell membranes",
    "Astronomy": "icy moons, tidal heating, orbital resonance, planetary rings, comet nuclei",
}
PEOPLE = {
    "Ada Bruni": ("Geology", "University of Pisa"),
    "Carlo Dalla": ("Geology", "University of Pisa"),
    "Eva Fermo": ("Biology", "University of Turin"),
    "Gino Hé": ("Biology", "University of Turin"),
    "Ida Lupo": ("Astronomy", "University of Padua"),
    "Mara Neri": ("Astronomy", "University of Bari"),
}
HOSTILE = 'Dunes <b>& "quotes"</b> =1+1 <script>alert(1)</script>'
_PLACES = "Namibia Atacama Gobi Sahara Mojave Kalahari Thar Negev Sonora Karakum Ordos Simpson"


def paper(subject, number, authors, **others):
    phrases = SUBJECTS[subject].split(", ")
    a, b, c = Random(f"{subject}{number}").sample(phrases, 3)
    title = f"{a.capitalize()} and {b} in the {_PLACES.split()[number % 12]} survey {number}"
    facts = {
        "abstract": f"We measure {a} under {b}. Our model of {c} explains {a} and {phrases[0]}.",
        "doi": f"10.1000/{subject.lower()}{number}",
        "year": 2010 + number % 12,
    }
    return listing(title, 5, "; ".join(authors), **facts | others)


def subject_of(phrase):
    return next(name for name, own in SUBJECTS.items() if phrase in own.split(", "))


def papers():
    """Each pair wrote its subject's papers together, but for two by each alone. Eva cites Ada."""
    found = {name: [] for name in PEOPLE}
    for subject in SUBJECTS:
        pair = [name for name, (own, _) in PEOPLE.items() if own == subject]
        for number in range(12):
            authors = [pair[number % 2]] if number < 4 else pair
            cites = ("doi:10.1000/geology0",) if (subject, number) == ("Biology", 0) else ()
            for name in authors:
                found[name].append(paper(subject, number, authors, references=cites))
    return found


def members():
    return [
        Member(name, ids=(f"openalex:A{n}",), department=department, affiliation=home)
        for n, (name, (department, home)) in enumerate(PEOPLE.items(), 1)
    ]


def answers_of(bench, name):
    return bench.answers["openalex", f"A{list(PEOPLE).index(name) + 1}"]


def evaluate(bench, hostile=False):
    bench.answers = {("openalex", f"A{n}"): own for n, own in enumerate(papers().values(), 1)}
    people = members()
    if hostile:
        answers_of(bench, "Ada Bruni").append(listing(HOSTILE, 1, "Ada Bruni", year=2021))
        people[1] = replace(people[1], name="Carlo <i>Dalla</i>", department="Geo<script>")
    bench.evaluate(*people)
    return bench


def analyse(bench, **options):
    """The analysis of the bench's latest run. `bench.job` is the run that made it."""
    source = bench.run
    bench.finish(start.start_analysis(bench.context, source, **options))
    bench.job, bench.run = bench.run, source
    start.check_outcome(bench.context, bench.job)
    return open_analysis(bench.context, source)


def write_roster(folder):
    rows = [["name", "department", "affiliation", "publications"]]
    for n, (name, own) in enumerate(papers().items()):
        with (folder / f"{n}.tsv").open("w", newline="", encoding="utf-8") as file:
            table = csv.writer(file, delimiter="\t")
            table.writerow(["AU", "TI", "AB", "PY", "DI", "TC", "CR"])
            for one in own:
                authors = (f"{a.name.family}, {a.name.given}" for a in one.authors.people)
                cited = "; ".join(ref.replace("doi:", "DOI ") for ref in one.references)
                table.writerow(
                    ["; ".join(authors), one.title, one.abstract, one.year, one.doi, 5, cited]
                )
        rows.append([name, *PEOPLE[name], f"{n}.tsv"])
    with (folder / "faculty.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return folder / "faculty.csv"


SUBMISSIONS = b"""id,title,authors,institutions
S1,Tidal heating of icy moons in orbital resonance,Zoe Quill,University of Padua
S2,Sand transport over barchan dunes,Ada Bruni,ETH Zurich
"""
