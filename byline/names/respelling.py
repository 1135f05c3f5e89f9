"""Recognise a name that was transliterated in another way, misspelt, or given only in part."""

import re
from functools import lru_cache

from rapidfuzz.fuzz import ratio

from byline.names.comparable import NamePart, comparable_name
from byline.names.given_names import full_names
from byline.names.name import Name

_SAME_SOUND = str.maketrans({"w": "v", "c": "k", "q": "k", "x": "ks", "z": "s"})
_UNSTABLE_LETTERS = re.compile(r"[aeiouyjh]")
_TSCH = re.compile(r"ts?ch")
_DOUBLED = re.compile(r"(.)\1+")
# The first letters that systems of transliteration give to one sound, as in Yuri and Iurii.
_LIKE_INITIALS = ("yij", "ye", "vw", "ck", "khx", "gh", "zj", "fp")
_LONGEST_EXACT = 5
"""Short names that differ by a letter, such as Wang and Yang, are different names."""
_LEAST_RATIO = 80


@lru_cache(maxsize=1 << 14)
def resembles(known: Name, printed: Name) -> bool:
    """Whether `printed` has one of the family names in `known`, and one of its given names.

    This is much looser than `compatible`. It can support other evidence that a list is someone's,
    and must not be used to attribute a paper.
    """
    ours, theirs = comparable_name(known), comparable_name(printed)
    if ours.given and ours.family_letters == theirs.family_letters:
        # Some people go by a middle name or a nickname: Bill Roscoe signs as A. W. Roscoe.
        used = [ours.given[0], *(NamePart(name, False) for name in full_names(ours.given[0].text))]
        if any(_same_given(a, b) for a in used for b in theirs.given):
            return True
    # A roster often does not show where the family name starts, or which part comes first.
    parts = [*ours.given, *(NamePart(word, len(word) == 1) for word in ours.family)]
    for at, part in enumerate(parts):
        if not part.initial and any(_alike(part.text, word) for word in theirs.family):
            rest = parts[:at] + parts[at + 1 :]
            given = rest if at < len(ours.given) else parts[: max(1, len(ours.given))]
            if theirs.given and any(_same_given(each, theirs.given[0]) for each in given):
                return True
    return False


def _same_given(a: NamePart, b: NamePart) -> bool:
    x, y = a.text[:1], b.text[:1]
    if x != y and not any(x in letters and y in letters for letters in _LIKE_INITIALS):
        return False
    if a.initial or b.initial or _alike(a.text, b.text):
        return True
    return _consonants(a.text) == _consonants(b.text) and not _differ_in_gender(a.text, b.text)


def _differ_in_gender(a: str, b: str) -> bool:
    """Maria is not Mario, and Ivanova is not Ivanov."""
    return a.endswith("a") != b.endswith("a")


def _alike(a: str, b: str) -> bool:
    if a == b or max(len(a), len(b)) <= _LONGEST_EXACT or _differ_in_gender(a, b):
        return a == b
    x, y = _consonants(a), _consonants(b)
    misspelt = abs(len(a) - len(b)) < 2 and ratio(a, b) >= _LEAST_RATIO
    return misspelt or (x == y and len(x) > 2)


@lru_cache(maxsize=1 << 14)
def _consonants(word: str) -> str:
    """What the usual transliterations of a word have in common."""
    plain = _TSCH.sub("ch", word).replace("ph", "f").replace("kh", "h").replace("sch", "sh")
    return _DOUBLED.sub(r"\1", _UNSTABLE_LETTERS.sub("", plain.translate(_SAME_SOUND)))
