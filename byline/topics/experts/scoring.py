"""Score people for a query, by how close their papers are to it."""

from dataclasses import dataclass, replace

import numpy as np

from byline.errors import BylineError
from byline.topics.arrays import Array, SparseRows, find_sorted
from byline.topics.experts.graph import (
    FEW_PAPERS,
    MIN_TOPIC_SHARE,
    VECTOR_UNIT,
    Embed,
    Graph,
    normalise,
)
from byline.topics.lda.model import TopicModel
from byline.topics.term_counts import count_terms, tf_idf


@dataclass(frozen=True, slots=True)
class GraphQuery:
    terms: Array
    topics: Array
    vector: Array


def text_query(
    text: str, graph: Graph, model: TopicModel | None, embed: Embed | None
) -> GraphQuery:
    counts, codes = count_terms([text])
    columns, known = find_sorted(graph.codes, codes[counts.columns])
    # Words that no paper has still count in the query's length: it may be mostly about those.
    idf = np.full(len(known), graph.idf.max(initial=1))
    idf[known] = graph.idf[columns[known]]
    weights = tf_idf(replace(counts, columns=np.arange(len(known))), idf).values
    terms = np.zeros(len(graph.codes), np.float32)
    terms[columns[known]] = weights[known]
    topics = model.mixtures([text])[0] if model else np.zeros(0)
    return GraphQuery(
        terms, topics * (topics >= MIN_TOPIC_SHARE), _vector(text, graph.centre, embed)
    )


def _vector(text: str, centre: Array, embed: Embed | None) -> Array:
    if embed is None or not len(centre) or not text.strip():
        return np.zeros_like(centre)
    vector = embed([text])[0]
    if len(vector) != len(centre):
        raise BylineError("The expert index has another model's embeddings. Build it again.")
    return normalise(vector - centre)


def papers_query(
    papers: Array, credit: Array, graph: Graph, model: TopicModel | None
) -> GraphQuery:
    """Build a query from the mean of these papers, weighted by `credit`."""
    return GraphQuery(
        normalise(graph.terms.take(papers).spread(credit, len(graph.codes))).astype(np.float32),
        graph.topics.take(papers).spread(credit / credit.sum(), len(model.alpha) if model else 0),
        normalise(credit @ (graph.vectors[papers] * np.float32(VECTOR_UNIT) - graph.centre)),
    )


_FEEDBACK_PAPERS = 30
_STEPS = 2
_TIE_BREAK_WEIGHT = 0.01
"""A small weight that orders people who have only distant papers, and would otherwise tie."""
_MIN_SIMILARITY = 0.02
"""Field vectors are rounded, so a similarity below this is treated as zero."""


@dataclass(frozen=True, slots=True)
class ScoringWeights:
    """The weights of the score. They were chosen on the tasks in training/experts/tasks.py."""

    words: float = 3.0
    """The cosine of the query's and the paper's tf-idf vectors."""
    topics: float = 0.2
    """The paths from the query through topics to the paper."""
    embeddings: float = 4.0
    field: float = 1.0
    """How near the paper lies to the query's closest papers, among the fields of research."""
    few_papers_each: float = 5.0
    """Above this many papers a person, weight moves from `field` to `expansion`."""
    expansion: float = 2.0
    """Similarity in words to the query's closest papers, which supply words that it lacks."""
    few_terms: float = 5.0
    """For a query with fewer terms, `field` counts less, since the query is already exact."""
    feedback: float = 1.0
    """How far the query's embedding moves towards those of its closest papers."""
    background: float = 1.0
    """How much of the mean closeness is subtracted, since a vague query is near every paper."""
    sharpness: float = 1.25
    """The power of each paper's closeness, so that one close paper beats several remote ones."""
    walk: float = 0.5
    """The chance that the walk goes on, to an author's other papers or along a citation."""
    half_after: float = 10.0
    """A paper counts half after this many closer ones, so that volume alone does not win."""


WEIGHTS = ScoringWeights()


