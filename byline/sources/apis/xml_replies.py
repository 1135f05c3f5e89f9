"""Parse an XML reply without expanding entities, reading a DTD or touching the network."""

import json
import re
from typing import Any

from lxml import etree

from byline.sources.markup import plain_text
from byline.sources.replies import foreign_body

Element = etree._Element

_FIRST_TAG = re.compile(r"<(?![?!])(?:[\w-]+:)?([\w-]+)")


def root_name(data: bytes) -> str | None:
    """The name of the outermost element, without its prefix. None for what is not markup."""
    head = data[:4096].decode(json.detect_encoding(data), "replace").lstrip()
    match = _FIRST_TAG.search(head) if head.startswith("<") else None
    return match[1] if match else None


def parse(service: str, body: bytes, *roots: str) -> Element:
    """The outermost element, which must have one of these names. A cut file is refused."""
    if root_name(body) not in roots:
        raise foreign_body(service, body)
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, load_dtd=False, remove_comments=True
    )
    try:
        return etree.fromstring(body.lstrip(), parser)
    except etree.XMLSyntaxError:
        raise foreign_body(service, body) from None


def text_of(element: Element | None, path: str = ".") -> str:
    """The plain text of the first element at `path`, with that of its children."""
    found = element if element is None or path == "." else element.find(path)
    if found is None:
        return ""
    return plain_text("".join(found.itertext()) if len(found) else found.text)


def as_json(element: Element) -> Any:
    """The element as its service writes it in JSON: repeated children become a list."""
    if not len(element) and not element.attrib:
        return element.text
    parts: dict[str, list[Any]] = {}
    for child in element.iterchildren("*"):
        parts.setdefault(etree.QName(child).localname, []).append(as_json(child))
    value = {name: items if len(items) > 1 else items[0] for name, items in parts.items()}
    return {**dict(element.items()), **value}
