"""Measure how rare each part of a name is among the authors of one export."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import log

from byline.names.east_asian import EAST_ASIAN_FAMILY_NAMES, pinyin_syllables

_UNSEEN_NAMESAKES = 0.3
"""How many other people are expected to have a family name that only one is seen to have."""
_UNSEEN_EAST_ASIAN_NAMESAKES = 2.0
_DEPENDENCE = 0.8
"""Given and family names of one language go together, so a given name counts for less."""
_MOST_FOR_PINYIN = {1: 3.5, 2: 5.0}
"""The greatest rarity of a Chinese given name, by its number of syllables."""
_FEWEST_PEOPLE = 300
"""A smaller export is too small to show that a name is common, or that it is rare."""


class Rarity:
    """Each answer is minus the natural logarithm of the share of authors who have the name."""

    def __init__(self, names: Iterable[tuple[tuple[str, ...], tuple[str, ...]]]) -> None:
        """`names` are the distinct printed names, as folded family words and given words."""
        spelled: dict[tuple[str, str], set[str]] = defaultdict(set)
        abbreviated: dict[tuple[str, str], set[tuple[str, ...]]] = defaultdict(set)
        for family, given in names:
            first = given[0] if given else ""
            for word in family:
                if len(first) > 2 or (len(first) == 2 and word in EAST_ASIAN_FAMILY_NAMES):
                    whole = "".join(given) if word in EAST_ASIAN_FAMILY_NAMES else first
                    spelled[word, first[0]].add(whole)
                else:
                    abbreviated[word, first[:1]].add(given)
        self._families: Counter[str] = Counter()
        self._initials: Counter[str] = Counter()
        self._given = Counter(first for each in spelled.values() for first in each)
        for key in spelled.keys() | abbreviated.keys():
            # "Bruni, A.", "Bruni, A.M." and "Bruni, Ada" may all be one person.
            people = max(len(spelled.get(key, ())), len(abbreviated.get(key, ())) - 1, 1)
            self._families[key[0]] += people
            self._initials[key[1]] += people
        self._counted = self._families.total()
        self._spelled = max(self._given.total(), _FEWEST_PEOPLE)
        self.people = max(self._counted, _FEWEST_PEOPLE)

    def family(self, word: str) -> float:
        east_asian = word in EAST_ASIAN_FAMILY_NAMES
        unseen = _UNSEEN_EAST_ASIAN_NAMESAKES if east_asian else _UNSEEN_NAMESAKES
        return log(self.people / (max(self._families[word] - 1, 0) + unseen))

    def initial(self, letter: str) -> float:
        return min(3.5, log((self._counted + 150) / (self._initials[letter[0]] + 10)))

    def given(self, word: str) -> float:
        rarity = _DEPENDENCE * log(self._spelled / max(self._given[word], 1))
        if syllables := len(pinyin_syllables(word)):
            # Many people share each of these names in full, and an export shows them as one.
            rarity = min(rarity, _MOST_FOR_PINYIN[syllables])
        return max(rarity, self.initial(word) + 0.5)
