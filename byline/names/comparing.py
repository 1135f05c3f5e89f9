"""Decide whether two printed names can be the same person's, and how well they agree.

`compatible` and `fit` are strict enough to attribute papers. `resembles` is much looser.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from byline.names.comparable import ComparableName, NamePart, comparable_name
from byline.names.east_asian import pinyin_syllables
from byline.names.folding import words
from byline.names.given_names import full_names, interchangeable
from byline.names.parsing import Name

Parts = tuple[NamePart, ...]


class Fit(NamedTuple):
    """How well two names agree. Of two fits, the greater is the better."""

    given: bool
    """Both show a given name, or its initial."""
    plain: bool
    """The match assumes no nickname, changed order or dropped part of the family name."""
    names: int
    """The number of matching given names that both spell out."""
    initials: int
    """The number of matching given names for which one or both show only the initial."""
    balanced: bool
    """Neither has a given name that the other lacks."""


def _fit_given(a: Parts, b: Parts, east_asian: bool) -> Fit | None:
    """Return how well the given names agree, or None if they conflict."""
    if not a or not b:
        return Fit(False, True, 0, 0, a == b)
    if _is_respaced(a, b):
        return Fit(True, True, 1, 0, True)
    if east_asian:
        a, b = _by_syllable(a, b), _by_syllable(b, a)
        if _lacks_syllable(a, b) or _lacks_syllable(b, a):
            return None
    if found := _align(a, b, nicknames=not (east_asian and _are_syllables(a[0], b[0]))):
        return found
    for x, y in ((a, b), (b, a)):
        skippable = _goes_by_middle_name(x) or (east_asian and _has_western_name(x))
        if skippable and (found := _align(x[1:], y, nicknames=False)):
            return found._replace(plain=False)
    return None


def _is_respaced(a: Parts, b: Parts) -> bool:
    """Whether the letters are the same but are split differently, as in "Xiao-Bo" and "Xiaobo"."""
    if len(a) == len(b) or not (_all_spelled_out(a) or _all_spelled_out(b)):
        return False
    return "".join([part.text for part in a]) == "".join([part.text for part in b])


def _by_syllable(parts: Parts, other: Parts) -> Parts:
    """Split "Xiaobo" where the other name has its syllables, or their initials, apart."""
    if len(other) < 2 or parts[0].initial:
        return parts
    first, second = parts[0].text, other[1].text
    pair = pinyin_syllables(first)
    if not other[0].initial and first.startswith(other[0].text + second):
        pair = (other[0].text, first.removeprefix(other[0].text))
    if len(pair) == 2 and pair[1].startswith(second):
        return (NamePart(pair[0], False), NamePart(pair[1], False, True), *parts[1:])
    return parts


def _are_syllables(a: NamePart, b: NamePart) -> bool:
    """Pinyin has one spelling for each name, so it has no variants."""
    return bool(pinyin_syllables(a.text) and pinyin_syllables(b.text))


def _lacks_syllable(a: Parts, b: Parts) -> bool:
    """Half of a Chinese or Korean given name is another name: Xiao Lin is not Xiao-Bo Lin."""
    if len(a) > 1 or len(b) < 2 or a[0].initial or not b[1].hyphenated:
        return False
    return _all_spelled_out(b[:2]) or len(pinyin_syllables(a[0].text)) == 2


def _goes_by_middle_name(parts: Parts) -> bool:
    """Whether an initial is followed by a full name, as in "J. Robin"."""
    return len(parts) > 1 and parts[0].initial and not parts[1].initial and not parts[1].hyphenated


def _has_western_name(parts: Parts) -> bool:
    """Whether a Western name comes first, as in "Grace Mei-Ling". Papers often omit it."""
    if len(parts) < 2 or parts[1].hyphenated or pinyin_syllables(parts[0].text):
        return False
    two_syllables = len(pinyin_syllables(parts[1].text)) == 2 or (
        len(parts) > 2 and parts[2].hyphenated
    )
    return two_syllables and _all_spelled_out(parts)


def _align(a: Parts, b: Parts, *, nicknames: bool) -> Fit | None:
    """First names must agree; the shorter list's other names must occur in the longer, in order."""
    if len(a) > len(b):
        a, b = b, a
    plain = _agree(a[0], b[0])
    if not plain and not (nicknames and _are_variants(a[0], b[0])):
        return None
    names = int(not a[0].initial and not b[0].initial)
    rest = iter(b[1:])
    for part in a[1:]:
        partner = next(
            (p for p in rest if _agree(part, p) or _are_variants(part, p, nicknames)), None
        )
        if partner is None:
            return None
        names += not part.initial and not partner.initial
    return Fit(True, plain, names, len(a) - names, len(a) == len(b))


def _agree(a: NamePart, b: NamePart) -> bool:
    return (
        a.text == b.text
        or (a.initial and b.text.startswith(a.text))
        or (b.initial and a.text.startswith(b.text))
    )


def _are_variants(a: NamePart, b: NamePart, allowed: bool = True) -> bool:
    return allowed and not a.initial and not b.initial and interchangeable(a.text, b.text)


def _all_spelled_out(parts: Parts) -> bool:
    return not any(part.initial for part in parts)


def family_key(name: Name) -> str:
    """Return the family name's last word, which most spellings of a name share."""
    return (words(name.family) or [""])[-1]


def blocking_keys(name: Name) -> frozenset[str]:
    """Return keys for an index of names. Compatible names always share at least one."""
    return comparable_name(name).keys


def compatible(a: Name, b: Name) -> bool:
    """Whether nothing in the two spellings says that they are different people."""
    return fit(a, b) is not None


