"""Read the name that an element holds, and judge the text between two authors' elements."""

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from byline.authors.text.normalise import printed, tidy
from byline.authors.text.patterns import EREGS, GLUE, NameStyle, Separator, read_glue
from byline.authors.wording import items
from byline.authors.wording.labels import is_another_field, mentions_role, role_differs
from byline.authors.wording.omissions import Omission, OmissionSign, may_hold_sign, sign_at
from byline.html.page import EDGES, HEADINGS, HtmlPage, collapse
from byline.html.parser import Element
from byline.html.titles import TextSpan
from byline.names.folding import words
from byline.names.groups import names_institution

_MOST_TEXT = 700
_SIMPLE = re.compile(rf"[\s{EDGES}]*+(?!Dr|Prof)([A-Z][A-Za-z. -]{{2,50}}?[a-z]),?[\s{EDGES}]*+")
_STRAY_STOP = re.compile(r"[A-Z][a-z]+\. [A-Z][a-z]+")
_PIECE = re.compile(r"[A-Za-z][^\t\n*|;\d]*+")
_LABEL = re.compile(r"by +|[A-Za-z ()]{1,20}: *")
_ENDS_ITEM = re.compile(
    r" *(?:[^A-Za-z ]|\Z|(?:and|et|und|for|on)\b|[a-z]\b *(?![A-Z ])|[A-Z.]+\b)"
)


class ElementName(NamedTuple):
    """The text that an element starts with. `start` and `end` are offsets in the page's text."""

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
        if simple and (
            EREGS[NameStyle.GIVEN_FIRST].fullmatch(simple[1]) or _STRAY_STOP.fullmatch(simple[1])
        ):
            low, high = base + simple.start(1), base + simple.end(1)
            person = items.person(collapse(self.page.text[low:high]))
            return ElementName(element, person, low, high, True)
        text, fallback = tidy(shape, parts_are_spans=self.parts_are_spans), None
        for piece in islice(_PIECE.finditer(text), 4):
            lead = _LABEL.match(text, piece.start()) or GLUE.match(text, piece.start())
            start = lead.end() if lead and lead.end() < piece.end() else piece.start()
            end = self._end_of_name(text, start, piece.end())
            if end and (name := self._item(element, text, start, end)).likeness > -3.5:
                return name
            length = len(text[start : piece.end()].rstrip(" ,&"))
            whole = self._item(element, text, start, start + length)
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
            matches = (EREGS[form].match(text, start, limit) for form in forms)
            end = max([end, *(match.end() for match in matches if match)])
        return end if _ENDS_ITEM.match(text, end) else None


_LONGEST_CARD = 20_000
_WORD = re.compile(r"[A-Za-z]{4,}")
_YEAR = re.compile(r"(?<![\w/.-])(?:19|20)\d\d(?![\w@-])")
_ABSTRACT = re.compile(r"A(?:bstract|BSTRACT)\b|References|Keywords")
_OWN_DOTS = re.compile(r"[\x01\x02\x04]\s*\[?(?:…|\.\.\.)\]?\s*[\x01\x02\x04]")
_CONJUNCTION = re.compile(r"(?:&|\band)[\W\d]*\Z")
_HEADINGS = frozenset({*HEADINGS, "hr", "th", "dt"})


