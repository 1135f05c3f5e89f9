"""A parsed web page: its title, its text without the site's menus, and its links."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

from lxml import etree

from byline.documents.homepages.addresses import unwrap_redirect
from byline.html.parser import Element, all_roots, parse
from byline.html.text import BLOCK_TAGS, FlatText, walk

MAX_HTML_LENGTH = 4_000_000
"""Only this many bytes or characters of a page are read."""
MAX_LINKS = 10_000

_BREAK = "\x01"
"""Stands between two blocks. A line end in the HTML source is only a space."""
_MORE_BLOCKS = "aside br button dir footer form label menu nav noframes"
_MARKS: dict[object, str] = dict.fromkeys(BLOCK_TAGS.union(_MORE_BLOCKS.split()), _BREAK)
_HIDDEN_TAGS = ("script", "style", "svg", "select", "title", "template")
_HEADINGS = ("h1", "h2", "h3", "h4")
_CONTAINERS = ("nav", "footer", "header", "div", "ul")
_NAVIGATION_ROLES = frozenset({"navigation", "contentinfo", "search", "menu", "menubar"})
_NAVIGATION_NAMES = re.compile(
    r"(?<![a-z])(?:(?:main|top|site|sub|mega|global|side)?(?:nav|navbar|navigation|menu|footer)"
    r"|breadcrumbs?|cookies?)(?![a-z])"
)
_REFRESH = re.compile(r"\s*\d{1,2}\s*[;,]\s*url\s*=\s*['\"]?([^'\"]+)", re.I)
_CONTEXT_LENGTH = 160


@dataclass(frozen=True, slots=True)
class Anchor:
    """A link as it is written. `around` is the text on both sides, within its line or row."""

    href: str
    text: str
    around: str = ""
    heading: str = ""
    in_menu: bool = False
    is_embedded: bool = False
    """Whether it is a frame or an immediate redirect, whose target is the page's real content."""


class WebPage:
    """A page given as HTML or plain text. Each property is computed on first use."""

    def __init__(self, html: str | bytes, charset: str | None = None) -> None:
        root = parse(html[:MAX_HTML_LENGTH], charset)
        self._roots = [] if root is None else all_roots(root)
        self.title = _single_line(next((t.text or "" for t in self._elements("title")), "")[:400])
        for top in self._roots:
            etree.strip_elements(top, *_HIDDEN_TAGS, with_tail=False)
        self._page = FlatText(walk(self._roots), _MARKS, _MARKS)

    @cached_property
    def text(self) -> str:
        """The text without menus and footers, with one line for each block."""
        whole, parts, at = self._page.text, [], 0
        for start, end in self._navigation:
            parts.append(whole[at:start])
            at = end
        return _block_lines(_BREAK.join([*parts, whole[at:]])) or self.whole_text

    @cached_property
    def whole_text(self) -> str:
        return _block_lines(self._page.text)

    @cached_property
    def headings(self) -> list[str]:
        """The first few headings outside the menus."""
        return [text for at, text in self._headings if not self._in_navigation(at)][:4]

    @cached_property
    def section_headings(self) -> dict[str, int]:
        """The text of each heading and <summary>, with its level from 1 to 4."""
        return {
            self._text_of(node): 2 if node.tag == "summary" else int(str(node.tag)[1])
            for node in self._elements(*_HEADINGS, "summary")
        }

    @cached_property
    def base(self) -> str:
        return next((node.get("href", "") for node in self._elements("base")), "")

    @cached_property
    def anchors(self) -> list[Anchor]:
        found = []
        for node in self._elements("a", "area", "frame", "iframe", "meta"):
            if href := _target(node):
                found.append(self._anchor(node, unwrap_redirect(href)))
                if len(found) == MAX_LINKS:
                    break
        return found

    def _anchor(self, node: Element, href: str) -> Anchor:
        page = self._page
        start, end = page.start(node), page.content_end(node)
        text = self._text_of(node)[:200]
        if not text:
            picture = node.find(".//img")
            text = (node if picture is None else picture).get("alt") or node.get("title") or ""
        if self._in_navigation(start):
            return Anchor(href, text[:200], in_menu=True)
        before = page.text[max(0, start - _CONTEXT_LENGTH) : start].rpartition(_BREAK)[2]
        after = page.text[end : end + _CONTEXT_LENGTH].partition(_BREAK)[0]
        around = _single_line(f"{before} {after}") or self._row_text(node)
        place = bisect_right(self._headings, (start, ""))
        heading = self._headings[place - 1][1] if place else ""
        return Anchor(href, text[:200], around, heading, False, node.tag in ("frame", "meta"))

    def _row_text(self, node: Element) -> str:
        """Return the text of the row or card around a link that is alone in its cell."""
        page, text = self._page, ""
        start, end = page.start(node), page.content_end(node)
        for _, parent in zip(range(3), node.iterancestors(), strict=False):
            low, high = page.start(parent), page.content_end(parent)
            if text or parent.tag in ("ul", "ol") or high - low > 6 * _CONTEXT_LENGTH:
                break
            text = _single_line(f"{page.text[low:start]} {page.text[end:high]}")
        return text[:_CONTEXT_LENGTH]

    @cached_property
    def _headings(self) -> list[tuple[int, str]]:
        nodes = self._elements(*_HEADINGS)
        return [(self._page.start(n), text[:150]) for n in nodes if (text := self._text_of(n))]

    def _text_of(self, node: Element) -> str:
        start, end = self._page.start(node), self._page.content_end(node)
        return _single_line(self._page.text[start : min(end, start + 1000)])

    @cached_property
    def _navigation(self) -> list[tuple[int, int]]:
        """The ranges of the text that are menus, footers or cookie notices, in order."""
        page = self._page
        held = [page.start(node) for node in self._elements("main", "h1", "article")]
        stretches: list[tuple[int, int]] = []
        for node in self._elements(*_CONTAINERS):
            start, end = page.start(node), page.content_end(node)
            if (stretches and start < stretches[-1][1]) or not _is_navigation(node):
                continue
            # A wrapper of the whole page may be styled "has-menu", and a <nav> left unclosed.
            place = bisect_right(held, start)
            wraps = place < len(held) and held[place] < end
            if not wraps and (node.tag in ("nav", "ul") or end - start < 0.7 * len(page.text)):
                stretches.append((start, end))
        return stretches

    def _in_navigation(self, offset: int) -> bool:
        place = bisect_right(self._navigation, (offset, len(self._page.text)))
        return place > 0 and offset < self._navigation[place - 1][1]

    def _elements(self, *tags: str) -> list[Element]:
        return [node for root in self._roots for node in root.iter(*tags)]


def _single_line(text: str) -> str:
    return " ".join(text.replace(_BREAK, " ").split())


def _block_lines(text: str) -> str:
    return "\n".join(filter(None, [" ".join(block.split()) for block in text.split(_BREAK)]))


def _is_navigation(node: Element) -> bool:
    if node.tag in ("nav", "footer") or node.get("role") in _NAVIGATION_ROLES:
        return True
    if node.tag == "header":
        return len(node.findall(".//a")) > 12
    names = f"{node.get('class', '')} {node.get('id', '')}"
    return len(names) > 3 and _NAVIGATION_NAMES.search(names.lower()) is not None


def _target(node: Element) -> str | None:
    if node.tag != "meta":
        return node.get("href") or node.get("src")
    is_refresh = node.get("http-equiv", "").lower() == "refresh"
    found = _REFRESH.match(node.get("content", "")) if is_refresh else None
    return found[1] if found else None
