"""The keyphrase model and its features. A linear model shortlists phrases, and trees rank them."""

import json
import zlib
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from heapq import nlargest
from math import log1p
from operator import itemgetter, mul

from byline.learning.hashing import hash32
from byline.learning.model_file import ModelFile
from byline.learning.trees import Tree, score_trees
from byline.topics.phrases.candidates import (
    CandidatePhrase,
    Passage,
    candidates,
    count_in_contexts,
    passage,
)
from byline.topics.phrases.citetextrank import CitationContext, cossims, strengths

MAX_CONTEXTS = 500
"""How many cited and how many citing contexts are read. More would only take longer."""
_CONTEXT_CHARACTERS = 2_000


def read_contexts(texts: Iterable[str] | str | None) -> list[Passage]:
    """Tokenise the distinct contexts in sorted order, since sources repeat and shuffle them."""
    distinct = {texts} if isinstance(texts, str) else set(filter(None, texts or ()))
    return [passage(text[:_CONTEXT_CHARACTERS]) for text in sorted(distinct)[:MAX_CONTEXTS]]


def _is_upper_case(words: list[str]) -> bool:
    return sum(map(str.isupper, words)) > 0.6 * sum(map(str.isalpha, words))


class PhraseEvidence:
    """One paper's candidates. `idf` gives the rarity of a word's or a phrase's key."""

    def __init__(
        self,
        title: str | None,
        abstract: str | None,
        cited: Iterable[str] | None,
        citing: Iterable[str] | None,
        idf: Callable[[str], float],
    ) -> None:
        head, body = passage(title), passage(abstract)
        self.title_end = len(head.keys)
        self.text = Passage(
            [*head.printed, "\n", *body.printed, "\n"], [*head.keys, "", *body.keys, ""]
        )
        self.lowered = [token.lower() for token in self.text.printed]
        self.upper_case = _is_upper_case(head.printed), _is_upper_case(body.printed)
        self.candidates = candidates(self.text)
        self._idf = idf
        kinds = read_contexts(cited), read_contexts(citing)
        for kind, contexts in enumerate(kinds):
            count_in_contexts(self.candidates, contexts, kind)
        self._contexts = len(kinds[0]), len(kinds[1])
        everything = [CitationContext(one.keys) for one in (self.text, *kinds[0], *kinds[1])]
        weights = strengths(everything, cossims(everything[0], everything, idf))
        heaviest = max(weights.values(), default=0.0) or 1.0
        self._strength = {word: weight / heaviest for word, weight in weights.items()}
        self._counts = Counter(self.text.keys)
        self._in_title = set(head.keys)
        self._in_longer = self._longer_counts()

    def _longer_counts(self) -> dict[str, tuple[int, int]]:
        """For each phrase, the most uses of one a word longer: in the text, and in contexts."""
        most: dict[str, tuple[int, int]] = {}
        for one in self.candidates.values():
            if one.size > 1:
                for part in (one.key.partition(" ")[2], one.key.rpartition(" ")[0]):
                    count, contexts = most.get(part, (0, 0))
                    most[part] = max(count, one.count), max(contexts, sum(one.in_contexts))
        return most

    def cues(self, one: CandidatePhrase) -> list[str]:
        """Return the words and endings in and around a phrase. They replace part-of-speech tags."""
        start, end, words = one.first, one.first + one.size, self.lowered
        first, last, long = words[start], words[end - 1], one.size > 1
        return [
            f"k {one.key}",
            f"f{long:d} {first}",
            f"s{long:d} {first[-3:]}",
            f"l{long:d} {last}",
            f"L {last}",
            f"e{long:d} {last[-3:]}",
            f"E {last[-2:]}",
            f"p {words[start - 1]}",
            f"P {words[start - 1][-2:]}",
            f"n {words[end]}",
            f"N {words[end][-2:]}",
            *(f"w {word}" for word in one.key.split()),
        ]

    def basic_measures(self, one: CandidatePhrase) -> list[float]:
        """Return the few measures that the linear model reads for every candidate."""
        in_contexts = sum(one.in_contexts)
        long = one.size > 1
        return [
            one.size == 1,
            one.size == 2,
            one.size == 3,
            log1p(one.count),
            log1p(one.count) * long,
            log1p(one.whole),
            one.opens / one.count,
            one.closes / one.count,
            log1p(one.first),
            one.first < self.title_end,
            log1p(in_contexts),
            log1p(in_contexts) * long,
            log1p(one.whole_in_contexts),
            log1p(sum(self._contexts)),
        ]

    def measures(self, one: CandidatePhrase) -> list[float]:
        """Return all the measures, for a candidate on the shortlist."""
        start, end = one.first, one.first + one.size
        words = [key for key in self.text.keys[start:end] if key]
        printed = self.text.printed[one.last : one.last + one.size]
        rarity = [self._idf(word) for word in words]
        strength = [self._strength[word] for word in words]
        counts = [self._counts[word] for word in words]
        in_contexts = sum(one.in_contexts)
        longer, longer_in_contexts = self._in_longer.get(one.key, (0, 0))
        cased = not self.upper_case[one.last > self.title_end]
        return [
            *self.basic_measures(one),
            one.key.count(" "),
            len(one.key) / one.size,
            len(self.text.keys),
            one.last / len(self.text.keys),
            one.count * self._idf(one.key),
            self._idf(one.key),
            self._idf(one.key) - max(rarity),
            min(rarity),
            max(rarity),
            rarity[-1],
            min(strength),
            sum(strength) / len(words),
            sum(s * r for s, r in zip(strength, rarity, strict=True)),
            one.count / min(counts),
            one.count / max(counts),
            sum(word in self._in_title for word in words) / len(words),
            longer / one.count,
            (longer_in_contexts + 0.5) / (in_contexts + 1),
            one.in_contexts[0] / (self._contexts[0] + 1),
            one.in_contexts[1] / (self._contexts[1] + 1),
            in_contexts / (sum(self._contexts) + 2) * self._idf(one.key),
            (one.whole + one.whole_in_contexts) / (one.count + in_contexts),
            cased and any(token[1:] != token[1:].lower() for token in printed),
            cased and one.last > self.title_end and all(token[0].isupper() for token in printed),
            self.lowered[end] == "(",
            self.lowered[start - 1] == "(",
        ]


