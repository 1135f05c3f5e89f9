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
from byline.topics.lda.typical import MIN_SHARE, NO_SUBJECT, TYPICAL_PAPERS, typicality
from byline.topics.phrases.candidates import candidates, passage, phrase_key
from byline.topics.phrases.extract import keyphrases
from byline.topics.words import STOCK_PHRASES, readable, terms

LABEL_PARTS = 3

_PAPERS_READ = 12
"""How many of a topic's most typical papers propose their keyphrases."""
_CANDIDATE_PAPERS = 1000
_SINGLE_WORD = 0.3
"""One word is in more papers than a phrase is, and says less."""
_LEAST_WORTH = 0.02
"""A later phrase must be worth this part of the first, or the label is left shorter."""
_LONGEST_KEY = 6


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
        typical = [readable(texts[row]) for row in rows[:TYPICAL_PAPERS]]
        needed.append(ceil(len(typical) / 3))
        proposed.append(list(_proposals(map(phrases_of, rows), own, typical, needed[-1])))
    holders = _holders(texts, {one.key for found in proposed for one in found})
    labels: list[list[str]] = []
    taken: set[str] = set()
    for found, share, least, own in zip(proposed, shares.T, needed, words, strict=True):
        parts = _label(found, holders, share, least, taken)
        taken.update(key for part in parts[:1] for key in (part.key, *part.key.split()))
        labels.append([part.text for part in parts] or list(own[:LABEL_PARTS]))
    return list(map(", ".join, labels))


def _most_typical(texts: Sequence[str], share: Array, words: Sequence[str]) -> list[int]:
    order: list[int] = np.argsort(-share, kind="stable")[:_CANDIDATE_PAPERS].tolist()
    own: dict[int, float] = {row: float(share[row]) for row in order if share[row]}
    return nlargest(
        _PAPERS_READ, own, lambda row: typicality(own[row], texts[row].partition("\n")[0], words)
    )


def _proposals(
    per_paper: Iterable[Sequence[str]], words: Sequence[str], typical: Sequence[str], least: int
) -> Iterator[_Proposal]:
    """Yield the papers' keyphrases, and other phrases for a topic whose papers share none."""
    votes: dict[str, float] = defaultdict(float)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for phrases in per_paper:
        for rank, phrase in enumerate(phrases, 1):
            votes[key := phrase_key(phrase)] += 1 / sqrt(rank)
            # A name loses its capitals in a title that has them on every word, so they count more.
            spellings[key][phrase] += 1 if phrase.islower() else 3
    lowered = [text.lower() for text in typical]
    for phrase in (*words, *(one for text in lowered for one in _title_phrases(text))):
        spellings.setdefault(phrase_key(phrase), Counter([phrase]))
    for key, counted in spellings.items():
        if (
            len(key) > 2
            and not NO_SUBJECT.issuperset(terms(key))
            and not STOCK_PHRASES.fullmatch(key)
        ):
            printed = {text: _count_printed(text, lowered) for text in counted}
            text = max(counted, key=lambda text: (min(printed[text], least), counted[text], text))
            is_name = not any(text.lower() in whole for whole in typical)
            yield _Proposal(key, text if is_name else text.lower(), printed[text], votes[key])


def _title_phrases(text: str) -> Iterator[str]:
    title = passage(text.partition("\n")[0])
    for one in candidates(title).values():
        if one.size <= 2:
            yield " ".join(title.printed[one.first : one.first + one.size])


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
    proposed: Sequence[_Proposal],
    holders: dict[str, list[int]],
    share: Array,
    least: int,
    taken: set[str],
) -> list[_Proposal]:
    """Choose phrases that much of the topic has and little else does, with no word repeated.

    The first is in `least` typical papers and, if there is a choice, is not in `taken`.
    """

    by_chance = share.mean()

    def worth(one: _Proposal) -> float:
        own = share[holders[one.key]]
        # Neither what one paper alone has, nor what any papers would have, is the topic's own.
        mass = max(0, own.sum() - own.max(initial=0) - (len(own) - 1) * by_chance)
        specific = mass * mass / (len(own) + 3)
        length = 1 if " " in one.key else _SINGLE_WORD
        return float(specific * length * sqrt(0.03 + one.votes) * sqrt(0.5 + one.in_typical))

    ranked = sorted(proposed, key=lambda one: (-worth(one), -one.votes, one.key))
    parts = nlargest(1, ranked, lambda one: (min(one.in_typical, least), one.key not in taken))
    floor = _LEAST_WORTH * max(map(worth, parts), default=0)
    for one in ranked:
        is_new = all(set(terms(part.key)).isdisjoint(terms(one.key)) for part in parts)
        if (
            len(parts) < LABEL_PARTS
            and is_new
            and one.in_typical
            and one.votes
            and worth(one) > floor
        ):
            parts.append(one)
    return parts
