"""The keyphrases of a set of papers, such as a person's or a department's."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from math import fsum, sqrt

from byline.plain_numbers import list_length
from byline.topics.phrases.candidates import phrase_key

# Single words recur by chance, and say less.
_SINGLE_WORD = 0.3


@dataclass(frozen=True, slots=True)
class Keyphrase:
    text: str
    papers: int
    """How many of the papers have it."""
    weight: float


def pooled_keyphrases(per_paper: Iterable[Sequence[str]], *, top: int = 20) -> list[Keyphrase]:
    """Merge what `keyphrases` gave for each paper: the phrases that many papers rank high."""
    top = list_length(top)
    votes: dict[str, list[float]] = defaultdict(list)
    spellings: dict[str, list[str]] = defaultdict(list)
    phrase_key_of = cache(phrase_key)
    for phrases in per_paper:
        distinct = {phrase_key_of(phrase): phrase for phrase in phrases}
        for rank, (key, phrase) in enumerate(distinct.items(), 1):
            votes[key].append(1 / sqrt(rank))
            spellings[key].append(phrase)
    weights = {key: fsum(of) * (1 if " " in key else _SINGLE_WORD) for key, of in votes.items()}
    chosen: list[str] = []
    for key in sorted(filter(None, weights), key=lambda key: (-weights[key], key)):
        if len(chosen) >= top:
            break
        if " " in key or not any(key in better.split() for better in chosen):
            chosen.append(key)
    return [Keyphrase(_commonest(spellings[key]), len(votes[key]), weights[key]) for key in chosen]


def _commonest(spellings: Sequence[str]) -> str:
    return max((times, text) for text, times in Counter(spellings).items())[1]