MODEL_FILE = ModelFile(__file__, "model.bin")
SLOTS = 1 << 19
CUE_UNIT = 1 / 40
RARITY_UNIT = 1 / 8
SHORTLIST = 25


def slot(text: str) -> int:
    """Return a word's place in the model's tables."""
    return hash32(text) % SLOTS


@dataclass(frozen=True, slots=True)
class PhraseModel:
    rarities: bytes
    """By slot, the inverse document frequency of a word or phrase, in `RARITY_UNIT`."""
    cue_weights: Sequence[int] = ()
    """The weight of each cue by slot, in units of `CUE_UNIT`."""
    linear_weights: Sequence[float] = ()
    trees: Sequence[Tree] = ()

    def idf(self, key: str) -> float:
        return self.rarities[slot(key)] * RARITY_UNIT

    def shortlist(
        self, evidence: PhraseEvidence, size: int = SHORTLIST
    ) -> list[tuple[CandidatePhrase, list[float]]]:
        """The likeliest candidates, each with the measures that the trees read."""
        scored = []
        for one in evidence.candidates.values():
            cues = [self.cue_weights[slot(cue)] for cue in evidence.cues(one)]
            linear = sum(map(mul, self.linear_weights, evidence.basic_measures(one)))
            scored.append((linear + sum(cues) * CUE_UNIT, one, cues))
        best = nlargest(size, scored, key=itemgetter(0))
        return [
            (one, [*evidence.measures(one), score, score - best[0][0], *_by_role(cues)])
            for score, one, cues in best
        ]

    def ranked(self, evidence: PhraseEvidence, size: int = SHORTLIST) -> list[CandidatePhrase]:
        shortlist = self.shortlist(evidence, size)
        shortlist.sort(key=lambda pair: -score_trees(self.trees, pair[1]))
        return [one for one, _ in shortlist]

    def to_bytes(self) -> bytes:
        head = json.dumps([self.linear_weights, self.trees], separators=(",", ":")).encode()
        return zlib.compress(self.rarities + array("b", self.cue_weights).tobytes() + head, 9)

    @classmethod
    def from_bytes(cls, data: bytes) -> "PhraseModel":
        plain = zlib.decompress(data)
        return cls(
            plain[:SLOTS], array("b", plain[SLOTS : 2 * SLOTS]), *json.loads(plain[2 * SLOTS :])
        )


def _by_role(cues: list[int]) -> list[float]:
    """Sum the cue weights: in all, for the phrase, for each end and for each neighbouring word."""
    return [sum(cues), cues[0], sum(cues[1:3]), sum(cues[3:7]), sum(cues[7:9]), sum(cues[9:11])]


@cache
def shipped_model() -> PhraseModel:
    return PhraseModel.from_bytes(MODEL_FILE.read_bytes())
