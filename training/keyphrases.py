"""Rebuild the keyphrase model from the WWW and IEEE VIS papers.

python -m training.keyphrases

The KDD papers are kept out, so that they can measure the model that ships.
"""

from collections import Counter
from dataclasses import dataclass, replace
from math import log

import numpy as np
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from byline.topics.arrays import SparseRows
from byline.topics.experts.build_graph import as_scipy
from byline.topics.phrases.candidates import candidates, passage, phrase_key
from byline.topics.phrases.model import (
    CUE_UNIT,
    MODEL_FILE,
    RARITY_UNIT,
    SLOTS,
    PhraseEvidence,
    PhraseModel,
    slot,
)
from training.data import rows
from training.trees import export_trees

FOLDS = 3
NEGATIVES_KEPT = 0.15
RAREST = 3


@dataclass(frozen=True)
class Example:
    title: str
    abstract: str
    gold: tuple[str, ...]
    cited: tuple[str, ...] = ()
    citing: tuple[str, ...] = ()
    in_subset: bool = True


def labelled(name):
    """The papers of a keyphrase set, without their part-of-speech tags."""
    return [
        Example(
            row["title"]["text"],
            row["abstract"]["text"],
            tuple(row["keyphrases"]),
            tuple(one["text"] for one in row.get("cited_contexts", ())),
            tuple(one["text"] for one in row.get("citing_contexts", ())),
            row.get("paper_subset", True),
        )
        for row in rows(f"keyphrases/{name}")
    ]


def vis_examples():
    """Longer lists of IEEE VIS keywords are index terms, not the authors' own."""
    return [
        Example(row["title"], row["abstract"], tuple(row["keywords"]))
        for row in rows("corpus/ieee-vis")
        if row["abstract"] and 2 <= len(row["keywords"]) <= 8
    ]


def rarities(examples):
    frequency = Counter()
    for one in examples:
        frequency.update(candidates(passage(f"{one.title}\n{one.abstract}")).keys())
    table = bytearray([round(log(len(examples) / RAREST) / RARITY_UNIT)]) * SLOTS
    for key, papers in reversed(frequency.most_common()):
        if papers > RAREST:
            table[slot(key)] = max(1, round(log(len(examples) / papers) / RARITY_UNIT))
    return bytes(table)


def linear_stage_rows(papers, random):
    measures, slots, lengths, labels = [], [], [], []
    for evidence, gold in papers:
        for one in evidence.candidates.values():
            if one.key in gold or random.random() < NEGATIVES_KEPT:
                cues = evidence.cues(one)
                slots += map(slot, cues)
                lengths.append(len(cues))
                measures.append(evidence.basic_measures(one))
                labels.append(one.key in gold)
    cues = as_scipy(SparseRows.of(lengths, np.array(slots, np.int32), np.ones(len(slots))), SLOTS)
    return sparse.hstack([cues, sparse.csr_array(np.array(measures))], "csr"), np.array(labels)


def with_linear_stage(model, parts):
    learner = LogisticRegression(C=0.3, solver="liblinear", tol=0.01, random_state=0)
    learner.fit(sparse.vstack([x for x, _ in parts]), np.concatenate([y for _, y in parts]))
    weights = learner.coef_[0]
    cues = np.clip(np.rint(weights[:SLOTS] / CUE_UNIT), -127, 127).astype(int)
    return replace(
        model, cue_weights=cues.tolist(), linear_weights=weights[SLOTS:].round(4).tolist()
    )


def train(examples):
    model = PhraseModel(rarities(examples))

    def read(one):
        evidence = PhraseEvidence(one.title, one.abstract, one.cited, one.citing, model.idf)
        return evidence, set(map(phrase_key, one.gold))

    folds = [[read(one) for one in examples[fold::FOLDS]] for fold in range(FOLDS)]
    parts = [linear_stage_rows(papers, np.random.default_rng(0)) for papers in folds]
    measures, labels = [], []
    for fold, papers in enumerate(folds):
        # The trees must see the linear stage as it behaves on papers that it was not fitted to.
        held_out = with_linear_stage(model, parts[:fold] + parts[fold + 1 :])
        for evidence, gold in papers:
            for one, values in held_out.shortlist(evidence):
                measures.append(values)
                labels.append(one.key in gold)
    forest = HistGradientBoostingClassifier(
        max_iter=120,
        learning_rate=0.07,
        max_leaf_nodes=12,
        min_samples_leaf=50,
        max_features=0.5,
        max_bins=63,
        early_stopping=False,
        random_state=0,
    ).fit(np.array(measures, float), labels)
    trees = export_trees(forest, digits=4)
    return replace(with_linear_stage(model, parts), trees=trees)


if __name__ == "__main__":
    path = MODEL_FILE.path
    print(path, path.write_bytes(train(labelled("www") + vis_examples()).to_bytes()), "bytes")
