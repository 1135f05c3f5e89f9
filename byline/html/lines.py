"""Split a page into the lines that a browser shows, with their links and emphasis."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from lxml import etree

from byline.html.parser import Element, all_roots
from byline.html.text import BLOCK_TAGS, FlatText, walk
from byline.sources.fields import plain_text

_BLOCKS = BLOCK_TAGS | {"body", "legend"}
_UNREAD_TAGS = """
    aside button footer head nav noscript script select style svg template textarea
    """
_UNREAD = frozenset(_UNREAD_TAGS.split())
_MARKUP = frozenset(["a", "b", "cite", "em", "font", "i", "papertitle", "q", "span", "strong", "u"])
_STRONG = frozenset(["b", "strong", "big", "dt", "caption", "legend", "summary", "th"])

PLAIN_HEADING = 7
"""The rank of a bold line that serves as a heading. <h1> has rank 1."""
LINE_BREAK = 1 << 20
"""The depth of a <br>. It separates lines less strongly than any block element does."""


class InlineText(NamedTuple):
    """The text of one inline element."""

    text: str
    href: str | None
    style: str = ""
    """The element's tag and class."""


@dataclass(slots=True)
class PageLine:
    text: str
    depth: int
    """How deep in the page the break before this line is. A lower number is a stronger break."""
    rank: int | None = None
    """The heading level, if the line is a heading or is all bold."""
    listed: bool = False
    stretches: list[InlineText] = field(default_factory=list)
    has_button: bool = False
    place: str = ""
    """The innermost blocks around the line, and how many lines stand before it in its block."""


class _LineBuilder:
    def __init__(self) -> None:
        self.lines: list[PageLine] = []
        self._parts: list[str] = []
        self._stretches: list[InlineText] = []
        self._open: list[tuple[Element, int]] = []
        self._counts = dict.fromkeys(("strong", "li", "pre", "level"), 0)
        self._rank: int | None = None
        self._all_strong = True
        self.has_button = False
        self._depth = 0
        self._blocks: list[str] = []
        self._row = 0

    def enter(self, element: Element) -> None:
        tag = str(element.tag)
        if tag == "br":
            # Two in a row separate paragraphs, which is a stronger break.
            blank = not "".join(self._parts).strip()
            self._break(LINE_BREAK - blank)
        elif tag in _BLOCKS:
            self._break(self._counts["level"])
            self._blocks.append(_style_of(element))
        elif tag in _MARKUP:
            self._open.append((element, len(self._parts)))
        self._count(tag, 1)
        if re.fullmatch("h[1-6]", tag):
            self._rank = int(tag[1])

    def leave(self, element: Element) -> None:
        tag = str(element.tag)
        if tag in _BLOCKS:
            self._break(self._counts["level"] - 1)
            del self._blocks[-1:]
        elif self._open and self._open[-1][0] is element:
            self._note(*self._open.pop())
        self._count(tag, -1)
        if re.fullmatch("h[1-6]", tag):
            self._rank = None

    def add(self, text: str) -> None:
        if not text:
            return
        for at, piece in enumerate(re.split(r"\n\s*\n", text) if self._counts["pre"] else [text]):
            if at:
                self._break(LINE_BREAK - 1)
            self._parts.append(piece)
            if not self._counts["strong"] and any(map(str.isalnum, piece)):
                self._all_strong = False

    def _count(self, tag: str, step: int) -> None:
        self._counts["level"] += step * (tag in _BLOCKS)
        self._counts["strong"] += step * (tag in _STRONG)
        if tag in {"li", "pre"}:
            self._counts[tag] += step

    def _note(self, element: Element, start: int) -> None:
        text = plain_text("".join(self._parts[start : start + 50]))
        self._stretches.append(InlineText(text, element.get("href"), _style_of(element)))

    def _break(self, depth: int) -> None:
        if text := plain_text("".join(self._parts)):
            for element, start in self._open[-5:]:
                self._note(element, start)
            rank = self._rank or (PLAIN_HEADING if self._all_strong else None)
            listed = self._counts["li"] > 0
            place = f"{'/'.join(self._blocks[-3:])} {self._row}"
            self.lines.append(
                PageLine(text, self._depth, rank, listed, self._stretches, self.has_button, place)
            )
            self._depth = depth
        self._row = self._row + 1 if depth == LINE_BREAK else 0
        self._depth = min(self._depth, depth)
        self._open[-5:] = [(element, 0) for element, _ in self._open[-5:]]
        self._parts, self._stretches, self._all_strong, self.has_button = [], [], True, False


def _style_of(element: Element) -> str:
    """Return the tag and first class. Digits are left out, since they often number the entries."""
    first = (element.get("class") or "").strip().partition(" ")[0]
    return f"{element.tag!s}.{''.join(filter(str.isalpha, first[:40]))}"


def page_lines(root: Element, keep_button: Callable[[str], bool]) -> list[PageLine]:
    """Return the page's lines, without menus or the buttons whose text `keep_button` refuses."""

    def is_unread(element: Element) -> bool:
        if element.tag == "button":
            return not keep_button(plain_text("".join(map(str, element.itertext()))))
        # An unclosed tag can put the whole page, with its headings, inside a menu.
        return element.tag in _UNREAD and next(element.iter("h1", "h2"), None) is None

    builder, skipped = _LineBuilder(), None
    events = list(walk(all_roots(root), is_unread))
    for (event, element), text in zip(events, FlatText(events, {}, {}).parts, strict=True):
        if event == "skip":
            skipped = element
            builder.has_button |= element.tag == "button"
        elif event == "start":
            builder.enter(element)
        elif element is not skipped:
            builder.leave(element)
        builder.add(text)
    builder.enter(etree.Element("br"))
    return builder.lines
