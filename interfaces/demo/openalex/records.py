"""The simulated OpenAlex's records. A paper has exactly as many citing works as its count."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import log
from statistics import NormalDist
from typing import Any
from zlib import crc32

from byline.records import Kind
from interfaces.demo.generate import World
from interfaces.demo.publisher_sites import abstract
from interfaces.demo.records import (
    LAST_YEAR,
    MOST_RESEARCHERS,
    OPENALEX_BASE,
    SimulatedPaper,
    SimulatedPerson,
    outsider,
)
from interfaces.demo.scholar import h_and_i10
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
        "citation_normalized_percentile": {"value": round(_percentile(impact), 4)},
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


def _percentile(impact: float) -> float:
    """Return the share of works with less impact, in a log-normal world whose mean is 1."""
    return NormalDist(-0.72, 1.2).cdf(log(impact)) if impact else 0.0


_SUBFIELDS = {"Computer Science": 1702, "Physics": 3104, "Biology": 1312}


def _subfield(discipline: Discipline) -> Record:
    return {"id": f"{SITE}subfields/{_SUBFIELDS[discipline.name]}", "display_name": discipline.name}


def histogram(year: int, subfield: int) -> dict[int, int]:
    """Return how many of a simulated field's works have each count. Older works have more."""
    scale = (2 + subfield % 5) * max(1, LAST_YEAR + 1 - year)
    works = ((count, int(5000 * (1 + count / scale) ** -3)) for count in range(20 * scale))
    return {count: number for count, number in works if number}


def author_record(
    person: SimulatedPerson, discipline: Discipline, papers: Sequence[SimulatedPaper]
) -> Record:
    counts = [paper.citations["openalex"] for paper in papers if paper.in_openalex]
    h, i10 = h_and_i10(counts)
    summary, institution = _summary(person), institution_record(person.affiliation)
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
        "institutions": [institution_record(person.affiliation)],
        "raw_author_name": str(person),
        "raw_affiliation_strings": [person.affiliation],
    }


def _summary(person: SimulatedPerson) -> Record:
    orcid = f"https://orcid.org/{person.orcid}" if person.number < MOST_RESEARCHERS else None
    return {"id": SITE + person.openalex, "display_name": str(person), "orcid": orcid}


def institution_record(name: str) -> Record:
    number = crc32(name.encode())
    return {
        "id": f"{SITE}I9{number}",
        "display_name": name,
        "ror": f"https://ror.org/{ror_of(name)}",
        "type": "education",
        "lineage": [f"{SITE}I9{number}"],
    }


def ror_of(name: str) -> str:
    """Return a simulated ROR id whose check digits are valid."""
    digits = f"0{crc32(name.encode()) % 10**6:06}"
    return f"{digits}{98 - int(digits, 32) * 100 % 97:02}"
