"""Settle a paper's number of authors from all that sources, pages and people say of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from byline.authors.extraction import Evidence
from byline.records import AuthorList, Count

AS_LISTED = "listed"
DECIDED = "decision"
UNREAD = "unread"

_GROUPS_POSING_AS_PEOPLE = 2


@dataclass(frozen=True, slots=True)
class Claim:
    """What one source, page or person says of a byline."""

    origin: str
    """A source's name, a page's URL, or who decided."""
    method: str
    """`AS_LISTED`, `DECIDED`, `UNREAD` for a page not to be had, or a method of extraction."""
    count: Count
    named: int
    complete: bool
    evidence: Evidence = Evidence()

    @classmethod
    def of(
        cls, byline: AuthorList, origin: str, method: str, evidence: Evidence = Evidence()
    ) -> "Claim":
        return cls(origin, method, byline.count, len(byline.people), byline.complete, evidence)

    @property
    def closed(self) -> bool:
        return self.count.high is not None

    @property
    def leaves_group_open(self) -> bool:
        """A whole byline with a group in it whose members go unnamed."""
        return self.complete and self.named > 0 and not self.closed


def settle(claims: Sequence[Claim]) -> Count:
    """The narrowest range that holds whichever of the claims is right."""
    if decided := [claim for claim in claims if claim.method == DECIDED]:
        return decided[-1].count
    floor = max((claim.count.low for claim in claims if not claim.closed), default=1)
    closed = [claim.count for claim in claims if claim.closed]
    if not closed:
        return Count(floor, None)
    low, high = min(count.low for count in closed), max(count.high or 0 for count in closed)
    if floor > high or any(_overlooks_group(high, claim) for claim in claims):
        return Count(min(low, floor), None)
    return Count(low, high)


def _overlooks_group(count: int, claim: Claim) -> bool:
    """Some sources omit a consortium, or list it as a person. Neither tells its size."""
    return claim.leaves_group_open and count <= claim.named + _GROUPS_POSING_AS_PEOPLE


def worth_seeking(claims: Sequence[Claim]) -> bool:
    """Whether another source or page could bound the count. None will list an unnamed group."""
    return settle(claims).high is None and not any(claim.leaves_group_open for claim in claims)
