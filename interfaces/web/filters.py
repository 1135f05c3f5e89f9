"""The query string that filters and sorts a run's table, on its page and in the API."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, TypeVar

from fastapi import Depends, Query
from sqlalchemy import Connection

from byline.errors import BylineError
from interfaces.web.dependencies import RunDep
from models.results import results_table
from models.results.results_table import BY_NAME, BY_ROSTER, ResultFilter
from models.rosters.runs import Run

Words = Annotated[str, Query(max_length=1000)]
Status = Literal[
    "", "ok", "partial", "stale", "ambiguous", "failed", "unscored", "contested", "changed"
]


@dataclass(frozen=True, slots=True)
class FilterQuery:
    run: Run
    sieve: ResultFilter
    sort: str
    reverse: bool

    def ids(self, connection: Connection, limit: int | None = None, offset: int = 0) -> list[int]:
        run, sieve, sort = self.run, self.sieve, self.sort
        return results_table.researcher_ids(
            connection, run, sieve, sort, reverse=self.reverse, limit=limit, offset=offset
        )


async def _sifting(
    run: RunDep,
    search: Annotated[Words, Query(description="Words of a name, or an identifier.")] = "",
    institution: Words = "",
    department: Words = "",
    field: Words = "",
    status: Status = "",
    verdict: Literal["", "pass", "fail", "undecided"] = "",
    sort: Annotated[Words, Query(description="`name` or an index. Else the roster's order.")] = "",
    reverse: bool = False,
) -> FilterQuery:
    if sort not in {BY_ROSTER, BY_NAME, *run.method.keys}:
        raise BylineError(f"Sort by name, or by one of {', '.join(run.method.keys)}.")
    sieve = ResultFilter(search, institution, department, field, status, verdict)
    return FilterQuery(run, sieve, sort, reverse)


TheSifting = Annotated[FilterQuery, Depends(_sifting)]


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
