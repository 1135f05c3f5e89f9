"""NumPy containers for saved models and indexes: packed arrays, strings and sparse matrices.

They are read back without copying, so a file can be memory-mapped. SciPy is not used, because it
takes longer to import than a query takes to answer.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from itertools import pairwise
from mmap import mmap
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from byline.errors import BylineError

Array: TypeAlias = NDArray[Any]
Buffer: TypeAlias = bytes | memoryview | mmap

_ALIGNMENT = 64


def pack_arrays(kind: str, arrays: Mapping[str, Array]) -> Iterator[bytes | memoryview]:
    """Yield the saved form in parts: a line with `kind`, a line of JSON, and the arrays."""
    layout = [(name, array.dtype.str, array.shape) for name, array in arrays.items()]
    head = f"{kind}\n{json.dumps(layout)}".encode()
    yield head + b" " * (-(len(head) + 1) % _ALIGNMENT) + b"\n"
    for array in arrays.values():
        yield np.ascontiguousarray(array).reshape(-1).view(np.uint8).data
        yield bytes(-array.nbytes % _ALIGNMENT)


class _Saved(dict[str, Array]):
    def __missing__(self, name: str) -> Array:
        raise BylineError(f"This saved model or index has no '{name}'. Build it again.")


def unpack_arrays(kind: str, data: Buffer) -> Mapping[str, Array]:
    arrays = _Saved()
    try:
        first, second, _ = bytes(data[: 1 << 14]).split(b"\n", 2)
        at = len(first) + len(second) + 2
        for name, dtype, shape in json.loads(second) if first.decode() == kind else ():
            arrays[name] = np.frombuffer(data, dtype, int(np.prod(shape)), at).reshape(shape)
            at += arrays[name].nbytes + -arrays[name].nbytes % _ALIGNMENT
        if at != len(data) or not arrays:
            raise ValueError("another kind of file")
    except (ValueError, TypeError, OverflowError) as error:
        raise BylineError(
            f"This is not a whole '{kind}': it is damaged or from another version. Build it again."
        ) from error
    return arrays


@dataclass(frozen=True, slots=True)
class Strings:
    """Many strings as two arrays, each decoded only when it is asked for."""

    letters: Array
    starts: Array

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Strings":
        encoded = [string.encode(errors="surrogatepass") for string in strings]
        starts = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
        return cls(np.frombuffer(b"".join(encoded), np.uint8), starts)

    @classmethod
    def named(cls, name: str, arrays: Mapping[str, Array]) -> "Strings":
        return cls(arrays[name], arrays[f"{name}.starts"])

    def arrays(self, name: str) -> dict[str, Array]:
        return {name: self.letters, f"{name}.starts": self.starts}

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, at: int) -> str:
        letters = self.letters[self.starts[at] : self.starts[at + 1]]
        return letters.tobytes().decode(errors="surrogatepass")

    def __iter__(self) -> Iterator[str]:
        letters = self.letters.tobytes()
        return (
            letters[a:b].decode(errors="surrogatepass") for a, b in pairwise(self.starts.tolist())
        )


@dataclass(frozen=True, slots=True)
class SparseRows:
    """A matrix in compressed sparse row form. It is neither checked nor copied when loaded."""

    starts: Array
    columns: Array
    values: Array

    @classmethod
    def of(cls, lengths: Array, columns: Array, values: Array) -> "SparseRows":
        wide = np.int32 if len(columns) < 2**31 else np.int64
        return cls(np.append(0, np.cumsum(lengths)).astype(wide), columns, values)

    @classmethod
    def named(cls, name: str, arrays: Mapping[str, Array]) -> "SparseRows":
        return cls(*(arrays[f"{name}.{part.name}"] for part in fields(cls)))

    def arrays(self, name: str) -> dict[str, Array]:
        return {f"{name}.{part.name}": getattr(self, part.name) for part in fields(self)}

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def lengths(self) -> Array:
        return np.diff(self.starts)

    def cells(self, row: int) -> slice:
        return slice(self.starts[row], self.starts[row + 1])

    def take(self, rows: Array) -> "SparseRows":
        """A copy of these rows, with values of 32 bits."""
        lengths = self.starts[rows + 1] - self.starts[rows]
        shifts = self.starts[rows] - (np.cumsum(lengths) - lengths)
        cells = np.repeat(shifts, lengths) + np.arange(lengths.sum())
        return SparseRows.of(lengths, self.columns[cells], self.values[cells].astype(np.float32))

    def renumbered(self, places: Array, present: Array) -> "SparseRows":
        """Keep the cells that are `present`, in the columns `places`. Both have one item a cell."""
        return SparseRows.of(
            self.totals(present.astype(np.int32)), places[present], self.values[present]
        )

    def totals(self, by_cell: Array) -> Array:
        """Sum, for each row, the values given for its cells."""
        sums = np.zeros((len(self), *by_cell.shape[1:]), by_cell.dtype)
        filled = self.lengths > 0
        sums[filled] = np.add.reduceat(by_cell, self.starts[:-1][filled])
        return sums

    def __matmul__(self, by_column: Array) -> Array:
        """The product with a vector, or with a matrix of few columns."""
        return self.totals((by_column[self.columns].T * self.values).T)

    def spread(self, by_row: Array, width: int) -> Array:
        """The product of the transpose with a vector."""
        return np.bincount(self.columns, np.repeat(by_row, self.lengths) * self.values, width)


def find_sorted(known: Array, sought: Array) -> tuple[Array, Array]:
    """Return each value's index in the sorted array `known`, and whether it is there at all."""
    if not len(known):
        return np.zeros(len(sought), np.int32), np.zeros(len(sought), bool)
    places = np.minimum(np.searchsorted(known, sought), len(known) - 1).astype(np.int32)
    return places, known[places] == sought
