"""Are suggested referees free of conflicts?

IEEE VIS authors referee the papers of 2023, whose authors are typed in three layouts. Co-authors
are known from DBLP, and employers are model-labelled. The rules were tuned on 2020 to 2022. The
baseline compares names and affiliations exactly.
"""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.analysis import vis
from benchmarks.rig import Figure
from byline import topics
from byline.records import Member
from byline.sources.author_lists import author_list

YEAR, RECENT_YEARS, TOP, FEWEST_PAPERS = 2023, 5, 5, 10
EMPLOYERS = Path(__file__).with_name("employers.txt").read_text("utf-8").splitlines()[1:]


def printed(author):
    return author["printed"] or vis.name_of(author)


def in_columns(authors):
    return "; ".join(map(printed, authors)), "; ".join(one["affiliation"] or "" for one in authors)


def with_footnotes(authors):
    names = (f"{printed(one)}{number}*" for number, one in enumerate(authors, 1))
    places = (f"{number} {one['affiliation'] or ''}" for number, one in enumerate(authors, 1))
    return " / ".join(names), "\n".join(places)


def in_one_cell(authors):
    return "; ".join(f"{printed(one)}, {one['affiliation'] or ''}" for one in authors), ""


LAYOUTS = {
    "Two columns": in_columns,
    "Footnote marks": with_footnotes,
    "One cell": in_one_cell,
}


@cache
def employers(affiliation):
    return {one for one in EMPLOYERS if re.search(one, affiliation or "", re.I)}


class Department:
    """The referees as they stood before a year, and the truth about their conflicts."""

    def __init__(self, year):
        corpus = vis.corpus()
        self.year, self.submitted = year, [one for one in corpus if one["year"] == year]
        earlier = [one for one in corpus if one["year"] < year]
        written, latest, self.coauthors = Counter(), {}, defaultdict(set)
        for paper in earlier:
            for author in paper["authors"]:
                written[person := author["person"]] += 1
                if author["affiliation"] or person not in latest:
                    latest[person] = author
                if paper["year"] >= year - RECENT_YEARS:
                    self.coauthors[person].update(one["person"] for one in paper["authors"])
        self.members = {
            person: Member(vis.name_of(author), affiliation=author["affiliation"])
            for person, author in latest.items()
            if written[person] >= FEWEST_PAPERS
        }
        self.papers = [
            replace(paper, people=people, authors=author_list(map(printed, row["authors"])))
            for paper, row in zip(vis.library_papers(earlier), earlier, strict=True)
            if (people := tuple(one for one in paper.people if one in self.members))
        ]
        self.index = topics.ExpertIndex.build(self.papers)

    def has_conflict(self, person, paper):
        own = employers(self.members[person].affiliation)
        return any(
            one["person"] in {person, *self.coauthors[person]}
            or own & employers(one["affiliation"])
            for one in paper["authors"]
        )

    def suggest(self, layout):
        rows = [[one["title"], one["abstract"], *layout(one["authors"])] for one in self.submitted]
        with TemporaryDirectory() as folder:
            heading = ["title", "abstract", "authors", "institutions"]
            data = vis.write_table(Path(folder, "s.csv"), [heading, *rows]).read_bytes()
        return topics.suggest_referees(
            topics.read_submissions(data, "s.csv").submissions,
            [topics.Referee.of(*pair) for pair in self.members.items()],
            self.papers,
            year=self.year,
            top=TOP,
            index=self.index,
        )

    def suggest_by_equality(self, paper):
        names = set(map(printed, paper["authors"]))
        places = {one["affiliation"] for one in paper["authors"]}
        return [
            person
            for expert in self.index.ranked(vis.library_papers([paper])[0].text)
            if names.isdisjoint({person := expert.person, *self.coauthors[person]})
            and self.members[person].affiliation not in places
        ][:TOP]


def _share(found):
    return f"{sum(found):,} of {len(found):,}"


def measure():
    department = Department(YEAR)
    conflict, papers = department.has_conflict, department.submitted
    plain = [conflict(who, one) for one in papers for who in department.suggest_by_equality(one)]
    for name, layout in LAYOUTS.items():
        passed, needless = [], []
        for paper, found in zip(papers, department.suggest(layout), strict=True):
            passed += (conflict(one.person, paper) for one in found.referees)
            needless += (not conflict(who, paper) for who in {c.person for c in found.conflicts})
        ours = f"{_share(passed)} conflicted; {_share(needless)} exclusions needless"
        yield Figure(name, ours, _share(plain) if layout is in_columns else "")
