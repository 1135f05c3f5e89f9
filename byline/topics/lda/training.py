"""Train a topic model with tomotopy, and label its topics. The same texts give the same model."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import sqrt

import numpy as np

from byline.errors import BylineError, Extra
from byline.learning.hashing import hash64
from byline.plain_numbers import whole_number
from byline.topics.arrays import Array, Strings
from byline.topics.lda.labels import label_topics
from byline.topics.lda.model import ETA, TopicModel
from byline.topics.words import MAX_CHARACTERS, STOCK_PHRASES, UNSPACED, readable, term, terms

TOP_WORDS = 10
RELEVANCE = 0.6
"""Sievert and Shirley's lambda. 1 ranks by probability in the topic, 0 by lift over the corpus."""

_WORD = re.compile(rf"[^\W_{UNSPACED}]+")
_TEXTS_SPELLED = 10_000


def _top_words(vocabulary: Sequence[str], counts: Array, texts: Sequence[str]) -> list[list[str]]:
    """Return each topic's most relevant words, so that words common to all topics do not lead."""
    overall = np.log(counts.sum(axis=1, keepdims=True))
    relevance = np.log(counts + ETA) - (1 - RELEVANCE) * overall
    order = np.argsort(-relevance, axis=0, kind="stable")[:TOP_WORDS]
    spelling = _spellings(texts[:_TEXTS_SPELLED])
    return [
        [spelling.get(vocabulary[row], vocabulary[row]) for row in rows if counts[row, topic]]
        for topic, rows in enumerate(order.T.tolist())
    ]


def _spellings(texts: Sequence[str]) -> dict[str, str]:
    """Return the commonest spelling of each term, in lower case unless it is an acronym."""
    printed = Counter(word for text in texts for word in _WORD.findall(readable(text)))
    plain: Counter[str] = Counter()
    for word, times in printed.items():
        plain[word.lower() if word[1:].islower() else word] += times
    return {term(word.lower()): word for word, _ in reversed(plain.most_common())}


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
    sample = [text[:MAX_CHARACTERS] for text in sorted(set(texts), key=hash64)[:MAX_TEXTS]]
    documents = _without_rare_and_common([terms(STOCK_PHRASES.sub(";", text)) for text in sample])
    if len(documents) >= _MANY_TEXTS:
        documents = [list(dict.fromkeys(document)) for document in documents]
    if len(documents) < 2:
        raise BylineError(
            "The papers share too few words to have topics. Add papers, or their abstracts."
        )
    count = count or default_topic_count(len(documents))
    vocabulary, counts, alpha = _fit_lda(documents, count, seed, sweeps)
    words = _top_words(vocabulary, counts, sample)
    codes = np.array([hash64(one) for one in vocabulary], np.uint64)
    order = np.argsort(codes)
    listed = Strings.of(map(" ".join, words))
    model = TopicModel(codes[order], counts[order], alpha, listed, listed)
    return replace(model, labels=Strings.of(label_topics(sample, model.mixtures(sample), words)))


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
