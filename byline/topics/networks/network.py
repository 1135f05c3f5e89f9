"""The types that describe a network. They can be imported without networkx."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Node:
    """A person or a paper."""

    key: str
    label: str
    size: int
    """A person's papers, or the citations that a paper has from within the network."""
    community: int
    """Numbered from 0, the largest first. A node without links is a community of its own."""


@dataclass(frozen=True, slots=True)
class Link:
    source: str
    target: str
    weight: float
    papers: int
    """How many joint or citing papers make up the link."""


@dataclass(frozen=True, slots=True)
class Network:
    """Nodes in order of key, and links in order of source and target."""

    nodes: tuple[Node, ...]
    links: tuple[Link, ...]
    directed: bool = False
    left_out: tuple[str, ...] = ()
    """The ids of papers that made no links, because their teams are too large."""

    @property
    def communities(self) -> tuple[tuple[Node, ...], ...]:
        """The members of each community, by its number."""
        members: dict[int, list[Node]] = {}
        for node in self.nodes:
            members.setdefault(node.community, []).append(node)
        return tuple(tuple(members[number]) for number in sorted(members))
