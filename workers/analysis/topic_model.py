"""The stages that train a roster's topic model and assign topics to its papers."""

import logging
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace

from byline import topics
from byline.errors import BylineError
from byline.topics.lda.typical import MIN_SHARE
from models.analysis import analyses, papers, people
from models.analysis.values import Embedding, TopicShare
from models.db.serialization import pack, unpack
from workers.analysis.expert_index import STORED_AS, digests_of, embed_with_cache
from workers.analysis.steps import batch_inputs
from workers.batch import TaskBatch

_MAX_TEXTS_IN_PROCESS = 100
_MAX_TRAINING_PAPERS = 30_000
_EXIT_NO_MODEL = 3


def train_model(texts: list[str], count: int | None) -> bytes:
    """Return a saved topic model, or raise `BylineError` if none can be trained.

    A large model is trained in a child process. The sampler holds the interpreter's lock
    throughout, which would stop the worker's heartbeat.
    """
    if len(texts) <= _MAX_TEXTS_IN_PROCESS:
        return _train(texts, count)
    command = [sys.executable, "-P", "-m", __name__]
    done = subprocess.run(command, input=pack((texts, count)), stdout=subprocess.PIPE)
    if done.returncode == _EXIT_NO_MODEL:
        raise BylineError(done.stdout.decode())
    done.check_returncode()
    return done.stdout


def _train(texts: list[str], count: int | None) -> bytes:
    return topics.train_topics(texts, count).to_bytes()


def _main() -> None:
    texts, count = unpack(sys.stdin.buffer.read(), tuple[list[str], int | None])
    try:
        sys.stdout.buffer.write(_train(texts, count))
    except BylineError as error:
        sys.stdout.buffer.write(str(error).encode())
        sys.exit(_EXIT_NO_MODEL)


def train_topic_model(batch: TaskBatch) -> None:
    with batch.context.database.snapshot() as connection:
        analysis, _ = batch_inputs(connection, batch)
        ids = people.work_ids(connection, analysis.roster_id)
        saved = analyses.model(connection, analysis.roster_id)
        due = _needs_retraining(analysis.trained_on, len(ids)) or not _usable(saved)
        # Ids are hashes, so the first ones are a fair sample.
        sample = papers.load(
            connection, analysis.roster_id, ids[:_MAX_TRAINING_PAPERS] if due else ()
        )
        texts = [paper.text for paper in sample]
    model = because = None
    if due:
        try:
            model = train_model(texts, analysis.options.topics)
        except BylineError as error:
            because = f"{error} Then analyse again."
    with batch.finishing(changes_works=False) as connection:
        if model:
            analyses.store_model(connection, analysis.roster_id, model, len(ids))
        elif because:
            analyses.drop_model(connection, analysis.roster_id, because)


def _needs_retraining(trained_on: int | None, now: int) -> bool:
    """Topics keep their numbers and labels until the number of papers has doubled or halved."""
    return trained_on is None or not trained_on / 2 <= now <= trained_on * 2


def _usable(model: bytes | None) -> bool:
    """Return whether the model can be loaded. Another version of Byline may have saved it."""
    try:
        topics.TopicModel.from_bytes(model or b"")
    except BylineError:
        return False
    return True


logger = logging.getLogger(__name__)


def assign_topics(batch: TaskBatch) -> None:
    """Assign topics to new and changed papers, and embed them if embeddings are in use."""
    with batch.context.database.snapshot() as connection:
        analysis, ids = batch_inputs(connection, batch)
        saved = analyses.model(connection, analysis.roster_id)
        texts = {p.work_id: p.text for p in papers.load(connection, analysis.roster_id, ids)}
    shares = dict(zip(texts, _shares(saved, list(texts.values())), strict=True))
    vectors = {}
    if embedding := analysis.options.embedding:
        try:
            vectors = dict(zip(texts, _vectors(batch, embedding, [*texts.values()]), strict=True))
        except BylineError as error:
            logger.warning("%s", error)
            # The papers are stored with topics only, so the next analysis tries them again.
            analysis = replace(analysis, options=replace(analysis.options, embedding=None))
    with batch.finishing(changes_works=False) as connection:
        papers.store_topics(connection, analysis.roster_id, analysis.models_digest, shares)
        papers.store_vectors(connection, analysis.roster_id, vectors)


def _shares(saved: bytes | None, texts: Sequence[str]) -> Iterator[list[TopicShare]]:
    """Yield each text's main topics. Small shares are left out to keep a paper's row small."""
    if saved is None:
        yield from ([] for _ in texts)
        return
    model = topics.TopicModel.from_bytes(saved)
    for mixture in model.mixtures(texts).tolist():
        main = topics.main_topics(mixture, MIN_SHARE)
        whole = sum(share for _, share in main)
        yield [
            TopicShare(n + 1, model.topics[n].label, round(share / whole, 4)) for n, share in main
        ]


def _vectors(
    batch: TaskBatch, embedding: Embedding, texts: Sequence[str]
) -> list[tuple[int, bytes]]:
    found = embed_with_cache(batch.context, embedding, texts).astype(STORED_AS)
    return list(zip(digests_of(embedding, texts), map(bytes, found), strict=True))


if __name__ == "__main__":
    _main()
