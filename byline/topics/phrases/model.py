"""The keyphrase model: a linear first look at every candidate, then trees over the best few."""

import json
import zlib
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from heapq import nlargest
from operator import itemgetter, mul

from byline.learning.hashing import hash32
from byline.learning.model_file import ModelFile
from byline.learning.trees import Tree, score_trees
from byline.topics.phrases.candidates import CandidatePhrase
from byline.topics.phrases.features import PhraseEvidence

MODEL_FILE = ModelFile(__file__, "model.bin")
SLOTS = 1 << 19
CUE_UNIT = 1 / 40
RARITY_UNIT = 1 / 8
SHORTLIST = 25


def slot(text: str) -> int:
    """Words are kept as hashes only."""
    return hash32(text) % SLOTS


@dataclass(frozen=True, slots=True)
class PhraseModel:
    rarities: bytes
    """By slot, the inverse document frequency of a word or phrase, in `RARITY_UNIT`."""
    cue_weights: Sequence[int] = ()
    """By slot, in `CUE_UNIT`."""
    glance_weights: Sequence[float] = ()
    trees: Sequence[Tree] = ()

    def idf(self, key: str) -> float:
        return self.rarities[slot(key)] * RARITY_UNIT

    def shortlist(
        self, evidence: PhraseEvidence, size: int = SHORTLIST
    ) -> list[tuple[CandidatePhrase, list[float]]]:
        """The likeliest candidates, each with the measures that the trees read."""
        looked = []
        for one in evidence.candidates.values():
            cues = [self.cue_weights[slot(cue)] for cue in evidence.cues(one)]
            glance = sum(map(mul, self.glance_weights, evidence.glance(one)))
            looked.append((glance + sum(cues) * CUE_UNIT, one, cues))
        best = nlargest(size, looked, key=itemgetter(0))
        return [
            (one, [*evidence.measures(one), score, score - best[0][0], *_by_role(cues)])
            for score, one, cues in best
        ]

    def ranked(self, evidence: PhraseEvidence, size: int = SHORTLIST) -> list[CandidatePhrase]:
        shortlist = self.shortlist(evidence, size)
        shortlist.sort(key=lambda pair: -score_trees(self.trees, pair[1]))
        return [one for one, _ in shortlist]

    def to_bytes(self) -> bytes:
        head = json.dumps([self.glance_weights, self.trees], separators=(",", ":")).encode()
        return zlib.compress(self.rarities + array("b", self.cue_weights).tobytes() + head, 9)

    @classmethod
    def from_bytes(cls, data: bytes) -> "PhraseModel":
        plain = zlib.decompress(data)
        return cls(
            plain[:SLOTS], array("b", plain[SLOTS : 2 * SLOTS]), *json.loads(plain[2 * SLOTS :])
        )


def _by_role(cues: list[int]) -> list[float]:
    """The weights of all of `Evidence.cues`; of the phrase, its two ends and its two neighbours."""
    return [sum(cues), cues[0], sum(cues[1:3]), sum(cues[3:7]), sum(cues[7:9]), sum(cues[9:11])]


@cache
def shipped_model() -> PhraseModel:
    return PhraseModel.from_bytes(MODEL_FILE.read_bytes())
