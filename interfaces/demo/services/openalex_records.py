"""Papers and people in the shape of OpenAlex's records."""

from collections.abc import Mapping, Sequence
from typing import Any
from zlib import crc32

from byline.records import Kind
from interfaces.demo.services import openalex_citations
from interfaces.demo.services.publisher_sites import abstract
from interfaces.demo.services.scholar import h_and_i10
from interfaces.demo.world.papers import LAST_YEAR, SimulatedPaper
from interfaces.demo.world.people import MOST_RESEARCHERS, SimulatedPerson
from interfaces.demo.world.titles import MOST_PAPERS, Discipline
from interfaces.demo.world.truth import World

Record = dict[str, Any]
SITE = "https://openalex.org/"
_TYPES = {Kind.REVIEW: "review", Kind.CHAPTER: "book-chapter"}


def work(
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
    years = sorted(openalex_citations.citations_by_year(world, paper).items(), reverse=True)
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
        "referenced_works": [
            SITE + other.openalex for other in openalex_citations.references(world, paper)
        ],
        "abstract_inverted_index": places,
    }


def profile(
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
