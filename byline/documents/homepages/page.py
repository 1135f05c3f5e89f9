"""One parse of a web page: its title, its text without the site's menus, and its links."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

from byline.documents.homepages.addresses import unwrap_redirect
from byline.html.parser import Element, parse
from byline.html.text import BREAK, FlatText, block_lines, single_line

MAX_HTML_LENGTH = 4_000_000
"""Only this many bytes or characters of a page are read."""
MAX_LINKS = 10_000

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
    """A frame or an immediate redirect, whose target stands in for the page."""


class WebPage:
    """Each part is worked out when first asked for. Plain text is a page too."""

    def __init__(self, html: str | bytes, charset: str | None = None) -> None:
        root = parse(html[:MAX_HTML_LENGTH], charset)
        # Content after </html> makes further roots.
        self._roots = [] if root is None else [root, *root.itersiblings()]
        self.title = single_line(next((t.text or "" for t in self._elements("title")), "")[:400])
        self._page = FlatText(self._roots)

    @cached_property
    def text(self) -> str:
        """What is not a menu or a footer, with one line for each block."""
        whole, parts, at = self._page.text, [], 0
        for start, end in self._furniture:
            parts.append(whole[at:start])
            at = end
        return block_lines(BREAK.join([*parts, whole[at:]])) or self.whole_text

    @cached_property
    def whole_text(self) -> str:
        return block_lines(self._page.text)

    @cached_property
    def headings(self) -> list[str]:
        """The first few headings outside the menus."""
        return [text for at, text in self._headings if not self._in_furniture(at)][:4]

    @cached_property
    def section_headings(self) -> dict[str, int]:
        """The text of each heading and of each fold's label, with its level from 1 to 4."""
        page, nodes = self._page, self._elements(*_HEADINGS, "summary")
        texts = (
            single_line(page.text[(at := page.start(n)) : min(page.end(n), at + 1000)])
            for n in nodes
        )
        levels = (2 if node.tag == "summary" else int(str(node.tag)[1]) for node in nodes)
        return dict(zip(texts, levels, strict=True))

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
        start, end = page.start(node), page.end(node)
        text = single_line(page.text[start : min(end, start + 1000)])[:200]
        if not text:
            picture = node.find(".//img")
            text = (node if picture is None else picture).get("alt") or node.get("title") or ""
        if self._in_furniture(start):
            return Anchor(href, text[:200], in_menu=True)
        before = page.text[max(0, start - _CONTEXT_LENGTH) : start].rpartition(BREAK)[2]
        after = page.text[end : end + _CONTEXT_LENGTH].partition(BREAK)[0]
        around = single_line(f"{before} {after}") or self._row_text(node)
        place = bisect_right(self._headings, (start, ""))
        heading = self._headings[place - 1][1] if place else ""
        return Anchor(href, text[:200], around, heading, False, node.tag in ("frame", "meta"))

    def _row_text(self, node: Element) -> str:
        """A link alone in its cell, such as "Profile", is explained by its row or card."""
        page, text = self._page, ""
        start, end = page.start(node), page.end(node)
        for _, parent in zip(range(3), node.iterancestors(), strict=False):
            low, high = page.start(parent), page.end(parent)
            if text or parent.tag in ("ul", "ol") or high - low > 6 * _CONTEXT_LENGTH:
                break
            text = single_line(f"{page.text[low:start]} {page.text[end:high]}")
        return text[:_CONTEXT_LENGTH]

    @cached_property
    def _headings(self) -> list[tuple[int, str]]:
        page, found = self._page, []
        for node in self._elements(*_HEADINGS):
            start = page.start(node)
            if text := single_line(page.text[start : min(page.end(node), start + 1000)]):
                found.append((start, text[:150]))
        return found

    @cached_property
    def _furniture(self) -> list[tuple[int, int]]:
        """The stretches of text that are the site's rather than the page's, in order."""
        page = self._page
        held = [page.start(node) for node in self._elements("main", "h1", "article")]
        stretches: list[tuple[int, int]] = []
        for node in self._elements(*_CONTAINERS):
            start, end = page.start(node), page.end(node)
            if (stretches and start < stretches[-1][1]) or not _is_navigation(node):
                continue
            # A wrapper of the whole page may be styled "has-menu", and a <nav> left unclosed.
            place = bisect_right(held, start)
            wraps = place < len(held) and held[place] < end
            if not wraps and (node.tag in ("nav", "ul") or end - start < 0.7 * len(page.text)):
                stretches.append((start, end))
        return stretches

    def _in_furniture(self, offset: int) -> bool:
        place = bisect_right(self._furniture, (offset, len(self._page.text)))
        return place > 0 and offset < self._furniture[place - 1][1]

    def _elements(self, *tags: str) -> list[Element]:
        return [node for root in self._roots for node in root.iter(*tags)]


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
