"""Decide whether an acronym or a shortened name stands for an institution's full name."""

import re
from collections.abc import Sequence

from rapidfuzz.distance import Prefix

from byline.identity.affiliations.name_words import (
    missing_words,
    proper_words,
    systems,
    towns_differ,
    towns_of,
)
from byline.identity.affiliations.parsing import Mention
from byline.identity.affiliations.vocabulary import ORGANISATIONS
from byline.learning.hashing import hash32
from byline.names.folding import word_set

_LONGEST_ACRONYM = 30
_FILLER_IN_ACRONYM = re.compile(r"^u(?:de|of)(?=[a-z]$)")
_OFTEN_LEFT_OUT = word_set("university institute state estadual national")


def is_short_for(short: Mention, long: Mention) -> bool:
    """MIT, UC Davis, UniBo, Georgia Tech and a bare "Stanford" each stand for a longer name."""
    if short.alone and long.keys == short.keys | {"university"}:
        return True
    if len(short.name) > 1 and short.printed[-1] == "tech":
        return short.name < long.name and long.keys - short.keys <= {"institute", "university"}
    if not may_be_short_for(short, long):
        return False
    if len(short.printed) > 1:
        return short.words[0].acronym and short.words[-1] in towns_of(long)
    if long.labels:
        return hash32(short.printed[0]) in long.labels and len(short.printed[0]) > 2
    return len(short.printed[0]) > 2 and short.printed[0] == "".join(w[0] for w in long.printed)


def may_be_short_for(short: Mention, long: Mention) -> bool:
    """Whether the short name is made of the long one's initials or beginnings, or is its domain."""
    first = short.words[0]
    if not (long.main or short.main) or _are_other_towns(short, long):
        return False
    if short.acronyms and _has_acronym_of(short, long):
        return True
    if not long.main or (not short.main and len(first.text) < 3):
        return False
    if hash32(first.text) in long.labels and (short.main or not first.place):
        if len(short.name) == 1:
            return True
        if first.acronym or first.rare:
            return not towns_differ(short, long)
    return _may_be_spelled_from(short, long)


def _may_be_spelled_from(short: Mention, long: Mention) -> bool:
    """UMass, Penn State and UCLA are the beginnings of the words of a name, and of its town."""
    first = short.words[0]
    if first.text[0] not in (long.printed[0][0], long.words[0].text[0]) or short.name <= long.name:
        return False
    if not long.keys & ORGANISATIONS or (short.is_university and not first.acronym):
        return False
    if len(short.printed) == 1 and (first.place or len(first.text) < 2):
        return False
    letters = {"".join(short.printed), _FILLER_IN_ACRONYM.sub("u", "".join(short.printed))}
    if first.acronym and len(first.text) == 2:
        letters |= {"".join((*short.printed, *part.printed)) for part in short.address[:1]}
    elif first.acronym and not missing_words(proper_words(short.name - {first}), long.with_address):
        letters.add(first.text)
    spellings = {long.printed, tuple(word.text for word in long.words)}
    if long.words[-1].place and len(long.printed) > 3:
        spellings.add(long.printed[:-1])
    town = [word for part in long.address[:1] for word in part.printed]
    return any(
        spells(text, (*words, *ending))
        for text in letters
        for words in spellings
        for ending in ((), town)
        if len(text) <= _LONGEST_ACRONYM
    )


def _are_other_towns(short: Mention, long: Mention) -> bool:
    """Whether a name such as "UNC Charlotte" is of another campus than the long name."""
    town = short.words[-1]
    if not town.place or town in long.with_address or not long.domains:
        return False
    return any(system <= long.name and system != long.with_campus for system in systems())


def _has_acronym_of(short: Mention, long: Mention) -> bool:
    """Whether one word of a name, such as "MIT-IBM Lab" or "MPI for Informatics", is the other."""
    initials = "".join(word[0] for word in long.printed)
    if not long.is_university and [word.key for word in long.words[2:3]] == ["institute"]:
        initials = initials[:3]
    fits = initials in short.acronyms and bool(long.keys & ORGANISATIONS)
    return fits or any(hash32(acronym) in long.labels for acronym in short.acronyms)


def spells(letters: str, words: Sequence[str], skipped: bool = False) -> bool:
    """Whether the letters are the beginnings of the words. A word such as "institute" may lack."""
    if not words:
        return not letters
    longest = Prefix.similarity(letters, words[0])
    if any(spells(letters[size:], words[1:], skipped) for size in range(longest, 0, -1)):
        return True
    return not skipped and words[0] in _OFTEN_LEFT_OUT and spells(letters, words[1:], True)
