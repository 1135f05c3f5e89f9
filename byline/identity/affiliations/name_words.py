"""Compare the words and towns of two institutions' names, allowing for other spellings."""

from collections.abc import Iterable
from functools import cache

from rapidfuzz.distance import DamerauLevenshtein, Prefix

from byline.identity.affiliations.gazetteer import Fact, look_up
from byline.identity.affiliations.parsing import Mention, Word, Words, mentions
from byline.identity.affiliations.vocabulary import SYSTEMS


@cache
def systems() -> tuple[Words, ...]:
    return tuple(mentions(name)[0].name for name in SYSTEMS)


def towns_of(one: Mention) -> Words:
    places = (word for word in one.with_address if word.place)
    return frozenset(word for word in places if not look_up(Fact.COUNTRY, word.key))


def towns_differ(x: Mention, y: Mention) -> bool:
    return bool(towns_of(x) and towns_of(y)) and not shared_words(towns_of(x), towns_of(y))


def without_kind(name: Words) -> Words:
    """Drop "university" and "institute", and read "polytechnic" as "technical"."""
    technical = Word("technical", "technical", False, True, False, False)
    kinds = {"university", "institute", "research"}
    kinds |= {"hochschule"} if technical in name else set()
    return frozenset(
        technical if word.key == "polytechnic" else word for word in name if word.key not in kinds
    )


def proper_words(name: Iterable[Word]) -> Words:
    return frozenset(word for word in name if word.place or not word.ordinary)


def shared_words(ours: Words, theirs: Words) -> Words:
    return ours - missing_words(ours, theirs)


def missing_words(ours: Words, theirs: Words) -> Words:
    """Return those of our words that they lack, in any spelling."""
    return frozenset(w for w in ours - theirs if not any(_is_akin(w, other) for other in theirs))


def _is_akin(a: Word, b: Word) -> bool:
    """Whether two words are one, but for an ending, an abbreviation or a slip of typing."""
    shortest = min(len(a.text), len(b.text))
    both_known = (a.place and b.place) or (a.ordinary and b.ordinary)
    if both_known or a.acronym or b.acronym or shortest < 4:
        return a.text == b.text
    stem = Prefix.similarity(a.text, b.text)
    return stem >= min(8, max(4, shortest - 1 - (shortest > 6))) or (
        shortest > 5 and DamerauLevenshtein.distance(a.text, b.text) < 2
    )
