"""Rosters of real papers, each with queries that it covers and queries from unrelated fields.

A roster is the busiest authors of one field. It covers its members' held-out papers, and their
keywords if a title or two abstracts of the roster have them too. Unrelated queries are the papers
and the other keywords of distant fields. No field gives a roster or a query to both splits.
"""

import csv
import io
import lzma
import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from random import Random

from byline.sources.files import read_files
from byline.topics import Paper
from byline.topics.words import terms
from training.data import DATA, rows

SIZES = (2, 5, 25, 200)
QUERIES_OF_A_KIND = 60
_FEWEST_PAPERS = 3
_AREAS = {
    "history": "History|Area Studies|Literature|Linguistics",
    "religion and law": "Religion|Government & Law|Philosophy|Criminology & Penology",
    "education": "Education & Educational Research",
    "business": "Business & Economics",
    "chemistry": "Chemistry|Crystallography|Electrochemistry|Materials Science",
    "agriculture": "Agriculture|Plant Sciences|Entomology",
    "medicine": "General & Internal Medicine|Surgery|Pediatrics|Anesthesiology|Nursing"
    "|Cardiovascular System & Cardiology|Health Care Sciences & Services",
}
"""The fields of the University of the Free State, by Web of Science's research areas."""
_EXPORTS = {
    "lemurs": "real-wos-bibtex/savedrecs-PropithecusCoquereli.bib",
    "leukaemia": "real-pubmed-nbib/pubmed.nbib",
    "management": "real-scopus-ris-old/scopus.ris",
}

UNRELATED = {
    "dev": {
        "language technology": ("history", "agriculture", "lemurs", "electronics"),
        "electronics": ("history", "agriculture", "education", "lemurs"),
        "history": ("language technology", "electronics", "agriculture", "lemurs"),
        "agriculture": ("language technology", "history", "education", "data mining"),
        "education": ("electronics", "agriculture", "lemurs"),
        "web": ("history", "agriculture", "lemurs", "electronics"),
        "data mining": ("history", "agriculture", "lemurs"),
        "history+agriculture+electronics": ("language technology", "web"),
        "Isparta": (),
    },
    "test": {
        "visualisation": ("religion and law", "veterinary", "chemistry", "leukaemia", "business"),
        "veterinary": ("visualisation", "religion and law", "business", "management"),
        "religion and law": ("visualisation", "veterinary", "chemistry", "leukaemia"),
        "chemistry": ("visualisation", "religion and law", "business", "management"),
        "medicine": ("visualisation", "chemistry", "management"),
        "York": (),
    },
}
"""For each split, the fields that give rosters, and the fields that are unrelated to each."""


@dataclass(frozen=True)
class Record:
    paper: Paper
    keywords: tuple[str, ...] = ()


@dataclass(frozen=True)
class Query:
    text: str
    kind: str
    covered: bool
    authors: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Roster:
    field: str
    papers: list[Paper]
    queries: list[Query]


def _record(number, title, abstract, people, keywords=()):
    paper = Paper(str(number), title, abstract, people=tuple(people))
    return Record(paper, tuple(filter(None, (one.strip() for one in keywords))))


def _export(name):
    packed = next((DATA / "attribution" / name).glob("export.*.xz"))
    return packed.stem, lzma.decompress(packed.read_bytes())


def _of_file(name, data, keywords=None):
    return [
        _record(
            number,
            one.title,
            one.abstract,
            (f"{author.name.family} {author.name.given[:1]}" for author in one.authors.people[:20]),
            (keywords or {}).get(one.native_id, "").split(";"),
        )
        for number, one in enumerate(read_files([(name, data)])[0].listings)
    ]


@cache
def _free_state():
    csv.field_size_limit(2**24)
    return list(csv.DictReader(io.StringIO(_export("free-state")[1].decode("utf-8-sig"))))


