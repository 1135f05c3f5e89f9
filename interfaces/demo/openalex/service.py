"""A simulated OpenAlex API: its filters, searches and pages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from byline.sources.apis.openalex_limits import (
    AUTHORS_IN_A_LIST,
    AUTHORS_IN_A_RECORD,
    MOST_VALUES_IN_A_FILTER,
    PAGE_DOLLARS,
    SEARCH_DOLLARS,
)
from byline.sources.identifiers import OPENALEX_PLACEHOLDERS
from interfaces.demo.openalex.records import (
    SITE,
    Record,
    author_record,
    citing,
    histogram,
    institution_record,
    known_work,
    work_record,
    work_with_id,
)
from interfaces.demo.records import (
    ELSEWHERE,
    NAMES,
    OPENALEX_BASE,
    UNIVERSITY,
)
from interfaces.demo.server import NOT_FOUND, HttpReply, HttpRequest
from interfaces.demo.shared_state import SharedState, words_of

T = TypeVar("T")
_INSTITUTIONS = (UNIVERSITY, *ELSEWHERE)
_MOST_WITHOUT_A_CURSOR = 10_000
_OF_AN_INSTITUTION = {
    "works": ("authorships.institutions", "institutions"),
    "authors": ("affiliations.institution", "last_known_institutions"),
}


@dataclass
class OpenAlexService:
    """Answers every request. The other fields switch on the real service's quirks."""

    state: SharedState
    timeouts: int = 0
    """How many of the next lists of works hold only a third of them, with a count to match."""
    profile_timeouts: int = 0
    """The same, for lists of profiles."""
    merged: dict[str, int | None] = field(default_factory=dict)
    """Former author ids. Each gives an empty profile of that person, or a 404 for None."""
    count_errors: dict[int, int] = field(default_factory=dict)
    """By how much a researcher's profile overstates their works, by the researcher's number."""
    unplaced_namesakes: bool = False
    """Whether a namesake's profile names no institution."""
    flags_cut_lists: bool = True
    """Whether works have `is_authors_truncated`, which was missing for some time."""

    def __call__(self, request: HttpRequest) -> HttpReply:
        kind, _, identifier = request.path[1:].partition("/")
        if kind not in ("works", "authors", "institutions"):
            return NOT_FOUND
        try:
            if identifier:
                return self._single(kind, identifier, request.query)
            if "group_by" in request.query:
                return _groups(request.query)
            return self._list(kind, request.query)
        except ValueError as error:
            return error_reply(400, "Invalid query parameters error.", str(error))

    def _single(self, kind: str, identifier: str, query: dict[str, str]) -> HttpReply:
        if kind == "institutions":
            found = [_institution(number) for number in _institutions(identifier)]
        elif identifier in OPENALEX_PLACEHOLDERS:
            found = [self._profile(0) | {"id": SITE + identifier, "display_name": "NULL AUTHOR_ID"}]
        elif (person := self.merged.get(identifier)) is not None:
            found = [self._profile(person) | {"id": SITE + identifier, "works_count": 0}]
        elif kind == "authors":
            found = [self._profile(number) for number in self._people(identifier)]
        else:
            numbers = self._works("doi" if "10." in identifier else "openalex", identifier)
            found = [self._work(number, AUTHORS_IN_A_RECORD) for number in numbers]
        return HttpReply.json(_select(found[0], query)) if found else NOT_FOUND

    def _list(self, kind: str, query: dict[str, str]) -> HttpReply:
        matches = []
        for clause in filter(None, query.get("filter", "").split(",")):
            name, _, text = clause.partition(":")
            values = text.split("|")
            if len(values) > MOST_VALUES_IN_A_FILTER:
                raise ValueError(f"A filter takes {MOST_VALUES_IN_A_FILTER} values at most.")
            matches.append({n for value in values for n in self._filtered(kind, name, value)})
        if kind == "authors" and "search" in query:
            matches.append(set().union(*map(self._people_named, query["search"].split(" OR "))))
        elif kind == "institutions" and "search" in query:
            wanted = words_of(query["search"])
            matches.append({n for n, name in enumerate(_INSTITUTIONS) if wanted <= words_of(name)})
        if not matches:
            raise ValueError("The simulated OpenAlex lists nothing without a filter.")
        numbers = sorted(set.intersection(*matches))
        if kind == "works" and self.timeouts:
            self.timeouts, numbers = self.timeouts - 1, numbers[::3]
        if kind == "authors" and self.profile_timeouts:
            self.profile_timeouts, numbers = self.profile_timeouts - 1, numbers[::3]
        records: dict[str, Callable[[int], Record]] = {
            "works": self._work,
            "authors": self._profile,
        }
        return _page(numbers, records.get(kind, _institution), query)

    def _filtered(self, kind: str, name: str, value: str) -> list[int]:
        if kind == "institutions":
            return _institutions(value)
        if (name, value) == ("last_known_institutions.id", "null"):
            return [number for number in self._people_named("") if self._is_unplaced(number)]
        prefix, _, key = name.rpartition(".")
        if prefix not in _OF_AN_INSTITUTION[kind] or key not in ("id", "ror", "lineage"):
            return (self._works if kind == "works" else self._people_filtered)(name, value)
        world = self.state.world
        if _institutions(value) != [_INSTITUTIONS.index(UNIVERSITY)]:
            return []
        if kind == "works":
            return [paper.number for paper in world.papers if paper.in_openalex]
        return [number for number in self._people_named("") if not self._is_unplaced(number)]

    def _is_unplaced(self, number: int) -> bool:
        return self.unplaced_namesakes and number >= NAMES

    def _works(self, name: str, value: str) -> list[int]:
        world = self.state.world
        if name in ("authorships.author.id", "author.id", "authorships.author.orcid"):
            staff = [world.researchers[n] for n in self._people(value) if n < NAMES]
            return [paper.number for one in staff for paper in one.papers if paper.in_openalex]
        if name == "doi":
            paper = world.paper_with_doi(value.removeprefix("doi:"))
            return [paper.number] if paper and paper.in_openalex else []
        if name not in ("cites", "ids.openalex", "openalex"):
            raise ValueError(f"{name} is not a filter of the simulated OpenAlex.")
        paper = work_with_id(world, value)
        if paper is None:
            return []
        return citing(world, paper) if name == "cites" else [paper.number]

    def _people_filtered(self, name: str, value: str) -> list[int]:
        if name == "works_count":
            sizes = ((n, self._profile(n)["works_count"]) for n in self._people_named(""))
            return [number for number, works in sizes if works > int(value.removeprefix(">"))]
        if name not in ("orcid", "ids.openalex", "openalex"):
            raise ValueError(f"{name} is not a filter of the simulated OpenAlex.")
        return self._people(value)

    def _people(self, identifier: str) -> list[int]:
        world = self.state.world
        if identifier in self.merged:
            return []
        if researcher := world.researcher_with(identifier.removeprefix("orcid:")):
            return [researcher.number]
        digits = identifier.upper().rpartition("A")[2]
        copy, place = divmod(int(digits) - OPENALEX_BASE if digits.isdecimal() else -1, NAMES)
        known = (
            place < len(world.researchers) and 0 <= copy <= world.researchers[place].has_namesake
        )
        return [copy * NAMES + place] if known else []

    def _people_named(self, name: str) -> set[int]:
        wanted = words_of(name)
        return {
            one.number + copy * NAMES
            for one in self.state.world.researchers
            if wanted <= words_of(one.name)
            for copy in range(1 + one.has_namesake)
        }

    def _work(self, number: int, most_authors: int = AUTHORS_IN_A_LIST) -> Record:
        paper = known_work(self.state.world, number)
        assert paper is not None
        record = work_record(self.state.world, paper, self.state.origins, most_authors)
        return record if self.flags_cut_lists else record | {"is_authors_truncated": None}

    def _profile(self, number: int) -> Record:
        """Return an author record. A namesake has the same totals, so the two look alike."""
        one = self.state.world.researchers[number % NAMES]
        record = author_record(replace(one.person, number=number), one.discipline, one.papers)
        if self._is_unplaced(number):
            record |= {"affiliations": [], "last_known_institutions": []}
        return record | {"works_count": record["works_count"] + self.count_errors.get(number, 0)}


