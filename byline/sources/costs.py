"""Each service's pace, page size and quota, and what a run is expected to cost there."""

from dataclasses import dataclass
from math import ceil

from byline.sources.apis import openalex_limits

DAY_S = 24 * 3600
PAGE_GAP_S = 1.0
"""The pause between requests to a site that is not a service, such as a publisher's."""
PUBLISHERS = "publishers"
LOOKUPS_IN_A_REQUEST = 50
"""How many DOIs or ids of papers a service is asked for at once."""
AUTHORS_IN_A_SCOPUS_SEARCH = 100
"""A search names no more of a paper's authors than this."""


@dataclass(frozen=True, slots=True)
class Limits:
    gap: float
    """The seconds between requests."""
    page_size: int = 1_000_000
    """The most papers in one reply. By default a whole list comes at once."""
    requests_before_list: int = 0
    """How many requests a person with an id takes before their list is read."""
    quota: int | None = None
    """How many requests are allowed in `quota_days`."""
    quota_days: int = 1
    quota_counts_papers: bool = False


LIMITS = {
    "arxiv": Limits(3.3, 100, requests_before_list=1),
    "crossref": Limits(1.1, 200),
    "dblp": Limits(4.0),
    "europepmc": Limits(0.25, 100),
    "inspire": Limits(0.4, 100, requests_before_list=1),
    "openalex": Limits(openalex_limits.GAP_WITHOUT_KEY_S, openalex_limits.PAGE_SIZE),
    "orcid": Limits(0.125, quota=50_000),
    "scholar": Limits(10.0),
    # Only the complete view has all authors, and its pages are this short.
    "scopus": Limits(0.125, 25, quota=20_000, quota_days=7),
    "semanticscholar": Limits(1.1, 500, requests_before_list=1),
    # The Expanded API, on its smallest plan.
    "wos": Limits(0.55, 100, quota=50_000, quota_days=365, quota_counts_papers=True),
    "homepage": Limits(PAGE_GAP_S, requests_before_list=2),
}
WOS_STARTER = Limits(1.1, 50, quota=5_000)
"""For a subscribing institution. The free plan has 50 requests, and gives no citation counts."""
CROSSREF_GAP_WITH_CONTACT_S = 0.4


@dataclass(frozen=True, slots=True)
class Cost:
    """What a run is expected to ask of one source."""

    source: str
    requests: int
    seconds: float
    """The time that the requests take at the source's pace."""
    budgets: float = 0.0
    """How many times the free budget or quota is used up. It is renewed after `budget_days`."""
    budget_days: int = 1
    dollars: float = 0.0
    """The price of what is over one free budget, where the source sells more."""
    searches: int = 0
    """Those of the requests that are searches, where these cost more."""
    papers: int = 0
    least: "Cost | None" = None
    """The cost without the searches that only the first replies show to be needed, if any are."""

    @property
    def days(self) -> float:
        """The days that the requests take within the free budget."""
        waits = self.budgets * self.budget_days if self.budgets > 1 else 0.0
        return max(self.seconds / DAY_S, waits)

    def seconds_for(self, share: float) -> float:
        """Return the time for a share of the requests, beginning with an unspent budget."""
        renewals = max(0, ceil(self.budgets * share) - 1)
        return max(self.seconds * share, renewals * self.budget_days * DAY_S)


@dataclass(frozen=True, slots=True)
class Forecast:
    costs: tuple[Cost, ...] = ()
    assumptions: tuple[str, ...] = ()
    advice: tuple[str, ...] = ()

    @property
    def days(self) -> float:
        """The sources are asked at the same time, so the slowest one decides."""
        return max((cost.days for cost in self.costs), default=0.0)

    @property
    def fewest_days(self) -> float:
        return max(((cost.least or cost).days for cost in self.costs), default=0.0)