def fit(a: Name, b: Name) -> Fit | None:
    """Return how well two names agree, or None if they belong to different people."""
    x, y = comparable_name(a), comparable_name(b)
    if x.keys.isdisjoint(y.keys) or not x.family or not y.family or provably_different(x, y):
        return None
    if x.family_letters == y.family_letters:
        found = _fit_given(x.given, y.given, x.east_asian)
    elif particles_differ(x.particles, y.particles):
        return None
    else:
        found = _fit_compound(x, y) or _fit_compound(y, x)
    return found or _fit_letters(x, y)


def provably_different(x: ComparableName, y: ComparableName) -> bool:
    """Whether the generations (Sr. and Jr.) or the Han characters of two names differ."""
    if x.generation and y.generation and x.generation != y.generation:
        return True
    return bool(x.characters and y.characters) and x.characters != y.characters


def particles_differ(a: str, b: str) -> bool:
    """De Luca is not Di Luca, but "van" may be short for "van der", and Al- is El-."""
    return a not in b and b not in a and {a, b} != {"al", "el"}


def _fit_letters(x: ComparableName, y: ComparableName) -> Fit | None:
    """Match names with the same letters that are split elsewhere, or are in the other order."""
    letters = x.given_letters + x.family_letters
    if min(len(x.given_letters) or 2, len(y.given_letters) or 2) < 2:
        return None
    if letters == y.given_letters + y.family_letters and _split_between_words(x, y):
        return Fit(True, True, 1, 0, True)
    if x.given_letters == y.family_letters and x.family_letters == y.given_letters:
        return Fit(True, False, 1, 0, True)
    if _first_name(x) == y.family_letters and _first_name(y) == x.family_letters:
        return Fit(True, False, 1, 0, False) if 1 in (len(x.given), len(y.given)) else None
    if letters == y.family_letters + y.given_letters and len(x.given) + len(y.given) > 2:
        return Fit(True, False, 1, 0, True) if _all_spelled_out(x.given + y.given) else None
    return None


def _first_name(form: ComparableName) -> str:
    """Return the first given name, if only initials follow it."""
    first, *rest = form.given or [NamePart("", True)]
    return first.text if not first.initial and all(part.initial for part in rest) else ""


def _split_between_words(x: ComparableName, y: ComparableName) -> bool:
    """Whether a whole word moved between the given and family names. Jan Sen is not Jansen."""
    shorter, longer = sorted((x, y), key=lambda form: len(form.given_letters))
    return bool(shorter.given) and len(longer.given) > 1 and not longer.given[-1].initial


def _fit_compound(short: ComparableName, long: ComparableName) -> Fit | None:
    """Match a family name with one part of a compound family name, wherever that was split."""
    whole = long.given + _as_parts(long.family)
    earliest = len(long.given) if long.east_asian or short.east_asian else 1
    for place in reversed(range(min(earliest, len(long.given)), len(whole))):
        if whole[place].initial or whole[place].text != short.family[-1]:
            continue
        ours, theirs = short.given + _as_parts(short.family[:-1]), whole[:place]
        if not short.given or not long.given:
            return Fit(False, False, 0, 0, False)
        found = _fit_given(ours, theirs, east_asian=False)
        if found is None and len(short.family) == 1 and place > len(long.given):
            found = _fit_middle_initials(short.given, long.given)
        if found:
            intact = place == len(whole) - 1 and found.balanced and _same_particles(short, long)
            return found._replace(plain=found.plain and intact)
    return None


def _fit_middle_initials(a: Parts, b: Parts) -> Fit | None:
    """DW Mackey may be Daniel Foreman-Mackey; Ana Pérez López is not Ana García López."""
    return _fit_given(a, b, east_asian=False) if all(p.initial for p in a[1:]) else None


def _same_particles(x: ComparableName, y: ComparableName) -> bool:
    return x.particles == y.particles or len(x.family) != len(y.family)


def _as_parts(family: tuple[str, ...]) -> Parts:
    return tuple([NamePart(word, len(word) == 1) for word in family])


_SAME_SOUND = str.maketrans({"w": "v", "c": "k", "q": "k", "x": "ks", "z": "s"})
_UNSTABLE_LETTERS = re.compile(r"[aeiouyjh]")
_TSCH = re.compile(r"ts?ch")
_DOUBLED = re.compile(r"(.)\1+")
# The first letters that systems of transliteration give to one sound, as in Yuri and Iurii.
EQUIVALENT_INITIALS = ("yij", "ye", "vw", "ck", "khx", "gh", "zj", "fp")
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
    if x != y and not any(x in letters and y in letters for letters in EQUIVALENT_INITIALS):
        return False
    if a.initial or b.initial or _alike(a.text, b.text):
        return True
    return consonants(a.text) == consonants(b.text) and not differ_in_gender(a.text, b.text)


def differ_in_gender(a: str, b: str) -> bool:
    """Maria is not Mario, and Ivanova is not Ivanov."""
    return a.endswith("a") != b.endswith("a")


def _alike(a: str, b: str) -> bool:
    if a == b or max(len(a), len(b)) <= _LONGEST_EXACT or differ_in_gender(a, b):
        return a == b
    x, y = consonants(a), consonants(b)
    misspelt = abs(len(a) - len(b)) < 2 and ratio(a, b) >= _LEAST_RATIO
    return misspelt or (x == y and len(x) > 2)


@lru_cache(maxsize=1 << 14)
def consonants(word: str) -> str:
    """Reduce a word to the consonants that its usual transliterations have in common."""
    plain = _TSCH.sub("ch", word).replace("ph", "f").replace("kh", "h").replace("sch", "sh")
    return _DOUBLED.sub(r"\1", _UNSTABLE_LETTERS.sub("", plain.translate(_SAME_SOUND)))
