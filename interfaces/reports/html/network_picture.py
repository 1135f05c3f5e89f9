"""Draw a network as an SVG picture, for a file or a page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import sqrt

from byline import topics
from byline.topics.networks.network import Network, Node
from interfaces.reports.html.jinja import environment
from interfaces.reports.terminal.text import printable

MOST_NODES = 3000
COLOURS = (
    *("#2f6db5", "#e0892b", "#2e9667", "#c8483f", "#8660b8", "#1fa3b5"),
    *("#c75b9b", "#8f9a23", "#94603a", "#1f3a5f", "#e2bd2d", "#7fb0e0"),
)
"""The colours of the largest communities. The others are grey."""

_GREY = "#a3abb6"
_WIDTH, _MARGIN = 1000, 70
_LETTER, _LINE, _KEY_LINE = 6.6, 14, 20
_MOST_LETTERS, _LONGEST_LABEL = 750, 30
_MOST_LINKS = 6000
_NOT_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class Dot:
    node: Node
    x: float
    y: float
    radius: float

    @property
    def colour(self) -> str:
        return colour_of(self.node.community + 1)

    @property
    def name(self) -> str:
        return _in_xml(self.node.label)

    @property
    def label(self) -> str:
        name = self.name
        return name if len(name) <= _LONGEST_LABEL else f"{name[: _LONGEST_LABEL - 1].rstrip()}…"


def _in_xml(text: str) -> str:
    return _NOT_XML.sub("", printable(text))


def colour_of(community: int) -> str:
    return COLOURS[community - 1] if community <= len(COLOURS) else _GREY


def picture(
    network: Network, title: str, address: str | None = None, legend: Sequence[str] = ()
) -> str:
    """Draw the network. If `address` is given, each node links to it plus the node's key.

    `legend` says what each community works on, in the order of the communities.
    """
    dots = {dot.node.key: dot for dot in _dots(network)}
    strongest = sorted(network.links, key=lambda link: -link.weight)[:_MOST_LINKS]
    lines = [
        (dots[link.source], dots[link.target], round(min(4, 0.4 + sqrt(link.weight)), 1))
        for link in strongest
    ]
    top = min((dot.y for dot in dots.values()), default=0) - _MARGIN / 2
    bottom = max((dot.y for dot in dots.values()), default=0) + _MARGIN / 2
    key = [
        (colour, _in_xml(text), round(bottom + _KEY_LINE * row))
        for row, (colour, text) in enumerate(zip(COLOURS, legend, strict=False))
    ]
    return (
        environment()
        .get_template("network.svg")
        .render(
            title=_in_xml(title),
            box=(0, round(top), _WIDTH, round(bottom - top + _KEY_LINE * len(key))),
            dots=dots.values(),
            lines=lines,
            labelled=list(_labelled(list(dots.values()))),
            address=address,
            key=key,
        )
    )


def _dots(network: Network) -> Iterator[Dot]:
    places, room = topics.layout(network), _WIDTH - 2 * _MARGIN
    xs, ys = ([place[axis] for place in places.values()] or [0] for axis in (0, 1))
    upright = max(ys) - min(ys) > max(xs) - min(xs)
    # A handful of nodes is not spread over the whole width.
    room = min(room, round(110 * sqrt(len(places))))
    largest = min(16.0, 0.3 * room / sqrt(len(places) or 1))
    most = max((node.size for node in network.nodes), default=0) or 1
    for node in network.nodes:
        x, y = places[node.key][::-1] if upright else places[node.key]
        radius = largest * (0.3 + 0.7 * sqrt(node.size / most))
        at = (round(_WIDTH / 2 + (share - 0.5) * room, 1) for share in (x, y))
        yield Dot(node, next(at), next(at), round(radius, 1))


def _labelled(dots: Sequence[Dot]) -> Iterator[Dot]:
    """Choose the nodes to label: the largest first, if the label covers no other or larger one."""
    placed: list[Dot] = []
    for dot in sorted(dots, key=lambda dot: (-dot.node.size, dot.node.key)):
        if sum(len(other.label) for other in placed) > _MOST_LETTERS:
            return
        if not any(_collide(dot, other) or _hides(dot, other) for other in placed):
            placed.append(dot)
            yield dot


def _collide(a: Dot, b: Dot) -> bool:
    across = abs(a.x - b.x) < _LETTER * (len(a.label) + len(b.label) + 2) / 2
    return across and abs(a.y - a.radius - b.y + b.radius) < _LINE


def _hides(labelled: Dot, other: Dot) -> bool:
    across = abs(labelled.x - other.x) < _LETTER * len(labelled.label) / 2 + other.radius
    middle = labelled.y - labelled.radius - _LINE / 2
    return across and abs(middle - other.y) < _LINE / 2 + other.radius
