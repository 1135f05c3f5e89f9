"""Build the expert graph from papers: term weights, topics, links, embeddings and field vectors."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from math import ceil

import numpy as np
from scipy import sparse  # type: ignore[import-untyped]

from byline.topics.arrays import Array, SparseRows, Strings, find_sorted
from byline.topics.experts.graph import (
    FEW_PAPERS,
    IDF_POWER,
    MIN_TOPIC_SHARE,
    VECTOR_UNIT,
    Embed,
    Graph,
    normalise,
)
from byline.topics.lda.model import TopicModel
from byline.topics.paper import Paper
from byline.topics.term_counts import count_terms, tf_idf

DIMENSIONS = 64
_SPARE_DIMENSIONS = 16
_ROUNDS = 3
_CONTEXT = 6.0
"""The weight of the mean of a paper's neighbours. Its own words have the weight 1."""
_PAPERS_LEARNT_FROM = 20_000
_ROWS_AT_ONCE = 50_000


def _field_vectors(
    terms: sparse.csr_array, wrote: sparse.csr_array, cites: sparse.csr_array
) -> Array:
    """Place papers among fields of research, by latent semantic analysis.

    Each paper is read with its authors' other papers and those linked to it by citations, so words
    that share authors fall in one field. Each row has the length 127, or 0 if it shares no word.
    """
    count = terms.shape[0]
    sample = np.arange(0, count, ceil(count / _PAPERS_LEARNT_FROM) or 1)
    shared = np.flatnonzero(np.bincount(terms[sample].indices) > 1)
    if not len(shared):
        return np.zeros((count, 0), np.int8)
    axes = _axes(terms[sample][:, shared], wrote[:, sample], cites[sample][:, sample])
    blocks = (terms[at : at + _ROWS_AT_ONCE][:, shared] for at in range(0, count, _ROWS_AT_ONCE))
    return np.concatenate(
        [np.rint(127 * normalise(block @ axes)).astype(np.int8) for block in blocks]
    )


def _axes(terms: sparse.csr_array, wrote: sparse.csr_array, cites: sparse.csr_array) -> Array:
    """Return the leading singular vectors by a randomised method, since the matrix is too large."""
    links = cites + cites.T
    output = np.maximum(1, wrote.sum(axis=1))[:, None]
    share = _CONTEXT / np.maximum(1, wrote.sum(axis=0) + links.sum(axis=0))[:, None]

    def neighbours(by_paper: Array) -> Array:
        total: Array = wrote.T @ (wrote @ by_paper / output) + links @ by_paper
        return total

    size = terms.shape[1], DIMENSIONS + _SPARE_DIMENSIONS
    axes = np.random.default_rng(0).standard_normal(size, np.float32)
    for _ in range(_ROUNDS):
        own = terms @ axes
        basis = np.linalg.qr(own + share * neighbours(own))[0]
        axes, strengths, _ = np.linalg.svd(
            terms.T @ (basis + neighbours(share * basis)), full_matrices=False
        )
    # The first axis is what all the papers have in common.
    strengths[0] = np.median(strengths)
    weighted: Array = (axes * strengths)[:, :DIMENSIONS]
    return weighted


_MAX_TEAM_FOR_FULL_CREDIT = 20
"""Authors of larger papers get less credit, since one of 3,000 may not know the subject."""


