"""The files of an analysis: a network as JSON, GraphML or SVG, and referees as CSV."""

from collections.abc import Iterator

from application.analysis import NetworkKind
from application.analysis.networks import RosterNetwork
from application.analysis.referees import Panel, Panels
from byline import topics
from interfaces.reports.files.csv_files import csv_bytes
from interfaces.reports.html.network_picture import MOST_NODES, picture
from interfaces.reports.terminal.analysis import no_referee_message
from models.analysis.values import AnalysedPerson

TITLES = {
    NetworkKind.COAUTHORS: "Who writes with whom",
    NetworkKind.CITATIONS: "Who cites whom",
    NetworkKind.PAPERS: "Which paper cites which",
}


def as_data(found: RosterNetwork) -> dict[str, object]:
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


def as_graphml(found: RosterNetwork) -> bytes:
    whole = found.network
    return topics.to_graphml(
        whole, topics.layout(whole) if len(whole.nodes) <= MOST_NODES else None
    )


def as_svg(found: RosterNetwork) -> bytes:
    legend = [", ".join(one.keyphrases) for one in found.communities]
    return picture(found.linked, TITLES[found.kind], legend=legend).encode()


_HEADINGS = (
    *("submission", "title", "role", "name", "staff_id", "department", "affiliation"),
    *("score", "why", "cautions", "authors", "institutions"),
)

_Row = tuple[str | None, ...]


def as_csv(found: Panels) -> bytes:
    """Return the suggested referees, and those who were left out, as a table."""
    rows = (
        (panel.id, panel.title, *row, "; ".join(panel.authors), "; ".join(panel.institutions))
        for panel in found.submissions
        for row in _rows(found, panel, (*panel.doubts, *found.notes, *found.notices))
    )
    return csv_bytes([_HEADINGS, *rows])


def _rows(found: Panels, panel: Panel, cautions: tuple[str, ...]) -> Iterator[_Row]:
    for one in panel.referees:
        closest = " | ".join(
            f"{summary.title} ({summary.year or 'undated'})" for summary in one.papers
        )
        doubts = " ".join((*one.doubts, *cautions))
        closest = "A weak match. " * one.weak + closest
        yield "referee", *_who(one.person), f"{one.score:.2f}", closest, doubts
    if not panel.referees:
        yield "none", *[None] * 5, no_referee_message(found, panel), " ".join(cautions)
    for out in panel.conflicts:
        yield "left out", *_who(out.person), None, out.reason, None


def _who(person: AnalysedPerson) -> _Row:
    return person.name, person.staff_id, person.department, person.affiliation
