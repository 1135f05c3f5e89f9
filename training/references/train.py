"""Rebuild the reference parser's CRF: `python -m training.references`.

UMass's test split, Cora's last three folds and three whole collections stay out, for the benchmark.
With `--folds` nothing is written: five models by the same recipe each score a fifth of Cora.
"""

import lzma
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import pycrfsuite

from byline.documents.references import tagger
from byline.documents.references.features import features
from byline.names.folding import fold
from training.references.data import Tagged, catalogued, labelled, load, restyled
from training.references.scoring import baseline, f1, ours, tally

SETTINGS = {"c1": 0.06, "c2": 0.1, "max_iterations": 70, "feature.possible_transitions": True}
WHOLE = ("flux-cim-cs", "en-humanities", "it-humanities", "anystyle-core")
# Most of GROBID's strings are journal articles in a few styles, of which a sample teaches as much.
GROBID_ARTICLES = 1200
RESTYLED = 900
# The collections differ on where a series or a place belongs; the weight settles it Cora's way.
CORA_WEIGHT = 3


def test_sets() -> dict[str, list[Tagged]]:
    sets = {"umass test": load("umass", "test"), "cora folds 7-9": load("cora", "7", "8", "9")}
    return sets | {name: load(name) for name in ("citeseerx", "anystyle-gold", "mixed-humanities")}


def examples(held_out: Sequence[Tagged]) -> list[Tagged]:
    """One copy of each string, less those that `held_out` has or whose title it has."""
    barred = {each.key for each in held_out}
    titles = {title for each in held_out if len(title := fold(each.field("title"))) > 20}

    def unseen(collection: list[Tagged]) -> list[Tagged]:
        kept = []
        for each in collection:
            if each.key not in barred and fold(each.field("title")) not in titles:
                barred.add(each.key)
                kept.append(each)
        return kept

    cora = unseen(load("cora"))
    chosen = cora + [each for name in WHOLE for each in unseen(load(name))]
    chosen += unseen(load("umass", "train", "dev"))
    grobid = unseen(load("grobid", "train"))
    articles = [each for each in grobid if each.field("journal")]
    chosen += [each for each in grobid if not each.field("journal") and each.field("title")]
    chosen += random.Random(0).sample(articles, GROBID_ARTICLES)
    chosen += restyled(chosen, RESTYLED) + restyled(unseen(catalogued(RESTYLED)), RESTYLED)
    return chosen + cora * (CORA_WEIGHT - 1)


def train(cora_held_out: Sequence[Tagged] = ()) -> bytes:
    """For cross-validation, another part of Cora can be held out in place of the usual one."""
    held_out = test_sets() | ({"cora folds 7-9": list(cora_held_out)} if cora_held_out else {})
    chosen = filter(None, map(labelled, examples(list(chain(*held_out.values())))))
    sequences = [(features(tokens), labels) for tokens, labels in chosen]
    counts = Counter(feature for rows, _ in sequences for row in rows for feature in row)
    trainer = pycrfsuite.Trainer(params=SETTINGS, verbose=False)
    for rows, labels in sequences:
        trainer.append(
            [[feature for feature in row if counts[feature] > 1] for row in rows], labels
        )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model"
        trainer.train(str(path))
        return path.read_bytes()


def cross_validate_on_cora() -> None:
    cora, mine, plain = load("cora"), Counter(), Counter()
    for fifth in range(5):
        test = [each for each in cora if int(each.part) // 2 == fifth]
        mine += tally(ours(tagger.ReferenceTagger(train(test))), test)
        plain += tally(baseline([each for each in cora if each not in test]), test)
    print(f"Field F1 on Cora, in five folds: {f1(mine):.3f}; plain CRF: {f1(plain):.3f}")


def main() -> None:
    if sys.argv[1:] == ["--folds"]:
        sys.exit(cross_validate_on_cora())
    target = tagger.MODEL_FILE.path
    print(f"Wrote {target.write_bytes(lzma.compress(train())):,} bytes to {target}.")
