"""Share an institution's export out among the members of its roster."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from byline.attribution.values import (
    AttributedPaper,
    Attributions,
    ProposedId,
    Ruling,
    UnlistedAuthor,
)
from byline.identity.people import places
from byline.names.comparing import blocking_keys
from byline.names.folding import fold
from byline.names.parsing import parse_name
from byline.records import Listing, Member

__all__ = ["AttributedPaper", "Attributions", "ProposedId", "Ruling", "UnlistedAuthor", "attribute"]


def attribute(
    members: Sequence[Member], listings: Sequence[Listing], rulings: Iterable[Ruling] = ()
) -> Attributions:
    """Find each member's papers. Each paper must be in `listings` only once."""
    ruled = {(each.member, at): each.owns for each in rulings for at in each.listings}
    index: dict[str, set[int]] = defaultdict(set)
    for at, listing in enumerate(listings):
        for author in listing.authors.people:
            for key in (*author.ids, *blocking_keys(author.name)):
                index[key].add(at)
    papers = []
    for number, member in enumerate(members):
        name = member.parsed_name or parse_name(member.name)
        near = {at for key in (*member.ids, *blocking_keys(name)) for at in index.get(key, ())}
        own = []
        for at in sorted(near | {at for who, at in ruled if who == number}):
            found = places([name], member.ids, listings[at].authors)
            if not ruled.get((number, at), bool(found)):
                continue
            place = found[0] if len(found) == 1 else None
            signed = listings[at].authors.people[found[0] - 1] if found else None
            if signed and (shared := set(signed.ids) & set(member.ids)):
                own.append(AttributedPaper(at, True, place, "The author id agrees.", min(shared)))
            else:
                key = f"name:{fold(str(signed or name))}"
                own.append(AttributedPaper(at, (number, at) in ruled, place, "The name fits.", key))
        papers.append(tuple(own))
    taken = {paper.listing for own in papers for paper in own}
    unmatched = tuple(at for at in range(len(listings)) if at not in taken)
    return Attributions(tuple(papers), ((),) * len(members), unmatched, ())
