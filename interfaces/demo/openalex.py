"""A simulated OpenAlex API. Each paper has exactly as many citing works as its count says."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar
from zlib import crc32

from byline.records import Kind
from interfaces.demo.generate import SharedState, World, words_of
from interfaces.demo.publisher_sites import abstract
from interfaces.demo.records import (
    LAST_YEAR,
    MOST_RESEARCHERS,
    NAMES,
    OPENALEX_BASE,
    SimulatedPaper,
    SimulatedPerson,
    outsider,
)
from interfaces.demo.scholar import h_and_i10
from interfaces.demo.server import NOT_FOUND, HttpReply, HttpRequest
from interfaces.demo.vocabulary import MOST_PAPERS, Discipline

_MOST_CITATIONS = 100_000


def self_citing(world: World, paper: SimulatedPaper) -> list[SimulatedPaper]:
    """Return the lead author's later papers that cite this one: at most an eighth of its count."""
    if paper.number >= MOST_PAPERS:
        return []
    papers = world.researchers[paper.members[0]].papers
    later = [other for other in papers if other.in_batch_api and other.year > paper.year]
    return later[paper.number % 3 :: 3][: paper.citations.get("openalex", 0) // 8]


def citing(world: World, paper: SimulatedPaper) -> list[int]:
    """Return the numbers of the citing works, which `known_work` turns into papers."""
    own = [other.number for other in self_citing(world, paper)]
    first = MOST_PAPERS + paper.number * _MOST_CITATIONS
    return [*own, *range(first, first + paper.citations["openalex"] - len(own))]


def citations_by_year(world: World, paper: SimulatedPaper) -> Counter[int]:
    years = Counter(other.year for other in self_citing(world, paper))
    outside = paper.citations["openalex"] - years.total()
    span = LAST_YEAR + 1 - paper.year
    years.update({paper.year + age: len(range(age, outside, span)) for age in range(span)})
    return +years


def references(world: World, paper: SimulatedPaper) -> list[SimulatedPaper]:
    if paper.number >= MOST_PAPERS:
        return [world.papers[(paper.number - MOST_PAPERS) // _MOST_CITATIONS]]
    return [
        earlier
        for member in paper.members
        for earlier in world.researchers[member].papers
        if earlier.members[0] == member
        and earlier.year < paper.year
        and any(other is paper for other in self_citing(world, earlier))
    ]


def work_with_id(world: World, openalex_id: str) -> SimulatedPaper | None:
    digits = openalex_id.upper().rpartition("W")[2]
    return known_work(world, int(digits) - OPENALEX_BASE) if digits.isdecimal() else None


def known_work(world: World, number: int) -> SimulatedPaper | None:
    """Return a paper that OpenAlex knows: one of the world's, or an outside work that cites one."""
    if number < MOST_PAPERS:
        known = 0 <= number < len(world.papers) and world.papers[number].in_openalex
        return world.papers[number] if known else None
    cited_number, turn = divmod(number - MOST_PAPERS, _MOST_CITATIONS)
    cited = known_work(world, cited_number)
    if cited is None:
        return None
    lead = outsider(number * 7919)
    if turn % 16 == 3 and cited.author_count < 50:
        # Now and then an outside co-author cites the paper.
        lead = next((a.number for a in cited.authors if a.number >= MOST_RESEARCHERS), lead)
    return replace(
        cited,
        number=number,
        year=cited.year + turn % (LAST_YEAR + 1 - cited.year),
        members=(lead,),
        author_count=1 + turn % 5,
        scholar_citations=0,
        groups=(),
    )


Record = dict[str, Any]
SITE = "https://openalex.org/"
_TYPES = {Kind.REVIEW: "review", Kind.CHAPTER: "book-chapter"}


def work_record(
    world: World, paper: SimulatedPaper, origins: Mapping[str, str], most_authors: int
) -> Record:
    inside = paper.number < MOST_PAPERS
    doi = f"https://doi.org/{paper.doi}" if inside else None
    cited = paper.citations["openalex"]
    impact = cited / (3 * (LAST_YEAR + 1 - paper.year))
    location = {
        "landing_page_url": origins[paper.publisher.host] + paper.path if inside else None,
        "source": {
            "display_name": paper.venue,
            "type": "conference" if paper.kind is Kind.CONFERENCE else "journal",
        },
    }
    places: dict[str, list[int]] = {}
    for place, word in enumerate(abstract(paper).split()):
        places.setdefault(word, []).append(place)
    years = sorted(citations_by_year(world, paper).items(), reverse=True)
    authors = paper.authors
    return {
        "id": SITE + paper.openalex,
        "doi": doi,
        "title": paper.title,
        "display_name": paper.title,
        "publication_year": paper.year,
        "publication_date": f"{paper.year}-06-01",
        "ids": {"openalex": SITE + paper.openalex, **({"doi": doi} if doi else {})},
        "language": "en",
        "type": _TYPES.get(paper.kind, "article"),
        "primary_location": location,
        "locations": [location],
        "authorships": [
            _authorship(author, place, len(authors))
            for place, author in enumerate(authors[:most_authors])
        ],
        "is_authors_truncated": len(authors) > most_authors,
        "cited_by_count": cited,
        "counts_by_year": [{"year": year, "cited_by_count": count} for year, count in years],
        "fwci": round(impact, 3),
        "citation_normalized_percentile": {"value": round(impact / (impact + 0.7), 4)},
        "biblio": {
            "volume": str(paper.volume),
            "first_page": str(paper.pages[0]),
            "last_page": str(paper.pages[1]),
        },
        "is_retracted": False,
        "referenced_works": [SITE + other.openalex for other in references(world, paper)],
        "abstract_inverted_index": places,
        "open_access": None,
        "primary_topic": {"subfield": _subfield(paper.discipline)},
        "keywords": [],
    }


_SUBFIELDS = {"Computer Science": 1702, "Physics": 3104, "Biology": 1312}


def _subfield(discipline: Discipline) -> Record:
    return {"id": f"{SITE}subfields/{_SUBFIELDS[discipline.name]}", "display_name": discipline.name}


def histogram(year: int, subfield: int) -> dict[int, int]:
    """Return how many of a simulated field's works have each count. Older works have more."""
    scale = (2 + subfield % 5) * max(1, LAST_YEAR + 1 - year)
    works = ((count, int(5000 * (1 + count / scale) ** -3)) for count in range(20 * scale))
    return {count: number for count, number in works if number}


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


def author_record(
    person: SimulatedPerson, discipline: Discipline, papers: Sequence[SimulatedPaper]
) -> Record:
    counts = [paper.citations["openalex"] for paper in papers if paper.in_openalex]
    h, i10 = h_and_i10(counts)
    summary, institution = _summary(person), _institution(person)
    return {
        **summary,
        "display_name_alternatives": [f"{person.given[0]}. {person.family}"],
        "works_count": len(counts),
        "cited_by_count": sum(counts),
        "summary_stats": {"h_index": h, "i10_index": i10},
        "ids": {"openalex": summary["id"], "orcid": summary["orcid"]},
        "affiliations": [{"institution": institution, "years": [LAST_YEAR]}],
        "last_known_institutions": [institution],
        "topics": [{"display_name": discipline.name}],
    }


def _authorship(person: SimulatedPerson, place: int, count: int) -> Record:
    return {
        "author_position": "first" if place == 0 else "last" if place == count - 1 else "middle",
        "author": _summary(person),
        "institutions": [_institution(person)],
        "raw_author_name": str(person),
        "raw_affiliation_strings": [person.affiliation],
    }


def _summary(person: SimulatedPerson) -> Record:
    orcid = f"https://orcid.org/{person.orcid}" if person.number < MOST_RESEARCHERS else None
    return {"id": SITE + person.openalex, "display_name": str(person), "orcid": orcid}


def _institution(person: SimulatedPerson) -> Record:
    name = person.affiliation
    return {"id": f"{SITE}I9{crc32(name.encode())}", "display_name": name, "type": "education"}


T = TypeVar("T")
_AUTHORS_IN_LISTS = 100
_AUTHORS_ALONE = 5000


@dataclass
class OpenAlex:
    state: SharedState

    def __call__(self, request: HttpRequest) -> HttpReply:
        kind, _, identifier = request.path[1:].partition("/")
        if kind not in ("works", "authors"):
            return NOT_FOUND
        try:
            if identifier:
                return self._single(kind, identifier, request.query)
            if "group_by" in request.query:
                return _groups(request.query)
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
        if name not in ("orcid", "ids.openalex", "openalex"):
            raise ValueError(f"{name} is not a filter of the simulated OpenAlex.")
        return self._people(value)

    def _people(self, identifier: str) -> list[int]:
        world = self.state.world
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

    def _work(self, number: int, most_authors: int = _AUTHORS_IN_LISTS) -> Record:
        paper = known_work(self.state.world, number)
        assert paper is not None
        return work_record(self.state.world, paper, self.state.origins, most_authors)

    def _profile(self, number: int) -> Record:
        """Return an author record. A namesake has the same totals, so the two look alike."""
        one = self.state.world.researchers[number % NAMES]
        return author_record(replace(one.person, number=number), one.discipline, one.papers)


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
    shown = items[start : start + size]
    # As at the real service, a full page has a cursor even where nothing follows it.
    following = f"{start + size:08x}" if cursor and len(shown) == size else None
    meta = {"count": len(items), "db_response_time_ms": 1, "page": page, "per_page": size}
    return shown, {**meta, "next_cursor": following}


def _select(record: Record, query: dict[str, str]) -> Record:
    names = query["select"].split(",") if "select" in query else list(record)
    if unknown := [name for name in names if name not in record]:
        raise ValueError(f"{unknown[0]} is not a valid select field.")
    return {name: record[name] for name in names}


def _error(status: int, error: str, message: str) -> HttpReply:
    return HttpReply.json({"error": error, "message": message}, status)