def build_graph(papers: Sequence[Paper], model: TopicModel | None, embed: Embed | None) -> Graph:
    """Build the graph. `papers` must be sorted by id."""
    people = sorted({person for paper in papers for person in paper.people})
    ids = [paper.id for paper in papers]
    counts, codes = count_terms(paper.text for paper in papers)
    topics = _topic_shares(counts, codes, model)
    terms, idf = _weighted(counts, len(codes))
    credit = np.array(
        [min(1, _MAX_TEAM_FOR_FULL_CREDIT / paper.team_size) for paper in papers], np.float32
    )
    authors = _links((paper.people for paper in papers), people)
    wrote = sparse.csr_array(authors.T @ sparse.diags_array(credit))
    wrote.sort_indices()
    cites = _links((paper.cites for paper in papers), ids)
    vectors, centre = _embeddings(papers, embed)
    return Graph(
        people=Strings.of(people),
        ids=Strings.of(ids),
        titles=Strings.of(paper.title for paper in papers),
        codes=codes,
        idf=idf,
        wrote=_stored(wrote),
        topics=_stored(topics),
        terms=_stored(terms),
        cites=_stored(cites),
        users=_stored(sparse.csr_array((wrote @ terms).T)),
        topic_model=np.frombuffer(model.to_bytes() if model else b"", np.uint8),
        vectors=vectors,
        centre=centre,
        places=_field_vectors(terms, wrote, cites),
    )


def as_scipy(rows: SparseRows, width: int) -> sparse.csr_array:
    return sparse.csr_array((rows.values, rows.columns, rows.starts), shape=(len(rows), width))


def _stored(matrix: sparse.csr_array) -> SparseRows:
    return SparseRows(matrix.indptr, matrix.indices, matrix.data.astype(np.float16))


def _blocks(count: int) -> Iterator[Array]:
    """Yield row numbers in blocks, so that no step copies a very large matrix at once."""
    yield from np.split(np.arange(count), range(_ROWS_AT_ONCE, count, _ROWS_AT_ONCE))


def _weighted(counts: SparseRows, width: int) -> tuple[sparse.csr_array, Array]:
    """Return the tf-idf vectors, which overwrite the counts, and each term's idf."""
    frequency = np.zeros(width)
    for rows in _blocks(len(counts)):
        frequency += np.bincount(counts.take(rows).columns, minlength=width)
    idf = (np.log((len(counts) + 1) / (frequency + 0.5)) ** IDF_POWER).astype(np.float32)
    for rows in filter(len, _blocks(len(counts))):
        cells = slice(counts.starts[rows[0]], counts.starts[rows[-1] + 1])
        counts.values[cells] = tf_idf(counts.take(rows), idf).values
    return as_scipy(counts, width), idf


def _topic_shares(counts: SparseRows, codes: Array, model: TopicModel | None) -> sparse.csr_array:
    """The edges from documents to topics."""
    if model is None:
        return sparse.csr_array((len(counts), 0))
    places, known = find_sorted(model.codes, codes)
    edges = []
    for block in map(counts.take, _blocks(len(counts))):
        shares = model.place(block.renumbered(places[block.columns], known[block.columns]))
        edges.append(sparse.csr_array(shares * (shares >= MIN_TOPIC_SHARE)))
    return sparse.vstack(edges, format="csr")


def _links(rows: Iterable[Sequence[str]], keys: Sequence[str]) -> sparse.csr_array:
    place = {key: at for at, key in enumerate(keys)}
    found = [
        tuple(sorted({place[key] for key in row if key in place})) if row else () for row in rows
    ]
    columns = np.fromiter(chain.from_iterable(found), np.int32)
    lengths = np.fromiter(map(len, found), np.int32)
    return as_scipy(SparseRows.of(lengths, columns, np.ones(len(columns), np.float32)), len(keys))


def _embeddings(papers: Sequence[Paper], embed: Embed | None) -> tuple[Array, Array]:
    if embed is None or not papers:
        return np.zeros((len(papers), 0), np.int8), np.zeros(0, np.float32)
    blocks = (embed([papers[at].text for at in rows]) for rows in _blocks(len(papers)))
    whole = np.concatenate(
        [np.clip(np.rint(vectors / VECTOR_UNIT), -127, 127).astype(np.int8) for vectors in blocks]
    )
    return whole, (whole.sum(axis=0) / (len(whole) + FEW_PAPERS) * VECTOR_UNIT).astype(np.float32)
