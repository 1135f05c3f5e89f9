"""Recognise what a page prints in place of names: "et al.", "12 more", "Show all authors"."""

import re
from dataclasses import dataclass
from enum import IntEnum

from byline.html.ascii_shape import to_ascii_shape
from byline.html.page import BLOCK, EDGES
from byline.names.author_lists.languages import DOTS, sign_pattern

_GAP = rf"[\s{EDGES}]"
AUTHORS = r"(?:co-?)?(?:authors?|autor(?:e?s|en|i)|auteurs|contributors|creators)"
# A page is read in its ASCII shape, in which a script without capitals cannot be told from a name.
_ET_AL = sign_pattern(lambda sign: to_ascii_shape(sign) if sign != sign.upper() else "")
_WORDS_OF_SIGN = re.compile(_ET_AL)

_LEADING_DOTS = re.compile(r"(?<![.\w])(?:…|\.\.\.),? *\Z")
_NUMBER = r"\d{1,2},\d{3}|\d{1,5}"
_SHOW = r"(?:show|see|view|expand|display|list|load|afficher|voir|ver|mostrar?|vedi|pokazat?\w*)"
_FURTHER = r"(?:more|others?|additional|further|weiteren?|autres|mas|mais|otros|outros|altri)"
_SIGN = re.compile(
    rf"""(?:[\s{EDGES},;*(\[|~-]++|\.(?!\s?\.\s?\.)
        |(?:and\b|&)(?!\s(?:[a-z]+\s)?(?:others?|co|more|team|students|assoc|friends|al\.))
        |(?:et|und|[yei])(?=\ (?:\d|mais|e\w\w\ \d)))*+(?:
    (?P<total>(?:{_SHOW}{_GAP}+)?(?:all|the|alle){_GAP}+\(?(?P<all>{_NUMBER})\)?{_GAP}+{AUTHORS}
      | (?:show|see|view){_GAP}+all{_GAP}+(?:{AUTHORS}{_GAP}+)?\(?(?P<shown>{_NUMBER})\b
      | (?P<bare>{_NUMBER}){_GAP}+{AUTHORS}(?={_GAP}*(?:\)|in\ total|total)))
    | (?P<more>(?:{_SHOW}{_GAP}+)?\+?{_GAP}*(?P<extra>{_NUMBER}){_GAP}+{_FURTHER}\b
      | (?:(?<![A-Za-z\d*.,])\+(?!{_GAP}*[\n{BLOCK}])
        |mais|ese|e[sw]he|otros|altri|{_SHOW}(?:\ remaining|(?=\ \d+\ (?:aut|contrib))))
        {_GAP}*(?P<plus>{_NUMBER})\b
        (?![\d\s()-]{{5}}\d))(?:{_GAP}+{AUTHORS})?
    | (?P<et_al>{_ET_AL})
    | (?P<dots>{DOTS}\]?(?!\s?[.…]{{2}}|[.\s]*\d+\s*(?:[\n{BLOCK}]|\Z)))
    | (?P<toggle>{_SHOW}{_GAP}+(?:all|more|full){_GAP}*(?:list\ of\ )?{AUTHORS}\b
      (?!\ (?:and|&)\ affil)))""",
    re.IGNORECASE | re.VERBOSE,
)
_HINT_OF_SIGN = re.compile(
    r"[…+]|\. ?\.| (?:al|more|other|add|aut|ou?tros|mas|mais|plus|esh?e|weiter|remain|contrib)"
)
_EDGES_AS_SPACES = str.maketrans(EDGES, " " * len(EDGES))


class Omission(IntEnum):
    """How surely a sign says that names are left out."""

    TOGGLE = 1
    """A button, which more often unhides names that the page already holds."""
    DOTS = 2
    WORDS = 3


@dataclass(frozen=True, slots=True)
class OmissionSign:
    """A sign of omission, with the number of all authors, or of further ones, if it gives one."""

    omission: Omission
    end: int
    total: int | None = None
    more: int | None = None


def may_hold_sign(shape: str) -> bool:
    """A quick test that spares most text its tidying. It knows a piece of each sign."""
    text = " " + " ".join(shape.translate(_EDGES_AS_SPACES).lower().split())
    return bool(_HINT_OF_SIGN.search(text) or _WORDS_OF_SIGN.search(text))


def sign_at(shape: str, offset: int) -> OmissionSign | None:
    """The sign that stands here, after any punctuation: "et al. (12 more authors)" is one."""
    signs: list[OmissionSign] = []
    while len(signs) < 3 and (found := _SIGN.match(shape, offset)):
        offset = found.end()
        if found["total"]:
            total = _number(found["all"] or found["shown"] or found["bare"])
            signs.append(OmissionSign(Omission.TOGGLE, offset, total=total))
        elif found["more"]:
            button = "+" in found["more"] or found["more"][0].isalpha()
            more = _number(found["extra"] or found["plus"])
            signs.append(
                OmissionSign(Omission.TOGGLE if button else Omission.WORDS, offset, more=more)
            )
        else:
            omission = Omission.DOTS if found["dots"] else Omission.TOGGLE
            signs.append(OmissionSign(Omission.WORDS if found["et_al"] else omission, offset))
    if not signs:
        return None
    return OmissionSign(
        max(sign.omission for sign in signs),
        offset,
        next((sign.total for sign in signs if sign.total), None),
        next((sign.more for sign in signs if sign.more), None),
    )


def sign_before(text: str, start: int) -> bool:
    """Whether a list opens with an ellipsis, as a search result's may: "..., A Bruni, C Dalla"."""
    return _LEADING_DOTS.search(text, max(0, start - 12), start) is not None


def _number(text: str) -> int:
    return int(text.replace(",", ""))
