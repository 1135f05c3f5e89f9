"""A paper's page as the author extractor reads it: one string with a mark for every tag."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, islice

from lxml import etree

from byline.html.ascii_shape import to_ascii_shape
from byline.html.name_columns import join_name_columns
from byline.html.parser import Element, all_roots
from byline.html.text import Event, FlatText, walk

SPAN, BLOCK, RAISED, INLINE, LOWERED = EDGES = "\x01\x02\x03\x04\x05"
"""Each tag leaves one of these marks. RAISED opens a superscript and LOWERED closes it."""

_INLINE_TAGS = (
    *("a", "abbr", "b", "bdi", "bdo", "big", "button", "cite", "code", "em", "font", "form", "i"),
    *("img", "input", "label", "link", "mark", "meta", "nobr", "small", "strong", "sub", "time"),
    *("tt", "u", "wbr"),
)
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
LABEL_TAGS = frozenset({*HEADINGS, "dt", "label", "th"})
NOT_LETTERS = bytes(code for code in range(256) if not bytes([code]).isalnum())
LONGEST_QUOTE = 1000
_PROSE = 160
_EXCERPT = 2500
_WIDE_SPACE = re.compile("[\xa0\u2003][ \xa0\u2003]*[\xa0\u2003]|\u2003")
_OPENING: dict[object, str] = {**dict.fromkeys(_INLINE_TAGS, INLINE), "span": SPAN, "sup": RAISED}
_CLOSING = _OPENING | {"sup": LOWERED}
_UNREAD_TAGS = ("script", "style", "svg", "select", "title", "annotation")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_SPACING = re.compile(rf"[\s{EDGES}]+")
_PLAIN_TAG = re.compile(r"[a-z][a-z0-9-]*")
_NO_EDGES = dict.fromkeys(map(ord, SPAN + INLINE + RAISED + LOWERED))


def collapse(text: str) -> str:
    """Replace each run of spaces and marks with one space."""
    return _SPACING.sub(" ", text).strip()


def without_inline_marks(text: str) -> str:
    return text.translate(_NO_EDGES)


def step(element: Element) -> str:
    """Return an XPath name test for the element, or "*" for a tag such as "o:p"."""
    return str(element.tag) if _PLAIN_TAG.fullmatch(str(element.tag)) else "*"


def path_to(element: Element) -> str:
    """Return an XPath that selects only this element."""
    steps = []
    for node in (element, *element.iterancestors()):
        name = step(node)
        place = 1 + sum(1 for _ in node.itersiblings(name, preceding=True))
        alone = place == 1 and next(node.itersiblings(name), None) is None
        steps.append(name if alone else f"{name}[{place}]")
    return "/" + "/".join(reversed(steps))


class HtmlDocument:
    """A parsed page, without the scripts, styles and other elements that a reader cannot see."""

    def __init__(self, root: Element, left_open: frozenset[Element] = frozenset()) -> None:
        self.root = root
        self.left_open = left_open
        """The elements that are open where the page breaks off. Empty if it does not."""
        self.window_title = next((title.text or "" for title in root.iter("title")), "")
        self.scripts = list(root.iter("script"))
        etree.strip_elements(root, *_UNREAD_TAGS, with_tail=False)
        for block in list(root.iter("pre", "textarea", "table")):
            if block.tag == "table":
                join_name_columns(block)
            else:
                _keep_line_breaks(block)

    def whole(self) -> "HtmlPage":
        return self._whole

    @cached_property
    def _whole(self) -> "HtmlPage":
        return HtmlPage(walk(all_roots(self.root)))

    def front_matter(self, heading: Element) -> "HtmlPage":
        """Return the text from a heading to the first paragraph, where authors usually stand."""
        return HtmlPage(_until_prose(_walk_from(heading)))

    def excerpt(self, start: int, end: int) -> tuple["HtmlPage", Element]:
        """Return a small element that holds this part of `plain_text`, as a page and by itself.

        The page includes the next element, in which a list's button may stand.
        """
        element, size = self.root, len(self.plain_text)
        while size > _EXCERPT:
            at = len(element.text or "")
            for child in element:
                size = len(_plain_text(child))
                if at + size >= end:
                    break
                at += size + len(child.tail or "")
            if not len(element) or not at <= start < end <= at + size:
                break
            element, start, end = child, start - at, end - at
        tops = [element, *islice(element.itersiblings(), 1)]
        opened = [("skip", ancestor) for ancestor in element.iterancestors()][::-1]
        return HtmlPage(chain(opened, walk(tops))), element

    @cached_property
    def plain_text(self) -> str:
        """The text without marks, which is much quicker to get than `whole`."""
        return _plain_text(self.root)


def _plain_text(element: Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def _keep_line_breaks(block: Element) -> None:
    """Protect the block's line breaks, which would otherwise be read as spaces."""
    for element in block.iter():
        if element.text and not _CONTROL.search(element.text):
            element.text = element.text.replace("\n", "\u2028")
        if element is not block and element.tail and not _CONTROL.search(element.tail):
            element.tail = element.tail.replace("\n", "\u2028")


