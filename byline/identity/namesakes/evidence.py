"""Collect the evidence of who wrote a paper: its co-authors, words, subject, venue and places.

Rare names and words weigh more. Their counts, and the words' subject vectors, are stored by hash.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import chain
from math import log, sqrt

from byline.identity.affiliations import english_words
from byline.learning.hashing import hash32
from byline.learning.model_file import ModelFile
from byline.names.comparable import comparable_name
from byline.names.folding import words
from byline.names.parsing import Name

COUNTS_FILE = ModelFile(__file__, "counts.json")
_DISTINCTIVE_FAMILY = 8
"""A family name is rare if it occurs fewer times than this in about 65,000 counted names."""


def hashed(text: str) -> int:
    return hash32(text) >> 6


@cache
def _counts(kind: str) -> dict[int, int]:
    stored = COUNTS_FILE.read_json()
    return {key: int(count) for count, keys in stored[kind].items() for key in keys}


@lru_cache(maxsize=1 << 13)
def commonness(kind: str, text: str) -> float:
    """Return the log of the count of a "family", "given", "word" or "venue". A rare one gives 0."""
    return log(_counts(kind).get(hashed(text), 1))


def name_keys(name: Name) -> tuple[str, str]:
    """Return the first given name and the family name's last word, both normalised."""
    form = comparable_name(name)
    given = [part for part in form.given if not part.initial]
    if not given or form.given[0].initial:
        first = ""
    elif form.east_asian:
        first = "".join(part.text for part in given)
    else:
        first = given[0].text
    return first, form.family[-1] if form.family else ""


def is_distinctive(name: Name) -> bool:
    """Whether few researchers are likely to share this name: its family name must be rare."""
    family = name_keys(name)[1]
    return not comparable_name(name).east_asian and commonness("family", family) < log(
        _DISTINCTIVE_FAMILY
    )


def has_rare_middle_name(name: Name) -> bool:
    """Whether a rare middle name, printed in full, sets this name apart from its namesakes."""
    form = comparable_name(name)
    middle = [] if form.east_asian else [part.text for part in form.given[1:] if not part.initial]
    return any(not (commonness("given", word) or commonness("family", word)) for word in middle)


TOPICS_FILE = ModelFile(__file__, "topics.json")
ZERO = ord("Z")
"""A word's vector is stored as one character for each number, counted from this one."""


@cache
def _vectors() -> dict[str, str]:
    stored: dict[str, str] = TOPICS_FILE.read_json()
    return stored


@lru_cache(maxsize=1 << 13)
def _vector(stem: str) -> tuple[int, ...]:
    return tuple([ord(letter) - ZERO for letter in _vectors().get(str(hashed(stem)), "")])


def subject(stems: Iterable[str]) -> dict[str, float]:
    """Sum the known words' subject vectors. Papers in one field get similar sums."""
    columns = zip(*filter(None, map(_vector, stems)), strict=True)
    return {chr(ZERO + axis): sum(column) for axis, column in enumerate(columns)}


_STOP_WORDS = frozenset(
    words("""
    a an and are as at based be by can for from has have in into is it its new of on or our that the
    their these this to towards using via we which with paper proceedings international conference
    """)
)
_ENDING = re.compile(r"(?<=...)(?:ations?|ing|ies|ed|es|s|e|y)$")
_STEM_LETTERS = 7
_MOST_ABSTRACT_LETTERS = 2000
# The logarithm of the count at which a word of each kind is too common to be evidence.
_UNINFORMATIVE_COUNT = {"word": 8.0, "venue": 8.0, "place": 6.5}

Weights = dict[str, float]


@dataclass(frozen=True, slots=True)
class Mention:
    """One paper under an ambiguous name. `affiliations` and `ids` are that author's own."""

    name: Name
    title: str = ""
    coauthors: tuple[Name, ...] = ()
    venue: str | None = None
    year: int | None = None
    affiliations: tuple[str, ...] = ()
    abstract: str | None = None
    ids: tuple[str, ...] = ()

    @property
    def order(self) -> tuple[object, ...]:
        """A sort key, so that results do not depend on the order of the input."""
        names = [(name.family, name.given) for name in (self.name, *self.coauthors)]
        texts = (self.title, self.venue or "", self.abstract or "")
        return (texts, self.year or 0, names, self.affiliations, self.ids, self.name.suffix)


