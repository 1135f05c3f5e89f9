"""A simulated Crossref API."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from byline.records import Kind
from interfaces.demo.generate import World
from interfaces.demo.records import MOST_RESEARCHERS, SimulatedPaper, SimulatedPerson
from interfaces.demo.server import HttpReply, HttpRequest
from interfaces.demo.shared_state import SharedState, words_of

_TYPES = {Kind.CONFERENCE: "proceedings-article", Kind.CHAPTER: "book-chapter"}
_STOP_WORDS = frozenset({"a", "and", "at", "for", "from", "in", "of", "on", "the", "to", "with"})
_ORCIDS_SINCE = 2016
"""Older records were deposited without ORCIDs, so that filter misses them."""


@dataclass
class Crossref:
    state: SharedState
    _index: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    _indexed: World | None = None

    def __call__(self, request: HttpRequest) -> HttpReply:
        if request.path == "/works":
            try:
                return self._list(request.query)
            except ValueError as error:
                return _envelope("validation-failure", [{"message": str(error)}], 400)
        paper = self.state.world.paper_with_doi(request.path.removeprefix("/works/"))
        if paper is None:
            return HttpReply.text("Resource not found.", 404)
        return _envelope("work", self._record(paper))

    def _list(self, query: dict[str, str]) -> HttpReply:
        rows = int(query.get("rows", 20))
        if not 0 <= rows <= 1000:
            raise ValueError("rows must be between 0 and 1000.")
        terms = query.get("query.bibliographic", query.get("query"))
        numbers = self._search(terms) if terms else self._filter(query.get("filter", ""))
        start = int(query.get("cursor", query.get("offset", "0")).replace("*", "0"))
        items = [self._record(self.state.world.papers[n]) for n in numbers[start : start + rows]]
        if "select" in query:
            names = query["select"].split(",")
            items = [{name: item[name] for name in names if name in item} for item in items]
        message = {"total-results": len(numbers), "items": items, "items-per-page": rows}
        if "cursor" in query:
            message["next-cursor"] = str(start + rows)
        return _envelope("work-list", message)

    def _filter(self, clauses: str) -> list[int]:
        world = self.state.world
        found: list[SimulatedPaper | None] = []
        for name, _, value in (clause.partition(":") for clause in clauses.split(",")):
            if name == "doi":
                found.append(world.paper_with_doi(value))
            elif name != "orcid":
                raise ValueError(f"'{name}' is not a filter of the simulated Crossref.")
            elif one := world.researcher_with(value):
                found += [p for p in one.papers if p.in_batch_api and p.year >= _ORCIDS_SINCE]
        return sorted({paper.number for paper in found if paper})

    def _search(self, terms: str) -> list[int]:
        """Return every paper whose title shares a word, best first, as the real search does."""
        world = self.state.world
        if self._indexed is not world:
            self._index.clear()
            for paper in world.papers:
                for word in words_of(paper.title) - _STOP_WORDS if paper.in_crossref else ():
                    self._index[word].append(paper.number)
            self._indexed = world
        overlap: Counter[int] = Counter()
        for word in sorted(words_of(terms)):
            overlap.update(self._index.get(word, ()))
        return [number for number, _ in overlap.most_common(1000)]

    def _record(self, paper: SimulatedPaper) -> dict[str, Any]:
        origins = self.state.origins
        record: dict[str, Any] = {
            "DOI": paper.doi,
            "type": _TYPES.get(paper.kind, "journal-article"),
            "title": [paper.title],
            "container-title": [paper.venue],
            "publisher": paper.publisher.name,
            "issued": {"date-parts": [[paper.year, 6, 1]]},
            "volume": str(paper.volume),
            "page": "{}-{}".format(*paper.pages),
            "is-referenced-by-count": paper.citations["crossref"],
            "URL": f"{origins['doi']}/{paper.doi}",
            "resource": {"primary": {"URL": origins[paper.publisher.host] + paper.path}},
        }
        if paper.in_batch_api:
            people = [_author(author, paper.year) for author in paper.authors]
            record["author"] = people + [{"name": group} for group in paper.groups]
        return record


def _author(person: SimulatedPerson, year: int) -> dict[str, Any]:
    places = [{"name": person.affiliation}]
    entry = {"given": person.given, "family": person.family, "affiliation": places}
    if person.number < MOST_RESEARCHERS and year >= _ORCIDS_SINCE:
        entry["ORCID"] = f"https://orcid.org/{person.orcid}"
    return entry


def _envelope(kind: str, message: object, status: int = 200) -> HttpReply:
    verdict = "ok" if status == 200 else "failed"
    return HttpReply.json({"status": verdict, "message-type": kind, "message": message}, status)
