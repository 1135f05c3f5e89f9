"""Clusters: a person's possible papers that attribution decided together, and that are reviewed so.

A cluster is the papers under one author id or, without ids, under one form of a name and with
co-authors or addresses in common.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b

from byline.results.assessment import CountedPaper

_PREFIX = "cluster-"


@dataclass(frozen=True, slots=True)
class OpenCluster:
    key: str
    """What users type to name it."""
    author_id: str | None
    evidence: str
    papers: Sequence[CountedPaper]
    """The most cited come first."""


def is_cluster_key(text: str) -> bool:
    return text.strip().lower().startswith(_PREFIX)


def open_clusters(items: Sequence[CountedPaper]) -> dict[str, OpenCluster]:
    """Return the clusters of the papers that are still only possible, by their keys."""
    grouped: dict[str, tuple[str, list[CountedPaper]]] = {}
    for item in items:
        if (found := item.attribution) and item.is_possible:
            grouped.setdefault(found.cluster, (found.evidence, []))[1].append(item)
    clusters = (
        OpenCluster(_key(name), None if name.startswith("name:") else name, evidence, papers)
        for name, (evidence, papers) in grouped.items()
    )
    return {each.key: each for each in clusters}


def _key(cluster: str) -> str:
    return _PREFIX + blake2b(cluster.encode(errors="replace"), digest_size=4).hexdigest()
