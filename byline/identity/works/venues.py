"""Infer the type of a venue, such as a journal or a preprint server, and compare venues' names."""

import re
from enum import StrEnum
from functools import lru_cache

from rapidfuzz import fuzz

from byline.identity.works.titles import FILLERS, LONGEST_TITLE
from byline.names.folding import word_set, words
from byline.records import Kind, Listing
from byline.sources import identifiers
from byline.sources.fields import plain_text


class VenueType(StrEnum):
    """Types of publication. Works of different types are separate even if their titles agree."""

    UNKNOWN = ""
    PREPRINT = "preprint"
    JOURNAL = "journal"
    CONFERENCE = "conference"
    ABSTRACT = "abstract"
    BOOK = "book"
    CHAPTER = "chapter"
    THESIS = "thesis"
    PATENT = "patent"
    RESOURCE = "resource"


# bioRxiv shares its prefix with its publisher's journals, whose suffixes begin with a letter.
_PREPRINT_DOI = re.compile(
    r"10\.(?:48550/|1101/\d|2139/ssrn|21203/rs\.|20944/preprints|7287/peerj\.preprints"
    r"|2196/preprints|22541/|3386/w|1002/essoar|5194/(?:egusphere-\d{4}-|[a-z]+-20\d\d-\d+$)"
    r"|5194/(?:acp|amt|bg|cp|essd|gmd|hess|nhess|os|tc)d-"
    r"|\d+/(?:osf\.io/|[a-z]+rxiv)|64898/\d{4}\.\d\d\.)"
)
_PREPRINT_VENUE = re.compile(
    r"\b(?:[a-z]*rxiv|corr(?=$| abs| \d)|ssrn|preprints?"
    r"|e ?prints?|research square|authorea|working papers?"
    r"|social science research network|discussion papers?|national bureau of economic research"
    r"|nber$|mpra|repec|electronic colloquium on|eccc"
    r"|(?:sciences|physics|techniques|development|cryosphere|data|past|biogeosciences)"
    r" discussions)\b"
)
_PREPRINT_SITE = re.compile(r"https?://(?:[\w-]+\.)*(?:[a-z]*rxiv\.org|ssrn\.com)/", re.IGNORECASE)
# Archives give a DOI of their own to an author's copy of a paper that appeared elsewhere.
_ARCHIVE_DOI = re.compile(r"10\.(?:5281/zenodo|13140/|6084/m9|17605/osf)")
_ARCHIVE_VENUE = re.compile(r"^hal\b|\b(?:zenodo|figshare|repository|researchgate)\b")
# A meeting numbers its abstracts: "Abstract 412:", "OP0123", "P1-234", "(P4.123)".
_ABSTRACT_NUMBER = re.compile(
    r"^(?:(?:Abstract|ABSTRACT) (?:No\.? )?[A-Z]{0,4}-?\d[\w.-]*:"
    r"|(?:OP|POS|AB|THU|FRI|SAT)0\d{3}\b|(?:[OP]|PO|MP|PD)\d\d?[-‐.]\d{2,3}[\d.-]*:? [A-Z])"
    r"|\([PS]\d\d?\.\d[\d.-]+\)$"
)
_TYPE_OF_KIND = {
    Kind.CONFERENCE: VenueType.CONFERENCE,
    Kind.ABSTRACT: VenueType.ABSTRACT,
    Kind.BOOK: VenueType.BOOK,
    Kind.THESIS: VenueType.THESIS,
    Kind.PATENT: VenueType.PATENT,
    Kind.DATASET: VenueType.RESOURCE,
    Kind.SOFTWARE: VenueType.RESOURCE,
}
_ABSTRACTS_VENUE = re.compile(
    r"\b(?:(?:meeting|conference|assembly|research|book of) abstracts|abstracts of papers"
    r"|egu general assembly|agu fall meeting|bulletin of the american physical|cheminform$)"
)
# In order: "Journal of Physics: Conference Series" prints conference papers.
_TYPE_OF_NAME = (
    (VenueType.PREPRINT, _PREPRINT_VENUE),
    (VenueType.PATENT, re.compile(r"\bpatent (?:app )?[a-z]{0,2}\d")),
    (VenueType.THESIS, re.compile(r"\b(?:thesis|dissertation)\b")),
    (VenueType.RESOURCE, re.compile(r"\b(?:source code library|data catalog|dryad)\b")),
    (VenueType.ABSTRACT, _ABSTRACTS_VENUE),
    (
        VenueType.CONFERENCE,
        re.compile(r"\b(?:conf|conference|symp|symposium|workshops?|congress)\b"),
    ),
    (VenueType.JOURNAL, re.compile(r"\b(?:j|journal|trans|transactions|letters|lett|annals)\b")),
)
_PADDING = FILLERS | word_set(
    "acm annual conf conference ieee int international intl no pages pp proc proceedings symp "
    "symposium vol volume hellip"
)
_PUBLISHER = re.compile(r"\b(?:press|ebooks|publish|verlag)")
_LETTERS = re.compile(r"(?<![a-z\d])[a-z]+")


