"""Parse a page's bytes or text into an element tree, and notice a page that is cut off."""

import re
from typing import TypeAlias

from lxml import etree
from w3lib.encoding import html_to_unicode

Element: TypeAlias = etree._Element

_MARKER = "byline-end-of-page"
_UNFINISHED_TAG = re.compile(r"<(?:[A-Za-z/!][^>]*+)?")
_OPENS_DOCUMENT = re.compile(r"<(?:!doctype|html|head|body)[\s>]", re.IGNORECASE)
_CLOSES_DOCUMENT = re.compile(r"</(?:html|body)\s*>", re.IGNORECASE)
_CLOSED = re.compile(rf"{_CLOSES_DOCUMENT.pattern}\s*\Z", re.IGNORECASE)


def parse(html: bytes | str, charset: str | None = None) -> Element | None:
    """Return the root element, or None for an empty page."""
    return _parse(_decode(html, charset))


def parse_to_end(
    html: bytes | str, charset: str | None = None
) -> tuple[Element | None, frozenset[Element]]:
    """Return the root element and, if the page is cut off, the elements still open at its end.

    The parser closes open elements without saying so. We therefore add a marker after the text, and
    see which elements contain it.
    """
    text = _decode(html, charset)
    if _CLOSED.search(text[-200:]) or not text.strip():
        return _parse(text), frozenset()
    tag_start = text.rfind("<")
    stops_in_tag = bool(_UNFINISHED_TAG.fullmatch(text, max(tag_start, 0)))
    root = _parse(f'{text[:tag_start] if stops_in_tag else text}<link id="{_MARKER}">')
    if root is None:
        return None, frozenset()
    last = all_roots(root)[-1]
    while len(last):
        last = last[-1]
    around = frozenset(last.iterancestors())
    if last.get("id") != _MARKER or last.tag != "link":
        # The page stops inside an attribute, a comment or a script, which took the marker in.
        return root, around | {last}
    next(last.iterancestors()).remove(last)
    tags = {element.tag for element in around}
    is_fragment = not _OPENS_DOCUMENT.search(text) and tags <= {"html", "head", "body"}
    was_closed = tags <= {"html", "body"} and _CLOSES_DOCUMENT.search(text)
    return root, frozenset() if was_closed or (is_fragment and not stops_in_tag) else around


def all_roots(root: Element) -> list[Element]:
    """Return the root, and the further roots that the parser makes of content after </html>."""
    return [root, *root.itersiblings()]


def _decode(html: bytes | str, charset: str | None) -> str:
    if isinstance(html, str):
        return html
    if html[-5:].lower() == b"<meta":
        html += b" "  # The search for a declared encoding crashes on a page that stops here.
    return html_to_unicode(charset and f"text/html; charset={charset}", html)[1]


def _parse(html: str) -> Element | None:
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True, collect_ids=False
    )
    try:
        root = etree.fromstring(html.encode(errors="replace"), parser)
    except etree.XMLSyntaxError:
        return None
    if root is not None and parser.error_log.filter_from_fatals():
        _mark_as_broken_off(root)
    return root


def _mark_as_broken_off(element: Element) -> None:
    """Add "…" where the parser gave up. One unclosed tag per author can pass its 2,048 levels."""
    while len(element):
        element = element[-1]
    element.text = f"{element.text or ''} …"
