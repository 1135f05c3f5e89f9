"""Apply an extraction's stored XPath or regular expressions to its page again."""

import re

from byline.authors.embedded import bibtex_lists, joined, names_in_attribute
from byline.authors.extraction import Extraction, ExtractionMethod
from byline.authors.metadata import lists_in_script, read_selected
from byline.authors.text.normalise import tidy
from byline.authors.text.patterns import Window
from byline.authors.xpr.elements import ElementReader
from byline.authors.xpr.path import reader_like
from byline.html.page import EDGES, HtmlDocument, HtmlPage
from byline.html.parser import Element, parse
from byline.names.parsing import Name, parse_name


def replay(html: bytes | str, found: Extraction, *, charset: str | None = None) -> tuple[Name, ...]:
    """Return the names that the evidence selects, without using seeds or judging the list."""
    root, xpath = parse(html, charset), found.evidence.xpath
    if root is None or xpath is None:
        return ()
    selected = root.xpath(xpath)
    if found.method is ExtractionMethod.METADATA:
        return tuple(map(parse_name, _by_metadata(root, selected, found)))
    page = HtmlDocument(root).whole()
    nodes = [node for node in root.xpath(xpath) if not isinstance(node, str)]
    read = _by_elements if found.method is ExtractionMethod.XPR else _by_patterns
    names = read(page, nodes, found)
    for value in (node for node in selected if isinstance(node, str)):
        names = joined(names, names_in_attribute(value))
    return tuple(map(parse_name, names))


def _by_metadata(root: Element, selected: list[Element], found: Extraction) -> list[str]:
    xpath = found.evidence.xpath or ""
    if xpath.startswith("(//script)"):
        lists = [candidate.names for _, candidate in lists_in_script(selected[0].text or "")]
    elif xpath.startswith("/html"):
        page = HtmlDocument(root).whole()
        holder = root.xpath(xpath)[0]
        entries = bibtex_lists(page, page.start(holder), page.end(holder) + 40)
        lists = [candidate.names for _, candidate in entries]
    else:
        return read_selected(selected, len(found.authors)).names
    quoted = found.evidence.text or ""
    return min((n for n in lists if "; ".join(n).startswith(quoted)), key=len, default=[])


def _by_elements(page: HtmlPage, nodes: list[Element], found: Extraction) -> list[str]:
    for inverted in (False, True):
        first = ElementReader(page, inverted, True)(nodes[0])
        if first and parse_name(first.text) == found.authors[0]:
            return [item.text for item in map(reader_like(page, first), nodes) if item]
    return []


def _by_patterns(page: HtmlPage, nodes: list[Element], found: Extraction) -> list[str]:
    """Match EREG and GREG in turn over the quoted stretch of the selected element."""
    evidence, base, end = found.evidence, page.start(nodes[0]), page.end(nodes[0])
    start, stop = _quoted(page, base, end, evidence.text or "")
    window = Window(tidy(page.shape[start:stop]), page.text[start:stop])
    ereg, greg = re.compile(evidence.ereg or "(?!)"), re.compile(evidence.greg or "(?!)")
    names: list[str] = []
    offset = 0
    while len(names) < len(found.authors) and (name := ereg.match(window.text, offset)):
        names.append(window.name(name.span()))
        if (glue := greg.match(window.text, name.end())) is None:
            break
        offset = glue.end()
    return names


def _quoted(page: HtmlPage, start: int, end: int, quote: str) -> tuple[int, int]:
    """Return the start and end of the quoted byline. A shortened quotation runs to `end`."""
    letters = re.sub(r"\s", "", quote.removesuffix("…"))
    found = re.compile(rf"[\s{EDGES}]*".join(map(re.escape, letters))).search(page.text, start, end)
    if found is None:
        return start, start
    return found.start(), end if quote.endswith("…") else found.end()
