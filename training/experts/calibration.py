"""Train the model that says whether a roster covers a query, on the dev split of `coverage`.

python -m training.experts.calibration

It needs the embeddings extra. The model holds numbers and hashes, and no words.
"""

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression, QuantileRegressor

from byline.learning.hashing import hash64
from byline.topics import Embedder, ExpertIndex
from byline.topics.experts.calibration import (
    MODEL_FILE,
    Calibration,
    GeneralWords,
    Overlap,
    overlap_of,
    score_conditions,
)
from byline.topics.experts.scoring import WEIGHTS, Neighbourhood, text_query
from byline.topics.words import terms
from training.data import rows
from training.experts.coverage import records, rosters
from training.experts.tune import cached_embedder
from training.trees import export_trees

KEPT = 0.96
"""The share of covered queries that keep their answer, when their field is held out."""
MOST_EMBEDDED = 400
"""Only rosters of up to this many papers are also tried with embeddings, which are slow."""


def general_words():
    """Average the word frequencies of several kinds of text, none from the test split."""
    medline = rows("author-disambiguation/medline-pairs.train")
    kinds = [
        [one.paper.text for name in ("Isparta", "utb", "sdu-kazakhstan") for one in records(name)],
        [row[side]["title"] or "" for row in medline for side in ("left", "right")],
        [row["abstract"]["text"] for row in rows("keyphrases/inspec.traindev")],
        [row["text"][:3000] for row in rows("homepage-classification/faculty-text")],
    ]
    shares, texts = defaultdict(float), Counter()
    for kind, weight in zip(kinds, (0.5, 0.15, 0.2, 0.15), strict=True):
        counted = Counter(one for text in set(kind) for one in set(terms(text)))
        texts.update(counted)
        total = counted.total()
        for one, count in counted.items():
            shares[one] += weight * count / total
    found = sorted({hash64(one) % 2**32: shares[one] for one in shares if texts[one] > 1}.items())
    codes, values = zip(*found, strict=True)
    return GeneralWords(np.array(codes, np.uint32), np.array(values, np.float16))


def examples(roster, general, embed):
    """Yield each query's evidence, and the raw scores of the members who wrote it."""
    graph = ExpertIndex.build(roster.papers, embed=embed).graph
    near = Neighbourhood(graph, np.arange(len(graph.people)))
    for asked in roster.queries:
        query = text_query(asked.text, graph, None, embed)
        own = [person in asked.authors for person in graph.people]
        raw = near.scores(query, WEIGHTS)[0][own] if asked.covered else []
        yield {
            "field": roster.field,
            "kind": asked.kind,
            "covered": asked.covered,
            "evidence": overlap_of(asked.text, query, near, graph, general),
            "likeness": near.likeness(query),
            "conditions": score_conditions(query, graph),
            "raw": max(raw, default=0),
        }


def column(found, name):
    return np.array([one[name] for one in found])


def forest(found):
    # More in common with the roster must never make "nobody" likelier.
    rising = [int(name not in ("query_terms", "terms_per_paper")) for name in Overlap._fields]
    model = HistGradientBoostingClassifier(
        max_iter=150, max_depth=4, min_samples_leaf=40, monotonic_cst=rising, early_stopping=False
    )
    return model.fit(column(found, "evidence"), column(found, "covered"))


def held_out_odds(plain, found):
    """Score each example with a model that has not seen its field's rosters."""
    fields, odds = column(found, "field"), np.zeros(len(found))
    for field in set(fields):
        model = forest([one for one in plain if one["field"] != field])
        odds[fields == field] = model.decision_function(column(found, "evidence")[fields == field])
    return odds


def fit(plain, embedded, general):
    odds, covered = held_out_odds(plain, plain), column(plain, "covered")
    line = np.quantile(odds[covered], 1 - KEPT)
    print(f"Unrelated queries that get nobody: {(odds[~covered] < line).mean():.1%}")

    odds, covered = held_out_odds(plain, embedded) - line, column(embedded, "covered")
    both = np.column_stack([odds, column(embedded, "likeness")])
    in_words, in_embeddings = LogisticRegression(C=100).fit(both, covered).coef_[0]
    joint = both @ [1, slope := in_embeddings / in_words]
    constant = -np.quantile(joint[covered], 1 - KEPT)
    print(f"With embeddings: {(joint[~covered] + constant < 0).mean():.1%}")

    # In these two fields, papers were given to people at random.
    authored = [
        one for one in plain + embedded if one["raw"] and one["field"] not in ("web", "data mining")
    ]
    median = QuantileRegressor(alpha=0, fit_intercept=False).fit(
        column(authored, "conditions"), np.log(column(authored, "raw"))
    )
    model = forest(plain)
    bias = float(model._baseline_prediction.item() - line)
    weights = [slope, constant], median.coef_.tolist()
    return Calibration(general, export_trees(model, 4), bias, *weights)


def main():
    general, embed = general_words(), cached_embedder(Embedder())
    plain, embedded = [], []
    for roster in rosters("dev"):
        plain += examples(roster, general, None)
        if len(roster.papers) <= MOST_EMBEDDED:
            embedded += examples(replace(roster, queries=roster.queries[::4]), general, embed)
    MODEL_FILE.path.write_bytes(fit(plain, embedded, general).to_bytes())


if __name__ == "__main__":
    main()
