"""A sparse matrix in plain NumPy: SciPy takes longer to import than a query takes to answer."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

import numpy as np

from byline.topics.arrays import Array


@dataclass(frozen=True, slots=True)
class Rows:
    """The cells of all rows, end to end. It is neither checked nor copied on loading."""

    starts: Array
    columns: Array
    values: Array

    @classmethod
    def of(cls, lengths: Array, columns: Array, values: Array) -> "Rows":
        wide = np.int32 if len(columns) < 2**31 else np.int64
        return cls(np.append(0, np.cumsum(lengths)).astype(wide), columns, values)

    @classmethod
    def named(cls, name: str, arrays: Mapping[str, Array]) -> "Rows":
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

    def take(self, rows: Array) -> "Rows":
        """A copy of these rows, with values of 32 bits."""
        lengths = self.starts[rows + 1] - self.starts[rows]
        shifts = self.starts[rows] - (np.cumsum(lengths) - lengths)
        cells = np.repeat(shifts, lengths) + np.arange(lengths.sum())
        return Rows.of(lengths, self.columns[cells], self.values[cells].astype(np.float32))

    def renumbered(self, places: Array, present: Array) -> "Rows":
        """Only the cells that are `present`, moved to the columns `places`. Both go by cell."""
        return Rows.of(self.totals(present.astype(np.int32)), places[present], self.values[present])

    def totals(self, by_cell: Array) -> Array:
        """For each row, the sum of what is given for its cells."""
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


def find(known: Array, sought: Array) -> tuple[Array, Array]:
    """Where each value stands in the sorted array `known`, and whether it is there at all."""
    if not len(known):
        return np.zeros(len(sought), np.int32), np.zeros(len(sought), bool)
    places = np.minimum(np.searchsorted(known, sought), len(known) - 1).astype(np.int32)
    return places, known[places] == sought
