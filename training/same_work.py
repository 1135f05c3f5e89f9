"""Rebuild the pair model behind `same_work` and `cluster`: `python -m training.same_work`.

Trees are fitted on the train and valid splits of DBLP-Scholar and DBLP-ACM. The test splits are
not read. With --check, they are fitted on train alone and scored on valid, and nothing is written.
"""

import json
import random
import sys

import numpy as np
from msgspec.structs import replace
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import f1_score

from benchmarks.identity import labelled
from byline.identity.works.match_record import MatchRecord, as_listing, match_record
from byline.identity.works.pair_model import MODEL_FILE, features
from byline.identity.works.pairs import needs_model, ordered_pair
from training.trees import export_trees

SETS = ("dblp-scholar", "dblp-acm")
NAMES = list(features(MatchRecord(), MatchRecord()))
# More agreement never lowers the score, which keeps the trees sane on records unlike these.
RISING = ("title_ratio", "title_partial", "title_token_set", "title_prefix", "shared_words")
FALLING = (
    "unmatched_of_shorter",
    "unmatched_of_longer",
    "year_differs",
    "form_differs",
    "wording_differs",
    "byline_differs",
)
DIRECTIONS = dict.fromkeys(RISING, 1) | dict.fromkeys(FALLING, -1)
BLANKS = ({"year": 0}, {"venue": "", "form": ""}, {"authors": (), "author_count": 0})
BLANKED_WEIGHT = 0.1


def read_pairs(name, split):
    rows = labelled.rows(f"deduplication/{name}.{split}.jsonl.gz")
    return [
        (
            match_record(as_listing(row["left"])),
            match_record(as_listing(row["right"])),
            bool(row["match"]),
        )
        for row in rows
    ]


def with_blanks(pairs, rng):
    """Copies that lack fields, since users' records do and these mostly do not."""
    for a, b, match in pairs[::2]:
        for blank in rng.sample(BLANKS, rng.choice((1, 1, 2, 3))):
            b = replace(b, **blank)
        yield a, b, match


def table(pairs):
    """The features of the pairs that reach the model, their labels, and the matches that do not."""
    rows, labels, lost = [], [], 0
    for *pair, match in pairs:
        a, b = ordered_pair(*pair)
        if needs_model(a, b):
            rows.append(list(features(a, b).values()))
            labels.append(match)
        else:
            lost += match
    return np.array(rows, dtype=float), np.array(labels), lost


def fit(splits):
    pairs = [pair for name in SETS for split in splits for pair in read_pairs(name, split)]
    rows, labels, _ = table(pairs)
    blanked, blanked_labels, _ = table(with_blanks(pairs, random.Random(0)))
    model = HistGradientBoostingClassifier(
        max_iter=300,
        learning_rate=0.06,
        max_leaf_nodes=24,
        min_samples_leaf=10,
        max_features=0.15,
        l2_regularization=3,
        max_bins=127,
        early_stopping=False,
        monotonic_cst=[DIRECTIONS.get(name, 0) for name in NAMES],
        random_state=0,
    )
    weights = [1.0] * len(labels) + [BLANKED_WEIGHT] * len(blanked_labels)
    return model.fit(np.vstack([rows, blanked]), np.hstack([labels, blanked_labels]), weights)


def check():
    model = fit(["train"])
    for name in SETS:
        rows, labels, lost = table(read_pairs(name, "valid"))
        score = f1_score([*labels, *[True] * lost], [*model.predict(rows), *[False] * lost])
        print(f"{name} valid: F1 {100 * score:.2f}")


def rebuild():
    model = fit(["train", "valid"])
    stored = {
        "features": NAMES,
        "bias": round(float(model._baseline_prediction.item()), 3),
        "trees": export_trees(model, digits=3),
    }
    MODEL_FILE.path.write_text(json.dumps(stored, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    if sys.argv[1:] == ["--check"]:
        check()
    else:
        rebuild()
