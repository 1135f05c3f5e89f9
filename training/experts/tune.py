"""Check the experts' weights on the development tasks: each is halved, then doubled.

python -m training.experts [--embeddings]

The figures are average precision, then a loss, in percent.
The weights are in byline/topics/experts/scoring.py. Neither test set is read here.
"""

import sys
from dataclasses import asdict, replace
from functools import cache

import numpy as np

from byline.topics import Embedder, ExpertIndex, train_topics
from byline.topics.experts.scoring import WEIGHTS
from training.experts import tasks

SEEDS = range(3)


def cached_embedder(embedder):
    one = cache(lambda text: embedder([text])[0])
    return lambda texts: np.array([one(text) for text in texts])


def families():
    for name, literature, sample in (
        ("VIS fields", tasks.visualisation(), tasks.by_network),
        ("venues", tasks.computing("qian"), tasks.by_network),
        ("titles", tasks.computing("arnetminer", "han-dblp"), tasks.by_person),
    ):
        yield name, precision, [tasks.fields(literature, sample, seed) for seed in SEEDS]
    yield "keywords", precision, [tasks.keywords()]
    yield "later", precision, [tasks.later_papers()]
    yield "panel loss", loss, [tasks.panel(tasks.visualisation(), seed) for seed in SEEDS]


def graph_of(task, embed):
    model = train_topics((paper.text for paper in task.papers), sweeps=150)
    return ExpertIndex.build(task.papers, model, embed=embed).graph


def scores(task, index):
    answers = map(index.scores, task.queries)
    return np.array([[answer.get(person, 0) for person in task.people] for answer in answers])


def loss(task, found):
    cost, weight = np.sum(list(map(tasks.pair_costs, found.T, task.grades.T)), axis=0)
    return 100 * cost / weight


def precision(task, found):
    return 100 * tasks.average_precisions(found, task.grades > 0).mean()


def variants(embed):
    yield "as shipped", WEIGHTS
    for name, value in asdict(WEIGHTS).items():
        if embed or name not in ("embeddings", "feedback"):
            for other in (value / 2, value * 2):
                yield f"{name} {other:g}", replace(WEIGHTS, **{name: other})


def main():
    embed = cached_embedder(Embedder()) if "--embeddings" in sys.argv else None
    prepared = {
        name: (metric, [(task, graph_of(task, embed)) for task in family])
        for name, metric, family in families()
    }
    print(" " * 20, *(f"{name:>10}" for name in prepared))
    for label, weights in variants(embed):
        means = (
            np.mean([metric(t, scores(t, ExpertIndex(graph, embed, weights))) for t, graph in own])
            for metric, own in prepared.values()
        )
        print(f"{label:20}", *(f"{mean:10.1f}" for mean in means), flush=True)
