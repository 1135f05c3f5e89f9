"""Train a topic model with tomotopy, and label its topics. The same texts give the same model."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from math import sqrt

import numpy as np

from byline.errors import BylineError, Extra
from byline.learning.hashing import hash64
from byline.plain_numbers import whole_number
from byline.topics.arrays import Array, Strings
from byline.topics.lda.model import ETA, TopicModel
from byline.topics.words import MAX_CHARACTERS, STOCK_PHRASES, UNSPACED, readable, term, terms

TOP_WORDS = 10
LABEL_PARTS = 3
RELEVANCE = 0.6
"""Sievert and Shirley's lambda. 1 ranks by probability in the topic, 0 by lift over the corpus."""

_TOKEN = re.compile(rf"[^\W_{UNSPACED}]+|[^\w -]")
_TEXTS_READ = 10_000
_PHRASE_WORDS = 30
_PHRASE_BONUS = 3.0

Terms = tuple[str, ...]


def _label_topics(
    vocabulary: Sequence[str], counts: Array, texts: Sequence[str]
) -> tuple[list[str], list[str]]:
    """The label of each topic, and its top words joined by spaces."""
    ranks = _ranked_terms(counts)
    rows = {vocabulary[row]: row for ranked in ranks for row in ranked}
    frequency, spelling = _phrases(texts[:_TEXTS_READ], rows)
    purity = counts / counts.sum(axis=1, keepdims=True)
    labels, words = [], []
    for topic, ranked in enumerate(ranks):
        own = {vocabulary[row]: float(purity[row, topic]) for row in ranked}
        parts = _label_parts(own, frequency)
        labels.append(", ".join(spelling.get(part, part[0]) for part in parts))
        words.append(" ".join(spelling.get((one,), one) for one in list(own)[:TOP_WORDS]))
    return labels, words


def _ranked_terms(counts: Array) -> list[list[int]]:
    """Rank each topic's terms by relevance, so that words common to all topics do not lead."""
    overall = np.log(counts.sum(axis=1, keepdims=True))
    relevance = np.log(counts + ETA) - (1 - RELEVANCE) * overall
    order = np.argsort(-relevance, axis=0, kind="stable")[:_PHRASE_WORDS]
    return [[row for row in rows if counts[row, at]] for at, rows in enumerate(order.T.tolist())]


def _phrases(
    texts: Sequence[str], wanted: Mapping[str, int]
) -> tuple[Counter[Terms], dict[Terms, str]]:
    """How often each run of one to three wanted terms occurs, and its commonest spelling."""
    printed: Counter[Terms] = Counter()
    for text in texts:
        tokens = _TOKEN.findall(readable(text))
        for is_wanted, group in groupby(tokens, lambda token: term(token.lower()) in wanted):
            if is_wanted:
                run = tuple(map(_plain_case, group))
                printed.update(
                    run[at : at + size] for size in (1, 2, 3) for at in range(len(run) - size + 1)
                )
    frequency: Counter[Terms] = Counter({(one,): 0 for one in wanted})
    spelling: dict[Terms, str] = {}
    for phrase, times in printed.most_common():
        key = tuple(term(word.lower()) for word in phrase)
        frequency[key] += times
        spelling.setdefault(key, " ".join(phrase))
    return frequency, spelling


def _plain_case(word: str) -> str:
    """Lower-case a word, unless a capital after its first letter marks it as an acronym."""
    return word.lower() if word[1:].islower() else word


def _label_parts(purity: Mapping[str, float], frequency: Counter[Terms]) -> list[Terms]:
    """Choose the phrases most often used in this topic, with no word repeated."""

    def uses(phrase: Terms) -> float:
        times = frequency[phrase]
        if len(phrase) == 1:
            return times * purity[phrase[0]] ** 2
        share = max(purity[one] for one in phrase)
        return (times - 1) * share * _PHRASE_BONUS * (len(phrase) + 1) / 2

    own = [phrase for phrase in frequency if phrase[0] in purity and purity.keys() >= set(phrase)]
    parts: list[Terms] = []
    for phrase in sorted(own, key=lambda phrase: (-uses(phrase), phrase)):
        if len(parts) < LABEL_PARTS and not any(set(phrase) & set(part) for part in parts):
            parts.append(phrase)
    return parts


