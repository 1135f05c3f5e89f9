"""Say what the text between two commas holds: names, groups, signs of omission, or none of them."""

import re
from collections.abc import Iterator
from functools import lru_cache

from byline.names.author_lists.languages import (
    AUTHOR_WORDS,
    COMPANIONS,
    CONJUNCTIONS,
    OMISSION,
    OTHERS,
    any_of,
)
from byline.names.author_lists.people import Item, ItemKind, people_in
from byline.names.groups import is_group, names_institution
from byline.names.initials import looks_like_initials
from byline.names.likeness import name_likeness
from byline.names.name_parts import is_family, is_given, may_be_given
from byline.names.parsing import CONJUNCTIONS as JOINERS

ON_BEHALF = re.compile(r"(?:^|[\s,;(]{1,4})(?:(?:and )?on behalf of|for(?= the ))\s+", re.I)
NOBODY = re.compile(
    r"\[?(?:no author(?:s| name)?(?: (?:available|listed|found))?|anon(?:ymous|\.)?|unknown|n/a"
    rf"|aa\.? ?vv\.?|vv\.? ?aa\.?|various|佚名"
    rf"|(?:\w+ ){{0,2}}(?:{any_of(AUTHOR_WORDS)}|a[uv]t(?:h?or|eur)\w?)(?: \w+)?)\]?",
    re.I,
)
"""Matches what stands in place of all the names, such as "Anonymous" or "Various authors"."""

_UNIT = re.compile(
    r"\b(?:universi(?:ty|t[aàäé]\w*|dad\w*|teit)|dep(?:artment|artamento|t\.)|département"
    r"|dipartimento|facult(?:y|ad|é)|faculdade|facoltà|(?:school|college|division) of"
    r"|университет\w*|кафедр\w+)(?!\w)|大学|大學|대학교",
    re.I,
)
_LEADING_UNIT = re.compile(r"(?:department|dept\.|faculty|school|division) of\b", re.I)
_NEVER_A_NAME = re.compile(r"\b(?:institut[eo]?|istituto|ministry|inc\.|ltd|gmbh)(?!\w)", re.I)
_MARK = re.compile(
    r"((?<![ÃÅÄ])[*∗⋆†‡§¶‖#✉♯♭♮♠♣♥♦◊⋄^\ue003-\uf8ff¹²³⁰⁴-⁹ᵃ-ᶻ]++(?![a-z]{2})|\d+(?!\d|nd\b|rd\b|th\b)[.)]?)"
)
# A shorter word for "others" is as often a name: "More", "Andre".
_OTHERS_ALONE = frozenset(word for word in OTHERS if len(word) > 5 and word.islower()) | {"altri"}
_SEPARATOR_WORDS = CONJUNCTIONS | {word for word in COMPANIONS if " " not in word}
_SEPARATOR_WORDS |= {"AND", "And", "UND", "WITH", "With", "-", "--", "–", "—", "/", "+", "\\"}
# A slash between two single letters is part of a name: "Ravi s/o Kumar".
_TIGHT_SEPARATOR = re.compile(r"[&+–—\\]|(?<!\b\w)/|/(?!\w\b)|(?<!\S)และ")


@lru_cache(maxsize=1 << 15)
def items_in(text: str) -> tuple[Item, ...]:
    """Return the items of a text that has no comma, semicolon or bracket."""
    items: list[Item] = []
    text, *behalf = ON_BEHALF.split(" ".join(text.split()), maxsplit=1)
    if behalf and text and is_organisation(text):
        text, behalf = f"{text} for {behalf[0]}", []
    start = 0
    for sign in OMISSION.finditer(text):
        # In "i dr. Jan Nowak" the sign is a title.
        if not (sign[0].endswith("dr.") and text[sign.end() :].strip().istitle()):
            items += [*_between_signs(text[start : sign.start()]), Item(ItemKind.GAP, sign[0])]
            start = sign.end()
    items += _between_signs(text[start:])
    return (*items, *(Item(ItemKind.ON_BEHALF, group) for group in behalf))


