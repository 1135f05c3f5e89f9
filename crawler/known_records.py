"""One published paper at each service, by which a check can tell that the service still works."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from byline.names.folding import words
from byline.records import Candidate, Kind, Listing
from models.papers.queries import Query, QueryKind
from models.settings import Settings

Request = Callable[[Any], Awaitable[Sequence[Listing]]]
"""Asks the service's spider for the paper, by the same code as a run uses."""

_FIELDS: dict[str, Callable[[Listing], object]] = {
    "year": lambda paper: paper.year,
    "type": lambda paper: paper.kind not in (Kind.UNKNOWN, Kind.OTHER),
    "DOI": lambda paper: paper.doi,
    "citation count": lambda paper: paper.citations is not None,
    "author ids": lambda paper: any(each.ids for each in paper.authors.people),
    "affiliations": lambda paper: any(each.affiliations for each in paper.authors.people),
}
_DESCRIBED = ("year", "type", "DOI")
_COUNTED = (*_DESCRIBED, "citation count")
_EVERYTHING = tuple(_FIELDS)


@dataclass(frozen=True, slots=True)
class KnownRecord:
    service: str
    request: Request
    title: str
    """Its first words."""
    authors: int | None
    fields: tuple[str, ...]
    """What the service gave for it when its reply was recorded."""
    part: str = ""
    """What this record checks, where a service has several."""

    def lacks(self, listings: Iterable[Listing]) -> list[str] | None:
        """Return what the reply no longer gives, or None if it does not have the paper."""
        start = words(self.title)
        same = (each for each in listings if words(each.title)[: len(start)] == start)
        return min(map(self._missing_from, same), key=len, default=None)

    def _missing_from(self, paper: Listing) -> list[str]:
        missing = [name for name in self.fields if not _FIELDS[name](paper)]
        count = paper.authors.count
        if self.authors and not (count.exact and count.low == self.authors):
            missing.append("whole author list")
        return missing


def _by_doi(doi: str) -> Request:
    async def request(spider: Any) -> Sequence[Listing]:
        found = await spider.look_up_batch([Query(spider.name, QueryKind.DOI, doi)])
        return [listing for each in found.values() for listing in each.listings]

    return request


def _of_person(identifier: str) -> Request:
    return _listings(lambda spider: spider.papers_of(Candidate(spider.name, identifier, "")))


def _matching(query: str) -> Request:
    return _listings(lambda spider: spider.papers_matching(query))


def _listings(ask: Callable[[Any], Awaitable[Any]]) -> Request:
    async def request(spider: Any) -> Sequence[Listing]:
        return tuple((await ask(spider)).listings)

    return request


def known_records(settings: Settings) -> list[KnownRecord]:
    whole_record = Query("scopus", QueryKind.WORK, "2-s2.0-85167413561")
    return [
        KnownRecord("openalex", _by_doi("10.7717/peerj.4375"), "The state of OA", 9, _EVERYTHING),
        KnownRecord(
            "scholar",
            _of_person("AoKJ_g4AAAAJ"),
            "Artificial intelligence regulation",
            3,
            ("year", "citation count"),
        ),
        KnownRecord(
            "crossref",
            _by_doi("10.1371/journal.pone.0033693"),
            "Methylphenidate exposure induces dopamine neuron loss",
            6,
            _COUNTED,
        ),
        KnownRecord(
            "orcid",
            _of_person("0000-0002-4481-0115"),
            "Gamification in mobile apps for children",
            None,
            _DESCRIBED,
        ),
        KnownRecord(
            "semanticscholar",
            _of_person("2262347"),
            "Computing machinery and intelligence",
            1,
            ("year", "citation count", "author ids"),
        ),
        KnownRecord(
            "inspire", _matching("recid:1713040"), "New probes for axionlike", 3, _EVERYTHING
        ),
        KnownRecord(
            "dblp",
            _of_person("36/9306"),
            "Are artificial team-mates scapegoats",
            6,
            (*_DESCRIBED, "author ids"),
        ),
        KnownRecord(
            "europepmc",
            _matching("EXT_ID:41792208 AND SRC:MED"),
            "Object tracking algorithm based on deformable attention",
            3,
            (*_COUNTED, "affiliations"),
        ),
        KnownRecord(
            "arxiv",
            lambda spider: spider.records(["astro-ph/0601001"]),
            "Frequency of hot Jupiters",
            4,
            ("year",),
        ),
        KnownRecord(
            "scopus",
            _matching("EID(2-s2.0-85062090271)"),
            "The extremely wet March of 2017 in Peru",
            3,
            _EVERYTHING,
        ),
        KnownRecord(
            "scopus",
            _listings(lambda spider: spider.look_up(whole_record)),
            "Double-side poly-Si",
            5,
            (*_DESCRIBED, "author ids", "affiliations"),
            part="author lists past 100",
        ),
        KnownRecord(
            "wos",
            _matching("UT=(WOS:000346594100007)"),
            "N2O production in the eastern South Atlantic",
            4,
            (*_COUNTED, "author ids") if settings.wos_api == "starter" else _EVERYTHING,
        ),
    ]
