"""Are joint papers found when only one author's list has them?

Each IEEE VIS paper is left in one author's list, with names only, and the truth is DBLP's. The
baseline goes by surname and initial. The set has no held-out part, so take this as a fit.
"""

from collections import Counter, defaultdict
from random import Random

from benchmarks.analysis import vis
from benchmarks.rig import Figure
from byline.names.folding import fold
from byline.names.parsing import parse_name
from byline.records import Author, AuthorList, Member
from byline.topics import Paper, unlisted_authors


def short(name):
    return fold(name.family), fold(name.given)[:1]


def by_initial(papers, members):
    keys = defaultdict(set)
    for key, member in members.items():
        keys[short(parse_name(member.name))].add(key)
    return {
        paper.id: {key for one in paper.authors.people for key in keys[short(one.name)]}
        - set(paper.people)
        for paper in papers
    }


def accuracy(found, truth):
    pairs = {(paper, key) for paper, keys in found.items() for key in keys}
    right = len(pairs & truth)
    return f"precision {right / len(pairs):.3f}, recall {right / len(truth):.3f}"


def measure():
    corpus, random = vis.corpus(), Random(0)
    output = Counter(author["person"] for paper in corpus for author in paper["authors"])
    members = {key: Member(vis.name_of({"person": key})) for key in output if output[key] >= 5}
    for label, is_cut in (("Full names", False), ("Initials only", True)):
        papers, truth = [], set()
        for row in corpus:
            if own := [one["person"] for one in row["authors"] if one["person"] in members]:
                names = [parse_name(one["printed"] or vis.name_of(one)) for one in row["authors"]]
                if is_cut:
                    names = [parse_name(f"{name.family}, {name.given[:1]}.") for name in names]
                owner, byline = random.choice(own), AuthorList(tuple(map(Author, names)))
                papers.append(Paper(row["id"], row["title"], people=(owner,), authors=byline))
                truth.update((row["id"], key) for key in own if key != owner)
        yield Figure(
            f"{label}, {len(truth):,} missing authors",
            accuracy(unlisted_authors(papers, members), truth),
            accuracy(by_initial(papers, members), truth),
        )
