"""The tasks on which the experts' weights are chosen. Neither test set is read here."""

import random
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from byline.topics import Paper
from byline.topics.phrases.candidates import phrase_key
from training.data import rows, vis_papers

FIELDS_A_TASK = 7
EXPERTS_A_FIELD = 8
LEADERS_A_FIELD = 16
BYSTANDERS = 140
LAST_KNOWN_YEAR = 2018
KEYWORD_FIELDS = """volume rendering; flow visualization; uncertainty; graph; text; topology;
    perception; isosurface; machine learning; medical; tensor; time series; storytelling;
    immersive; high dimensional; geo; molecular"""
VENUE_FIELDS = (
    r"Data Eng|Management of Data|Data ?[Bb]ase|V[Ll][Dd][Bb]|SIGMOD|ICDE|DASFAA|EDBT|DEXA",
    r"Data Mining|Knowledge Discovery|KDD|ICDM|SDM",
    r"Computer Vision|Pattern (?:Rec|Anal)|Image Proc|CVPR|I[CE]CV|ICPR|ICIP",
    r"Communications|Vehicular|INFOCOM|GLOBECOM|Networking|ICC$|WCNC",
    r"Robot|RoboCup|ICRA|IROS",
    r"Design,? Automation|VLSI|Circuits and Systems$|Electronic Design|ICCAD|ISCAS|DATE|DAC",
    r"Bioinformatics|Nucleic|Molecular|Chemical",
    r"Information Retrieval|World Wide Web|Knowledge Management|SIGIR|CIKM|WWW|Digital Libr",
    r"Machine Learning|Neural|Neurocomp|ICML|NIPS|COLT|ALT$|ISNN|IJCNN",
    r"Parallel|Supercomputing|Cluster|Grid|IPDPS|ICPP",
    r"Theor(?:etical|\.) Comp|Discrete|Algorithms|Combinator|FOCS|STOC|SODA",
    r"Software|Formal|COMPSAC|ICSE",
    r"Multimedia|Video|ICME",
    r"Artificial Intelligence|Agent|IJCAI|AAAI|AAMAS",
)


@dataclass(frozen=True)
class Task:
    papers: list[Paper]
    people: list[str]
    queries: list[str]
    grades: np.ndarray
    """A row a query and a column a person."""


@dataclass(frozen=True)
class Literature:
    papers: list[Paper]
    fields_of: dict[str, set[str]]
    """By paper."""


@cache
def visualisation():
    """IEEE VIS: narrow fields, by the authors' keywords."""
    names = [phrase_key(name.strip()) for name in KEYWORD_FIELDS.split(";")]
    fields_of = {
        row["id"]: {n for n in names for k in row["keywords"] if f" {n}" in f" {phrase_key(k)}"}
        for row in rows("corpus/ieee-vis")
    }
    return Literature(vis_papers(), fields_of)


@cache
def computing(*sets):
    """Papers of the author-disambiguation sets: broad fields, by venue."""
    papers, fields_of = [], {}
    by_title = {row["title"]: row for name in sets for row in rows(f"author-disambiguation/{name}")}
    for title, row in by_title.items():
        people = row["person"], *dict.fromkeys(map(str.lower, row["coauthors"]))
        papers.append(Paper(title, title, row.get("abstract"), people=people))
        fields_of[title] = {one for one in VENUE_FIELDS if re.search(one, row["venue"] or "")}
    return Literature(papers, fields_of)


def fields(literature, sample, seed):
    """A paper of the index finds the experts of its field. Half of the queries are by one of them.

    Experts are drawn from those who wrote most in a field, and stand among bystanders. `sample`
    gives the few papers that the index has.
    """
    rng, written, standing = random.Random(seed), defaultdict(list), defaultdict(Counter)
    for paper in literature.papers:
        for person in paper.people:
            written[person].append(paper)
        for field in sorted(literature.fields_of[paper.id]):
            standing[field].update(paper.people)
    leaders = {
        field: [person for person, _ in standing[field].most_common(LEADERS_A_FIELD)]
        for field in rng.sample(sorted(standing), FIELDS_A_TASK)
    }
    experts = {field: rng.sample(its, EXPERTS_A_FIELD) for field, its in leaders.items()}
    known = {person for person, own in written.items() if len(own) >= 5}
    bystanders = rng.sample(sorted(known.difference(*leaders.values())), BYSTANDERS)
    people = sorted(set(bystanders).union(*experts.values()))
    papers = sample(people, written, rng)
    theirs, others = [], []
    for paper in papers:
        for field in sorted(literature.fields_of[paper.id] & experts.keys()):
            grades = dict.fromkeys(experts[field], 1)
            (theirs if grades.keys() & paper.people else others).append((paper, grades))
    graded = [one for some in (theirs, others) for one in rng.sample(some, min(50, len(some)))]
    return _task(papers, people, graded)


def by_person(people, written, rng):
    """A few papers of each person, more of the prolific; then of 400 of their co-authors."""
    bylines = defaultdict(set)

    def draw(persons, scale):
        for person in persons:
            count = scale * len(written[person]) ** 0.4 * rng.lognormvariate(0, 0.8)
            for paper in rng.sample(written[person], min(len(written[person]), 1 + int(count))):
                bylines[paper].add(person)

    draw(people, 1.0)
    around = sorted({one for paper in bylines for one in paper.people} - set(people))
    draw(around := rng.sample(around, 400), 0.8)
    listed = {*people, *around}
    return [
        _patchy(paper, own | {x for x in paper.people if x in listed and rng.random() < 0.4}, rng)
        for paper, own in bylines.items()
    ]


