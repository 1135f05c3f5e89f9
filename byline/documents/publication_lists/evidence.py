"""Say how surely an entry is a paper. Each one raises a lower bound, so it needs evidence."""

import re
from collections.abc import Sequence
from enum import IntEnum

from byline.documents.publication_lists.line_content import (
    LINK_WORDS,
    VENUE,
    LineContent,
    are_people,
)
from byline.documents.references import Reference


class Certainty(IntEnum):
    NONE = 0
    TITLE = 1
    """It has only what may be a title."""
    WEAK = 2
    """It also has a year, as news has too, or what may be a venue."""
    CLEAR = 3
    """It has authors, a venue or a link to the paper itself."""
    FULL = 4
    """It has authors, a year and a venue."""


_NOT_A_PAPER = re.compile(
    r"\b(?:(?:invited|contributed|plenary|guest) (?:talk|lecture|speaker)|keynote|talk (?:at|given)"
    r"|in preparation|(?:fall|winter|spring) (?:quarter|semester|term)|program committee"
    r"|(?:research|teaching) (?:assistant|intern)|intern(?:ship)? at)\b",
    re.I,
)
_NEWS_OR_POINTER = re.compile(
    r"\b(?:publications|google scholar|dblp|(?:full|complete|author) list|curriculum vitae"
    r"|prize|awards?|click|here"
    r"|(?:papers?|is|are|was|were|been) (?:accepted|invited|published|selected|available)"
    r"|(?:\d|one|two|three|four|five|several) papers?|serves? as|presentation at|author of"
    r"|congratulations)\b",
    re.I,
)
_OTHER_FIELD = re.compile(
    r"(?:(?:In|The|\d\w*|[A-Z]{2,}\S*|International|Annual|European|American|National|Joint) )*"
    r"(?:Proceedings|Proc\.|(?:Conference|Symposium|Workshop|Transactions|Journal) (?:on|of|for)\b)"
    r"|(?:(?:Also|To|Later) )?(?:[Aa]ppear(?:s|ed)?|[Aa]ccepted|[Ss]ubmitted|[Pp]ublished)"
    r" (?:in|at|as|to|for|by)\b"
    r"|(?:Department|Dept\.|School|College|Faculty|University|Institute) (?:of|for) [^:]{0,50}$"
    r"|(?:Chapters?|Vol(?:ume|\.)?|Room|Pages) \d+\b(?!:)|\w+ (?:Track|Session)$"
    r"|(?i:last (?:modified|updated?)|technical reports?$)|[A-Z]{3,} ?[`'’]?\d{2,4}$"
    r"|(?:\w+ )?[Vv]ersion\b|(?:Download|Read|View|See) (?:the |my |our |more|full)"
)
_AWARD = re.compile(r"\b(?:Award|Prize)$")
_CUT_SHORT = re.compile(r"\b(?:of|and|the|as|by)$|@\w+\.|://")
_LABELS = re.compile(rf"\b(?:{LINK_WORDS})\b|\w*\d\w*", re.I)
_THE_PAPER = re.compile(
    r"\.(?:pdf|ps)\b|doi|arxiv|ssrn|eprint|/(?:abs|abstract|articles?|document|chapter|forum)[/?]"
    r"|dl\.acm\.org|aclanthology|pubmed|jstor"
)
_LEAST_WORDS = 4


def may_be_title(title: str) -> bool:
    """Rule out the other parts of a list: names, venues, addresses and the labels of links."""
    left = re.findall(r"[^\W\d_]{2,}", _LABELS.sub("", title))
    is_labels = not left or (len(left) < 3 and "[" in title)
    is_names = bool(re.search(r",|\b[A-Z]\.| and ", title)) and are_people(title)
    return not (is_labels or is_names or _OTHER_FIELD.match(title) or _CUT_SHORT.search(title))


def is_other_work(entry: Sequence[LineContent]) -> bool:
    """Whether an entry is a talk, a post or a draft. Lines after a paper's date may name a talk."""
    lines = [piece for piece in entry if not piece.is_prose]
    last = next((at for at, piece in enumerate(lines) if at > 1 and piece.dated), len(lines))
    return any(_NOT_A_PAPER.search(piece.text) for piece in lines[: last + 1])


def certainty_of(
    reference: Reference, has_authors: bool, links: list[str], year: bool
) -> Certainty:
    title = reference.title or ""
    if not may_be_title(title):
        return Certainty.NONE
    beside = reference.text.replace(title, " ")
    placed = reference.venue or reference.publisher or reference.doi or reference.arxiv
    is_placed = VENUE.search(beside.strip(" .,")) is not None
    is_long = len(title.split()) >= _LEAST_WORDS or (len(title) > 8 and title[0] >= "\u2e80")
    if has_authors:
        if placed and year and " " in title:
            return Certainty.FULL
        if _AWARD.search(title):
            return Certainty.NONE
        if placed or is_placed or year or links or (is_long and len(reference.authors) != 1):
            return Certainty.CLEAR
        return Certainty.TITLE if is_long or len(reference.authors) > 1 else Certainty.NONE
    if _NEWS_OR_POINTER.search(beside) and not (reference.venue and year):
        return Certainty.NONE
    if _NEWS_OR_POINTER.search(title):
        return Certainty.NONE
    if (placed or is_placed) and (year or (is_long and (links or (placed and is_placed)))):
        return Certainty.CLEAR
    if not is_long:
        return Certainty.NONE
    if any(map(_THE_PAPER.search, links)):
        return Certainty.CLEAR
    return Certainty.WEAK if year or placed else Certainty.TITLE