@dataclass(slots=True)
class TermVector:
    """A sum of unit vectors, one for each paper that has the field."""

    weights: Weights = field(default_factory=dict)
    papers: int = 0
    square: float = 0.0

    def dot(self, other: "TermVector") -> float:
        ours, theirs = self.weights, other.weights
        # In the order of a dict, never of a set, so that every process rounds alike.
        if len(ours) > len(theirs):
            ours, theirs = theirs, ours
        return sum([weight * theirs[key] for key, weight in ours.items() if key in theirs])

    def merge(self, other: "TermVector") -> None:
        self.square += other.square + 2 * self.dot(other)
        self.papers += other.papers
        weights = self.weights
        for key, weight in other.weights.items():
            weights[key] = weights.get(key, 0.0) + weight


@dataclass(slots=True)
class AuthorEvidence:
    """The papers thought to be one person's. `members` are their places in the input."""

    members: list[int]
    names: set[Name]
    ids: set[str]
    coauthors: Weights
    """Each co-author's key, with how unlikely two different people are to share it."""
    vectors: dict[str, TermVector]
    years: list[int]

    def merge(self, other: "AuthorEvidence") -> None:
        self.members += other.members
        self.names |= other.names
        self.ids |= other.ids
        self.coauthors |= other.coauthors
        self.years = sorted(self.years + other.years)
        for kind, vector in self.vectors.items():
            vector.merge(other.vectors[kind])


def evidence_of(mentions: Sequence[Mention]) -> list[AuthorEvidence]:
    """Return one group of evidence for each paper."""
    return [_evidence(place, mention) for place, mention in enumerate(mentions)]


def links_of(mentions: Sequence[Mention]) -> list[AuthorEvidence]:
    """Like `evidence_of`, but with only the names, ids and co-authors, which are quick to find."""
    return [
        AuthorEvidence([place], {each.name}, set(each.ids), _coauthors(each), {}, [])
        for place, each in enumerate(mentions)
    ]


def _coauthors(mention: Mention) -> Weights:
    return dict(chain.from_iterable(map(coauthor_keys, mention.coauthors)))


def _evidence(place: int, mention: Mention) -> AuthorEvidence:
    title = topic_words(mention.title)
    abstract = topic_words((mention.abstract or "")[:_MOST_ABSTRACT_LETTERS])
    venue = topic_words(mention.venue or "")
    places = [word for text in mention.affiliations for word in place_words(text)]
    coauthors = _coauthors(mention)
    vectors = {
        "title": _weighted("word", title),
        "text": _weighted("word", title + abstract + venue),
        "subject": _unit(subject(dict.fromkeys(title + abstract + venue))),
        "venue": _weighted("venue", venue),
        "outlet": _weighted("venue", [" ".join(venue)] if venue else []),
        "place": _weighted("place", places),
        "origin": _weighted("venue", [_origin(name) for name in mention.coauthors]),
    }
    years = [mention.year] if mention.year else []
    return AuthorEvidence([place], {mention.name}, set(mention.ids), coauthors, vectors, years)


def _origin(name: Name) -> str:
    return "east" if comparable_name(name).east_asian else "west"


def _weighted(kind: str, keys: Iterable[str]) -> TermVector:
    return _unit(
        {key: max(0.5, _UNINFORMATIVE_COUNT[kind] - commonness(kind, key)) for key in keys}
    )


def _unit(weights: Weights) -> TermVector:
    length = sqrt(sum([weight * weight for weight in weights.values()]))
    if not length:
        return TermVector()
    return TermVector({key: weight / length for key, weight in weights.items()}, 1, 1.0)


def topic_words(text: str) -> list[str]:
    """Return the distinct stems of a title, abstract or venue."""
    return list(dict.fromkeys(filter(None, map(_stem, words(text)))))


@lru_cache(maxsize=1 << 13)
def _stem(word: str) -> str:
    if word in _STOP_WORDS or word[0].isdigit():
        return ""
    return _ENDING.sub("", word)[:_STEM_LETTERS]


def place_words(text: str) -> list[str]:
    return list(dict.fromkeys(english_words(text)))


@lru_cache(maxsize=1 << 13)
def coauthor_keys(name: Name) -> tuple[tuple[str, float], ...]:
    """Return a co-author's keys, such as "a.bruni" and "ada bruni", each with its rarity."""
    given, family = name_keys(name)
    parts = comparable_name(name).given
    if not family:
        return ()
    rarity = 8.0 - commonness("family", family)
    keys = [(f"{parts[0].text[0] if parts else ''}.{family}", rarity)]
    if given:
        keys.append((f"{given} {family}", rarity + 7.0 - commonness("given", given)))
    return tuple(keys)
