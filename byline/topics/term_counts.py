"""Texts as a sparse matrix of term counts."""

from array import array
from collections import Counter
from collections.abc import Iterable

import numpy as np

from byline.learning.hashing import hash64
from byline.topics.arrays import Array, SparseRows, find_sorted
from byline.topics.words import readable, term, words


class _Columns(dict[str, int]):
    """Finds and remembers each word's column. All stop words go to column 0."""

    def __init__(self) -> None:
        self.terms = {"": 0}

    def __missing__(self, word: str) -> int:
        column = self[word] = self.terms.setdefault(term(word), len(self.terms))
        return column


def count_terms(texts: Iterable[str], known: Array | None = None) -> tuple[SparseRows, Array]:
    """Return a matrix of texts by terms, and the terms' hashes in ascending order.

    If `known` hashes are given, they are the columns, and other terms are left out.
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
    """Return the tf-idf weights, with each row scaled to length 1."""
    weights = (1 + np.log(counts.values)) * idf[counts.columns]
    weights /= np.repeat(np.sqrt(counts.totals(weights * weights)), counts.lengths)
    return SparseRows(counts.starts, counts.columns, weights)