def is_preprint_doi(doi: str) -> bool:
    return _PREPRINT_DOI.match(doi) is not None


def is_preprint_link(url: str) -> bool:
    return bool(_PREPRINT_SITE.match(url)) or is_preprint_doi(identifiers.doi(url) or "")


def is_preprint(listing: Listing) -> bool:
    """Whether the listing describes a preprint, and not a published paper that has one."""
    return venue_type_of(listing) is VenueType.PREPRINT


def venue_type_of(listing: Listing) -> VenueType:
    venue, by_venue = read_venue(listing.venue or "")
    if listing.kind is Kind.PREPRINT:
        return VenueType.PREPRINT
    if listing.doi and is_preprint_doi(listing.doi):
        # Some sources give a published paper the DOI of its preprint.
        if not venue or by_venue is VenueType.UNKNOWN:
            return VenueType.PREPRINT
    elif listing.doi and by_venue is VenueType.PREPRINT:
        return VenueType.UNKNOWN
    if by_venue in (VenueType.PREPRINT, VenueType.ABSTRACT):
        return by_venue
    if _ABSTRACT_NUMBER.search(listing.title[:LONGEST_TITLE]):
        return VenueType.ABSTRACT
    if listing.kind is Kind.CHAPTER:
        return by_venue or VenueType.CHAPTER
    if listing.kind is Kind.BOOK and venue.count(" ") > 2 and not _PUBLISHER.search(venue):
        return by_venue  # A "book" that names another book is a chapter, typed in haste.
    return _TYPE_OF_KIND.get(listing.kind, by_venue)


def is_archived_copy(listing: Listing) -> bool:
    """Whether this is a paper as an archive holds it, whose venue and DOI are the archive's."""
    return listing.kind not in (Kind.DATASET, Kind.SOFTWARE, Kind.OTHER) and bool(
        _ARCHIVE_VENUE.search(venue)
        if (venue := read_venue(listing.venue or "")[0])
        else _ARCHIVE_DOI.match(listing.doi or "")
    )


@lru_cache(maxsize=1 << 13)
def read_venue(printed: str) -> tuple[str, VenueType]:
    """Return a venue's distinctive words, and the type that its name shows."""
    folded = " ".join(words(plain_text(printed[:300])))
    venue_type = next(
        (venue_type for venue_type, pattern in _TYPE_OF_NAME if pattern.search(folded)),
        VenueType.UNKNOWN,
    )
    return " ".join([w for w in _LETTERS.findall(folded) if w not in _PADDING][:12]), venue_type


@lru_cache(maxsize=1 << 13)
def venue_likeness(a: str, b: str) -> float:
    """Return how much of one venue's name is in the other, in full or abbreviated, from 0 to 1."""
    if a == b:
        return 1.0
    first, second = a.split(), b.split()
    return max(_covered(first, second), _covered(second, first))


def _covered(short: list[str], long: list[str]) -> float:
    initials = "".join(word[0] for word in long)
    found = sum(
        _is_acronym(word, initials) or any(_abbreviates(word, other) for other in long)
        for word in short
    )
    return found / len(short)


def _is_acronym(word: str, initials: str) -> bool:
    """Match "ICML" too, although the words "International Conference" have been dropped."""
    return len(initials) > 1 and (
        (len(word) > 2 and word in initials) or (len(word) <= 7 and word.endswith(initials))
    )


def _abbreviates(word: str, other: str) -> bool:
    return word[0] == other[0] and (
        other.startswith(word)
        or (len(other) > 2 and word.startswith(other))
        or fuzz.ratio(word, other) >= 80
        or (len(word) > 3 and word[-1] == other[-1] and other.startswith(word[:-1]))
    )
