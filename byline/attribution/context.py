"""Weigh what two sets of signatures share besides a name: co-authors, addresses and subjects."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain
from math import hypot, log
from operator import mul
from typing import NamedTuple

from byline.attribution.export import IndexedExport, Signature, Spelling
from byline.names.east_asian import EAST_ASIAN_FAMILY_NAMES
from byline.names.folding import words
from byline.records import Listing

_NEIGHBOURS = 15
"""In a long byline, only this many authors on each side count as co-authors."""
_DISCOUNTS = (0.8, 0.4, 0.25, 0.15)
"""Co-authors come in teams, so each further one that is shared says less than the one before."""
_MOST_FOR_SUBJECTS = 2.5
_BY_CHANCE = 0.7
"""The best of many features looks a little telling even when two people are unrelated."""

Features = dict[str, int]


@dataclass(slots=True)
class PaperProfile:
    """For a set of signatures, how many of them have each feature."""

    size: int
    circle: Features
    """Co-authors and the person's own addresses."""
    subjects: Features
    """Venues, keywords and the words of titles."""


class ContextLink(NamedTuple):
    """The log likelihood ratios that two profiles are one person's, by each kind of feature."""

    circle: float
    subjects: float


class PaperContext:
    """The features of an export's papers, and how common each of them is."""

    def __init__(self, export: IndexedExport, *, subjects: bool = True) -> None:
        self._export, self._has_subjects = export, subjects
        self._papers = max(len(export.papers), 300)

    @cached_property
    def _coauthors(self) -> list[list[str]]:
        """The key of each author of each paper. Equal ones are one object, for speed."""
        keys, one_copy = [[""] * len(byline) for byline in self._export.bylines], cache(str)
        for spelling, signatures in self._export.by_spelling.items():
            key = one_copy(_coauthor_key(spelling))
            for paper, position in signatures:
                keys[paper][position] = key
        return keys

    @cached_property
    def _circle_counts(self) -> Counter[str]:
        addresses = (set(chain.from_iterable(paper)) for paper in self._export.addresses)
        return Counter(chain.from_iterable(chain(addresses, self._coauthors)))

    @cached_property
    def _subjects(self) -> list[tuple[str, ...]]:
        if not self._has_subjects:
            return [()] * len(self._export.papers)
        shared: dict[str, str] = {}  # One copy of each word saves memory.
        return [tuple(map(shared.setdefault, s, s)) for s in map(_subjects, self._export.papers)]

    @cached_property
    def _subject_counts(self) -> Counter[str]:
        return Counter(chain.from_iterable(self._subjects))

    def circle(self, signature: Signature) -> set[str]:
        """Return a signature's co-authors and, if its position is known, its addresses."""
        paper, position = signature
        keys = self._coauthors[paper]
        found = set(keys[max(0, position - _NEIGHBOURS) : position + _NEIGHBOURS + 1])
        if position >= 0:
            found.discard(keys[position])
            found.update(self._export.addresses[paper][position])
        return found

    def uses(self, feature: str) -> int:
        """Return how often the export has a co-author or an address."""
        return self._circle_counts[feature]

    def profile(self, signatures: Sequence[Signature], *, subjects: bool = True) -> PaperProfile:
        circles = list(map(self.circle, signatures))
        about = [self._subjects[paper] for paper, _ in signatures] if subjects else []
        return PaperProfile(len(signatures), _counted(circles), _counted(about))

    def link(self, known: PaperProfile, other: PaperProfile, needed: float = 0.0) -> ContextLink:
        """Subjects are not compared if they cannot bring the link up to `needed`."""
        circle, sizes = self.circle_link(known, other), (known.size, other.size)
        if circle + _MOST_FOR_SUBJECTS < needed:
            return ContextLink(circle, 0.0)
        subjects = self._weigh(known.subjects, other.subjects, sizes, self._subject_counts)
        return ContextLink(circle, min(_MOST_FOR_SUBJECTS, max(0.0, 0.5 * subjects - 0.5)))

    def circle_link(self, known: PaperProfile, other: PaperProfile) -> float:
        sizes = known.size, other.size
        return min(7.0, self._weigh(known.circle, other.circle, sizes, self._circle_counts))

    def subject_likeness(self, a: PaperProfile, b: PaperProfile) -> float:
        """Return the cosine of two profiles' subjects, in which the rare ones count for more.

        Any two long lists share some rare word, so `link` cannot show that their subjects differ.
        """
        counts = self._subject_counts
        x, y = (
            {word: n * log(self._papers / counts[word]) for word, n in each.subjects.items()}
            for each in (a, b)
        )
        shared = sum(x[word] * y[word] for word in sorted(x.keys() & y.keys()))
        return shared and shared / hypot(*sorted(x.values())) / hypot(*sorted(y.values()))

    def _weigh(
        self, known: Features, other: Features, sizes: tuple[int, int], counts: Features
    ) -> float:
        """Compare each shared feature's rate in the known papers with its rate in the rest."""
        ours, theirs = sizes
        per_own, per_other = theirs / (ours + 1), theirs / self._papers
        ratios = []
        for feature in known.keys() & other.keys():
            rest = counts[feature] - known[feature] - other[feature]
            if_same = known[feature] * per_own
            by_chance = (rest + 1) * per_other if rest > 0 else per_other
            if by_chance < 1 and by_chance < if_same:
                ratios.append((if_same if if_same < 1 else 1) / by_chance)
        if not ratios:
            return 0.0
        ratios.sort(reverse=True)
        return max(0.0, sum(map(mul, _DISCOUNTS, map(log, ratios))) - _BY_CHANCE)


def _counted(each_paper: Sequence[Iterable[str]]) -> Features:
    if len(each_paper) > 1:
        return Counter(chain.from_iterable(each_paper))
    return dict.fromkeys(each_paper[0], 1) if each_paper else {}


def _coauthor_key(spelling: Spelling) -> str:
    """A family name and an initial identify a co-author, unless the family name is very common."""
    family, given = spelling.family, spelling.given
    first = family[0] if family else ""
    letters = "".join(given)
    return f"{first} {letters if first in EAST_ASIAN_FAMILY_NAMES else letters[:1]}"


def _subjects(listing: Listing) -> list[str]:
    found = {word for word in words(listing.title) if len(word) > 4}
    found.update(map(str.lower, (*listing.details.keywords[:10], *listing.details.subjects[:3])))
    if listing.venue:
        found.add(listing.venue)
    return list(found)
