"""Label each topic with keyphrases that its own typical papers carry."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from heapq import nlargest
from math import ceil, sqrt

import numpy as np

from byline.topics.arrays import Array
from byline.topics.lda.typical import MIN_SHARE, TYPICAL_PAPERS, typicality
from byline.topics.phrases.candidates import passage, phrase_key
from byline.topics.phrases.extract import keyphrases
from byline.topics.words import STOCK_PHRASES, readable, terms
from byline.topics.words import words as split_words

LABEL_PARTS = 3

_PAPERS_READ = 12
"""How many of a topic's most typical papers propose their keyphrases."""
_CANDIDATE_PAPERS = 1000
_SINGLE_WORD = 0.3
"""One word is in more papers than a phrase is, and says less."""
_LONGEST_KEY = 6
_NO_SUBJECT = frozenset(
    terms("""
    analysis application assessment case characteristic characterization comparison data design
    determination development effect efficient evaluation factor high impact influence investigation
    level low model part performance problem process property report research review role study
    system task tool type
    """)
)
"""Words of titles on any subject. They label a topic only within a phrase."""


@dataclass(frozen=True, slots=True)
class _Proposal:
    key: str
    text: str
    in_typical: int
    """How many of the typical papers print it."""
    votes: float
    """How high the papers that were read rank it among their keyphrases, in all."""


def label_topics(texts: Sequence[str], shares: Array, words: Sequence[Sequence[str]]) -> list[str]:
    """Return each topic's label. `shares` has a row for each text, whose first line is its title.

    The first phrase is in a third of the topic's typical papers, unless no phrase or word is.
    """
    shares = shares * (shares >= MIN_SHARE)
    shares = (shares / np.maximum(shares.sum(axis=1, keepdims=True), 1e-9)).astype(float).round(4)
    phrases_of = cache(lambda row: keyphrases(*texts[row].partition("\n")[::2]))
    proposed, needed = [], []
    for own, share in zip(words, shares.T, strict=True):
        rows = _most_typical(texts, share, own)
        typical = [readable(texts[row]).lower() for row in rows[:TYPICAL_PAPERS]]
        proposed.append(list(_proposals(map(phrases_of, rows), own, typical)))
        needed.append(ceil(len(typical) / 3))
    holders = _holders(texts, {one.key for found in proposed for one in found})
    return [
        _label(found, holders, share, least) or ", ".join(own[:LABEL_PARTS])
        for found, share, least, own in zip(proposed, shares.T, needed, words, strict=True)
    ]


def _most_typical(texts: Sequence[str], share: Array, words: Sequence[str]) -> list[int]:
    order: list[int] = np.argsort(-share, kind="stable")[:_CANDIDATE_PAPERS].tolist()
    rows = [row for row in order if share[row]]
    return nlargest(
        _PAPERS_READ, rows, lambda row: typicality(share[row], texts[row].partition("\n")[0], words)
    )


def _proposals(
    per_paper: Iterable[Sequence[str]], words: Sequence[str], typical: Sequence[str]
) -> Iterator[_Proposal]:
    """Yield the papers' keyphrases, and single words for a topic whose papers share none."""
    votes: dict[str, float] = defaultdict(float)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for phrases in per_paper:
        for rank, phrase in enumerate(phrases, 1):
            votes[key := phrase_key(phrase)] += 1 / sqrt(rank)
            spellings[key][phrase] += 1
    in_titles = (word for text in typical for word in split_words(text.partition("\n")[0]))
    for word in (*words, *in_titles):
        spellings.setdefault(phrase_key(word), Counter([word]))
    for key, counted in spellings.items():
        if not _NO_SUBJECT.issuperset(terms(key)) and not STOCK_PHRASES.fullmatch(key):
            printed = {text: _count_printed(text, typical) for text in counted}
            text = max(counted, key=lambda text: (printed[text], counted[text], text))
            yield _Proposal(key, text, printed[text], votes[key])


def _count_printed(phrase: str, lowered: Sequence[str]) -> int:
    holding = [text for text in lowered if phrase.lower() in text]
    if not holding or not phrase.isascii():
        return len(holding)
    whole = re.compile(rf"\b{re.escape(phrase.lower())}(?:e?s)?(?!\w)")
    return sum(bool(whole.search(text)) for text in holding)


def _holders(texts: Sequence[str], keys: set[str]) -> dict[str, list[int]]:
    """Return, for each phrase's key, the rows of the texts that have it."""
    openings = {key.partition(" ")[0] for key in keys}
    found: dict[str, list[int]] = defaultdict(list)
    for row, text in enumerate(texts):
        read = passage(text)
        stems = " ".join(
            key or token.lower() for key, token in zip(read.keys, read.printed, strict=True)
        ).split()
        runs = (
            " ".join(stems[at : at + size])
            for at, stem in enumerate(stems)
            if stem in openings
            for size in range(1, _LONGEST_KEY + 1)
        )
        for key in keys.intersection(runs):
            found[key].append(row)
    return found


def _label(
    proposed: Sequence[_Proposal], holders: dict[str, list[int]], share: Array, least: int
) -> str:
    """Choose phrases that much of the topic has and little else does, with no word repeated."""

    def worth(one: _Proposal) -> float:
        own = share[holders[one.key]]
        # One paper is left out, since a phrase that only it has is not the topic's.
        mass = own.sum() - own.max(initial=0)
        specific = mass * sqrt(mass / (len(own) + 1))
        length = 1 if " " in one.key else _SINGLE_WORD
        return float(specific * length * sqrt(0.1 + one.votes) * sqrt(0.5 + one.in_typical))

    ranked = sorted(proposed, key=lambda one: (-worth(one), -one.votes, one.key))
    parts = nlargest(1, ranked, lambda one: min(one.in_typical, least))
    for one in ranked:
        used = {word for part in parts for word in terms(part.key)}
        if len(parts) < LABEL_PARTS and one.in_typical and worth(one):
            parts += [one] if used.isdisjoint(terms(one.key)) else []
    return ", ".join(part.text for part in parts)
