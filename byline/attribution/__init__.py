"""Share an institution's export out among the members of its roster.

An author id on the roster decides. Other signatures are grouped into clusters, and each cluster is
weighed against the members whose names fit it. docs/methods/attribution.md describes the evidence.
"""

from collections.abc import Iterable, Sequence

from byline.attribution import findings
from byline.attribution.context import Context
from byline.attribution.decide import Decider
from byline.attribution.export import Export
from byline.attribution.settled import settle
from byline.attribution.values import (
    AttributedPaper,
    Attributions,
    ProposedId,
    Ruling,
    UnlistedAuthor,
)
from byline.records import Listing, Member

__all__ = ["AttributedPaper", "Attributions", "ProposedId", "Ruling", "UnlistedAuthor", "attribute"]


def attribute(
    members: Sequence[Member], listings: Sequence[Listing], rulings: Iterable[Ruling] = ()
) -> Attributions:
    """Find each member's papers. Each paper must be in `listings` once, and later rulings win."""
    export = Export(listings)
    people = settle(members, export, rulings)
    decider = Decider(export, Context(export), people)
    decider.decide()
    papers, proposed = [], []
    claimed = set()
    for person in people:
        claims = findings.standing(decider.claims[person])
        papers.append(tuple(findings.papers_of(person, claims, export)))
        proposed.append(tuple(findings.proposed_ids(person, claims, export)))
        signatures = [(paper, position) for paper, (position, _) in person.by_id.items()]
        signatures += [signature for claim in claims for signature in claim.cluster.signatures]
        claimed.update([each for each in signatures if each[0] not in person.disowned])
    matched = {paper.listing for own in papers for paper in own}
    return Attributions(
        tuple(papers),
        tuple(proposed),
        tuple(row for row in range(len(listings)) if row not in matched),
        tuple(findings.unlisted_authors(export, claimed)),
        export.institution.name,
    )
