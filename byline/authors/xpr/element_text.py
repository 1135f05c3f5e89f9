"""The name that one element holds, among its labels, marks, degrees and affiliations."""

import re
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from byline.authors.page import EDGES, HtmlPage, collapse
from byline.authors.text.normalise import printed, tidy
from byline.authors.text.patterns import EREGS, GLUE, NameStyle
from byline.authors.wording import items
from byline.html.parser import Element

_MOST_TEXT = 700
_SIMPLE = re.compile(rf"[\s{EDGES}]*+(?!Dr|Prof)([A-Z][A-Za-z. -]{{2,50}}?[a-z]),?[\s{EDGES}]*+")
_PIECE = re.compile(r"[A-Za-z][^\t\n*|;\d]*+")
_LABEL = re.compile(r"by +|[A-Za-z ()]{1,20}: *")
_ENDS_ITEM = re.compile(
    r" *(?:[^A-Za-z ]|\Z|(?:and|et|und|for|on)\b|[a-z]\b *(?![A-Z ])|[A-Z.]+\b)"
)


class ElementName(NamedTuple):
    """What an element opens with. `start` and `end` are offsets in the page's text."""

    element: Element
    text: str
    start: int
    end: int
    well_formed: bool

    @property
    def likeness(self) -> float:
        return items.likeness(self.text) if self.well_formed else items.NEVER


@dataclass(eq=False)
class ElementReader:
    """Reads elements that print their names as the seed's element does."""

    page: HtmlPage
    inverted: bool
    """Whether a comma after several words inverts a name, or comes before a degree or a place."""
    parts_are_spans: bool
    _read: dict[Element, ElementName | None] = field(default_factory=dict)

    def __call__(self, element: Element) -> ElementName | None:
        """The first name in an element, past labels such as "View profile"; or its first words."""
        if element not in self._read:
            self._read[element] = self._first_item(element) if self.page.has(element) else None
        return self._read[element]

    def _first_item(self, element: Element) -> ElementName | None:
        base = self.page.start(element)
        shape = self.page.shape[base : min(self.page.end(element), base + _MOST_TEXT)]
        simple = _SIMPLE.fullmatch(shape)
        if simple and EREGS[NameStyle.GIVEN_FIRST].fullmatch(simple[1]):
            low, high = base + simple.start(1), base + simple.end(1)
            return ElementName(
                element, items.person(collapse(self.page.text[low:high])), low, high, True
            )
        text, fallback = tidy(shape, parts_are_spans=self.parts_are_spans), None
        for piece in islice(_PIECE.finditer(text), 4):
            lead = _LABEL.match(text, piece.start()) or GLUE.match(text, piece.start())
            start = lead.end() if lead and lead.end() < piece.end() else piece.start()
            end = self._end_of_name(text, start, piece.end())
            if end and (name := self._item(element, text, start, end)).likeness > -3.5:
                return name
            whole = self._item(
                element, text, start, start + len(text[start : piece.end()].rstrip(" ,&"))
            )
            if len(whole.text) < 2 or GLUE.fullmatch(whole.text + " "):
                continue
            if whole.likeness > items.STRONG and items.could_be_person(whole.text):
                return whole
            fallback = fallback or whole._replace(well_formed=whole.end == base + (end or 0))
            if whole.likeness == items.NEVER and not items.is_about_author(whole.text):
                break
        return fallback

    def _item(self, element: Element, text: str, start: int, end: int) -> ElementName:
        base = self.page.start(element)
        name = printed(self.page.text[base + start : base + end], text[start:end])
        return ElementName(element, items.person(name), base + start, base + end, True)

    def _end_of_name(self, text: str, start: int, limit: int) -> int | None:
        direct = EREGS[NameStyle.GIVEN_FIRST].match(text, start, limit + 3)
        if direct is None:
            return None
        end = direct.end()
        if self.inverted or not re.search("[ .]", direct[0]):
            forms = (NameStyle.INITIALS_LAST, NameStyle.INVERTED)
            end = max(
                end, *(m.end() if (m := EREGS[f].match(text, start, limit)) else 0 for f in forms)
            )
        return end if _ENDS_ITEM.match(text, end) else None
