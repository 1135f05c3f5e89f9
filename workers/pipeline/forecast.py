"""Estimate the requests, days and dollars that some queries will cost, before any is sent."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from math import ceil

from byline.identity.candidates import sole_institution
from byline.results.method import Method
from byline.sources import costs
from byline.sources.apis import openalex_limits as openalex
from byline.sources.costs import Cost, Forecast, Limits
from byline.units.options import Baseline
from models.papers.queries import PEOPLE, Query, QueryKind
from models.queue.hosts import host_of
from models.settings import Settings

PAPERS_EACH = 50
PROFILES_FOR_EACH_NAME = 10
NAMES_LEFT_FOR_A_SEARCH = 0.1
INSTITUTION_PAPERS_FOR_EACH_MEMBER = 100
CUT_AT_SCHOLAR = 0.4
PAPERS_IN_A_REFERENCE_SET = 20
_MOST_REFERENCE_SETS = 5000
_PAGES_OF_A_HISTOGRAM = 2


@dataclass
class Demand:
    """What a run will ask for. Counts are fractional, since they are expectations."""

    settings: Settings
    requests: dict[str, float] = field(default_factory=dict)
    papers: Counter[str] = field(default_factory=Counter)
    """How many papers each source will send."""
    searches: float = 0.0
    """Those of OpenAlex's requests that are searches, which cost more."""
    possible_searches: float = 0.0
    """Those of the searches that are needed only if an institution's profiles lack some names."""
    pages: dict[str, float] = field(default_factory=dict)
    """The pages to fetch from each publisher's host."""
    assumptions: dict[str, None] = field(default_factory=dict)

    @classmethod
    def resumed(cls, settings: Settings, forecast: Forecast) -> "Demand":
        """Return the demand on the services that a forecast was made from, to add more to it."""
        demand = cls(settings, assumptions=dict.fromkeys(forecast.assumptions))
        for cost in forecast.costs:
            demand._ask(cost.source, cost.requests)
            demand.papers[cost.source] = cost.papers
            demand.searches += cost.searches
            demand.possible_searches += cost.searches - (cost.least or cost).searches
        return demand

    def _ask(self, source: str, requests: float) -> None:
        self.requests[source] = self.requests.get(source, 0) + requests

    def _assume(self, sentence: str) -> None:
        self.assumptions[sentence] = None

    def add_lists(self, queries: Sequence[Query], method: Method, members: int) -> None:
        """Add the lists of people and of institutions that a roster of `members` lacks."""
        people = [query for query in queries if query.ask in PEOPLE]
        if people:
            self._assume(f"A person has {PAPERS_EACH} papers.")
        self._add_openalex_people([query for query in people if query.source == "openalex"])
        for query in people:
            if query.source != "openalex":
                self._add_person(query, method)
        harvests = Counter(q.source for q in queries if q.ask is QueryKind.INSTITUTION)
        for source in harvests:
            each = INSTITUTION_PAPERS_FOR_EACH_MEMBER
            self._assume(f"The institution has {each} papers for each person on the roster.")
            self._add_papers(source, members * each, lists=harvests[source])

    def _add_papers(self, source: str, papers: int, *, lists: float) -> None:
        """The last page of each list is half full on average, but it is a whole request."""
        self.papers[source] += papers
        self._ask(source, max(lists, papers / self._limits(source).page_size + lists / 2))

    def _add_person(self, query: Query, method: Method) -> None:
        source = query.source
        self._ask(
            source, max(self._limits(source).requests_before_list, query.ask is QueryKind.NAME)
        )
        self._add_papers(source, PAPERS_EACH, lists=1)
        if source == "scholar" and method.asks_services:
            self._assume(
                f"Google Scholar cuts {CUT_AT_SCHOLAR:.0%} of author lists. Each of these takes "
                "one search at Crossref."
            )
            self._ask("crossref", CUT_AT_SCHOLAR * PAPERS_EACH)
        elif source == "orcid":
            self._ask("openalex", PAPERS_EACH / costs.LOOKUPS_IN_A_REQUEST)

    def _add_openalex_people(self, queries: Sequence[Query]) -> None:
        if not queries:
            return
        named = [q.person for q in queries if q.ask is QueryKind.NAME and q.person]
        batches = ceil(len(queries) / openalex.PEOPLE_IN_A_BATCH)
        self._add_papers("openalex", len(queries) * PAPERS_EACH, lists=batches)
        self._ask("openalex", ceil((len(queries) - len(named)) / openalex.PEOPLE_IN_A_BATCH))
        # The works of a name's profiles are compared with the papers from a homepage.
        self._ask("openalex", sum(bool(query.known_papers) for query in queries))
        places = (sole_institution(person.affiliation) for person in named)
        for place, names in Counter(place and place.words for place in places).items():
            searches: float = names
            if place and names >= openalex.FEWEST_NAMES_FOR_AN_INSTITUTION:
                self._assume(
                    f"An institution has {PROFILES_FOR_EACH_NAME} profiles at OpenAlex for each "
                    f"name, and from none to {NAMES_LEFT_FOR_A_SEARCH:.0%} of the names need a "
                    "search as well."
                )
                self.possible_searches += (alone := names * NAMES_LEFT_FOR_A_SEARCH)
                searches = 1 + ceil(names / openalex.NAMES_IN_A_SEARCH) + alone
                self._ask("openalex", 1 + ceil(names * PROFILES_FOR_EACH_NAME / openalex.PAGE_SIZE))
            self.searches += searches
            self._ask("openalex", searches)

    def add_lookups(self, first_targets: Iterable[Query | str], weight: float) -> None:
        """Add the first place to look for each cut author list. Each stands for `weight` lists."""
        for target in first_targets:
            self._assume("Each cut author list in the files takes one lookup. Some will take more.")
            if isinstance(target, str):
                host = host_of(target)
                self.pages[host] = self.pages.get(host, 0) + weight
            else:
                batch = costs.LOOKUPS_IN_A_REQUEST if target.ask is QueryKind.DOI else 1
                self._ask(target.source, weight / batch)

    def add_baselines(self, method: Method, members: int) -> None:
        if method.units.baseline is Baseline.OPENALEX:
            papers = members * PAPERS_EACH
            sets = min(papers / PAPERS_IN_A_REFERENCE_SET, _MOST_REFERENCE_SETS)
            self._assume(f"A person has {PAPERS_EACH} papers.")
            self._assume(f"{PAPERS_IN_A_REFERENCE_SET} papers share a field, year and type.")
            self._ask(
                "openalex", papers / costs.LOOKUPS_IN_A_REQUEST + sets * _PAGES_OF_A_HISTOGRAM
            )

    def forecast(self) -> Forecast:
        found = [replace(self._cost(s), least=self._least(s)) for s in sorted(self.requests)]
        if self.pages:
            delays = self.settings.host_delays
            usual = delays.get("*", costs.PAGE_GAP_S)
            slowest = max(count * delays.get(host, usual) for host, count in self.pages.items())
            found.append(Cost(costs.PUBLISHERS, ceil(sum(self.pages.values())), slowest))
        advice = []
        if not self.settings.openalex_key and (spent := self._openalex_dollars()) > (
            openalex.DAILY_DOLLARS_WITHOUT_KEY
        ):
            days = ceil(spent / openalex.DAILY_DOLLARS_WITH_KEY)
            advice.append(
                f"A free key, set as BYLINE_OPENALEX_KEY, cuts OpenAlex's time to {days:,} "
                f"day{'s' * (days > 1)}{' or less' * bool(self.possible_searches)}."
            )
        return Forecast(tuple(found), tuple(self.assumptions), tuple(advice))

    def _limits(self, source: str) -> Limits:
        limits, settings = costs.LIMITS[source], self.settings
        if source == "openalex" and settings.openalex_key:
            return replace(limits, gap=openalex.GAP_WITH_KEY_S)
        if source == "crossref" and settings.contact:
            return replace(limits, gap=costs.CROSSREF_GAP_WITH_CONTACT_S)
        return costs.WOS_STARTER if source == "wos" and settings.wos_api == "starter" else limits

    def _openalex_dollars(self) -> float:
        pages = self.requests.get("openalex", 0) - self.searches
        return pages * openalex.PAGE_DOLLARS + self.searches * openalex.SEARCH_DOLLARS

    def _least(self, source: str) -> Cost | None:
        if source != "openalex" or not (spared := self.possible_searches):
            return None
        requests = {source: self.requests[source] - spared}
        return replace(self, requests=requests, searches=self.searches - spared)._cost(source)

    def _cost(self, source: str) -> Cost:
        limits, requests = self._limits(source), ceil(self.requests[source])
        cost = Cost(source, requests, requests * limits.gap, papers=self.papers[source])
        if source == "openalex":
            has_key, spent = self.settings.openalex_key, self._openalex_dollars()
            free = (
                openalex.DAILY_DOLLARS_WITH_KEY if has_key else openalex.DAILY_DOLLARS_WITHOUT_KEY
            )
            cost = replace(cost, searches=round(self.searches))
            return replace(cost, budgets=spent / free, dollars=max(0.0, spent - free))
        if limits.quota is None:
            return cost
        used = self.papers[source] if limits.quota_counts_papers else requests
        return replace(cost, budgets=used / limits.quota, budget_days=limits.quota_days)