@cache
def records(field):
    if "+" in field:
        return [one for part in field.split("+") for one in records(part)]
    if field in _AREAS:
        areas = set(_AREAS[field].split("|"))
        return [
            _record(n, row["Article Title"], None, row["Authors"].split("; "), words.split(";"))
            for n, row in enumerate(_free_state())
            if areas.intersection(row["Research Areas"].split("; "))
            for words in [row["Author Keywords"]]
        ]
    if field in _EXPORTS:
        path = DATA / "file-cases" / _EXPORTS[field]
        return _of_file(path.name, path.read_bytes())
    if field == "visualisation":
        return [
            _record(n, row["title"], row["abstract"], people, row["keywords"])
            for n, row in enumerate(rows("corpus/ieee-vis"))
            for people in [[author["person"] for author in row["authors"]]]
        ]
    if field == "language technology":
        return [
            _record(n, row["title"], row["abstract"], map(str, row["authors"]))
            for n, row in enumerate(rows("experts/reviewer-match.papers"))
        ]
    if field in ("data mining", "web"):
        # These have no authors, so each person is given papers at random.
        return [
            _record(n, row["title"]["text"], row["abstract"]["text"], [str(n % 100)], keywords)
            for n, row in enumerate(rows(f"keyphrases/{'www' if field == 'web' else 'kdd'}"))
            for keywords in [row["keyphrases"]]
        ]
    if field == "veterinary":
        name, data = _export("izsler")
        entry = r"(?ms)^Keywords = \{+(.*?)\}.*?^Unique-ID = \{+(?:ISI|WOS):(\w+)"
        found = re.findall(entry, data.decode())
        return _of_file(name, data, {f"WOS:{key}": " ".join(words.split()) for words, key in found})
    return _of_file(*_export("tusur" if field == "electronics" else field.lower()))


def rosters(split):
    """Yield rosters of each size. Those with abstracts come again without them."""
    for field in UNRELATED[split]:
        for size in SIZES:
            yield (roster := _roster(field, size, UNRELATED[split][field]))
            if any(paper.abstract for paper in roster.papers):
                bare = [replace(paper, abstract=None) for paper in roster.papers]
                yield replace(roster, papers=bare)


def _roster(field, size, unrelated):
    random = Random(f"{field} {size}")
    shuffled = random.sample(records(field), len(records(field)))
    held_out, kept = shuffled[: len(shuffled) // 5], shuffled[len(shuffled) // 5 :]
    output = Counter(person for one in kept for person in one.paper.people)
    members = {person for person, count in output.most_common(size) if count >= _FEWEST_PAPERS}
    papers = [
        replace(one.paper, id=str(number), people=tuple(sorted(own)))
        for number, one in enumerate(kept)
        if (own := members.intersection(one.paper.people))
    ]
    titles = "|".join(_spaced_terms(paper.title) for paper in papers)
    texts = [_spaced_terms(paper.text) for paper in papers]

    @cache
    def is_covered(keyword):
        phrase = _spaced_terms(keyword)
        return phrase in titles or sum(phrase in text for text in texts) >= 2

    theirs = [one for one in held_out if members.intersection(one.paper.people)]
    others = [one for name in unrelated for one in _some(records(name), random)]
    own, foreign = (
        [
            query
            for query in _queries(found, covered)
            if terms(query.text) and (query.kind != "keyword" or is_covered(query.text) == covered)
        ]
        for found, covered in ((theirs, True), (others, False))
    )
    queries = [
        query
        for found in (own, foreign)
        for kind in ("keyword", "title", "abstract")
        for query in _some([one for one in found if one.kind == kind], random)
    ]
    return Roster(field, papers, queries)


def _spaced_terms(text):
    return f" {' '.join(terms(text))} "


def _some(items, random):
    return random.sample(items, min(len(items), QUERIES_OF_A_KIND))


def _queries(found, covered):
    for one in found:
        authors = frozenset(one.paper.people)
        yield Query(one.paper.title, "title", covered, authors)
        if one.paper.abstract:
            yield Query(one.paper.text, "abstract", covered, authors)
        yield from (Query(text, "keyword", covered, authors) for text in one.keywords)
