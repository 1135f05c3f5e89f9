"""Share an institution's export out among the members of its roster.

An author id on the roster decides. Other signatures are grouped into clusters, and each cluster is
weighed against the members whose names fit it. docs/methods/attribution.md describes the evidence.
"""

from collections.abc import Sequence

from byline.attribution import findings
from byline.attribution.changed_names import ChangedNames
from byline.attribution.context import PaperContext
from byline.attribution.decide import Decider
from byline.attribution.export import IndexedExport
from byline.attribution.pairings import PairingFinder
from byline.attribution.separate_work import doubt_separate_work
from byline.attribution.settled import settle
from byline.attribution.values import (
    AttributedPaper,
    Attributions,
    ProposedId,
    UnlistedAuthor,
)
from byline.records import Listing, Member

__all__ = ["AttributedPaper", "Attributions", "ProposedId", "UnlistedAuthor", "attribute"]


def attribute(members: Sequence[Member], listings: Sequence[Listing]) -> Attributions:
    """Find each member's papers. Each paper must be in `listings` once."""
    export = IndexedExport(listings)
    people = settle(members, export)
    # Subjects are slow to index, and they do not change whether a second id is certain.
    by_id_alone = export.all_identified and all(member.ids for member in members)
    context = PaperContext(export, subjects=not by_id_alone)
    finder = PairingFinder(export, context, people)
    decider = Decider(export, context, finder, people)
    decider.decide()
    standing = {
        person: doubt_separate_work(person, findings.standing(pairings), export, context)
        for person, pairings in decider.pairings.items()
    }
    changed_names = ChangedNames(export, context, finder, standing)
    papers, proposed = [], []
    attributed = set()
    for person in people:
        pairings = [*standing[person], *changed_names.pairings(person)]
        papers.append(tuple(findings.papers_of(person, pairings, export)))
        proposed.append(tuple(findings.proposed_ids(person, pairings, export)))
        signatures = [(paper, position) for paper, (position, _) in person.by_id.items()]
        signatures += [
            signature for pairing in pairings for signature in pairing.cluster.signatures
        ]
        attributed.update(signatures)
    matched = {paper.listing for own in papers for paper in own}
    return Attributions(
        tuple(papers),
        tuple(proposed),
        tuple(row for row in range(len(listings)) if row not in matched),
        tuple(findings.unlisted_authors(export, attributed)),
        export.institution.name,
    )