def _institution(number: int) -> Record:
    return institution_record(_INSTITUTIONS[number])


def _institutions(identifier: str) -> list[int]:
    key = identifier.removeprefix("ror:").rpartition("/")[2]
    records = enumerate(map(institution_record, _INSTITUTIONS))
    return [n for n, one in records if any(one[f].endswith(f"/{key}") for f in ("id", "ror"))]


def price(query: dict[str, str]) -> float:
    """Return the dollars that a list costs, whatever its size."""
    return SEARCH_DOLLARS if "search" in query else PAGE_DOLLARS


def _groups(query: dict[str, str]) -> HttpReply:
    clauses = dict(clause.split(":", 1) for clause in query.get("filter", "").split(","))
    if query["group_by"] != "cited_by_count":
        raise ValueError("The simulated OpenAlex groups works only by their citations.")
    year, subfield = (clauses.get(n, "") for n in ("publication_year", "primary_topic.subfield.id"))
    works = histogram(int(year), int(subfield))
    shown, meta = _paged(list(works), query)
    groups = [{"key": str(n), "key_display_name": str(n), "count": works[n]} for n in shown]
    meta |= {"count": sum(works.values()), "groups_count": len(groups)}
    return HttpReply.json({"meta": meta, "results": [], "group_by": groups})


def _page(items: Sequence[T], record: Callable[[T], Record], query: dict[str, str]) -> HttpReply:
    shown, meta = _paged(items, query)
    return HttpReply.json({"meta": meta, "results": [_select(record(e), query) for e in shown]})


def _paged(items: Sequence[T], query: dict[str, str]) -> tuple[Sequence[T], Record]:
    size = int(query.get("per_page", query.get("per-page", 25)))
    if not 1 <= size <= 200:
        raise ValueError("per_page must be between 1 and 200.")
    cursor = query.get("cursor")
    page = None if cursor else int(query.get("page", 1))
    start = (page - 1) * size if page else 0 if cursor == "*" else int(cursor or "0", 16)
    if page and start + size > _MOST_WITHOUT_A_CURSOR:
        raise ValueError("Use a cursor for more than 10,000 results.")
    shown = items[start : start + size]
    # As at the real service, a full page has a cursor even where nothing follows it.
    following = f"{start + size:08x}" if cursor and len(shown) == size else None
    meta = {"count": len(items), "db_response_time_ms": 1, "page": page, "per_page": size}
    return shown, {**meta, "next_cursor": following, "cost_usd": price(query)}


def _select(record: Record, query: dict[str, str]) -> Record:
    names = query["select"].split(",") if "select" in query else list(record)
    if unknown := [name for name in names if name not in record]:
        raise ValueError(f"{unknown[0]} is not a valid select field.")
    return {name: record[name] for name in names}


def error_reply(status: int, error: str, message: str) -> HttpReply:
    return HttpReply.json({"error": error, "message": message}, status)
