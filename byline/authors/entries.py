"""Tell from a page's markup what belongs to one paper's entry, and what to its neighbours."""

import re
from enum import Enum, auto
from itertools import islice
from typing import Protocol

from byline.authors.candidates import CandidateList
from byline.authors.text.normalise import tidy
from byline.authors.text.patterns import NameStyle, Window
from byline.authors.wording import items
from byline.html.page import BLOCK, HEADINGS, LABEL_TAGS, HtmlPage, step
from byline.html.parser import Element
from byline.html.titles import TextSpan
from byline.names.groups import names_institution

LINE_COST = 12
"""In a distance, a line break counts as this many letters."""
_BEFORE_COST = 4
_REACH = 4000
_TITLE_LETTERS = range(15, 250)
_LINE = re.compile(rf"[A-Za-z][^{BLOCK}]*")
_LINE_BREAKS = re.compile(rf"{BLOCK}[\x01-\x05\s]*+")


class Spanning(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


class EntryOrder(Enum):
    TITLE_FIRST = auto()
    AUTHORS_FIRST = auto()


class PrintedTitle:
    """One occurrence of the title. Other papers' titles are known by having the same markup."""

    def __init__(self, page: HtmlPage, span: TextSpan) -> None:
        self.page, self.span = page, span
        self.element = page.around(span.start, span.end)
        self.is_heading = any(
            e.tag in HEADINGS for e in (self.element, *self.element.iterancestors())
        )

    def with_rest(self, names: Spanning) -> str:
        """Return the title with any subtitle: the rest of its heading, or what a colon adds."""
        page, span = self.page, self.span
        end = min(page.end(self.element), span.end + _TITLE_LETTERS.stop)
        end = min(end, names.start) if names.start >= span.end else end
        goes_on = self.is_heading or self.element.tag == "a" or page.shape.startswith(":", span.end)
        return page.shown(span.start, end if goes_on else span.end)

    def gap_to(self, other: Spanning) -> tuple[int, int]:
        span = self.span
        return (span.end, other.start) if other.start >= span.end else (other.end, span.start)

    def is_on_other_line(self, other: Spanning) -> bool:
        return self.page.shape.find(BLOCK, *self.gap_to(other)) >= 0

    def distance_to(self, other: Spanning) -> int:
        low, high = self.gap_to(other)
        lines = len(list(islice(_LINE_BREAKS.finditer(self.page.shape, low, high), 4)))
        is_before = other.start < self.span.start
        return self.page.count_letters(low, high) + LINE_COST * lines + _BEFORE_COST * is_before

    def shared_size(self, other: Spanning) -> int:
        """Return the length of the smallest element that holds both."""
        shared = self._shared(other)
        return self.page.end(shared) - self.page.start(shared)

    def closeness(self, other: Spanning) -> tuple[int, bool, int]:
        """Return a key by which the list that more likely belongs to this title comes first."""
        return self.shared_size(other), self.has_divider_before(other), self.distance_to(other)

    def has_divider_before(self, other: Spanning) -> bool:
        """Whether a rule or an empty line stands between the two."""
        page = self.page
        for element in islice(page.opening_in(*self.gap_to(other)), 100):
            if element.tag == "hr":
                return True
            is_bare_break = element.tag == "br" and not (element.tail or "").strip()
            if is_bare_break and getattr(element.getnext(), "tag", None) == "br":
                return True
        return False

    def is_parted_from(self, other: Spanning) -> bool:
        """Whether another title stands between the two, or the other lies in a similar entry."""
        low, high = self.gap_to(other)
        between = islice(self.page.opening_in(low, high), 500)
        if any(self._is_other_title(e) for e in between if self.page.end(e) <= high):
            return True
        shared, inner = self._shared(other), self.page.element_at(other.start)
        ours, theirs = _child_holding(shared, self.element), _child_holding(shared, inner)
        if ours is None or theirs is None or ours.tag != theirs.tag:
            return False
        if ours is self.element:
            # Each entry is one run of text, so the title does not fill its element.
            return (
                self._letters_outside(ours, self.span) > 20 < self._letters_outside(theirs, other)
            )
        alike = islice(theirs.iterdescendants(step(self.element)), 50)
        holders = {inner, *inner.iterancestors()}
        return ours.get("class") == theirs.get("class") and any(
            self._is_other_title(element) for element in alike if element not in holders
        )

    def entry_order(self, other: Spanning) -> EntryOrder | None:
        """Tell whether titles come before or after their authors on a page that lists papers.

        The first and last titles show this, because they have an author list on one side only.
        """
        if self.is_heading:
            return EntryOrder.TITLE_FIRST
        page, holder = self.page, self._shared(other)
        alike = [e for e in islice(holder.iterdescendants(step(self.element)), 5000) if page.has(e)]
        first = next(filter(self._is_other_title, alike), None)
        last = next(filter(self._is_other_title, reversed(alike)), None)
        if first is None or last is None or first is last:
            return None
        start, end = page.start(first), page.end(last)
        before = list(_LINE.finditer(page.shape, max(page.start(holder), start - _REACH), start))
        after = _LINE.finditer(page.shape, end, min(page.end(holder), end + _REACH))
        opens = any(is_byline(page, line) for line in before[-1:])
        if opens == any(is_byline(page, line) for line in islice(after, 3)):
            return None
        return EntryOrder.AUTHORS_FIRST if opens else EntryOrder.TITLE_FIRST

    def _is_other_title(self, element: Element) -> bool:
        if element.tag != self.element.tag or _marking(element) != _marking(self.element):
            return False
        page = self.page
        start, end = page.start(element), page.end(element)
        if page.count_letters(start, end) not in _TITLE_LETTERS:
            return False
        lines = list(islice(_LINE.finditer(page.shape, start, end), 2))
        return len(lines) == 1 and not is_byline(page, lines[0])

    def _shared(self, other: Spanning) -> Element:
        return self.page.around(min(self.span.start, other.start), max(self.span.end, other.end))

    def _letters_outside(self, element: Element, span: Spanning) -> int:
        page = self.page
        whole = page.count_letters(page.start(element), page.end(element))
        return whole - page.count_letters(span.start, span.end)


def _child_holding(parent: Element, inner: Element) -> Element | None:
    return next((e for e in (inner, *inner.iterancestors()) if e.getparent() is parent), None)


def _marking(element: Element) -> tuple[object, ...]:
    parent = element.getparent()
    return element.get("class"), None if parent is None else (parent.tag, parent.get("class"))


def is_byline(page: HtmlPage, line: re.Match[str]) -> bool:
    if page.element_at(line.start()).tag in HEADINGS:
        return False
    window = Window(tidy(line[0][:200]), page.text[line.start() : line.end()][:200])
    return window.likeness(window.name_at(0, NameStyle.GIVEN_FIRST)) > items.STRONG / 2


def block_around(page: HtmlPage, span: Spanning) -> Element:
    """Return the innermost block element that holds this part of the text."""
    holder = page.around(span.start, span.end)
    blocks = (e for e in (holder, *holder.iterancestors()) if page.shape[page.start(e)] == BLOCK)
    return next(blocks, holder)


def next_section(page: HtmlPage, candidate: CandidateList, low: int, high: int) -> int | None:
    """Return where a heading or label starts that is neither one of the names nor about them."""
    for element in islice(page.opening_in(low, high), 500):
        if element.tag in LABEL_TAGS:
            start, end = page.start(element), page.end(element)
            text = page.shown(start, end)
            if any(start <= at < end for at in candidate.starts) or names_institution(text):
                continue
            is_own_label = text in page.text[max(0, candidate.start - 300) : candidate.start]
            is_name = start >= candidate.end and items.likeness(text) > items.STRONG
            if not (is_own_label or is_name or items.is_about_author(text)):
                return start
    return None
