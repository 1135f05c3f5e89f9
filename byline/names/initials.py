"""Tell initials from a short name that is printed in capitals."""

import re

from byline.names.east_asian import EAST_ASIAN_FAMILY_NAMES, pinyin_syllables
from byline.names.folding import fold

MOST_INITIALS = 5
_BREAKS = re.compile(r"[.\-‐‑–]+")
# Initials that stand for one letter of another alphabet, or for a digraph.
_DIGRAPHS = frozenset({"Ch", "Chr", "Kh", "Ph", "Sh", "Th", "Ts", "Ya", "Ye", "Yu", "Zh"})
_PRONOUNCEABLE = re.compile(
    r"(?:[^aeiou]|[bcfgkpsvz]l|[bcdfgkptvw]r|[bcdgkpstwz]h|s[ckmnptvwz]|[dkt]w|t[sz]|k[nv]"
    r"|sch|s[pt]r|[cpt]hr|ng|[bh]j|zw|rh|mc)?[aeiouy]+"
    r"(?:[^aeiou]{1,2}[aeiouy]+)*"
    r"(?:[^aeiou]|[lnr][^aeiou]|([^aeiou])\1|[^aeiou][hstz]|[cs]k|h[lmnr]|m[bp]|[nr]ch|[cn]ht|sch"
    r"|[lnr]tz|w[ln])?"
)
_THREE_LETTER_NAME = re.compile(r"[^aeiou][aeiou].|[aeiou][^aeiou][aeiouy]|ann|ian|.{4,}")
# Short family names that are far more common than the same letters are as initials.
_RARE_AS_INITIALS = frozenset({"hu", "li", "qi", "wu", "xu", "yu"})
_MORE_OFTEN_GIVEN = frozenset({"hao", "lei", "tao", "wei", "wen", "yan"})
_SHORT_FAMILY_NAMES = frozenset({"abe", "ali", "cox", "das", "fox", "ito", "ono", "rao", "roy"})


def looks_like_initials(token: str) -> bool:
    """Whether a token, taken alone, has the shape of initials, such as "J.-P.", "AB" or "Yu."."""
    if token.isalpha():
        return token.isupper() and (len(token) <= 3 or _is_long_run(token))
    pieces = [piece for piece in _BREAKS.split(token) if piece]
    if not pieces or not all(piece.isalpha() for piece in pieces):
        return False
    if "." not in token:
        return pieces[0].isupper() and all(len(piece) == 1 for piece in pieces)
    return all(len(p) == 1 or p in _DIGRAPHS or (p.isupper() and len(p) <= 3) for p in pieces)


def is_initials(token: str, beside: str) -> bool:
    """Whether a token is initials, judging also by the word at the other end of the name."""
    if not looks_like_initials(token):
        return False
    if len(token) == 1 or not token.isalpha():
        return True
    short, other = fold(token), fold(beside).replace(" ", "")
    if beside.isupper():
        return not _is_name_among_capitals(short, other)
    return not _is_capitalised_family_name(short, other)


def _is_long_run(token: str) -> bool:
    """Whether four or five capitals are initials, as they are if unpronounceable: "ACPLF"."""
    return (
        len(token) <= MOST_INITIALS
        and token.isascii()
        and _PRONOUNCEABLE.fullmatch(token.lower()) is None
    )


def _is_name_among_capitals(short: str, other: str) -> bool:
    """Whether a short word in a name in capitals is a name: "JUN MA", but not "SMITH MA"."""
    if len(short) > 2:
        known = short in EAST_ASIAN_FAMILY_NAMES or bool(pinyin_syllables(short))
        return known or _THREE_LETTER_NAME.fullmatch(short) is not None
    if short in _RARE_AS_INITIALS:
        return True
    return bool(pinyin_syllables(other)) and (
        short in EAST_ASIAN_FAMILY_NAMES or bool(pinyin_syllables(short))
    )


def _is_capitalised_family_name(short: str, other: str) -> bool:
    """Whether capitals are a family name, as in "LI Wei", and not initials, as in "MA Smith"."""
    if len(short) > 2:
        return short in EAST_ASIAN_FAMILY_NAMES or short in _SHORT_FAMILY_NAMES
    if short in _RARE_AS_INITIALS and other in _MORE_OFTEN_GIVEN:
        return True
    return (
        short in EAST_ASIAN_FAMILY_NAMES
        and other not in EAST_ASIAN_FAMILY_NAMES
        and bool(pinyin_syllables(other))
    )
