"""Do a topic's ten words belong together?

NPMI (higher is better) of 50 topics in the IEEE VIS abstracts. This is a fit. The peer's likeliest
words include pairs such as "graph" and "graphs".
"""

import re
import time
from itertools import combinations
from math import log
from statistics import mean

import numpy as np
import tomotopy
from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.rig import Figure, data, duration
from byline.learning.hashing import hash64
from byline.topics import train_topics
from byline.topics.lda.training import RELEVANCE
from byline.topics.words import term
from training.data import vis_papers

TOPICS = 50


def timed(job, *arguments, **options):
    start = time.process_time()
    return job(*arguments, **options), time.process_time() - start


def npmi(topics, texts):
    """Over pairs of each topic's ten words, as spelled; a pair that never co-occurs scores -1."""
    holders = {word.lower(): set() for words in topics for word in words}
    for at, text in enumerate(texts):
        for word in holders.keys() & re.findall(r"[^\W_]+", text.lower()):
            holders[word].add(at)

    def of_pair(a, b):
        both = len(a & b) / len(texts)
        return log(both * len(texts) ** 2 / len(a) / len(b)) / -log(both) if both else -1

    return mean(
        mean(of_pair(holders[a.lower()], holders[b.lower()]) for a, b in combinations(words, 2))
        for words in topics
    )


def plain_lda(texts):
    vectorizer = CountVectorizer(
        token_pattern="[a-z]{3,}", stop_words="english", min_df=5, max_df=0.3
    ).fit(texts)
    lda = tomotopy.LDAModel(k=TOPICS, alpha=0.1, eta=0.01, seed=0)
    for words in map(vectorizer.build_analyzer(), texts):
        lda.add_doc([word for word in words if word in vectorizer.vocabulary_])
    lda.train(1000, workers=1)
    return lda


def peer_words(lda, relevance):
    phi = np.array([lda.get_topic_word_dist(topic) for topic in range(TOPICS)])
    ranks = np.log(phi) - (1 - relevance) * np.log(lda.used_vocab_freq)
    return np.array(lda.used_vocabs)[np.argsort(-ranks)[:, :10]].tolist()


def likeliest_words(model, texts):
    """Each topic's words by probability alone, which is how the baseline ranks its own."""
    counted = CountVectorizer(token_pattern=r"[^\W_]+")
    uses = np.asarray(counted.fit_transform(texts).sum(axis=0)).ravel()
    spelling = {hash64(term(w)): w for w in counted.get_feature_names_out()[np.argsort(uses)]}
    tops = np.argsort(-model.phi, axis=0)[:10].T
    return [[spelling[int(one)] for one in model.codes[top]] for top in tops]


def measure():
    data("corpus")
    texts = [paper.text for paper in vis_papers() if paper.abstract]
    model, seconds = timed(train_topics, texts, TOPICS)
    plain, theirs = timed(plain_lda, texts)
    yield Figure(
        "The words shown",
        f"{npmi([topic.words for topic in model.topics], texts):.3f}",
        f"tomotopy {npmi(peer_words(plain, RELEVANCE), texts):.3f}; target 0.157",
    )
    yield Figure(
        "The likeliest words",
        f"{npmi(likeliest_words(model, texts), texts):.3f}",
        f"tomotopy {npmi(peer_words(plain, 1), texts):.3f}",
    )
    yield Figure(
        "Training, with labels",
        duration(seconds),
        f"tomotopy, 1,000 sweeps: {duration(theirs)}",
    )
