"""The Author-Document-Topic graph as flat arrays, of which a query reads only a small part."""

from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from byline.topics.arrays import Array, SparseRows, Strings

Embed = Callable[[Sequence[str]], Array]
"""Gives a unit vector for each text, as `Embedder` does."""

IDF_POWER = 1.3
"""The power of the inverse document frequency."""
VECTOR_UNIT = 1 / 256
MIN_TOPIC_SHARE = 0.03
"""A document has no edge to a topic of which it holds less."""
FEW_PAPERS = 20
"""Added to the divisor of a mean, since a mean over few papers is their subject, not noise."""


@dataclass(frozen=True, slots=True)
class Graph:
    people: Strings
    """In ascending order, as are `ids`."""
    ids: Strings
    titles: Strings
    codes: Array
    """The vocabulary, as ascending hashes."""
    idf: Array
    wrote: SparseRows
    """Author to document: how much credit the person gets for each paper."""
    topics: SparseRows
    """Document to topic: each paper's largest shares."""
    terms: SparseRows
    """Each paper's tf-idf vector, of length 1."""
    cites: SparseRows
    users: SparseRows
    """Term to author: the term's weight in all their papers. It is used to shortlist people."""
    topic_model: Array
    """The bytes of the `TopicModel`; empty where there is none."""
    vectors: Array
    """Each paper's embedding, in `VECTOR_UNIT`; no columns where there are none."""
    centre: Array
    """The mean embedding, which is subtracted from each one."""
    places: Array
    """Each paper's direction among the fields of research, rounded to integers."""

    def arrays(self) -> dict[str, Array]:
        found: dict[str, Array] = {}
        for part in fields(self):
            value = getattr(self, part.name)
            found |= (
                {part.name: value} if isinstance(value, np.ndarray) else value.arrays(part.name)
            )
        return found

    @classmethod
    def of(cls, arrays: Mapping[str, Array]) -> "Graph":
        readers: dict[object, Callable[[str, Mapping[str, Array]], Any]] = {
            Strings: Strings.named,
            SparseRows: SparseRows.named,
            Array: lambda name, saved: saved[name],
        }
        if "places" not in arrays:  # An older index answers without them.
            arrays = ChainMap({"places": arrays["vectors"][:, :0]}, arrays)  # type: ignore[arg-type]
        return cls(*(readers[part.type](part.name, arrays) for part in fields(cls)))


def normalise(vectors: Array) -> Array:
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))
    scaled: Array = vectors / np.maximum(lengths, 1e-9)[..., None]
    return scaled
