"""What a machine needs to use an expert index: a local copy of it, and the embedding model.

The copy is a file, of which a query reads only a little. The database holds the index itself, so
the folder of copies can be emptied at any time.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from shutil import rmtree
from tempfile import TemporaryDirectory
from time import time
from typing import TYPE_CHECKING

from byline import topics
from byline.errors import BylineError, Extra
from models.analysis import analyses, papers
from models.analysis.values import Embedding
from models.db.private_files import seal
from models.db.serialization import hashed
from models.settings import Settings
from workers.context import Context

if TYPE_CHECKING:
    from byline.topics.experts.graph import Embed

_DRAFT = "draft-"
_ABANDONED_S = 600


def _folder(context: Context) -> Path:
    return context.settings.home.expanduser() / "indexes"


def _path_of(context: Context, digest: int) -> Path:
    return _folder(context) / f"{digest:x}.index"


@contextmanager
def writing_index(context: Context, digest: int) -> Iterator[Path]:
    """Yield a path to write to. If the block succeeds, the file becomes this machine's copy."""
    path = _path_of(context, digest)
    for each in (path.parent.parent, path.parent):
        each.mkdir(mode=0o700, parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=_DRAFT, dir=path.parent) as folder:
        yield (draft := Path(folder, "index"))
        seal(draft)
        draft.replace(path)


def open_index(context: Context, digest: int, embed: "Embed | None" = None) -> "topics.ExpertIndex":
    """Open this machine's copy of an index, after copying it from the database if necessary."""
    reader, path = topics.ExpertIndex.open, _path_of(context, digest)
    with suppress(BylineError):
        return reader(path, embed=embed)
    with writing_index(context, digest) as draft, context.database.snapshot() as connection:
        with draft.open("wb") as file:
            file.writelines(analyses.index(connection, digest))
        if not draft.stat().st_size:
            raise BylineError("The analysis has just changed. Ask again.")
    try:
        return reader(path, embed=embed)
    except BylineError:
        raise BylineError(
            "Another version of Byline made this expert index. Analyse again, to rebuild it."
        ) from None


def delete_unused_indexes(context: Context) -> None:
    """Delete the copies of indexes that were replaced or erased, and unfinished copies."""
    if not (found := list(_folder(context).glob("*"))):
        return
    with context.database.reading() as connection:
        current = {f"{digest:x}" for digest in analyses.index_digests(connection)}
    for path in (path for path in found if path.stem not in current):
        # Windows keeps a file that another process has mapped, until the next sweep.
        with suppress(OSError):
            if path.suffix == ".index":
                path.unlink()
            elif path.name.startswith(_DRAFT) and time() - path.stat().st_mtime > _ABANDONED_S:
                rmtree(path)


if TYPE_CHECKING:
    from byline.topics.arrays import Array
    from byline.topics.experts.graph import Embed

STORED_AS = "<f2"

_PROBE = "Tidal heating keeps an ocean liquid under the ice of a distant moon."
_SAME_MODEL = 0.98
"""The least cosine between two vectors of `_PROBE` from one model. Processors round differently."""


def local_embedding(settings: Settings, earlier: Embedding | None) -> Embedding:
    """Identify this machine's model. If it is the `earlier` one under any name, return that."""
    probe = _probe_vector(_model(settings))
    if earlier and _is_same(earlier, probe):
        return earlier
    return Embedding(Path(settings.embedding_model).name, tuple(probe.round(4).tolist()))


def embed(settings: Settings, embedding: Embedding, texts: Sequence[str]) -> "Array":
    """Embed texts. Any other model is refused, since its vectors would not be comparable."""
    if local_embedding(settings, embedding) != embedding:
        raise BylineError(
            f"The analysis has the embeddings of {embedding.model}, and this machine has another "
            "model. Set BYLINE_EMBEDDING_MODEL to the same one, or analyse again."
        )
    return _model(settings)(texts)


def digests_of(embedding: Embedding, texts: Sequence[str]) -> list[int]:
    """Return the key under which each text's vector is stored."""
    model = hashed(embedding.probe)
    return [hashed(model, text) for text in texts]


def embed_with_cache(context: Context, embedding: Embedding, texts: Sequence[str]) -> "Array":
    """Like `embed`, but reuse the vectors that any analysis has stored."""
    import numpy as np

    digests = digests_of(embedding, texts)
    with context.database.reading() as connection:
        known = papers.vectors(connection, digests)
    if new := {one: text for one, text in zip(digests, texts, strict=True) if one not in known}:
        made = embed(context.settings, embedding, list(new.values())).astype(STORED_AS)
        known |= {one: vector.tobytes() for one, vector in zip(new, made, strict=True)}
    stored = np.frombuffer(b"".join(map(known.__getitem__, digests)), STORED_AS)
    return stored.reshape(-1, len(embedding.probe)).astype(np.float32)


@lru_cache(maxsize=1)
def _probe_vector(model: "Embed") -> "Array":
    vector: Array = model([_PROBE])[0]
    return vector


def _is_same(embedding: Embedding, probe: "Array") -> bool:
    return len(probe) == len(embedding.probe) and bool(probe @ embedding.probe > _SAME_MODEL)


def _model(settings: Settings) -> "Embed":
    Extra.EMBEDDINGS.require("An analysis with sentence embeddings")
    name = settings.embedding_model
    if (folder := Path(name).expanduser()).is_dir():
        return _loaded(folder.resolve())
    if folder.is_absolute() or name.startswith("."):
        raise BylineError(f"BYLINE_EMBEDDING_MODEL names {name}, which is not a folder. Check it.")
    if settings.only_hosts:
        raise BylineError(
            f"BYLINE_ONLY_HOSTS is set, so the model {name} is not downloaded. "
            "Set BYLINE_EMBEDDING_MODEL to a folder that holds it."
        )
    return _loaded(name)


@lru_cache(maxsize=1)
def _loaded(model: str | Path) -> "Embed":
    return topics.Embedder(model)
