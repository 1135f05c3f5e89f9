"""Index an export by its authors' names and ids.

A signature is one author on one paper. Papers are numbered in an order of their own, so that no
result depends on the order of the rows or files.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from byline.attribution.institution import HomeInstitution
from byline.attribution.name_evidence import alike_letters, first_letters, may_agree, most_edits
from byline.attribution.rarity import Rarity
from byline.attribution.readings import Reading, readings_of
from byline.names.comparable import NamePart, family_parts
from byline.names.east_asian import EAST_ASIAN_FAMILY_NAMES, in_east_asian_script
from byline.names.folding import fold, words
from byline.records import Author, Listing

Signature = tuple[int, int]
"""A paper's number and a position in its byline, both counted from 0."""


class Spelling(NamedTuple):
    """A printed name in folded words."""

    family: tuple[str, ...]
    given: tuple[str, ...]
    particles: str
    marks: str
    """What else tells namesakes apart: a suffix such as "Jr.", or the name's Han characters."""


class AddressMatch(Enum):
    HOME = auto()
    ELSEWHERE = auto()
    UNKNOWN = auto()


class IndexedExport:
    """The listings of an export, and their signatures by spelling and by id."""

    def __init__(self, listings: Sequence[Listing]) -> None:
        self.rows = sorted(range(len(listings)), key=lambda row: _sort_key(listings[row]))
        """For each paper, its index among the listings as they were given."""
        self.papers = [listings[row] for row in self.rows]
        self.by_spelling: dict[Spelling, list[Signature]] = defaultdict(list)
        self.by_id: dict[str, list[Signature]] = defaultdict(list)
        self.bylines: list[list[Spelling]] = []
        self._people = [paper.authors.people for paper in self.papers]
        one_copy = cache(str)
        shared = cache(lambda addresses: tuple(map(one_copy, addresses)))
        self.addresses: list[list[tuple[str, ...]]] = [
            [shared(author.affiliations) for author in people] for people in self._people
        ]
        """For each paper, its authors' addresses. Equal ones are one object, for speed."""
        self._index_signatures()
        identified = sum(bool(each.ids) for people in self._people for each in people)
        self.all_identified = identified >= 0.99 * sum(map(len, self.bylines))
        self._by_word: dict[str, list[Spelling]] = defaultdict(list)
        for spelling in self.by_spelling:
            for word in _index_words(spelling):
                self._by_word[word].append(spelling)
        self._words_by_letter: dict[str, list[str]] = defaultdict(list)
        for word in self._by_word:
            self._words_by_letter[word[0]].append(word)
        self.rarity = Rarity(each[:2] for each in self.by_spelling)
        self.institution = HomeInstitution(self.papers)
        self.readings = cache(self._readings)
        self._by_given = cache(self._group_by_given)
        self._similar_words = cache(self._find_similar_words)

    def _index_signatures(self) -> None:
        family_words, given_words = cache(_family_words), cache(_given_words)
        known: dict[tuple[str, str, str], tuple[Spelling, list[Signature]]] = {}
        for paper, listing in enumerate(self.papers):
            byline = []
            for position, author in enumerate(listing.authors.people):
                name = author.name
                printed = name.family, name.given, name.suffix
                if (entry := known.get(printed)) is None:
                    family, particles = family_words(name.family)
                    han = name.family + name.given if in_east_asian_script(name.family) else ""
                    marks = name.suffix.rstrip(".") + han
                    spelling = Spelling(family, given_words(name.given), particles, marks)
                    entry = known[printed] = spelling, self.by_spelling[spelling]
                signature = paper, position
                byline.append(entry[0])
                entry[1].append(signature)
                for identifier in author.ids:
                    self.by_id[identifier].append(signature)
            self.bylines.append(byline)

    def author(self, signature: Signature) -> Author:
        return self._people[signature[0]][signature[1]]

    def spelling(self, signature: Signature) -> Spelling:
        return self.bylines[signature[0]][signature[1]]

    def address(self, signature: Signature) -> AddressMatch:
        """An address is elsewhere only if the institution was recognised beside it."""
        paper, position = signature
        addresses = self.addresses[paper][position]
        if not addresses or paper not in self.institution.papers:
            return AddressMatch.UNKNOWN
        return AddressMatch.HOME if self.institution.is_in(addresses) else AddressMatch.ELSEWHERE

    def paper_key(self, paper: int) -> str:
        listing = self.papers[paper]
        return listing.native_id or listing.doi or f"{fold(listing.title)[:80]} {listing.year}"

    def family_uses(self, word: str) -> int:
        """Return how many spellings have this word first in their family name."""
        return sum(each.family[0] == word for each in self._by_word.get(word, ()))

    def spellings_near(self, readings: Sequence[Reading], *, misspelt: bool) -> list[Spelling]:
        """Return the spellings that are worth comparing with a name, with misprints if asked."""
        family_words: dict[str, set[NamePart]] = defaultdict(set)
        for name, cost in readings:
            for word in {*name.family, name.family_letters, "".join(name.family)}:
                exact = [word] if word in self._by_word else []
                for each in self._similar_words(word) if misspelt and cost < 2 else exact:
                    family_words[each].update(name.given)
        found = set()
        for word, parts in family_words.items():
            groups = self._by_given(word)
            if not parts:
                found.update(self._by_word[word])
            for letter in {"", *(each for part in parts for each in first_letters(part))}:
                for given, spellings in groups.get(letter, {}).items():
                    if not given or any(may_agree(part, given) for part in parts):
                        found.update(spellings)
        return sorted(found)

    def _group_by_given(self, word: str) -> dict[str, dict[str, list[Spelling]]]:
        """Group the spellings with a family word by their other words, and those by initial."""
        groups: dict[str, dict[str, list[Spelling]]] = defaultdict(lambda: defaultdict(list))
        for spelling in self._by_word[word]:
            # In a swapped or wrongly divided name, the given name is among the family's words.
            others = [each for each in spelling.family if each != word]
            east_asian = word in EAST_ASIAN_FAMILY_NAMES and len("".join(spelling.given)) < 4
            for given in (*spelling.given[: 1 if east_asian else 2], *others[:1]) or ("",):
                groups[given[:1]][given].append(spelling)
        return groups

    def with_family(self, family: tuple[str, ...]) -> list[Spelling]:
        return [each for each in self._by_word.get(family[0], ()) if each.family == family]

    def with_initial(self, spelling: Spelling) -> list[Spelling]:
        """Return the spellings with the same family name and first initial."""
        initial = "".join(spelling.given)[:1]
        same = self.with_family(spelling.family) if spelling.family else ()
        return [each for each in same if "".join(each.given)[:1] == initial]

    def lengthened(self, spelling: Spelling) -> list[Spelling]:
        """Return the spellings with the same family name whose given names go on from these."""
        first, letters = "".join(spelling.given[:1]), len("".join(spelling.given))
        groups = self._by_given(spelling.family[0]).get(first[:1], {})
        longer = {
            other
            for word, spellings in groups.items()
            if word.startswith(first)
            for other in spellings
            if other.family == spelling.family and other.given[:1] == (word,)
        }
        return sorted(other for other in longer if len("".join(other.given)) > letters)

    def _find_similar_words(self, word: str) -> list[str]:
        if not (edits := most_edits(word)):
            return [word] if word in self._by_word else []
        return [
            similar
            for letter in alike_letters(word[0])
            for similar, _, _ in process.extract(
                word,
                self._words_by_letter.get(letter, ()),
                scorer=OSA.distance,
                score_cutoff=edits,
                limit=None,
            )
        ]

    def _readings(self, spelling: Spelling) -> list[Reading]:
        name = self.author(self.by_spelling[spelling][0]).name
        return [reading for reading in readings_of(name) if reading.name.family]


def _sort_key(listing: Listing) -> tuple[str, str, str, int, str, int]:
    identity = listing.native_id or "", listing.doi or "", listing.title
    return (*identity, listing.year or 0, listing.source, len(listing.authors.people))


def _family_words(family: str) -> tuple[tuple[str, ...], str]:
    """Return a family name's main words and its particles."""
    found = family_parts(
        [family.lower()] if family.isalpha() and family.isascii() else words(family)
    )
    return (found[0], found[1]) if found[2] else ((), "")


def _given_words(given: str) -> tuple[str, ...]:
    """Initials that are printed together, as in "Bruni, AM", become a word each."""
    together = len(given) <= 3 and given.isupper()
    return tuple("".join(words(given))) if together else tuple(words(given))


def _index_words(spelling: Spelling) -> Iterator[str]:
    """Yield the words that can be the family name, as a database may have divided it wrongly."""
    family, given, particles, _ = spelling
    if family:
        joined = "".join(family)
        yield from {*family, joined, particles + joined}
        yield from (word for word in given[1:] if len(word) > 2 and word not in family)
