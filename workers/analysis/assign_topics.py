"""Place: put new and changed papers among the roster's topics and, on request, embed them."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace

from byline import topics
from byline.errors import BylineError
from models.analysis import analyses, papers
from models.analysis.values import Embedding, Share
from workers.analysis.embeddings import STORED_AS, digests_of, remembered
from workers.analysis.steps import assignment
from workers.analysis.summaries import LEAST_SHARE
from workers.batch import TaskBatch

logger = logging.getLogger(__name__)


def place(batch: TaskBatch) -> None:
    with batch.context.database.snapshot() as connection:
        analysis, ids = assignment(connection, batch)
        saved = analyses.model(connection, analysis.roster_id)
        texts = {p.work_id: p.text for p in papers.load(connection, analysis.roster_id, ids)}
    shares = dict(zip(texts, _shares(saved, list(texts.values())), strict=True))
    vectors = {}
    if embedding := analysis.brief.embedding:
        try:
            vectors = dict(zip(texts, _vectors(batch, embedding, [*texts.values()]), strict=True))
        except BylineError as error:
            logger.warning("%s", error)
            # Placed among the topics alone, they are due again at the next analysis.
            analysis = replace(analysis, brief=replace(analysis.brief, embedding=None))
    with batch.finishing(changes_works=False) as connection:
        papers.place(connection, analysis.roster_id, analysis.placing, shares)
        papers.store_vectors(connection, analysis.roster_id, vectors)


def _shares(saved: bytes | None, texts: Sequence[str]) -> Iterator[list[Share]]:
    """The faint ones are left out, so that a paper's row is small however many topics there are."""
    if saved is None:
        yield from ([] for _ in texts)
        return
    model = topics.TopicModel.from_bytes(saved)
    for mixture in model.mixtures(texts).tolist():
        main = topics.main_topics(mixture, LEAST_SHARE)
        whole = sum(share for _, share in main)
        yield [Share(n + 1, model.topics[n].label, round(share / whole, 4)) for n, share in main]


def _vectors(
    batch: TaskBatch, embedding: Embedding, texts: Sequence[str]
) -> list[tuple[int, bytes]]:
    found = remembered(batch.context, embedding, texts).astype(STORED_AS)
    return list(zip(digests_of(embedding, texts), map(bytes, found), strict=True))
