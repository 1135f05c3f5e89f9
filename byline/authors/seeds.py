"""The seeds are the authors known beforehand. Find them on a page, and in a list of names."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from rapidfuzz import fuzz

from byline.authors.text.normalise import tidy
from byline.html.ascii_shape import to_ascii_shape
from byline.html.page import HtmlPage
from byline.html.titles import TextSpan
from byline.names.author_lists.languages import OMISSION
from byline.names.comparing import compatible
from byline.names.east_asian import in_east_asian_script
from byline.names.folding import words
from byline.names.groups import is_group
from byline.names.parsing import PARTICLES, Name, parse_name

MOST_MENTIONS = 5000
_WORDS_APART = bytes(code if bytes([code]).isalpha() else 32 for code in range(256))
_SPELLED_OUT_UMLAUT = re.compile(r"(?<=[aou])e")
_CAPITALISED = re.compile(r"[A-Z][A-Za-z'`]++")
_SCHOLAR_STYLE = re.compile(r"([A-Z]{2}) ([A-Z][a-z]+)")
_SEEDS_FOR_A_TITLE = 3
_BESIDE = 1200
_WORD = re.compile(r"[a-z]+")


class Seed:
    def __init__(self, printed: str) -> None:
        scholar = _SCHOLAR_STYLE.fullmatch(printed)  # Here "MA Kagan" has initials, whatever else.
        self.name = Name(scholar[1], scholar[2]) if scholar else parse_name(printed)
        self.family = words(self.name.family)
        self.initial = to_ascii_shape(self.name.given[:1]).lower()
        self._whole = printed
        self.is_unspaced = in_east_asian_script(printed) and " " not in printed
        self._initials = {word[0] for word in words(self.name.given)}
        if self.name.given.isupper():
            self._initials.update("".join(words(self.name.given)))

    def search_keys(self) -> list[str]:
        """Words of the family name as a page may spell them, the likeliest first."""
        spelled = _WORD.findall(
            to_ascii_shape(self._whole if self.is_unspaced else self.name.family).lower()
        )
        spelled = [word for word in spelled[:-1] if word not in PARTICLES] + spelled[-1:]
        keys = sorted(spelled, key=lambda word: len(word) < 2 or word != spelled[-1])[:2]
        keys += [*self.family[-1:], *(_SPELLED_OUT_UMLAUT.sub("", key) for key in keys)]
        if self.is_unspaced and keys:  # A page may part the family name from the given name.
            keys += [keys[0][:2], keys[0][:3], f"{keys[0][0]} {keys[0][1:]}"]
        return list(dict.fromkeys(keys))

    def matches(self, printed: str) -> bool:
        """Whether a printed name is this person's, in either order and with small misspellings."""
        if compatible(self.name, parse_name(printed)):
            return True
        theirs = words(printed)
        if self.is_unspaced:
            return "".join(theirs) == "".join(words(self._whole))
        for place, word in enumerate(theirs):
            if any(_spelled_alike(word, ours) for ours in self.family[-2:] if len(ours) > 1):
                rest = theirs[:place] + theirs[place + 1 :]
                if not rest or not self._initials or self._initials & {w[0] for w in rest}:
                    return True
        return False

    def is_spelled_in(self, printed: str) -> bool:
        """Whether a printed name is this person's and has a given name too, if the seed has."""
        if self.is_unspaced:
            return self.matches(printed)
        rest = words(printed)
        for word in (*self.family, *words(self.name.suffix)):
            if word in rest:
                rest.remove(word)
        return (bool(rest) or not self.initial) and self.matches(printed)

    def is_given_first_in(self, printed: str) -> bool:
        return self.is_spelled_in(printed) and to_ascii_shape(printed).lower().startswith(
            self.initial
        )

    def shares_family_name(self, printed: str) -> bool:
        return self.family[-1] in words(printed)


