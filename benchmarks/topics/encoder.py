"""The default embedding model, from this machine's cache: a benchmark downloads nothing."""

from benchmarks.rig import Unavailable
from byline.errors import Extra
from byline.topics.embeddings import Embedder, is_downloaded
from training.experts.tune import cached_embedder


def encoder():
    if not (Extra.EMBEDDINGS.installed and is_downloaded()):
        raise Unavailable("it needs the embeddings extra, and one call of byline.topics.Embedder()")
    return cached_embedder(Embedder())
