"""Lay a network out for drawing: each community fills a disc, and linked discs lie close."""

from collections import defaultdict
from math import pi, sqrt

import networkx as nx  # type: ignore[import-untyped]
import numpy as np

from byline.topics.arrays import Array
from byline.topics.networks.build import numbered_graph
from byline.topics.networks.network import Network

# Points are complex numbers, and the unit of length is the least gap between two nodes.
_GOLDEN_TURN = pi * (3 - sqrt(5))
_SPACING = 0.65
_MARGIN = 0.9
_MAX_SPRING_NODES = 400
_DISCS_FITTED = 120
_DIRECTIONS = np.exp(2j * pi * np.arange(16) / 16)


def layout(network: Network) -> dict[str, tuple[float, float]]:
    """Each node's x and y, from 0 to 1. No two nodes coincide, and no two communities overlap."""
    if not network.nodes:
        return {}
    graph = numbered_graph([node.key for node in network.nodes], network.links)
    members = defaultdict(list)
    for at, node in enumerate(network.nodes):
        members[node.community].append(at)
    groups = [members[number] for number in sorted(members)]
    radii = np.array([_SPACING * sqrt(len(group)) + _MARGIN for group in groups])
    points = np.zeros(len(network.nodes), complex)
    for group, centre in zip(groups, _centres(radii, _community_links(graph, groups)), strict=True):
        points[group] = centre + _place_members(graph, group)
    plane = np.column_stack([points.real, points.imag])
    low, high = plane.min(axis=0), plane.max(axis=0)
    scaled = 0.5 + (plane - (low + high) / 2) / max(1.0, *(high - low))
    return {
        node.key: (abs(round(x, 6)), abs(round(y, 6)))
        for node, (x, y) in zip(network.nodes, scaled.tolist(), strict=True)
    }


def _place_members(graph: "nx.Graph[int]", group: list[int]) -> Array:
    """Give each node the free slot nearest its spring-layout position, the best linked first."""
    turns = np.arange(len(group))
    slots: Array = _SPACING * np.sqrt(turns + 0.5) * np.exp(1j * _GOLDEN_TURN * turns)
    order = sorted(range(len(group)), key=lambda at: -len(graph[group[at]]))
    points = np.zeros(len(group), complex)
    points[order] = slots
    core = order[:_MAX_SPRING_NODES]
    if len(core) > 3:
        inner: nx.Graph[int] = nx.Graph()
        inner.add_nodes_from(group[at] for at in core)
        inner.add_edges_from([(a, b) for a in list(inner) for b in graph[a] if b in inner])
        spring = nx.spring_layout(inner, seed=0, scale=abs(slots[len(core) - 1]))
        free = slots[: len(core)].copy()
        for at in core:
            slot = np.argmin(abs(free - complex(*spring[group[at]])))
            points[at], free[slot] = free[slot], np.inf
    return points


def _community_links(graph: "nx.Graph[int]", groups: list[list[int]]) -> Array:
    """The weight of the links between each two of the largest communities."""
    fitted = groups[:_DISCS_FITTED]
    group_of = {at: number for number, group in enumerate(fitted) for at in group}
    ties = np.zeros((len(fitted), len(fitted)))
    for a, b, data in graph.edges(data=True):
        if a in group_of and b in group_of:
            ties[group_of[a], group_of[b]] += data["weight"]
    return ties + ties.T


def _centres(radii: Array, ties: Array) -> Array:
    """Put each large disc beside those it is linked to, and the small ones in rings around them."""
    centres = np.zeros(len(radii), complex)
    for new in range(1, len(ties)):
        reach = radii[:new] + radii[new]
        options = (centres[:new, None] + reach[:, None] * _DIRECTIONS).ravel()
        distances = abs(options[:, None] - centres[:new])
        pull = ties[new, :new] / max(ties[new, :new].sum(), 1e-9)
        cost = distances @ pull + abs(options)
        cost[(distances < reach - 1e-6).any(axis=1)] = np.inf
        centres[new] = options[np.argmin(cost.round(6))]
    new = len(ties)
    edge = float(np.max(abs(centres[:new]) + radii[:new]))
    while new < len(radii):
        radius = radii[new:].max()
        room = min(len(radii) - new, int(pi / np.arcsin(radius / (edge + radius))))
        centres[new : new + room] = (edge + radius) * np.exp(2j * pi * np.arange(room) / room)
        new, edge = new + room, edge + 2 * radius
    return centres