def _between_signs(text: str) -> Iterator[Item]:
    text = text.strip().lstrip(". ")
    if text.lower() in _OTHERS_ALONE:
        yield Item(ItemKind.GAP, text)
        return
    if NOBODY.fullmatch(text) and not is_group(text):
        yield Item(ItemKind.UNEXPLAINED, text)
        return
    for place, piece in enumerate(_split_at_conjunctions(text)):
        if place % 2:
            yield Item(ItemKind.CONJUNCTION, piece)
        elif is_organisation(piece):
            yield Item(ItemKind.AFFILIATION if is_affiliation(piece) else ItemKind.GROUP, piece)
        elif piece:
            yield from _between_marks(piece)


def _between_marks(text: str) -> Iterator[Item]:
    pieces = _MARK.split(text)
    for place, piece in enumerate(pieces):
        if place % 2:
            loose = piece[0] in "0123456789" and not pieces[place - 1][-1:].strip()
            yield Item(ItemKind.LOOSE_MARK if loose else ItemKind.MARK, piece)
        elif piece := piece.strip().lstrip(". "):
            name, _, last = piece.rpartition(" ")
            if len(last) == 1 and "a" <= last <= "z":
                yield from (*people_in(name), Item(ItemKind.LOOSE_MARK, last))
            else:
                yield from people_in(piece)


def _split_at_conjunctions(text: str) -> list[str]:
    """Return pieces and conjunctions in turn. The "and" of "Heart and Lung Group" parts nothing."""
    tokens = _TIGHT_SEPARATOR.sub(r" \g<0> ", text).split()
    pieces, start = [], 0
    for place, token in enumerate(tokens):
        if token in _SEPARATOR_WORDS and _separates(
            token, tokens[start:place], tokens[place + 1 :]
        ):
            pieces += [" ".join(tokens[start:place]), token]
            start = place + 1
    pieces.append(" ".join(tokens[start:]))
    for place in reversed(range(1, len(pieces), 2)):
        left, right = pieces[place - 1], pieces[place + 1]
        if (is_organisation(right) and _is_topic(left)) or (
            is_organisation(left) and _is_topic(right)
        ):
            pieces[place - 1 : place + 2] = [f"{left} {pieces[place]} {right}"]
    return pieces


def _separates(word: str, before: list[str], after: list[str]) -> bool:
    """Tell "Ada Bruni y Carlo Dalla" from "Pilar Ortega y Gasset", and "a" from a footnote mark."""
    if not after:
        return not (len(word) == 1 and "a" <= word <= "z")
    if word not in JOINERS or not before or looks_like_initials(before[-1]):
        return True
    if len(before) == 1 and is_given(before[0]):
        return word != "y" or is_family(after[0])  # "Bruni, Ada e Dalla, Carlo"
    return len(before) > 1 and len(after) > 1 and (
        may_be_given(after[0])
        or any(map(looks_like_initials, after[:3]))
    )  # fmt: skip


def _is_topic(text: str) -> bool:
    """Whether words beside an organisation's name are more of that name, and not a person's."""
    if not text or len(text) > 100 or is_organisation(text):
        return False
    personal = any(is_given(word) or looks_like_initials(word) for word in text.split())
    return not personal and name_likeness(text) < 0


def is_organisation(text: str) -> bool:
    """Hospital and Center are family names too, but seldom in three words without an initial."""
    if is_group(text) or _UNIT.search(text) or _NEVER_A_NAME.search(text):
        return True
    parts = text.split()
    spelled_out = len(parts) > 2 and all(len(part.rstrip(".,")) > 1 for part in parts)
    return spelled_out and names_institution(text)


def is_affiliation(text: str) -> bool:
    """A university or its part, or an institution with an address, is where an author works."""
    address = text.count(",") >= 2
    if _UNIT.search(text):
        return address or bool(_LEADING_UNIT.match(text)) or not is_group(text)
    return address and names_institution(text) and not is_group(text.partition(",")[0])
