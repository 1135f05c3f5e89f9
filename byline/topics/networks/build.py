"""Build co-authorship and citation networks with their communities, and write them as GraphML."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from io import BytesIO
from itertools import combinations, product

import networkx as nx  # type: ignore[import-untyped]

from byline.topics.networks.network import Link, Network, Node
from byline.topics.paper import LARGEST_TEAM, Paper, sorted_by_id

_Shares = dict[tuple[str, str], list[float]]


def coauthor_network(papers: Iterable[Paper], names: Mapping[str, str] | None = None) -> Network:
    """Link the `people` of each paper. `names` labels them, and adds those without papers.

    A paper of n authors adds 1/(n - 1) to each link, so it gives a person one unit at most.
    """
    teams, left_out, sizes = _teams(papers, names)
    shares: _Shares = defaultdict(list)
    for paper in teams:
        others = paper.team_size - 1
        for pair in combinations(sorted(set(paper.people)), 2):
            shares[pair].append(1 / others)
    links = _links(shares)
    return Network(_nodes(sizes, names or {}, links), links, False, left_out)


def citation_network(papers: Iterable[Paper]) -> Network:
    """Link each paper to those that it cites, among the papers given."""
    ordered = sorted_by_id(papers)
    titles = {paper.id: paper.title for paper in ordered}
    links = tuple(
        Link(paper.id, cited, 1.0, 1)
        for paper in ordered
        for cited in sorted(set(paper.cites))
        if cited in titles and cited != paper.id
    )
    sizes = dict.fromkeys(titles, 0) | Counter(link.target for link in links)
    return Network(_nodes(sizes, titles, links), links, directed=True)


def citing_people_network(
    papers: Iterable[Paper], names: Mapping[str, str] | None = None
) -> Network:
    """Link each person to those whose papers they cite, leaving out papers that they wrote too."""
    teams, left_out, sizes = _teams(papers, names)
    by_id = {paper.id: paper for paper in teams}
    shares: _Shares = defaultdict(list)
    for paper in teams:
        of_paper: dict[tuple[str, str], float] = defaultdict(float)
        for cited in (by_id[key] for key in sorted(set(paper.cites)) if key in by_id):
            pairs = paper.team_size * cited.team_size
            for pair in product(set(paper.people) - set(cited.people), set(cited.people)):
                of_paper[pair] += 1 / pairs
        for pair, share in of_paper.items():
            shares[pair].append(share)
    links = _links(shares)
    return Network(_nodes(sizes, names or {}, links), links, True, left_out)


def _teams(
    papers: Iterable[Paper], names: Mapping[str, str] | None
) -> tuple[list[Paper], tuple[str, ...], dict[str, int]]:
    """Return the papers small enough to make links, the others' ids, and each person's count."""
    ordered = sorted_by_id(papers)
    written = Counter(person for paper in ordered for person in set(paper.people))
    return (
        [paper for paper in ordered if paper.team_size <= LARGEST_TEAM],
        tuple(paper.id for paper in ordered if paper.team_size > LARGEST_TEAM),
        dict.fromkeys(names or (), 0) | written,
    )


def _links(shares: _Shares) -> tuple[Link, ...]:
    return tuple(Link(*pair, sum(parts), len(parts)) for pair, parts in sorted(shares.items()))


def _nodes(
    sizes: Mapping[str, int], labels: Mapping[str, str], links: Sequence[Link]
) -> tuple[Node, ...]:
    keys = sorted(sizes)
    graph = numbered_graph(keys, links)
    found = nx.community.louvain_communities(graph, seed=0)
    ranked = sorted(found, key=lambda members: (-len(members), min(members)))
    community = {at: number for number, members in enumerate(ranked) for at in members}
    return tuple(
        Node(key, labels.get(key, key), sizes[key], community[at]) for at, key in enumerate(keys)
    )


def numbered_graph(keys: Sequence[str], links: Iterable[Link]) -> "nx.Graph[int]":
    """Build an undirected graph of indexes, since sets of strings differ in order between runs."""
    place = {key: at for at, key in enumerate(keys)}
    graph: nx.Graph[int] = nx.Graph()
    graph.add_nodes_from(range(len(keys)))
    for link in links:
        ends = place[link.source], place[link.target]
        earlier = graph.edges[ends]["weight"] if graph.has_edge(*ends) else 0.0
        graph.add_edge(*ends, weight=earlier + link.weight)
    return graph


# XML cannot hold these characters, and networkx does not remove them.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def to_graphml(
    network: Network, positions: Mapping[str, tuple[float, float]] | None = None
) -> bytes:
    """Return UTF-8 GraphML, which Gephi and Cytoscape read. `positions` come from `layout`."""
    graph: nx.Graph[str] = nx.DiGraph() if network.directed else nx.Graph()
    # GraphML's ids allow few characters, so the caller's key is an attribute.
    ids = {node.key: f"n{at}" for at, node in enumerate(network.nodes)}
    for node in network.nodes:
        key, label = (_NOT_XML.sub("\ufffd", str(text)) for text in (node.key, node.label))
        graph.add_node(
            ids[node.key], key=key, label=label, size=node.size, community=node.community
        )
        if positions:
            x, y = map(float, positions[node.key])
            graph.add_node(ids[node.key], x=x, y=y)
    for link in network.links:
        graph.add_edge(
            ids[link.source], ids[link.target], weight=float(link.weight), papers=link.papers
        )
    nx.write_graphml(graph, file := BytesIO(), named_key_ids=True)
    return file.getvalue()