def _spelled_alike(a: str, b: str) -> bool:
    return a == b or (min(len(a), len(b)) > 4 and fuzz.ratio(a, b) >= 82)


@dataclass(frozen=True, slots=True)
class SeedMention:
    """A seed's family name on the page."""

    start: int
    end: int
    seed: int


class Seeds:
    def __init__(self, printed: Sequence[str]) -> None:
        self.people: list[Seed] = []
        self.hide_more = False
        """Whether the source showed that somebody follows the last seed."""
        for item in printed:
            name = OMISSION.sub("", item[:300]).strip(" ,;")
            if name and not is_group(name) and (seed := Seed(name)).family:
                self.people.append(seed)
            self.hide_more = len(name) < len(item.strip(" ,;")) and item is printed[-1]

    def mentions(self, page: HtmlPage, titles: Sequence[TextSpan]) -> list[SeedMention]:
        """Find the first seeds' family names, in page order.

        Near a title they may be misspelled.
        """
        text = b" " + page.letters.translate(_WORDS_APART) + b" "
        found = {
            at: SeedMention(at, at + len(key), number)
            for number, seed in reversed(list(enumerate(self.people[:3])))
            for key in seed.search_keys()
            for at in islice(_find_word(text, key), MOST_MENTIONS)
        }
        for title in titles if self.people else ():
            found = {at: m for at, m in found.items() if not title.start <= at < title.end}
            low, high = max(0, title.start - _BESIDE), title.end + _BESIDE
            if not any(low <= at < high for at in found):
                found |= {m.start: m for m in self._misspelled(page, low, high)}
        return [found[at] for at in sorted(found)]

    def _misspelled(self, page: HtmlPage, low: int, high: int) -> Iterator[SeedMention]:
        family = self.people[0].family[-1]
        for word in _CAPITALISED.finditer(tidy(page.shape[low:high])):
            start, end = low + word.start(), low + word.end()
            spelled = "".join(words(page.text[start:end]))
            if _spelled_alike(spelled, family):
                yield SeedMention(start, end, 0)

    def place_in(self, names: Sequence[str]) -> int | None:
        """Return the position at which the seeds start in a list that has them in order, or None.

        One seed in three may be unrecognisable, as long as there is a name in its position.
        """
        if not self.people:
            return 0
        spare = len(names) - len(self.people)
        for start in range(spare + 1):
            if self._stand_at(names, start):
                return start
        return self._scattered_in(names)

    def identify(self, names: Sequence[str]) -> bool:
        """Whether a list starts with every seed, and they are enough to excuse a changed title."""
        is_enough = len(names) >= len(self.people) >= _SEEDS_FOR_A_TITLE
        return is_enough and all(map(Seed.matches, self.people, names))

    def all_in(self, names: Iterable[str]) -> bool:
        """Whether a list holds every seed's family name, in any order."""
        held = {word for name in names for word in words(name)}
        return all(seed.family[-1] in held for seed in self.people)

    def _stand_at(self, names: Sequence[str], start: int) -> bool:
        misses = len(self.people) // 3
        for seed, name in zip(self.people, names[start : start + len(self.people)], strict=True):
            nickname = len(self.people) > 1 and seed.shares_family_name(name)
            if not nickname and not seed.matches(name) and (misses := misses - 1) < 0:
                return False
            if start and seed is self.people[0] and not seed.shares_family_name(name):
                return False
        return True

    def _scattered_in(self, names: Sequence[str]) -> int | None:
        """Find the seeds with gaps between them, since sources omit some names of a list."""
        rest = iter(enumerate(names))
        places = [next((at for at, name in rest if seed.matches(name)), -1) for seed in self.people]
        return places[0] if places[-1] >= 0 else None


def _find_word(text: bytes, word: str) -> Iterator[int]:
    needle, at = f" {word} ".encode(), -1
    while (at := text.find(needle, at + 1)) >= 0:
        yield at
