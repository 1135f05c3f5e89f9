"""Rebuild the weights that rank pages for a name: python -m training.homepages.ranking

Run it after `python -m training.homepages`. Only the dev split's names are read.
"""

import html
import json

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from byline.documents.homepages import ranking, shipped_model
from training.data import Row, rows

QUERIES = "homepage-ranking/queries.jsonl.xz"


def as_result(candidate: Row) -> tuple[str, str]:
    title, text = html.escape(candidate["title"]), html.escape(candidate["text"])
    return candidate["url"], f"<title>{title}</title><p>{text}"


def main() -> None:
    inputs, labels, weights = [], [], []
    for query in rows(QUERIES, "dev"):
        for candidate in query["candidates"]:
            url, page = as_result(candidate)
            features = ranking.ranking_features(query["query"], url, page, shipped_model())[0]
            # A directory's profile is half right: it should follow the homepage and lead the rest.
            share = candidate["relevance"] / 2
            inputs += [features, features]
            labels += [True, False]
            weights += [share, 1 - share]
    names = DictVectorizer()
    regression = LogisticRegression(fit_intercept=False, max_iter=500)
    regression.fit(names.fit_transform(inputs), labels, sample_weight=weights)
    fitted = dict(zip(names.feature_names_, regression.coef_[0].round(2).tolist(), strict=True))
    ranking.RANKING_FILE.path.write_text(json.dumps(fitted, indent=1) + "\n")


if __name__ == "__main__":
    main()
