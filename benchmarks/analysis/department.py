"""How long does a real department's analysis take, and are its referees free of conflicts?

The department is the people with ten papers or more up to 2022 in Vispubdata (IEEE VIS; Petra
Isenberg and colleagues), each loaded from a file by the real commands, on SQLite. The papers of
2023 are the submissions. A true conflict is an author, or a co-author since 2018, by DBLP's
identities, which Byline is not given; institutions are scored by `topics.conflicts`.
"""

from collections import defaultdict
from tempfile import TemporaryDirectory

from application.analysis import questions
from application.analysis.questions import open_analysis
from application.runs import find_run
from benchmarks.analysis import vis, waits
from benchmarks.rig import Figure, duration
from tests.support.commands import Office

YEAR, SINCE, TOP = 2023, 2018, 5
TIMES = 3


def measure():
    papers = vis.corpus()
    earlier = [paper for paper in papers if paper["year"] < YEAR]
    submitted = [paper for paper in papers if paper["year"] == YEAR]
    with TemporaryDirectory() as folder, Office(folder) as office:
        roster, person_of = vis.write_roster(office.folder, earlier, fewest=10)
        file = vis.write_submissions(office.folder / "submissions.csv", submitted)
        evaluating, _ = waits.command(office, ["evaluate", roster, "--year", YEAR])
        first, shown = waits.command(office, ["analyse"])
        analysis = open_analysis(context := office.context(), find_run(context))
        size = f"{analysis.overview.papers:,} papers of {analysis.overview.people} people"
        yield Figure(f"`byline analyse`, {size}", shown, f"evaluating them: {duration(evaluating)}")
        again, shown = waits.command(office, ["analyse"])
        yield Figure("Again, with nothing changed", shown, f"{again / first:.2f}× the first time")
        yield from _commands(office, file, len(submitted))
        yield from _pages(waits.pages(context, analysis.run.id))
        panels = office.json("referees", file, "--top", TOP)["submissions"]
        chosen = [[one["person"]["staff_id"] for one in panel["referees"]] for panel in panels]
        unscreened = [
            [
                one.person.staff_id
                for one in questions.experts_on_topic(analysis, paper.text, TOP).experts
            ]
            for paper in vis.library_papers(submitted)
        ]
    ours, plain = (_conflicted(ids, person_of, submitted, earlier) for ids in (chosen, unscreened))
    yield Figure("Suggested referees with a true conflict", ours, f"the top experts: {plain}")


def _commands(office, file, count):
    floor, _ = waits.command(office, *[["status"]] * TIMES)
    for what, arguments in {
        "`byline topics`": ["topics"],
        "`byline search`": ["search", "treemap"],
        "`byline experts`": ["experts", "volume rendering"],
        "`byline network --svg`": ["network", "--svg", "picture.svg", "--force"],
    }.items():
        seconds, shown = waits.command(office, *[arguments] * TIMES)
        yield Figure(what, shown, f"`byline status`: {duration(floor)}; {seconds / floor:.1f}×")
    _, shown = waits.command(office, ["referees", file])
    yield Figure(f"`byline referees`, {count} submissions", shown)


def _pages(wait_for):
    for what, ending in {
        "topics": "",
        "experts": "/experts?q=volume+rendering",
        "network": "/network",
    }.items():
        yield Figure(f"The page of {what}", duration(wait_for(*[ending] * TIMES)))


def _conflicted(staff_ids, person_of, submitted, earlier):
    circle = defaultdict(set)
    for paper in vis.library_papers(earlier):
        for person in paper.people if paper.year >= SINCE else ():
            circle[person].update(paper.people)
    wrong = [
        not (circle[person_of[one]] | {person_of[one]}).isdisjoint(paper.people)
        for own, paper in zip(staff_ids, vis.library_papers(submitted), strict=True)
        for one in own
    ]
    return f"{sum(wrong)} of {len(wrong)}"