MAX_TOPICS = 500
MAX_TEXTS = 30_000
"""A larger corpus is sampled: more texts cost time and no longer change the topics."""
MAX_TERMS = 50_000
SWEEPS = 400

_ALPHA = 0.1
_MANY_TEXTS = 1_000
"""From this many texts on, a word counts once for each text.

With fewer texts, the words that a paper repeats are needed to show its subject.
"""
_RAREST = 20
_COMMONEST = 0.3


def default_topic_count(texts: int) -> int:
    """Return a count that grows slowly: 8 topics for 100 papers, 24 for 1,000, at most 100."""
    return max(2, min(100, round(0.75 * sqrt(texts))))


def train_topics(
    texts: Iterable[str], count: int | None = None, *, seed: int = 0, sweeps: int = SWEEPS
) -> TopicModel:
    """Find `count` topics in texts such as `Paper.text`. Their order and repeats do not matter.

    Raises BylineError where the texts share too few words to have topics.
    """
    count = None if count is None else whole_number(count, "The number of topics")
    seed, sweeps = whole_number(seed, "The seed"), whole_number(sweeps, "The number of sweeps")
    if count is not None and not 1 <= count <= MAX_TOPICS:
        raise BylineError(f"{count} topics cannot be found. Ask for 1 to {MAX_TOPICS}.")
    sample = [
        STOCK_PHRASES.sub(";", text[:MAX_CHARACTERS])
        for text in sorted(set(texts), key=hash64)[:MAX_TEXTS]
    ]
    documents = _without_rare_and_common([terms(text) for text in sample])
    if len(documents) >= _MANY_TEXTS:
        documents = [list(dict.fromkeys(document)) for document in documents]
    if len(documents) < 2:
        raise BylineError(
            "The papers share too few words to have topics. Add papers, or their abstracts."
        )
    count = count or default_topic_count(len(documents))
    vocabulary, counts, alpha = _fit_lda(documents, count, seed, sweeps)
    labels, words = _label_topics(vocabulary, counts, sample)
    codes = np.array([hash64(one) for one in vocabulary], np.uint64)
    order = np.argsort(codes)
    return TopicModel(codes[order], counts[order], alpha, Strings.of(labels), Strings.of(words))


def _without_rare_and_common(documents: list[list[str]]) -> list[list[str]]:
    """Drop words too rare to link texts, and words too common to tell them apart."""
    frequency = Counter(one for document in documents for one in dict.fromkeys(document))
    least = min(_RAREST, 2 + frequency.total() // 20_000)
    most = max(10, _COMMONEST * len(documents))
    kept = {one for one, texts in frequency.most_common(MAX_TERMS) if least <= texts <= most}
    return [left for document in documents if (left := [one for one in document if one in kept])]


def _fit_lda(
    documents: list[list[str]], count: int, seed: int, sweeps: int
) -> tuple[list[str], Array, Array]:
    """Return the vocabulary, its counts by topic and the prior, with the largest topic first."""
    Extra.TOPICS.require("Finding topics")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        import tomotopy  # type: ignore[import-untyped]

    lda = tomotopy.LDAModel(k=count, alpha=_ALPHA, eta=ETA, seed=seed % 2**32)
    # The prior is fixed, because fitting it produces a few large topics of general words.
    lda.optim_interval = 0
    for document in documents:
        lda.add_doc(document)
    # With more than one worker, the result depends on how they are scheduled.
    lda.train(max(1, sweeps), workers=1, parallel=tomotopy.ParallelScheme.NONE)
    smoothed = [lda.get_topic_word_dist(topic, normalize=False) for topic in range(count)]
    counts = np.rint(np.array(smoothed, np.float32).T - ETA)
    sizes = counts.sum(axis=0)
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    return list(lda.used_vocabs), counts[:, order], np.array(lda.alpha, np.float32)[order]