def by_network(people, written, rng):
    """A third of the papers of all regular authors, who thus form one network."""
    listed = {*people, *(person for person, own in written.items() if len(own) >= 5)}
    papers = dict.fromkeys(paper for person in sorted(listed) for paper in written[person])
    return [_patchy(paper, listed, rng) for paper in papers if rng.random() < 1 / 3]


def _patchy(paper, listed, rng):
    return replace(
        paper,
        people=tuple(person for person in paper.people if person in listed),
        abstract=paper.abstract if rng.random() < 0.67 else None,
        cites=tuple(one for one in paper.cites if rng.random() < 0.15),
    )


def _task(papers, people, graded, ungraded=0):
    grades = np.array([[of.get(person, ungraded) for person in people] for _, of in graded])
    return Task(papers, people, [paper.text for paper, _ in graded], grades)


def _thinned(papers, rng):
    """Thin the data to what an office has: its own people's papers, many without an abstract."""
    written = Counter(person for paper in papers for person in paper.people)
    people = sorted(person for person, count in written.items() if count >= 6)
    known = set(people)
    return people, [
        replace(paper, people=own, abstract=paper.abstract if rng.random() < 0.7 else None)
        for paper in papers
        if (own := tuple(person for person in paper.people if person in known))
    ]


def keywords():
    """A narrow keyword finds the people with two papers under it, from their whole lists."""
    rng, used, under = random.Random(0), Counter(), defaultdict(Counter)
    people, papers = _thinned(vis_papers(), rng)
    for row in rows("corpus/ieee-vis"):
        for keyword in set(map(str.lower, row["keywords"])):
            used[keyword] += 1
            under[keyword].update(author["person"] for author in row["authors"])
    graded = [
        (Paper(keyword, keyword), experts)
        for keyword in sorted(used)
        if 5 <= used[keyword] <= 40 and (experts := {x: 1 for x in people if under[keyword][x] > 1})
    ]
    return _task(papers, people, rng.sample(graded, 200))


def later_papers():
    """A later paper finds the people whom it cites (1) and its own authors (2)."""
    rng, everything = random.Random(0), vis_papers()
    people, papers = _thinned([p for p in everything if p.year <= LAST_KNOWN_YEAR], rng)
    by_id = {paper.id: paper for paper in papers}
    graded = []
    for paper in everything:
        grades = defaultdict(int)
        for cited in filter(by_id.__contains__, paper.cites):
            grades |= dict.fromkeys(by_id[cited].people, 1)
        if paper.year > LAST_KNOWN_YEAR and grades:
            graded.append((paper, grades | dict.fromkeys(paper.people, 2)))
    return _task(papers, people, rng.sample(graded, 500))


def panel(literature, seed):
    """Sixty people, known by up to 20 papers each, and papers outside the index to be ordered.

    A person knows their own best (3), then those that they cite (2), then their field's (1).
    """
    rng, written = random.Random(seed), defaultdict(list)
    described = [paper for paper in literature.papers if paper.abstract]
    for paper in literature.papers:
        for person in paper.people:
            written[person].append(paper)
    people = sorted(rng.sample(sorted(x for x, own in written.items() if len(own) >= 15), 60))
    shown = {x: rng.sample(written[x], min(20, len(written[x]) - 3)) for x in people}
    known = {paper for own in shown.values() for paper in own}
    grades = defaultdict(dict)
    for person in people:
        cited = {one for paper in written[person] for one in paper.cites}
        met = Counter(one for paper in written[person] for one in literature.fields_of[paper.id])
        field = max(sorted(met), key=met.get, default=None)
        by_grade = defaultdict(list)
        for paper in described:
            near = 2 if paper.id in cited else int(field in literature.fields_of[paper.id])
            by_grade[3 if person in paper.people else near] += [paper] * (paper not in known)
        for grade, papers in sorted(by_grade.items()):
            for paper in rng.sample(papers, min(2, len(papers))):
                grades[paper][person] = grade
    papers = [
        replace(paper, people=own, cites=())
        for paper in literature.papers
        if (own := tuple(x for x in paper.people if paper in shown.get(x, ())))
    ]
    return _task(papers, people, list(grades.items()), ungraded=np.nan)


def average_precisions(scores, relevant):
    """One for each row. Ties count against the ranking."""
    hits = np.take_along_axis(relevant, np.lexsort((relevant, -scores)), axis=1)
    precision = hits.cumsum(axis=1) / np.arange(1, hits.shape[1] + 1)
    return (precision * hits).sum(axis=1) / hits.sum(axis=1)


def pair_costs(scores, grades):
    """The weight of one person's wrongly ordered pairs of papers, and the weight of them all."""
    cost = weight = 0.0
    scores, grades = scores[~np.isnan(grades)], grades[~np.isnan(grades)]
    for grade in np.unique(grades)[1:]:
        lower = grades < grade
        gaps = grade - grades[lower]
        signs = np.sign(scores[lower] - scores[grades == grade][:, None])
        cost += ((signs + 1) / 2 @ gaps).sum()
        weight += gaps.sum() * len(signs)
    return cost, weight
