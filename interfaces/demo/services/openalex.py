"""A stand-in for OpenAlex's API."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from interfaces.demo.messages import NOT_FOUND, HttpReply, HttpRequest
from interfaces.demo.services import openalex_citations
from interfaces.demo.services import openalex_records as records
from interfaces.demo.services.openalex_records import Record
from interfaces.demo.services.shared_state import SharedState, words_of
from interfaces.demo.world.people import NAMES, OPENALEX_BASE

T = TypeVar("T")
_AUTHORS_IN_LISTS = 100
_AUTHORS_ALONE = 5000


@dataclass
class OpenAlex:
    scene: SharedState

    def __call__(self, request: HttpRequest) -> HttpReply:
        kind, _, identifier = request.path[1:].partition("/")
        if kind not in ("works", "authors"):
            return NOT_FOUND
        try:
            if identifier:
                return self._single(kind, identifier, request.query)
            return self._list(kind, request.query)
        except ValueError as error:
            return _error(400, "Invalid query parameters error.", str(error))

    def _single(self, kind: str, identifier: str, query: dict[str, str]) -> HttpReply:
        if kind == "authors":
            found = [self._profile(number) for number in self._people(identifier)]
        else:
            numbers = self._works("doi" if "10." in identifier else "openalex", identifier)
            found = [self._work(number, _AUTHORS_ALONE) for number in numbers]
        return HttpReply.json(_select(found[0], query)) if found else NOT_FOUND

    def _list(self, kind: str, query: dict[str, str]) -> HttpReply:
        matches = []
        for clause in filter(None, query.get("filter", "").split(",")):
            name, _, text = clause.partition(":")
            values = text.split("|")
            if len(values) > 100:
                raise ValueError("A filter takes 100 values at most.")
            find = self._works if kind == "works" else self._people_filtered
            matches.append({number for value in values for number in find(name, value)})
        if kind == "authors" and "search" in query:
            matches.append(self._people_named(query["search"]))
        if not matches:
            raise ValueError("The simulated OpenAlex lists nothing without a filter.")
        return self._page_of(kind, sorted(set.intersection(*matches)), query)

    def _page_of(self, kind: str, numbers: list[int], query: dict[str, str]) -> HttpReply:
        return _page(numbers, self._work if kind == "works" else self._profile, query)

    def _works(self, name: str, value: str) -> list[int]:
        world = self.scene.world
        if name in ("authorships.author.id", "author.id", "authorships.author.orcid"):
            staff = [world.researchers[n] for n in self._people(value) if n < NAMES]
            return [paper.number for one in staff for paper in one.papers if paper.in_openalex]
        if name == "doi":
            paper = world.paper_with_doi(value.removeprefix("doi:"))
            return [paper.number] if paper and paper.in_openalex else []
        if name not in ("cites", "ids.openalex", "openalex"):
            raise ValueError(f"{name} is not a filter of the simulated OpenAlex.")
        paper = openalex_citations.work_with_id(world, value)
        if paper is None:
            return []
        return openalex_citations.citing(world, paper) if name == "cites" else [paper.number]

    def _people_filtered(self, name: str, value: str) -> list[int]:
        if name not in ("orcid", "ids.openalex", "openalex"):
            raise ValueError(f"{name} is not a filter of the simulated OpenAlex.")
        return self._people(value)

    def _people(self, identifier: str) -> list[int]:
        world = self.scene.world
        if researcher := world.researcher_with(identifier.removeprefix("orcid:")):
            return [researcher.number]
        digits = identifier.upper().rpartition("A")[2]
        lap, place = divmod(int(digits) - OPENALEX_BASE if digits.isdecimal() else -1, NAMES)
        known = place < len(world.researchers) and 0 <= lap <= world.researchers[place].has_namesake
        return [lap * NAMES + place] if known else []

    def _people_named(self, name: str) -> set[int]:
        wanted = words_of(name)
        return {
            one.number + lap * NAMES
            for one in self.scene.world.researchers
            if wanted <= words_of(one.name)
            for lap in range(1 + one.has_namesake)
        }

    def _work(self, number: int, most_authors: int = _AUTHORS_IN_LISTS) -> Record:
        paper = openalex_citations.work(self.scene.world, number)
        assert paper is not None
        return records.work(self.scene.world, paper, self.scene.origins, most_authors)

    def _profile(self, number: int) -> Record:
        """A namesake states the same totals, so that nothing tells the two apart."""
        one = self.scene.world.researchers[number % NAMES]
        return records.profile(replace(one.person, number=number), one.discipline, one.papers)


def _page(items: Sequence[T], record: Callable[[T], Record], query: dict[str, str]) -> HttpReply:
    size = int(query.get("per_page", query.get("per-page", 25)))
    if not 1 <= size <= 200:
        raise ValueError("per_page must be between 1 and 200.")
    cursor = query.get("cursor")
    page = None if cursor else int(query.get("page", 1))
    start = (page - 1) * size if page else 0 if cursor == "*" else int(cursor or "0", 16)
    shown = items[start : start + size]
    # As at the real service, a full page has a cursor even where nothing follows it.
    following = f"{start + size:08x}" if cursor and len(shown) == size else None
    meta = {"count": len(items), "db_response_time_ms": 1, "page": page, "per_page": size}
    results = [_select(record(item), query) for item in shown]
    return HttpReply.json({"meta": {**meta, "next_cursor": following}, "results": results})


def _select(record: Record, query: dict[str, str]) -> Record:
    names = query["select"].split(",") if "select" in query else list(record)
    if unknown := [name for name in names if name not in record]:
        raise ValueError(f"{unknown[0]} is not a valid select field.")
    return {name: record[name] for name in names}


def _error(status: int, error: str, message: str) -> HttpReply:
    return HttpReply.json({"error": error, "message": message}, status)
