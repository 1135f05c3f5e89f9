"""Judge whether a roster covers a query at all, and put people's scores on one scale.

Some paper shares a word with almost any query, so a ranking alone cannot say that nobody fits.
`python -m training.experts.calibration` writes the model.
"""

import json
import zlib
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from math import exp, log, sqrt
from typing import NamedTuple

import numpy as np

from byline.learning.model_file import ModelFile
from byline.learning.trees import Tree, score_trees
from byline.topics.arrays import Array, SparseRows, find_sorted, pack_arrays, unpack_arrays
from byline.topics.experts.graph import IDF_POWER, Graph
from byline.topics.experts.scoring import GraphQuery, Neighbourhood
from byline.topics.term_counts import count_terms
from byline.topics.words import terms

MODEL_FILE = ModelFile(__file__, "calibration.bin")

_KIND = "Byline expert calibration 1"
_RARE_WORD = 3e-6
"""The share of general scholarly text that is added for every word, known or not."""
_TITLES_READ = 30


class Overlap(NamedTuple):
    """What the roster's papers have in common with a query."""

    query_terms: float
    terms_per_paper: float
    known: float
    """The share of the query's terms that any paper has."""
    typical: float
    """How much commoner its terms are here than in scholarship at large, as a mean log ratio."""
    typical_total: float
    most_typical: float
    typical_in_closest: float
    """The same ratio, summed over the terms that one of the closest papers has."""
    closest: float
    five_closest: float
    mean_closeness: float
    held_by_one: float
    """The largest part of the query, by weight, that one paper has."""
    held_by_two: float
    pairs_in_titles: float
    """The share of its adjacent words that are also adjacent in a close paper's title."""


@dataclass(frozen=True, slots=True)
class GeneralWords:
    """How common each term is in scholarly writing on all subjects, by 32 bits of its hash."""

    codes: Array
    shares: Array

    def share_of(self, codes: Array) -> Array:
        places, known = find_sorted(self.codes, codes.astype(np.uint32))
        found: Array = np.where(known, self.shares[places], 0) + _RARE_WORD
        return found


def overlap_of(
    text: str, query: GraphQuery, near: Neighbourhood, graph: Graph, general: GeneralWords
) -> Overlap:
    codes = count_terms([text])[1]
    columns, known = find_sorted(graph.codes, codes)
    ratios = np.log(_shares_in_roster(graph, columns, known, general.share_of(codes)))
    gains = np.zeros(len(graph.codes), np.float32)
    gains[columns[known]] = np.maximum(0, ratios[known])
    cosines = near.terms @ query.terms
    closest = np.argsort(-cosines, kind="stable")[:_TITLES_READ]
    has = SparseRows(near.terms.starts, near.terms.columns, np.ones_like(near.terms.values))
    held = np.sort(has @ query.terms**2)[::-1][:2]
    pairs = set(pairwise(terms(text)))
    titled = {pair for row in near.papers[closest] for pair in pairwise(terms(graph.titles[row]))}
    return Overlap(
        query_terms=len(codes),
        terms_per_paper=_terms_per_paper(graph),
        known=known.mean(),
        typical=ratios.mean(),
        typical_total=ratios.sum() / sqrt(len(codes)),
        most_typical=ratios.max(),
        typical_in_closest=np.sort(has @ gains)[-3:].mean() / sqrt(len(codes)),
        closest=cosines[closest[0]],
        five_closest=cosines[closest[:5]].mean(),
        mean_closeness=cosines.mean(),
        held_by_one=held[0],
        held_by_two=held[-1],
        pairs_in_titles=len(pairs & titled) / len(pairs) if pairs else float(held[0] > 0),
    )


def _terms_per_paper(graph: Graph) -> float:
    return len(graph.terms.columns) / max(1, len(graph.ids))


def _shares_in_roster(graph: Graph, columns: Array, known: Array, general: Array) -> Array:
    """Return each term's share of the roster's text, as a multiple of its `general` share.

    As in Good-Turing smoothing, the terms that occur once show how likely a new term is. So a small
    roster is not expected to know every word of a query.
    """

    def papers_with(idf: Array) -> Array:
        found: Array = (len(graph.ids) + 1) / np.exp(idf ** (1 / IDF_POWER)) - 0.5
        return found

    total = len(graph.terms.columns)
    once = graph.idf > log((len(graph.ids) + 1) / 2) ** IDF_POWER
    new = np.clip(np.count_nonzero(once) / total, 0.01, 0.5)
    seen = np.where(known, papers_with(graph.idf[columns]) - 0.5, 0) / total
    ratios: Array = new + (1 - new) * seen / general
    return ratios


def score_conditions(query: GraphQuery, graph: Graph) -> list[float]:
    """Return what the size of a raw score depends on, besides the person."""
    length = log(max(1, min(100, int(np.count_nonzero(query.terms)))))
    size = log(max(1, _terms_per_paper(graph)))
    return [1, length, size, length * size, float(query.vector.any())]


@dataclass(frozen=True, slots=True)
class Calibration:
    general: GeneralWords
    trees: list[Tree]
    bias: float
    """It is set so that the log odds are 0 at the line between an answer and "nobody"."""
    embedding_weights: list[float]
    """The weight of the closest papers' likeness in embeddings, and a constant."""
    author_weights: list[float]
    """From `score_conditions` to the log raw score that a new paper's own author typically has."""

    def log_odds(self, overlap: Overlap, likeness: float | None = None) -> float:
        """Return a positive number if the roster covers the query, and a negative one if not."""
        slope, constant = self.embedding_weights
        in_words = score_trees(self.trees, overlap, self.bias)
        return in_words if likeness is None else in_words + slope * likeness + constant

    def authors_score(self, query: GraphQuery, graph: Graph) -> float:
        return exp(np.dot(self.author_weights, score_conditions(query, graph)))

    def to_bytes(self) -> bytes:
        rest = json.dumps([self.trees, self.bias, self.embedding_weights, self.author_weights])
        arrays = {"codes": self.general.codes, "shares": self.general.shares}
        arrays["rest"] = np.frombuffer(rest.encode(), np.uint8)
        return zlib.compress(b"".join(pack_arrays(_KIND, arrays)), 9)


@cache
def shipped_calibration() -> Calibration:
    arrays = unpack_arrays(_KIND, zlib.decompress(MODEL_FILE.read_bytes()))
    general = GeneralWords(arrays["codes"], arrays["shares"])
    return Calibration(general, *json.loads(arrays["rest"].tobytes()))


def calibrated(raw: float, authors_score: float, log_odds: float) -> float:
    """Return a score from 0 to 1, which is 0.5 for a match as close as a paper's own author's.

    It is lowered where the roster only just covers the query.
    """
    return raw / (raw + authors_score) / (1 + exp(1 - log_odds))
