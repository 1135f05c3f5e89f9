"""The IEEE VIS corpus as a department: a roster, and a Web of Science file for each member."""

import csv
import gzip
import json
from collections import defaultdict

from benchmarks import rig
from byline.topics import Paper
from models.db.dialects import chunks
from tests.support.pipeline import Bench, listing, member


def corpus():
    with gzip.open(rig.data("corpus/ieee-vis.jsonl.gz"), "rt", encoding="utf-8") as lines:
        return sorted(map(json.loads, lines), key=lambda paper: paper["year"])


def library_papers(papers):
    return [
        Paper(
            one["id"],
            one["title"],
            one["abstract"],
            one["year"],
            tuple(author["person"] for author in one["authors"]),
        )
        for one in papers
    ]


def evaluated(home, papers, each):
    """The pipeline in this process, after a run whose members have `each` of the papers."""
    bench, members = Bench(None, home), []
    for number, own in enumerate(chunks(papers, each), 1):
        members.append(member(name := name_of(own[0]["authors"][0]), openalex=f"A{number}"))
        bench.answers["openalex", f"A{number}"] = [_listing(paper, name) for paper in own]
    bench.evaluate(*members)
    return bench


def _listing(paper, owner):
    byline = "; ".join([owner, *map(name_of, paper["authors"][1:])])
    return listing(paper["title"], 1, byline, year=paper["year"], abstract=paper["abstract"])


def name_of(author):
    """Without the number by which DBLP tells namesakes apart."""
    return author["person"].rstrip("0123456789 ")


def write_roster(folder, papers, fewest):
    """Of the people with at least `fewest` of the papers, each at their latest institution.

    Gives the roster, and each person by staff id.
    """
    written, latest = defaultdict(list), {}
    for paper in papers:
        for author in paper["authors"]:
            written[author["person"]].append(paper)
            if author["affiliation"] or author["person"] not in latest:
                latest[author["person"]] = author
    rows = [["id", "name", "affiliation", "publications"]]
    for number, (person, own) in enumerate(written.items()):
        if len(own) >= fewest:
            author = latest[person]
            rows.append([f"s{number}", name_of(author), author["affiliation"], f"{number}.tsv"])
            heading = ["AF", "TI", "SO", "AB", "PY", "DI", "TC", "CR"]
            write_table(folder / f"{number}.tsv", [heading, *map(_record, own)], "\t")
    person_of = {f"s{number}": person for number, person in enumerate(written)}
    return write_table(folder / "vis.csv", rows), person_of


def write_submissions(path, papers):
    rows = [
        [
            paper["title"],
            paper["abstract"],
            "; ".join(map(name_of, paper["authors"])),
            "; ".join(sorted({author["affiliation"] or "" for author in paper["authors"]} - {""})),
        ]
        for paper in papers
    ]
    return write_table(path, [["title", "abstract", "authors", "institutions"], *rows])


def write_table(path, rows, delimiter=","):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    return path


def _record(paper):
    names = (name_of(author).rpartition(" ") for author in paper["authors"])
    return [
        "; ".join(f"{family}, {given}" for given, _, family in names),
        *(paper[field] for field in ("title", "venue", "abstract", "year", "id")),
        paper["citations_crossref"] or 0,
        "; ".join(f"DOI {doi}" for doi in paper["references"]),
    ]