@dataclass(frozen=True, slots=True)
class GapReader:
    """Judges the text between names under one common ancestor."""

    page: HtmlPage
    ancestor: Element
    bounds: TextSpan
    own_page: bool

    def unit(self, item: ElementName) -> Element:
        """The child of the common ancestor that holds this item."""
        node = item.element
        while (parent := node.getparent()) is not self.ancestor and parent is not None:
            node = parent
        return node

    def is_separator(self, a: ElementName, b: ElementName) -> bool:
        return b.start - a.end < 1000 and _is_separator(self.page.shape[a.end : b.start])

    def is_conjunction(self, a: ElementName, b: ElementName) -> bool:
        return _CONJUNCTION.search(self.page.shape, max(a.end, b.start - 300), b.start) is not None

    def joins(self, a: ElementName, b: ElementName) -> bool:
        """Whether what lies between two names is glue, or belongs to the first."""
        page = self.page
        gap = page.shape[a.end : b.start]
        if not _WORD.search(gap):
            return not _YEAR.search(gap)
        if _ABSTRACT.search(gap):
            return False
        unit_a, unit_b = self.unit(a), self.unit(b)
        if unit_a is unit_b:
            return False
        is_citation = _YEAR.search(gap[:300]) and not items.is_about_author(gap)
        if is_citation or not self._same_label(a, b):
            return False
        if self._is_aside(a, page.end(unit_a), page.start(unit_b)):
            return True
        return self.own_page and self._is_short_remark(unit_a, unit_b)

    def _same_label(self, a: ElementName, b: ElementName) -> bool:
        """Whether two names have the same label, since "Author" and "Publisher" rows look alike."""
        ours, theirs = (self.page.shape[self.page.start(self.unit(i)) : i.start] for i in (a, b))
        known = set(_WORD.findall(ours))
        label = set(_WORD.findall(theirs)) - set(_WORD.findall(b.text))
        return label <= known

    def _is_aside(self, owner: ElementName, start: int, end: int) -> bool:
        """Whether this stretch says something about an author: degrees, a place, an address."""
        shape = self.page.shape[start:end]
        if len(shape) > _LONGEST_CARD:
            return False
        if not _WORD.search(shape):
            return not _YEAR.search(shape)
        if items.is_about_author(shape) or _mentions(shape, owner):
            return True
        text = collapse(tidy(shape[:1000])).strip(",;* ")
        if items.are_degrees(text.replace(",", " "), others_have_some=True) or items.group(text):
            return True
        return names_institution(text) and not _YEAR.search(text)

    def _is_short_remark(self, first: Element, second: Element) -> bool:
        """Whether the text between may be an affiliation: short, and no heading or label."""
        text = self.page.shape[self.page.end(first) : self.page.start(second)]
        # A citation's colon closes its list: "A, B: Title. J. Limnol."
        if len(collapse(text)) > 200 or text.startswith(":") or is_another_field(text):
            return False
        for sibling in first.itersiblings():
            if sibling is second or sibling.tag in _HEADINGS:
                return sibling is second
        return False

    def name_at(self, start: int, end: int, known: list[str], *, glued: bool) -> bool:
        """Whether a new name that the path does not select comes next, as an unlinked author's."""
        shape = self.page.shape[start : min(start + 400, end)]
        if not _WORD.search(shape):
            return False
        text = tidy(shape)
        glue = GLUE.match(text)
        found = EREGS[NameStyle.GIVEN_FIRST].match(text, glue.end()) if glue else None
        if glue is None or found is None:
            return False
        if role_differs(text, 0, found.end()):
            return False
        joined = read_glue(glue[0])
        if glued and not joined.conjunction and joined.separator < Separator.COMMA:
            return False
        name = printed(self.page.text[start + found.start() : start + found.end()], found[0])
        is_likely = items.likeness(name) > (0 if glued else items.STRONG)
        return is_likely and words(name)[-1] not in words(" ".join(known))

    def sign_between(self, a: ElementName, b: ElementName) -> OmissionSign | None:
        gap = self.page.shape[a.end : min(b.start, a.end + 2000)]
        if not may_hold_sign(gap):
            return None
        after_unit = self.page.shape[min(self.page.end(self.unit(a)), b.start) : b.start]
        sign = self._sign(gap) or self._sign(after_unit)
        if sign and sign.omission is Omission.DOTS and _OWN_DOTS.search(gap):
            return replace(sign, omission=Omission.TOGGLE)
        return sign

    def places_after(self, last: ElementName) -> list[int]:
        """Where the list could go on: after its last name, or after that author's card."""
        unit = self.unit(last)
        places = [last.end]
        if not mentions_role(self.page.shape[last.end : self.page.end(unit)][:300]):
            places.append(self.page.end(unit))
        for sibling in islice(unit.itersiblings(), 5):
            start, end = self.page.start(sibling), self.page.end(sibling)
            short = self.own_page and end - start < 200 and sibling.tag not in _HEADINGS
            if not self.page.has(sibling) or not (short or self._is_aside(last, start, end)):
                break
            if mentions_role(self.page.shape[start:end][:200]):
                break
            places.append(end)
        return [place for place in places if place < self.bounds.end]

    def sign_at(self, place: int) -> OmissionSign | None:
        shape = self.page.shape[place : min(place + 600, self.bounds.end)]
        return self._sign(shape) if may_hold_sign(shape) else None

    @staticmethod
    def _sign(shape: str) -> OmissionSign | None:
        text = tidy(shape[:600])
        degrees = re.match(r"(?:[\s,*]*+[A-Z][A-Z.]{1,6}+(?![a-z]))*+", text)
        return sign_at(text, 0) or sign_at(text, degrees.end() if degrees else 0)


def _mentions(shape: str, owner: ElementName) -> bool:
    return any(word in shape.lower() for word in words(owner.text)[-1:] if len(word) > 3)


@lru_cache(maxsize=4096)
def _is_separator(gap: str) -> bool:
    if not GLUE.fullmatch(text := tidy(gap)):
        return False
    glue = read_glue(text)
    return glue.conjunction or glue.separator >= Separator.COMMA or glue.separator is Separator.BAR
