"""A trained topic model, and the topic mixtures that it gives to papers, people and years."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from byline.topics.arrays import Array, Buffer, SparseRows, Strings, pack_arrays, unpack_arrays
from byline.topics.paper import Paper, sorted_by_id
from byline.topics.term_counts import count_terms

ETA = 0.1
"""The prior count of each word in each topic."""

_KIND = "Byline topic model 1"
_ROUNDS = 20
_CELLS_AT_ONCE = 200_000


@dataclass(frozen=True, slots=True)
class Topic:
    """One topic. `number` is its index in every mixture, and the largest topic has 0."""

    number: int
    label: str
    words: tuple[str, ...]
    share: float
    """Its part of all the words that the model was trained on."""


@dataclass(frozen=True, eq=False)
class TopicModel:
    """Made by `train_topics`, or read by `TopicModel.from_bytes`."""

    codes: Array
    """The vocabulary, as ascending hashes of its terms."""
    counts: Array
    """How often each term (row) was assigned to each topic (column)."""
    alpha: Array
    labels: Strings
    top_words: Strings

    @cached_property
    def topics(self) -> tuple[Topic, ...]:
        sizes = self.counts.sum(axis=0, dtype=float)
        return tuple(
            Topic(number, label, tuple(words.split()), float(size / sizes.sum()))
            for number, (label, words, size) in enumerate(
                zip(self.labels, self.top_words, sizes, strict=True)
            )
        )

    @cached_property
    def phi(self) -> Array:
        """The probability of each term (row) given each topic (column)."""
        smoothed = self.counts + ETA
        phi: Array = (smoothed / smoothed.sum(axis=0)).astype(np.float32)
        return phi

    def mixture(self, text: str) -> tuple[float, ...]:
        """Each topic's share of a text. All zeros where the model knows none of its words."""
        return tuple(self.mixtures([text])[0].tolist())

    def mixtures(self, texts: Iterable[str]) -> Array:
        """`mixture` of each text, as the rows of an array. No row depends on another."""
        return self.place(count_terms(texts, self.codes)[0])

    def place(self, counts: SparseRows) -> Array:
        """The mixtures of texts whose terms are already counted, in this model's columns."""
        found, lengths = np.zeros((len(counts), len(self.alpha)), np.float32), counts.lengths
        for length in set(lengths.tolist()) - {0}:
            alike = np.flatnonzero(lengths == length)
            step = max(1, _CELLS_AT_ONCE // (length * len(self.alpha)))
            for rows in np.split(alike, range(step, len(alike), step)):
                cells = counts.starts[rows, None] + np.arange(length)
                found[rows] = self._fold_in(counts.columns[cells], counts.values[cells])
        return found

    def _fold_in(self, terms: Array, counts: Array) -> Array:
        """Run expectation maximisation with fixed topics. Unlike sampling, it is deterministic."""
        phi = self.phi[terms]
        assigned: Array = np.zeros((len(terms), len(self.alpha)), np.float32)
        for _ in range(_ROUNDS):
            theta = assigned + self.alpha
            ratios = counts / (phi @ theta[:, :, None])[:, :, 0]
            assigned = theta * (ratios[:, None, :] @ phi)[:, 0]
        shares: Array = assigned / assigned.sum(axis=1, keepdims=True)
        return shares

    def to_bytes(self) -> bytes:
        terms, topics = np.nonzero(self.counts)
        arrays = {
            "codes": self.codes,
            "alpha": self.alpha,
            "terms": terms.astype(np.int32),
            "topics": topics.astype(np.int16),
            "counts": self.counts[terms, topics],
        }
        arrays |= self.labels.arrays("labels") | self.top_words.arrays("words")
        return b"".join(pack_arrays(_KIND, arrays))

    @classmethod
    def from_bytes(cls, data: Buffer) -> "TopicModel":
        arrays = unpack_arrays(_KIND, data)
        counts = np.zeros((len(arrays["codes"]), len(arrays["alpha"])), np.float32)
        counts[arrays["terms"], arrays["topics"]] = arrays["counts"]
        labels, words = Strings.named("labels", arrays), Strings.named("words", arrays)
        return cls(arrays["codes"], counts, arrays["alpha"], labels, words)


Mixture: TypeAlias = tuple[float, ...]
"""Each topic's share, by `Topic.number`. The shares add up to 1."""


@dataclass(frozen=True, slots=True)
class YearTopics:
    year: int
    papers: int
    """How many papers the shares are based on. A trend over few papers is unreliable."""
    shares: Mixture


@dataclass(frozen=True, slots=True)
class TopicProfiles:
    """Topic mixtures. A paper with no word that the model knows is left out of all of them."""

    papers: Mapping[str, Mixture]
    people: Mapping[str, Mixture]
    years: tuple[YearTopics, ...]
    """The years that have papers, oldest first."""
    overall: Mixture


def topic_profiles(model: TopicModel, papers: Iterable[Paper]) -> TopicProfiles:
    """Find each paper's mixture, and average them for each person and each year."""
    ordered = sorted_by_id(papers)
    mixtures = model.mixtures(paper.text for paper in ordered)
    placed = [row for row in range(len(ordered)) if mixtures[row].any()]
    by_person, by_year = defaultdict(list), defaultdict(list)
    for row in placed:
        for person in set(ordered[row].people):
            by_person[person].append(row)
        if (year := ordered[row].year) is not None:
            by_year[year].append(row)

    def mean(rows: Sequence[int]) -> Mixture:
        return tuple((mixtures[rows].sum(axis=0, dtype=np.float64) / max(1, len(rows))).tolist())

    return TopicProfiles(
        {ordered[row].id: tuple(mixtures[row].tolist()) for row in placed},
        {person: mean(rows) for person, rows in sorted(by_person.items())},
        tuple(YearTopics(year, len(rows), mean(rows)) for year, rows in sorted(by_year.items())),
        mean(placed),
    )


def main_topics(mixture: Sequence[float], least: float = 0.05) -> list[tuple[int, float]]:
    """The numbers and shares of the topics that hold at least `least`, largest first."""
    found = [(number, share) for number, share in enumerate(mixture) if share >= least]
    return sorted(found, key=lambda pair: -pair[1])
