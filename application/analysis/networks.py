"""A roster's co-authorship and citation networks, with what each community works on."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from heapq import nlargest

from sqlalchemy import Connection

from application.analysis import NetworkKind
from application.analysis.finished import Analysis
from application.results import export_of
from byline import topics
from byline.errors import BylineError
from byline.records import AuthorList
from byline.results.keys import key_of, number_of
from byline.topics.networks.network import Network, Node
from byline.topics.paper import LARGEST_TEAM, Paper
from byline.topics.phrases.pooled import Keyphrase, pooled_keyphrases
from models.analysis import papers, people
from models.analysis.papers import library_papers
from models.db.dialects import chunks
from models.db.serialization import unpack
from models.papers import works
from models.rosters import decisions
from models.rosters.decisions import DecisionKind

_PHRASES, _WEIGHED = 4, 30
_MAX_POOLED = 1000
_BYLINES_AT_ONCE = 2000


@dataclass(frozen=True, slots=True)
class Community:
    number: int
    """Communities are numbered from 1, the largest first."""
    keyphrases: tuple[str, ...]
    members: tuple[Node, ...]
    """The member with the most papers, or citations, comes first."""


@dataclass(frozen=True, slots=True)
class RosterNetwork:
    kind: NetworkKind
    department: str
    network: Network
    communities: list[Community]
    """The communities that have two or more members."""

    @property
    def linked(self) -> Network:
        """The network without its unlinked nodes, which would only clutter a picture."""
        whole = self.network
        ends = {end for link in whole.links for end in (link.source, link.target)}
        nodes = tuple(node for node in whole.nodes if node.key in ends)
        return Network(nodes, whole.links, whole.directed, whole.left_out)


def build_network(
    analysis: Analysis, kind: NetworkKind, department: str | None = None, most: int | None = None
) -> RosterNetwork:
    """Build a department's or the roster's network. One of over `most` nodes is refused."""
    unit, roster_id = analysis.unit(department), analysis.run.roster_id
    size, nodes = (
        (unit.papers, "papers") if kind is NetworkKind.PAPERS else (len(unit.people), "people")
    )
    if most and size > most:
        raise BylineError(
            f"A picture can show {most:,} {nodes}, and these are {size:,}. Choose a department. "
            "`byline network --graphml FILE` exports the whole."
        )
    on_export = export_of(analysis.context, analysis.run)
    with analysis.context.database.snapshot() as connection:
        named = people.by_id(connection, roster_id, unit.people)
        names = {str(number): one.name for number, one in named.items()}
        work_ids = people.work_ids(connection, roster_id, named)
        with_cites = kind is not NetworkKind.COAUTHORS
        written = list(
            library_papers(connection, roster_id, work_ids, named, with_cites=with_cites)
        )
        if kind is NetworkKind.PAPERS:
            network = topics.citation_network(written)
        elif kind is NetworkKind.CITATIONS:
            network = topics.citing_people_network(written, names)
        else:
            # An export has been shared out already, with every byline weighed against everyone.
            joint = written if on_export else _with_unlisted(connection, roster_id, written, named)
            network = topics.coauthor_network(joint, names)
        communities = _communities(connection, roster_id, network, written, kind)
    return RosterNetwork(kind, unit.name, network, communities)


def _with_unlisted(
    connection: Connection, roster_id: int, listed: Sequence[Paper], staff: Iterable[int]
) -> list[Paper]:
    """Add the members whom a byline shows, unless a decision says that the paper is not theirs."""
    members = people.members_of(connection, roster_id, staff)
    found = topics.unlisted_authors(
        _with_bylines(connection, listed), {str(number): one for number, one in members.items()}
    )
    for one in decisions.of_researchers(connection, map(int, set().union(*found.values()))):
        if one.kind is DecisionKind.REJECT:
            for work_id in works.of_listings(connection, one.sides[0]).values():
                found.get(key_of(work_id), set()).discard(str(one.researcher_id))
    return [
        replace(paper, people=(*paper.people, *found[paper.id])) if paper.id in found else paper
        for paper in listed
    ]


def _with_bylines(connection: Connection, written: Sequence[Paper]) -> Iterator[Paper]:
    small = {number_of(paper.id): paper for paper in written if paper.team_size <= LARGEST_TEAM}
    for some in chunks(list(small), _BYLINES_AT_ONCE):
        for work_id, byline in works.packed_bylines(connection, some).items():
            yield replace(small[work_id], authors=unpack(byline, AuthorList))


def _communities(
    connection: Connection,
    roster_id: int,
    network: Network,
    written: Iterable[Paper],
    kind: NetworkKind,
) -> list[Community]:
    groups = {n: members for n, members in enumerate(network.communities) if len(members) > 1}
    work_ids: dict[int, list[int]] = {n: [] for n in groups}
    of_node = {node.key: work_ids[n] for n, members in groups.items() for node in members}
    for paper in written:
        # A paper counts once for each author, so it weighs most in the group that wrote most of it.
        for key in [paper.id] if kind is NetworkKind.PAPERS else paper.people:
            if key in of_node and len(of_node[key]) < _MAX_POOLED:
                of_node[key].append(number_of(paper.id))
    summaries = papers.summaries_of(connection, roster_id, set().union(*work_ids.values()))
    labels = _distinctive(
        {
            n: pooled_keyphrases((summaries[one].keyphrases for one in own), top=_WEIGHED)
            for n, own in work_ids.items()
        }
    )
    return [
        Community(
            n + 1, labels[n], tuple(sorted(members, key=lambda node: (-node.size, node.label)))
        )
        for n, members in groups.items()
    ]


def _distinctive(pooled: Mapping[int, Sequence[Keyphrase]]) -> dict[int, tuple[str, ...]]:
    """Label each community with the phrases that set it apart, not those that all of them use."""
    everywhere: dict[str, float] = defaultdict(float)
    for one in (one for found in pooled.values() for one in found):
        everywhere[one.text] += one.weight

    def distinctiveness(one: Keyphrase) -> float:
        return one.weight * one.weight / everywhere[one.text]

    return {
        number: tuple(one.text for one in nlargest(_PHRASES, found, distinctiveness))
        for number, found in pooled.items()
    }
