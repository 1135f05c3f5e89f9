"""Do LDA topic proportions help to classify or rank homepages?

python -m training.homepages.topic_features

Only dev splits are read, and each figure is cross-validated by site or by name. Nothing is written:
the shipped models have no topic features, because this shows no gain from them.
"""

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from byline.documents.homepages import shipped_model
from byline.documents.homepages.page import WebPage
from byline.documents.homepages.ranking import ranking_features
from byline.topics import train_topics
from training.data import rows
from training.homepages.data import pages
from training.homepages.ranking import QUERIES, as_result
from training.homepages.train import FOLDS, fold_of, labelled_pages, sources, unseen_inputs

CHARACTERS = 2000
SWEEPS = 150
DRAWS = 1000


def held_out_odds(values, shares, weights, folds):
    """Each row's log-odds from a model that never saw its fold. `shares` are labels from 0 to 1."""
    odds = np.zeros(len(values))
    for fold in range(FOLDS):
        known = folds != fold
        both = np.r_[(weights * shares)[known], (weights * (1 - shares))[known]]
        labels = np.repeat([1, 0], known.sum())
        model = LogisticRegression(max_iter=300).fit(np.tile(values[known], (2, 1)), labels, both)
        odds[~known] = model.decision_function(values[~known])
    return odds


def change(before, after, groups):
    """The mean change of a loss, with a 95% interval from drawing the groups anew."""
    places = np.unique(groups, return_inverse=True)[1]
    sums = np.bincount(places, after - before)
    draws = np.random.default_rng(0).choice(sums, (DRAWS, len(sums))).sum(axis=1)
    low, high = np.percentile(draws / before.sum(), [2.5, 97.5])
    return f"{sums.sum() / before.sum():+.1%} ({low:+.1%} to {high:+.1%})"


def variants(plain, texts, models):
    yield "no topics", plain
    for name, model in models.items():
        roots = np.sqrt(model.mixtures(texts))
        yield f"only {name}", roots
        yield f"with {name}", np.hstack([plain, roots])


def classification(texts, models):
    known = labelled_pages()
    plain = DictVectorizer(sparse=False).fit_transform(unseen_inputs(known))
    labels, weights, folds, kinds, sites = map(
        np.array,
        zip(*((p.label, p.weight, fold_of(p), p.source, p.site) for p in known), strict=True),
    )
    first = None
    for name, values in variants(plain, texts, models):
        odds = held_out_odds(values, labels * 1.0, weights, folds)
        loss = weights * (np.logaddexp(0, odds) - labels * odds)
        first = loss if first is None else first
        wrong = {k: ((odds > 0) != labels)[kinds == k] for k in ("modern", "faculty", "webkb")}
        errors = ", ".join(f"{kind} {each.sum()}/{len(each)}" for kind, each in wrong.items())
        print(f"Classifying, {name}: wrong {errors}; log loss {change(first, loss, sites)}")


def ranking(models):
    queries = rows(QUERIES, "dev")
    found = [(at, q["query"], page) for at, q in enumerate(queries) for page in q["candidates"]]
    features = [ranking_features(n, *as_result(page), shipped_model())[0] for _, n, page in found]
    names = np.array([at for at, _, _ in found])
    shares = np.array([page["relevance"] / 2 for _, _, page in found])
    texts = [f"{page['title']} {page['text']}" for _, _, page in found]
    for name, values in variants(
        DictVectorizer(sparse=False).fit_transform(features), texts, models
    ):
        odds = held_out_odds(values, shares, np.ones(len(shares)), names % FOLDS)
        by_name = [(odds[names == at], shares[names == at]) for at in range(len(queries))]
        places = np.array([1 + (own > own[share.argmax()]).sum() for own, share in by_name])
        print(
            f"Ranking, {name}: homepage first for {(places == 1).sum()}/{len(places)}, "
            f"mean reciprocal rank {(1 / places).mean():.3f}"
        )


if __name__ == "__main__":
    texts = [WebPage(markup).text[:CHARACTERS] for _, _, markup, _ in sources()]
    # A shipped model would not have read the pages that it judges, so these topics have not either.
    others = [row["text"][:CHARACTERS] for row in pages("unlabelled")]
    models = {
        "70 topics of these pages": train_topics(texts, 70, seed=1, sweeps=SWEEPS),
        "20 topics of other pages": train_topics(others, 20, sweeps=SWEEPS),
        "70 topics of other pages": train_topics(others, 70, sweeps=SWEEPS),
        "150 topics of other pages": train_topics(others, 150, sweeps=SWEEPS),
    }
    classification(texts, models)
    ranking(models)
