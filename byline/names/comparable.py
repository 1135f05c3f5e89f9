"""Prepare a name for comparison by folding its words and marking its initials and particles."""

import re
from functools import lru_cache
from typing import NamedTuple

from byline.names.affixes import generation
from byline.names.east_asian import EAST_ASIAN_FAMILY_NAMES, in_east_asian_script, pinyin_syllables
from byline.names.folding import words
from byline.names.initials import is_initials, looks_like_initials
from byline.names.parsing import CONJUNCTIONS, PARTICLES, Name

_PIECE = re.compile(r"(-?)([^\s.\-‐‑–,()\"“”]+)(\.?)")
_DIGRAPH_AND_INITIAL = re.compile(r"[A-Z][a-z][A-Z]")
# Müller is also printed Mueller, and Århus Aarhus; but Xue is not Xu, nor Michael Michal.
_SPELLED_OUT_ACCENT = re.compile(r"(?<=[aou])e(?=[^aeiou])(?!l$)|(?<=a)a(?=..)")
_SLAVIC_ENDING = re.compile(r"(?<=[sc]k)(?:ii|iy|ij|yi|yy|yj|y)$")
_MAY_NEED_NORMALISING = re.compile(r"[aou]e|aa|[sc]k[iy]")
_LINKING_WORDS = PARTICLES | CONJUNCTIONS


class NamePart(NamedTuple):
    """One given name, or one initial."""

    text: str
    initial: bool
    hyphenated: bool = False
    """Whether a hyphen joins it to the part before it."""


class ComparableName(NamedTuple):
    given: tuple[NamePart, ...]
    family: tuple[str, ...]
    """The family name's words, without particles."""
    particles: str
    keys: frozenset[str]
    """Two names that share none of these cannot be one person's."""
    given_letters: str
    family_letters: str
    """The family name's letters with its particles, so that "De Luca" equals "Deluca"."""
    east_asian: bool
    characters: str
    """The name as printed if it is in Han, kana or Hangul, which tell homophones apart."""
    generation: int | None


def comparable_name(name: Name) -> ComparableName:
    return _prepare(name.given, name.family, name.suffix)


@lru_cache(maxsize=1 << 13)
def _prepare(given: str, family: str, suffix: str) -> ComparableName:
    characters = (family + given).replace(" ", "") if in_east_asian_script(family) else ""
    if not given and 2 <= len(characters) <= 3:
        family, given = characters[0], characters[1:]
    printed = words(family)
    east_asian = bool(characters) or (len(printed) == 1 and printed[0] in EAST_ASIAN_FAMILY_NAMES)
    core, particles, family_letters = family_parts(printed)
    parts = _given_parts(given, east_asian, family if family.isupper() else "")
    given_letters = "".join([part.text for part in parts])
    keys = {*core, family_letters, "".join(core)}
    # For the order that is the other way round, and for a name split at another place.
    keys.update((given_letters + family_letters, family_letters + given_letters))
    if len(parts) > 1:
        keys.update((family_letters + parts[0].text, parts[0].text + family_letters))
        keys.update([part.text for part in parts[1:] if not part.initial])
    keys.discard("")
    suffix_generation = generation(suffix.partition(" ")[0]) if suffix else None
    return ComparableName(
        parts,
        core,
        particles,
        frozenset(keys),
        given_letters,
        family_letters,
        east_asian,
        characters,
        suffix_generation,
    )


def family_parts(printed: list[str]) -> tuple[tuple[str, ...], str, str]:
    """Return a family name's main words, its particles, and all its letters."""
    letters = _normalised("".join(printed))
    if len(printed) == 1:
        return (letters,), "", letters
    main = [word for word in printed[:-1] if word not in _LINKING_WORDS] + printed[-1:]
    return (
        tuple(map(_normalised, main)),
        "".join(w for w in printed[:-1] if w in PARTICLES),
        letters,
    )


def _normalised(word: str) -> str:
    if word in {"lv", "lyu"}:  # Lü, as passports print it.
        return "lu"
    if len(word) < 4 or not _MAY_NEED_NORMALISING.search(word):
        return word
    if (len(word) == 4 and word.endswith("uen")) or pinyin_syllables(word):
        return word
    return _SLAVIC_ENDING.sub("i", _SPELLED_OUT_ACCENT.sub("", word))


@lru_cache(maxsize=1 << 13)
def _given_parts(given: str, east_asian: bool, capitals: str) -> tuple[NamePart, ...]:
    """`capitals` is the family name where that is in capitals, so that "ADA" may be a name."""
    if len(given) > 1 and given.isascii() and given.isalpha() and given.istitle():
        return (NamePart(given.lower() if east_asian else _normalised(given.lower()), False),)
    parts: list[NamePart] = []
    for hyphen, piece, stop in _PIECE.findall(given):
        if parts and piece in _LINKING_WORDS and not hyphen and not stop and not given.islower():
            continue
        for place, (text, initial) in enumerate(_read_piece(piece, capitals, dotted=bool(stop))):
            folded = "".join(words(text))
            if folded:
                normalised = folded if east_asian else _normalised(folded)
                parts.append(NamePart(normalised, initial, bool(hyphen) and not place))
    return tuple(parts)


def _read_piece(piece: str, capitals: str, *, dotted: bool) -> list[tuple[str, bool]]:
    """Split a token into (text, is initial) pairs. "AM" and "YuV" have two, and "Chr." has one."""
    if is_initials(piece, beside=capitals) if capitals else looks_like_initials(piece):
        return [(letter, True) for letter in piece]
    if _DIGRAPH_AND_INITIAL.fullmatch(piece):
        return [(piece[:2], True), (piece[2], True)]
    single = len(piece) == 1 and piece.islower()
    return [(piece, single or (dotted and len(piece) <= 3))]
