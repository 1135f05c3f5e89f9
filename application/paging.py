"""Divide a long list into pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Paging:
    asked: int
    total: int
    size: int = 50

    @property
    def last(self) -> int:
        return max(1, -(-self.total // self.size))

    @property
    def number(self) -> int:
        """A list can shrink while someone works through it."""
        return min(self.asked, self.last)

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    def of(self, things: Sequence[T]) -> Sequence[T]:
        return things[self.offset : self.offset + self.size]