class Neighbourhood:
    """Some people with all their papers, read out of the graph once."""

    def __init__(self, graph: Graph, people: Array) -> None:
        self.people = people
        wrote = graph.wrote.take(people)
        self.papers = np.flatnonzero(np.bincount(wrote.columns))
        self.wrote = self._within(wrote)
        self._cites = self._within(graph.cites.take(self.papers))
        self.terms = graph.terms.take(self.papers)
        self._topics = graph.topics.take(self.papers)
        self._places = normalise(graph.places[self.papers].astype(np.float32))
        self._vectors = normalise(
            graph.vectors[self.papers] * np.float32(VECTOR_UNIT) - graph.centre
        )
        ones = np.ones(len(self.papers))
        self._output = np.maximum(1, self.wrote @ ones)
        self._degree = self.wrote.spread(np.ones(len(people)), len(ones)) + self._cited(ones)

    def _within(self, rows: SparseRows) -> SparseRows:
        """Renumber the columns from all papers to these, dropping the others."""
        return rows.renumbered(*find_sorted(self.papers, rows.columns))

    def scores(self, query: GraphQuery, weights: ScoringWeights) -> tuple[Array, Array]:
        """Each person's score, and each paper's own closeness to the query."""
        if not len(self.papers):
            return np.zeros(len(self.people)), np.zeros(0)
        close = self._closeness(query, weights)
        totals = self._diminishing(self._walked(close, weights), weights.half_after)
        return totals ** (1 / weights.sharpness), _above_background(close, weights)

    def _closeness(self, query: GraphQuery, weights: ScoringWeights) -> Array:
        """Score papers in two passes. The closest papers of the first show the query's field."""
        words = self.terms @ query.terms
        direct = weights.words * words + weights.topics * (self._topics @ query.topics)
        worth = self._walked(direct + weights.embeddings * self._like(query.vector), weights)
        best = _highest(worth)
        shares = worth[best].astype(np.float32)
        nearness = np.maximum(
            0, self._places @ normalise(shares @ self._places[best]) - _MIN_SIMILARITY
        )
        pull = weights.feedback * bool(query.vector.any()) * normalise(shares @ self._vectors[best])
        scarce = min(1, weights.few_papers_each / self._output.mean())
        close: Array = (
            direct
            + weights.embeddings * self._like(normalise(query.vector + pull))
            + weights.field * scarce * _trust_in_field(query, weights) * nearness
            + weights.expansion * (1 - scarce) * self._expanded(words, len(query.terms))
        )
        return close

    def likeness(self, query: GraphQuery) -> float | None:
        """How alike the three closest papers are to the query in embeddings, if there are any."""
        return float(np.sort(self._like(query.vector))[-3:].mean()) if query.vector.any() else None

    def _like(self, vector: Array) -> Array:
        likeness: Array = np.maximum(0, self._vectors @ vector)
        return likeness

    def _expanded(self, words: Array, width: int) -> Array:
        """Score papers against the words of the best matches. Weak matches count for little."""
        best = _highest(words)
        shares = np.sqrt(words[best] / max(1.0, words[best].sum()))
        return self.terms @ self.terms.take(best).spread(shares, width).astype(np.float32)

    def _walked(self, close: Array, weights: ScoringWeights) -> Array:
        """A random walk over authorship and citations, which restarts at the close papers."""
        start = (_above_background(close, weights) + _TIE_BREAK_WEIGHT * close) ** weights.sharpness
        mass = start
        for _ in range(_STEPS):
            each = mass / self._degree
            moved = self.wrote.spread(self.wrote @ each / self._output, len(each))
            mass = (1 - weights.walk) * start + weights.walk * (moved + self._cited(each))
        return mass

    def _cited(self, by_paper: Array) -> Array:
        """For each paper, the sum over those that it cites and those that cite it."""
        total: Array = self._cites @ by_paper + self._cites.spread(by_paper, len(by_paper))
        return total

    def _diminishing(self, worth: Array, half_after: float) -> Array:
        """Sum each person's papers, with each counting less than the one before."""
        wrote = self.wrote
        rank = np.argsort(np.argsort(-worth, kind="stable"))
        person = np.repeat(np.arange(len(wrote)), wrote.lengths)
        order = np.argsort(person * len(worth) + rank[wrote.columns])
        credit = wrote.values[order].astype(float)
        before = np.cumsum(credit) - credit
        before -= before[wrote.starts[person]]
        return wrote.totals(credit * worth[wrote.columns[order]] / (1 + before / half_after))


def _highest(by_paper: Array) -> Array:
    return np.argsort(-by_paper, kind="stable")[:_FEEDBACK_PAPERS]


def _trust_in_field(query: GraphQuery, weights: ScoringWeights) -> float:
    """Return a weight that is lower for a short query, and for one with many unknown words."""
    vague = min(1, np.count_nonzero(query.terms) / weights.few_terms)
    return float(vague * (query.terms @ query.terms))


def _above_background(close: Array, weights: ScoringWeights) -> Array:
    background = weights.background * close.sum() / (len(close) + FEW_PAPERS)
    above: Array = np.maximum(0, close - background)
    return above
