"""Texts as a sparse matrix of term counts."""

from array import array
from collections import Counter
from collections.abc import Iterable

import numpy as np

from byline.learning.hashing import hash64
from byline.topics.arrays import Array, SparseRows, find_sorted
from byline.topics.words import readable, term, words


class _Columns(dict[str, int]):
    """Each word's column, worked out once a word. Column 0 gathers the stop words."""

    def __init__(self) -> None:
        self.terms = {"": 0}

    def __missing__(self, word: str) -> int:
        column = self[word] = self.terms.setdefault(term(word), len(self.terms))
        return column


def count_terms(texts: Iterable[str], known: Array | None = None) -> tuple[SparseRows, Array]:
    """A row a text and a column a term, and the columns' codes in ascending order.

    Given `known` codes, those are the columns, and other terms are left out.
    """
    columns, lengths, found, counts = _Columns(), array("i"), array("i"), array("f")
    for text in texts:
        counted = Counter(filter(None, map(columns.__getitem__, words(readable(text)))))
        lengths.append(len(counted))
        found.fromlist(list(counted))
        counts.fromlist(list(counted.values()))
    codes = np.array([hash64(one) for one in columns.terms], np.uint64)
    known = np.unique(codes[1:]) if known is None else known
    places, present = find_sorted(known, codes)
    rows = SparseRows.of(np.asarray(lengths), np.asarray(found), np.asarray(counts))
    if present[1:].all():
        return SparseRows(rows.starts, places[rows.columns], rows.values), known
    return rows.renumbered(places[rows.columns], present[rows.columns]), known


def tf_idf(counts: SparseRows, idf: Array) -> SparseRows:
    """Each row's weights, of length 1."""
    weights = (1 + np.log(counts.values)) * idf[counts.columns]
    weights /= np.repeat(np.sqrt(counts.totals(weights * weights)), counts.lengths)
    return SparseRows(counts.starts, counts.columns, weights)