def _split_at_wide_spaces(text: str) -> str:
    """Treat several hard spaces as a tag, because pages separate names with them."""
    if "\xa0\xa0" in text or "\xa0 \xa0" in text or "\u2003" in text:
        return _WIDE_SPACE.sub(lambda gap: INLINE * len(gap[0]), text)
    return text


def _walk_from(first: Element) -> Iterator[Event]:
    ancestors = list(first.iterancestors())
    yield from (("skip", ancestor) for ancestor in reversed(ancestors))
    yield from walk([first])
    for element, parent in zip((first, *ancestors), ancestors, strict=False):
        yield from walk(element.itersiblings())
        yield "end", parent


def _until_prose(events: Iterator[Event]) -> Iterator[Event]:
    for event in events:
        yield event
        text = event[1].text if event[0] == "start" else None
        if text and len(text) > _PROSE and text.count(" the ") > 1:
            return


class HtmlPage(FlatText):
    """Text with a mark for each tag. `text`, `shape` and `letters` share the same offsets."""

    def __init__(self, events: Iterable[Event]) -> None:
        super().__init__(events, _OPENING, _CLOSING, BLOCK)
        self.last_start = self._offsets[-2]
        self.shape = to_ascii_shape(_split_at_wide_spaces(self.text))

    @cached_property
    def letters(self) -> bytes:
        """The text in lower-case ASCII, to search in."""
        return self.shape.encode("ascii", "replace").lower()

    def shown(self, start: int, end: int) -> str:
        """Return part of the text as a browser shows it, on one line and short enough to quote."""
        text = collapse(without_inline_marks(self.text[start : min(end, start + 20_000)]))
        return text if len(text) <= LONGEST_QUOTE else text[: LONGEST_QUOTE - 1] + "…"

    def count_letters(self, start: int, end: int) -> int:
        """Count the letters and digits in a range. Only its first 50,000 characters are read."""
        return len(self.letters[start : min(end, start + 50_000)].translate(None, NOT_LETTERS))

    def has(self, element: Element) -> bool:
        return element in self._opens

    def end(self, element: Element) -> int:
        """Return the offset after the element's closing mark, or after the end of the text."""
        return self.content_end(element) + 1

    def opening_in(self, start: int, end: int) -> Iterator[Element]:
        """The elements that start in this stretch, in order."""
        for place in range(bisect_left(self._offsets, start), len(self._elements)):
            if self._offsets[place] >= end:
                return
            if self._opens[self._elements[place]] == place:
                yield self._elements[place]

    def element_at(self, offset: int) -> Element:
        """The innermost element that holds this character."""
        place = min(bisect_right(self._offsets, offset), len(self._elements)) - 1
        element = self._elements[place]
        parent = element.getparent()
        return element if self._opens.get(element) == place or parent is None else parent

    def around(self, start: int, end: int) -> Element:
        """The innermost element that holds this stretch of text."""
        element = self.element_at(start)
        while self.end(element) < end and (parent := element.getparent()) is not None:
            element = parent
        return element
