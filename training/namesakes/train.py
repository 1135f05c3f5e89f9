"""Rebuild the namesake model from the dev splits: `python -m training.namesakes [--folds]`.

The network learns from the pairs of groups that merging really meets: each round clusters the
data with the last round's network and records them. `--folds` cross-validates by name instead.
Run `training.namesakes.counts` and `training.namesakes.word_vectors` first.
"""

import json
import random
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import product

import numpy as np

from benchmarks.identity.labelled import SETS, Block, b_cubed, blocks
from benchmarks.identity.strays import Case, flagged, labelled_lists
from byline.identity.namesakes import cluster_mentions, doubtful
from byline.identity.namesakes.cluster import grow_main_group, join_certain_groups, merge_likeliest
from byline.identity.namesakes.evidence import AuthorEvidence, evidence_of
from byline.identity.namesakes.model import (
    MODEL_FILE,
    ModelPurpose,
    NamesakeModel,
    name_features,
    pair_features,
)
from training.namesakes.blocks import FOLDS, fold, mixed_lists, name_blocks
from training.namesakes.network import fit

SET_WEIGHTS = {"arnetminer": 1.0, "qian": 1.0, "han-dblp": 0.1}  # Han's labels are noisy.
EXPLORING_CHANCE = 0.3
ROUNDS = 3
EXPLORING_DECAY = 6e-3
# Few names are labelled, so their network needs more restraint than that of the many lists.
DECAYS = {ModelPurpose.NAME: 6e-3, ModelPurpose.LIST: 1e-3}


@dataclass(frozen=True)
class Examples:
    """The pairs met under one name: features, the share that is one person's, and weights."""

    name: str
    table: np.ndarray


def examples(
    task: ModelPurpose, block: Block, weight: float, network: NamesakeModel | None
) -> Examples:
    """Run the task on a block and record every pair weighed. With no network, the labels steer."""
    groups = join_certain_groups(evidence_of(block.mentions))
    shared = name_features(groups)
    model = network.pair_scorer(shared) if network else None
    jitter = random.Random(0)
    met = []

    def record(a: AuthorEvidence, b: AuthorEvidence) -> float:
        pair = pair_features(a, b)
        ours, theirs = (Counter(block.people[m] for m in group.members) for group in (a, b))
        small, large = sorted((len(a.members), len(b.members)))
        same = sum(n * theirs[person] for person, n in ours.items()) / (small * large)
        # A wrong merge costs by the papers it touches; a big block's many pairs must not rule.
        cost = small**0.5 * (large**0.25 / len(groups) ** 0.5 if task is ModelPurpose.NAME else 1)
        met.append(
            [*shared, *pair, same if task is ModelPurpose.NAME else same > 0.5, weight * cost]
        )
        return model(pair) if model else same * jitter.uniform(0.5, 1)

    (merge_likeliest if task is ModelPurpose.NAME else grow_main_group)(
        groups, record, EXPLORING_CHANCE
    )
    return Examples(block.name, np.array(met, dtype=np.float32))


def gather(task: ModelPurpose) -> list[Examples]:
    """The pairs of all rounds but the first, which the labels steered."""
    network, met = None, []
    for turn in range(ROUNDS):
        rng = random.Random(turn)
        make = name_blocks if task is ModelPurpose.NAME else mixed_lists
        made = [(b, SET_WEIGHTS[s]) for s in SETS for b in make(blocks(s, "dev"), rng)]
        found = [examples(task, b, weight, network) for b, weight in made if len(b.people) > 1]
        met = [one for one in (found + met if turn > 1 else found) if one.table.size]
        network = fit([one.table for one in met], EXPLORING_DECAY)
    return met


def by_fold(found: Sequence[Examples], decay: float) -> Callable[[str], NamesakeModel]:
    """For each name, a network that was fitted without it."""
    networks = [
        fit([one.table for one in found if fold(one.name) != k], decay) for k in range(FOLDS)
    ]
    return lambda name: networks[fold(name)]


def cross_validate(met: dict[ModelPurpose, list[Examples]]) -> None:
    for_name, for_list = (
        by_fold(met[task], DECAYS[task]) for task in (ModelPurpose.NAME, ModelPurpose.LIST)
    )
    for name, cut in product(SETS[:2], (0.4, 0.5, 0.6)):
        labelled = [
            (b, cluster_mentions(b.mentions, network=for_name(b.name), least=cut))
            for b in blocks(name, "dev")
        ]
        print(name, cut, "precision {:.3f} recall {:.3f} F1 {:.3f}".format(*b_cubed(labelled)))

    def flag(case: Case, below: float) -> dict[int, str]:
        return doubtful([case.name], (), case.listings, network=for_list(case.block), below=below)

    for name, mixed, cut in product(SETS[:2], (False, True), (0.15, 0.2, 0.3)):
        cases = list(labelled_lists(name, "dev", mixed=mixed))
        print(name, cut, "strangers" if mixed else "own", flagged(cases, partial(flag, below=cut)))


def main() -> None:
    gathered = {task: gather(task) for task in ModelPurpose}
    if "--folds" in sys.argv:
        cross_validate(gathered)
    else:
        fitted = {
            task: asdict(fit([one.table for one in gathered[task]], DECAYS[task]))
            for task in ModelPurpose
        }
        MODEL_FILE.path.write_text(json.dumps(fitted, separators=(",", ":")) + "\n")
