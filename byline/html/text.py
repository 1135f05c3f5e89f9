"""A page's text as a browser lays it out, with the place of each element in it."""

from itertools import accumulate

from lxml import etree

from byline.html.parser import Element

BREAK = "\x01"
"""Stands between two blocks, where the page's own line ends are mere spaces."""

_UNSEEN = ("script", "style", "svg", "select", "title", "template")
_BLOCKS = """
    address article aside blockquote br button caption center dd details dir div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr label li main menu nav noframes ol p
    pre section summary table td th tr ul
    """
_EDGES: dict[object, str] = dict.fromkeys(_BLOCKS.split(), BREAK)


class FlatText:
    def __init__(self, roots: list[Element]) -> None:
        self._opens: dict[Element, int] = {}
        self._closes: dict[Element, int] = {}
        parts: list[str] = []
        add, edge, opens, closes = parts.append, _EDGES.get, self._opens, self._closes
        for root in roots:
            etree.strip_elements(root, *_UNSEEN, with_tail=False)
            for event, node in etree.iterwalk(root, events=("start", "end")):
                if event == "start":
                    opens[node] = len(parts)
                    add(edge(node.tag, "") + (node.text or ""))
                else:
                    closes[node] = len(parts)
                    add(edge(node.tag, "") + (node.tail or ""))
        self._offsets = [0, *accumulate(map(len, parts))]
        self.text = "".join(parts)

    def start(self, node: Element) -> int:
        return self._offsets[self._opens[node]]

    def end(self, node: Element) -> int:
        return self._offsets[self._closes[node]]


def single_line(flat: str) -> str:
    """On one line, with single spaces."""
    return " ".join(flat.replace(BREAK, " ").split())


def block_lines(flat: str) -> str:
    """One line for each block."""
    return "\n".join(filter(None, [" ".join(block.split()) for block in flat.split(BREAK)]))
