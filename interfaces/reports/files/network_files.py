"""A network as JSON, GraphML or an SVG file."""

from application.analysis.network_kinds import Links
from application.analysis.networks import Charted
from byline import topics
from interfaces.reports.html.network_picture import MOST_NODES, picture

TITLES = {
    Links.COAUTHORS: "Who writes with whom",
    Links.CITATIONS: "Who cites whom",
    Links.PAPERS: "Which paper cites which",
}


def as_data(found: Charted) -> dict[str, object]:
    whole = found.network
    return {
        "kind": found.kind,
        "department": found.department or None,
        "directed": whole.directed,
        "nodes": [{"key": n.key, "label": n.label, "size": n.size} for n in whole.nodes],
        "links": whole.links,
        "communities": [
            {"number": c.number, "keyphrases": c.keyphrases, "members": [n.key for n in c.members]}
            for c in found.communities
        ],
        "papers_without_links": whole.left_out,
    }


def as_graphml(found: Charted) -> bytes:
    whole = found.network
    return topics.to_graphml(
        whole, topics.layout(whole) if len(whole.nodes) <= MOST_NODES else None
    )


def as_svg(found: Charted) -> bytes:
    legend = [", ".join(one.keyphrases) for one in found.communities]
    return picture(found.linked, TITLES[found.kind], legend=legend).encode()
