"""Does a query from an unrelated field get "nobody"?

Real rosters of 2 to 200 people are asked about distant fields, and about their members' held-out
papers and keywords, which must keep an answer. The model was trained on other fields. The baseline
answers whenever a word is shared.
"""

from collections import defaultdict
from statistics import mean

from benchmarks.rig import Figure, data
from byline.topics import ExpertIndex
from training.experts.coverage import rosters

KINDS = {"keyword": "Keywords", "title": "Titles", "abstract": "Titles with abstracts"}


def groups_of(roster, query):
    size = len(roster.papers)
    yield 0, "All queries"
    yield 1, KINDS[query.kind]
    if any(paper.abstract for paper in roster.papers):
        yield 2, "Rosters with abstracts"
    else:
        yield 3, f"Rosters of {'under 200' if size < 200 else '200 or more'} titles"


def rates(answers):
    nobody = [not answered for covered, answered in answers if not covered]
    kept = [answered for covered, answered in answers if covered]
    return f"nobody {mean(nobody):.1%}, kept {mean(kept):.1%}"


def measure():
    data("attribution")
    ours, plain = defaultdict(list), defaultdict(list)
    for roster in rosters("test"):
        index = ExpertIndex.build(roster.papers)
        for query in roster.queries:
            answered, shared = index.search(query.text, 1), any(index.scores(query.text).values())
            for group in groups_of(roster, query):
                ours[group].append((query.covered, bool(answered)))
                plain[group].append((query.covered, shared))
    for group in sorted(ours):
        target = "" if group[0] else "; targets 90% and 95%"
        yield Figure(group[1], rates(ours[group]), rates(plain[group]) + target)
