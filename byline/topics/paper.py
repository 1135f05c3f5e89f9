"""The description of a paper that topic, expert and network analysis take as input."""

from collections.abc import Iterable
from dataclasses import dataclass

from byline.errors import BylineError
from byline.plain_numbers import is_missing, optional_whole_number
from byline.records import AuthorList

LARGEST_TEAM = 50
"""With more authors than this, sharing a paper does not show that people worked together."""


@dataclass(frozen=True, slots=True)
class Paper:
    """One work, given once however many people wrote it. Ids and keys are the caller's own."""

    id: str
    title: str
    abstract: str | None = None
    year: int | None = None
    people: tuple[str, ...] = ()
    """The keys of the people under study who wrote it, such as a roster's members."""
    authors: AuthorList = AuthorList()
    """The full author list, as far as it is known. It shows conflicts and the team's size."""
    cites: tuple[str, ...] = ()
    """The ids of the papers that it cites. Those of papers not given are ignored."""
    unconfirmed: tuple[str, ...] = ()
    """The keys of those among `people` who only possibly wrote it."""

    def __post_init__(self) -> None:
        year = optional_whole_number(self.year, f"Paper {self.id}: year")
        object.__setattr__(self, "year", year or None)
        if is_missing(self.abstract):
            object.__setattr__(self, "abstract", None)

    @property
    def text(self) -> str:
        return f"{self.title}\n{self.abstract}" if self.abstract else self.title

    @property
    def team_size(self) -> int:
        """The least number of authors that it can have."""
        return max(len(set(self.people)), self.authors.count.low)


def sorted_by_id(papers: Iterable[Paper]) -> list[Paper]:
    """Sort papers by id and drop repeats, so that no result depends on their input order."""
    by_id: dict[str, Paper] = {}
    for paper in papers:
        if by_id.setdefault(paper.id, paper) != paper:
            raise BylineError(
                f"Two different papers have the id '{paper.id}'. "
                "Give each paper once, with all its people."
            )
    return [by_id[key] for key in sorted(by_id)]
